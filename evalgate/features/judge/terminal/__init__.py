"""Draws the views of the judge in a terminal."""
