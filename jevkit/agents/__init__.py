"""MCP tools, client set-up and instructions."""
