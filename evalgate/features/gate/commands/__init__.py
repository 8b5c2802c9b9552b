"""The commands of the release gate."""
