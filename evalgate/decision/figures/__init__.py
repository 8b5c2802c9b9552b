"""Figures about runs, with their uncertainty."""
