"""Checks a conversation: splits it into answers, decides which check reads which, and gathers the findings."""
