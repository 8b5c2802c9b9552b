"""Decides whose labels count, what they add up to, and how well reviewers agree."""
