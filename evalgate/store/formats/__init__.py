"""Reads and writes the file formats that people and other programs save: YAML, JSON Lines, CSV and xlsx.

The readers return entries (`entry.py`), which know their file and line, so that an error can point at its place.
"""
