"""Implements the commands that read runs and rules, such as `check`, `compare`, `show`, `slices` and `probe`.

`commands/` declares them, the modules here compute their results, `views/` defines those results, and `terminal/` draws
them. None changes the workspace, except that `check --record` stores its result.
"""
