"""Defines the views of `judge` and `calibrate`: the results that they return, whose fields are the keys of `--json`."""
