"""Asking a judge, and finding out how far to trust it."""
