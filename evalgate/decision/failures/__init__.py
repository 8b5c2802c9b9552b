"""Analyses failures: their root causes, what changed between runs, and what let an incident through."""
