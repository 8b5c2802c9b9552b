"""Turns the words that reviewers marked, and their revisions, into edits of cases, for `review propose`."""
