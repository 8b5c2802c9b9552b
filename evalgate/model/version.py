"""Holds the version of evalgate, and the version of the file format that it writes."""

VERSION = "0.1.0"
FORMAT = 1
"""The version of the format of stored runs, reviews and other evidence."""
