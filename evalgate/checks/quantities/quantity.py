"""Defines `Quantity`, which holds all that a text says with one number, and the types of its fields.

For example, "up to $2.5 million a year" is one quantity of the kind `AMOUNT`. Its value is 2,500,000, its scale is
1,000,000, its unit is the dollar, its bound is `UPPER`, and its rate period is "year".
"""

from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple


class _QuickEnum(Enum):
    """An enum that is hashed by identity. `Enum` hashes the name in Python code, which is slow for keys of an index."""

    __hash__ = object.__hash__


class Kind(_QuickEnum):
    """What sort of thing a number expresses."""

    AMOUNT = auto()
    """A count or a measurement, such as "3 seats" or "30 days"."""
    ORDINAL = auto()
    """A rank, such as "3rd" or "Q2"."""
    DATE_TIME = auto()
    """A date or a time of day."""
    CODE = auto()
    """A version, a telephone number or a name with digits in it, such as "AES-256"."""
    FREQUENCY = auto()
    """How often something happens, said without a number: "daily" or "every week"."""
    UNREADABLE = auto()
    """A quantity whose exact value cannot be read, such as "several days" or "Chapter IV"."""


class Bound(_QuickEnum):
    """Whether an amount is given exactly, as an estimate, or as a limit."""

    EXACT = auto()
    ABOUT = auto()
    UPPER = auto()
    LOWER = auto()
    WITHIN = auto()
    """A deadline, as in "within 5 days": an upper bound that a source's plain "5 days" supports."""
    AMBIGUOUS = auto()
    """Wording that may or may not be a bound, as in "over 12 months" or "from 3 to 5"."""


class Role(_QuickEnum):
    """What its sentence does with a quantity, where that changes what its bound means."""

    PLAIN = auto()
    REQUIRED = auto()
    """The bound is the condition for something: "you must be 18 or older"."""
    FORBIDDEN = auto()
    """What lies beyond the number is ruled out: "people under 18 cannot join"."""
    NEGATED = auto()
    """The clause has some other negation, whose reach is unclear."""
    ALLOWANCE = auto()
    """An exact amount that is granted, and so is also a limit: "you have 30 days"."""
    VERSION = auto()


class Unit(NamedTuple):
    """A unit of measurement or a currency, such as `Unit("minute", "time", 60)`."""

    name: str
    dimension: str
    """What it measures. Only units of one dimension can be converted, so each currency is a dimension of its own."""
    size: Fraction
    """How many of the dimension's base unit it makes."""


class DateTimeParts(NamedTuple):
    """The parts of a date or a time of day that a text gives. The others are None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    minute: int | None = None
    """Minutes since midnight."""


class Numeral(NamedTuple):
    """A bare number as it was parsed, before its sign and unit are read to make a `Quantity`."""

    value: Fraction
    end: int
    """The position in the text just after the number."""
    scale: int = 1
    """The value of the scale word that ends the number: 1,000,000 for "2.5 million"."""
    precision: Fraction = Fraction(1)
    """The size of the last digit that was written: 100,000 for "2.5 million"."""
    spelling: str = ""
    """The digits without their thousands separators. It is empty for a number in words."""
    is_lower_bound: bool = False
    """Whether the number itself says "more than", as 3000多万 (over 30 million) does."""
    is_readable: bool = True
    """False if the number has no single value, such as 三四 (three or four)."""


@dataclass(slots=True)
class Quantity:
    """One number in a text, with its unit and the wording that qualifies it. The parsers fill it in step by step."""

    kind: Kind
    start: int
    end: int
    """`start` and `end` are positions in the cleaned text."""
    excerpt: str = ""
    """The words to quote in a message."""
    value: Fraction = Fraction(0)
    """The number with its sign and scale, in `unit`."""
    scale: int = 1
    """The value of its scale word: 1,000,000 for "2.5 million"."""
    precision: Fraction = Fraction(1)
    """The size of the last digit that was written: 100,000 for "2.5 million"."""
    unit: Unit | None = None
    rate_period: str = ""
    """What a rate is per: "month" for "$20 a month"."""
    noun: str = ""
    """The stem of what is counted, where there is no unit: "seat" for "3 seats"."""
    noun_is_certain: bool = False
    """Whether `noun` is certainly a counted thing, because it is a plural or a Chinese measure word."""
    bound: Bound = Bound.EXACT
    direction: int = 0
    """1 for a rise by this much, -1 for a fall, and otherwise 0. For a date, 1 is "after" and -1 is "before"."""
    other_end: Fraction | None = None
    """For one end of a range, the `size` of the other end."""
    spelling: str = ""
    """The digits as written, or the whole of a code."""
    label: str = ""
    """The capitalised word before it, in lower case: "python" for "Python 3.10"."""
    dates: tuple[DateTimeParts, ...] = ()
    """Each date or time that it may mean. "03/04/2026" has two, and the bare amount "2026" has one."""
    parts: tuple["Quantity", ...] = ()
    """The 3 and the 10 of "3 out of 10"."""
    in_words: bool = False
    """Whether the number is spelled out."""
    is_weak: bool = False
    """Whether it is most often no count at all, like "one" or 一个 (a).

    A weak quantity matters only where a source counts the same thing.
    """

    # The fields below are filled in by `context`, and not by the scanner.
    role: Role = Role.PLAIN
    is_age: bool = False
    pointer: str = ""
    """The kind of place that it numbers: "section" for "Section 4.2"."""
    interval: Fraction | None = None
    """For a frequency, the seconds from one time to the next."""
    topics: frozenset[str] = frozenset()
    """For a frequency, the stems of the words that say what is frequent."""

    @property
    def size(self) -> Fraction:
        """Return the value without its sign, in the base unit of its dimension: 120 (seconds) for "2 minutes"."""
        value = abs(self.value) if self.value.numerator < 0 else self.value
        return value * self.unit.size if self.unit else value

    @property
    def dimension(self) -> str:
        """Return what the unit measures, such as "time", or an empty string if there is no unit."""
        return self.unit.dimension if self.unit else ""
