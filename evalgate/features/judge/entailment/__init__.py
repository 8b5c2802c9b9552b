"""Implements the local judge: an entailment model that tells whether the sources support an answer's claims."""
