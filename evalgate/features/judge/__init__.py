"""Implements `judge` and `calibrate`: asking a model to grade answers, and testing how far it can be trusted."""
