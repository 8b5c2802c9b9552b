"""Draws the views of review in a terminal."""
