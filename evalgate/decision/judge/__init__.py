"""Decides what the model judge's advice counts for, and how well the judge agrees with experts."""
