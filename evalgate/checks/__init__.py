"""Reads a system's output as an answer, and runs deterministic checks on it.

`engine.py` is the entry point, `base.py` defines what a check is, and `library/` holds the built-in checks.
"""
