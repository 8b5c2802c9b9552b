"""Lets experts review a run's answers: the queue, labelling, sheets, overrides and sign-offs."""
