"""The fourth layer: rows from real work, read as events."""
