"""Calls the system under test, or a judge's chat model: one adapter for each way to reach it, and the retries."""
