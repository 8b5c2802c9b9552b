"""The release decision: its grounds, its record, and its place on merges and pull requests."""
