"""Prints the results of the review commands in a terminal."""
