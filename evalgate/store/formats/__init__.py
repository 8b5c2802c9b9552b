"""The files that people and other programs save, read into values that know their line."""
