"""Compares the tool calls that an agent made with those that its case expects, and words what differs."""
