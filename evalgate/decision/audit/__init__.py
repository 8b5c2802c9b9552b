"""Audits the grading itself: what each layer missed or wrongly flagged over time, and what should change."""
