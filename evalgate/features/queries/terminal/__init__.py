"""Draws the results of the commands that read runs and rules in a terminal.

Each module draws the views that the module of the same name in `views/` defines, and is imported by that name.
"""
