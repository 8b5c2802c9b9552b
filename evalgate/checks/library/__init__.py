"""Holds the built-in checks, one family (such as `text.*`) to a module.

To add a check, subclass `Check` in any module here and give it a `name`: the catalog finds it without an import. The
docstrings of a check and of its fields are shown to users, and the former says when the check fails.
"""
