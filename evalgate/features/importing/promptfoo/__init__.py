"""Reads promptfoo configurations and results."""
