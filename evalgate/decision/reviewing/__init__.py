"""What needs a person, who may decide it, and what their verdicts add up to."""
