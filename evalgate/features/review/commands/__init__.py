"""The subcommands of `review`."""
