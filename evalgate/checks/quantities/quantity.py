"""One quantity, as a text states it."""

from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple


class Kind(Enum):
    AMOUNT = auto()
    ORDINAL = auto()
    MOMENT = auto()
    CODE = auto()
    """A version, a telephone number or a name with digits in it."""
    UNREAD = auto()


class Bound(Enum):
    EXACT = auto()
    ABOUT = auto()
    UPPER = auto()
    LOWER = auto()
    WITHIN = auto()
    """A deadline: an upper bound that a plain duration bears out."""
    OPEN = auto()
    """Wording that may or may not be a bound, as in "over 12 months" or "from 3 to 5"."""


class Unit(NamedTuple):
    name: str
    dimension: str
    size: Fraction


class Moment(NamedTuple):
    """The parts of a date or a time of day that were written."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    minute: int | None = None
    """Since midnight."""


@dataclass(slots=True)
class Quantity:
    kind: Kind
    start: int
    end: int
    shown: str = ""
    value: Fraction = Fraction(0)
    """With its sign and scale."""
    scale: int = 1
    step: Fraction = Fraction(1)
    """The size of the last digit that was written."""
    unit: Unit | None = None
    per: str = ""
    """The period of a rate."""
    noun: str = ""
    """What is counted, where there is no unit."""
    counted: bool = False
    """The noun is surely one: a plural, or a Chinese measure word."""
    bound: Bound = Bound.EXACT
    trend: int = 0
    """1 for a rise by this much, and -1 for a fall. For a moment, 1 is "after" and -1 is "before"."""
    other_end: Fraction | None = None
    """Of its range."""
    spelling: str = ""
    """The digits as written, or the whole of a code."""
    label: str = ""
    """The name before it, as in "Python 3.10"."""
    moments: tuple[Moment, ...] = ()
    """Its readings as a date or time. 03/04/2026 has two."""
    parts: tuple["Quantity", ...] = ()
    """The 3 and the 10 of "3 out of 10"."""
    in_words: bool = False
    weak: bool = False
    """Most often no count at all, like "one" or 一个. It matters only where a source counts the same thing."""

    @property
    def size(self) -> Fraction:
        """Without its sign, in the base unit of its dimension."""
        return abs(self.value) * self.unit.size if self.unit else abs(self.value)

    @property
    def dimension(self) -> str:
        return self.unit.dimension if self.unit else ""
