"""The pages of the team server, rendered on the server with no script."""
