apiVersion: v2
name: jevkit
description: The jevkit team server, with decision tools over MCP, a dashboard and metrics
type: application
version: 0.1.0
appVersion: 0.1.0
