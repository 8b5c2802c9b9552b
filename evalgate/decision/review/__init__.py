"""Applies labels, judgements and overrides to a run, and decides which cases still need a reviewer."""
