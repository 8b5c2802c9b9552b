"""What happened in real work."""
