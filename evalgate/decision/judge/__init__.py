"""Decides what a model judge's verdicts do to a run, and measures how well the judge agrees with human experts."""
