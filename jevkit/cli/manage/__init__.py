"""The subcommands of `jev`."""
