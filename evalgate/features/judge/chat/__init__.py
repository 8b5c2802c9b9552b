"""A judge that is a chat model."""
