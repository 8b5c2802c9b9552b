"""Computes figures about runs: rates with their confidence intervals, cost, check coverage, retrieval and trends."""
