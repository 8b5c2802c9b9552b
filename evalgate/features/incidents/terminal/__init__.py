"""Draws the results of `cause`, `ablation` and `incident` in a terminal.

Each module draws the views that the module of the same name in `views/` defines, and is imported by that name.
"""
