"""A judge that is a local entailment model."""
