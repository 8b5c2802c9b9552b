"""Draws the views of the queries in a terminal."""
