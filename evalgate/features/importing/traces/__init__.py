"""Reads traces and logs from production, for `evalgate import traces`."""
