"""Imports suites and runs from other eval tools."""
