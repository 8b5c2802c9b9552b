"""Turns the findings of checks, judges and reviewers into case statuses, statistics and the gate's verdict.

Everything in this package is a pure function of its arguments: it reads no file, no clock and no network.
"""
