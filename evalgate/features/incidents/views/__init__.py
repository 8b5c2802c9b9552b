"""Defines the results of `cause`, `ablation` and `incident`.

Each result is a view: a frozen dataclass whose fields are the keys of the command's `--json` output.
"""
