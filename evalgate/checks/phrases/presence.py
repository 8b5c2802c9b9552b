"""Defines `Presence`: whether a text contains a phrase."""

from enum import IntEnum


class Presence(IntEnum):
    """Whether a phrase is at some place. `max` gives the best of several places, and `min` the worst of its parts."""

    ABSENT = 0
    UNSURE = 1
    """Only a person can tell, as with "5 days" in "3-5 days"."""
    PRESENT = 2
