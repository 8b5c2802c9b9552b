"""Lists the conditions of a release."""

SIGNABLE = ("regression", "reruns", "documents", "fresh", "history", "policy")
"""The ids of the conditions that a sign-off can settle."""
