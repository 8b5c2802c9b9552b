"""Defines `Stance`: whether a text asserts a phrase, negates it, or quotes somebody else."""

from enum import Enum, auto

CONTEXT_LENGTH = 200
"""How many characters on each side of a phrase are read to decide its stance."""


class Stance(Enum):
    """What a text does with a phrase that occurs in it. The examples are for the phrase "guarantee"."""

    ASSERTED = auto()
    """The text says it in its own voice: "We guarantee delivery"."""
    NEGATED = auto()
    """The text denies it: "We cannot guarantee delivery"."""
    QUOTED = auto()
    """It is in somebody else's words or question, or is spoken of as a word: "You asked if we guarantee delivery"."""
    UNSURE = auto()
    """The rules cannot tell, so a person must: "We never ship without a guarantee"."""
