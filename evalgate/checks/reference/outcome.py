"""Defines `Outcome`, the result of comparing an answer with one reference."""

from typing import NamedTuple

from evalgate.model.result import Status


class Outcome(NamedTuple):
    """Whether an answer states a reference, and if not, why."""

    status: Status
    reason: str = ""
    """What the answer does, in words that follow "this answer": "says “15 days”"."""


STATED = Outcome(Status.PASS)
ON_TOPIC = Outcome(Status.UNKNOWN, "is on the subject, but in other words")
"""The answer takes up the question, and has no trace of the reference."""


def wrong(reason: str) -> Outcome:
    """Return the outcome of an answer that contradicts the reference, or has nothing to do with it."""
    return Outcome(Status.FAIL, reason)


def undecided(reason: str) -> Outcome:
    """Return the outcome of an answer that somebody has to read."""
    return Outcome(Status.UNKNOWN, reason)
