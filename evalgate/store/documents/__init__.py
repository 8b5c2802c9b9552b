"""Registers documents as sources: finds their files, extracts their text, and stores each text once."""
