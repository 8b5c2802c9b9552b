"""What a judge's verdicts are worth, and what they do to a run."""
