"""The review layer: turns what experts say into records. What the records add up to is in `decision/`."""
