"""Starts the command line for `python -m evalgate`."""

from evalgate.cli import main

main()
