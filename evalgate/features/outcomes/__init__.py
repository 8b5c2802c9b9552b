"""Business outcomes: what people did with the answers in real work."""
