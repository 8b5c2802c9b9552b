"""Defines the results of the commands that read runs and rules.

Each result is a view: a frozen dataclass whose fields are the keys of the command's `--json` output.
"""
