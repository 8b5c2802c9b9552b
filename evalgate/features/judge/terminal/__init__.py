"""Prints the results of `judge` and `calibrate` in a terminal."""
