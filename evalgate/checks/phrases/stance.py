"""What a text does with a phrase."""

from enum import Enum, auto

REACH = 200
"""Characters on each side of a phrase that can bear on its stance."""


class Stance(Enum):
    ASSERTED = auto()
    NEGATED = auto()
    QUOTED = auto()
    """Somebody else's words or question, or a word that is spoken about."""
    UNSURE = auto()
