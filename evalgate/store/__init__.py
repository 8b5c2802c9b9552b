"""Holds all access to the disk: the files that people write, the runs and reviews that evalgate stores, and git."""
