"""The records and enums that the rest of evalgate shares.

This package imports nothing else of evalgate, and touches no file.
"""
