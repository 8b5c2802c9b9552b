"""Declares the subcommands of `evalgate review`: their arguments, options and help."""
