"""The quantities of one source, arranged for looking up."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product

from evalgate.checks.quantities.quantity import Kind, Moment, Quantity
from evalgate.checks.quantities.reading import Reading

_MENTIONS = 200
"""Different statements of one value that are weighed. An identical statement is found however many there are."""
_SHORT = 20_000
_DIGITS = re.compile(r"\d+(?:\.\d+)*")


class Index:
    def __init__(self, text: str) -> None:
        reading = Reading(text)
        self.low = reading.low
        self.statements: set[Hashable] = set()
        self.by_value: dict[Fraction, list[Quantity]] = defaultdict(list)
        self.by_noun: dict[tuple[Kind, str], Quantity] = {}
        self.by_moment: dict[Moment, Quantity] = {}
        """Under each selection of its parts."""
        self.by_shape: dict[Hashable, Quantity] = {}
        self.spellings: set[str] = set()
        self._by_dimension: dict[str, list[Quantity]] = defaultdict(list)
        for quantity in reading.quantities:
            for each in (quantity, *quantity.parts):
                self._add(each)
        for amounts in self._by_dimension.values():
            amounts.sort(key=lambda amount: amount.size)

    def neighbours(self, quantity: Quantity) -> list[Quantity]:
        """The next smaller and the next larger amount of its dimension."""
        amounts = self._by_dimension.get(quantity.dimension, [])
        at = bisect_left(amounts, quantity.size, key=lambda amount: amount.size)
        return amounts[max(0, at - 1) : at + 1]

    def around(self, quantity: Quantity) -> str:
        return self.low[max(0, quantity.start - 80) : quantity.end + 80]

    def _add(self, quantity: Quantity) -> None:
        if (key := statement(quantity)) in self.statements:
            return
        self.statements.add(key)
        self.spellings.update(_spellings(quantity))
        self.by_shape.setdefault(shape(quantity), quantity)
        for moment in quantity.moments:
            for parts in product(*({part, None} for part in moment)):
                known = self.by_moment.setdefault(Moment(*parts), quantity)
                if len(quantity.moments) < len(known.moments):
                    self.by_moment[Moment(*parts)] = quantity
        if quantity.kind not in (Kind.AMOUNT, Kind.ORDINAL):
            return
        for value in {abs(quantity.value), quantity.size}:
            if len(self.by_value[value]) < _MENTIONS:
                self.by_value[value].append(quantity)
        if quantity.noun:
            self.by_noun.setdefault((quantity.kind, quantity.noun), quantity)
        if quantity.noun.startswith("个") and not quantity.weak:
            self.by_noun.setdefault((quantity.kind, "个"), quantity)
        if quantity.kind is Kind.AMOUNT and not quantity.weak:
            self._by_dimension[quantity.dimension].append(quantity)


def statement(q: Quantity) -> Hashable:
    """All that a quantity says, without its place."""
    return q.kind, q.value, q.unit, q.per, q.noun, q.bound, q.trend, q.other_end, q.spelling, q.label, q.moments, q.weak


def shape(quantity: Quantity) -> Hashable:
    """The same for quantities that could be mistaken for each other, such as AES-128 and AES-256."""
    if quantity.kind is Kind.MOMENT:
        return quantity.moments[0].minute is None
    return quantity.kind, _DIGITS.sub("#", quantity.spelling) if quantity.kind is Kind.CODE else ""


def _spellings(quantity: Quantity) -> Iterator[str]:
    """So that "AES 256" meets "AES-256", and "version 4" meets "Python 4"."""
    if quantity.kind is Kind.CODE or (quantity.spelling and not quantity.unit and quantity.scale == 1):
        yield quantity.spelling
        yield quantity.label + quantity.spelling
    if quantity.kind is Kind.UNREAD:
        yield quantity.spelling


_of_short = lru_cache(maxsize=1024)(Index)
_of_long = lru_cache(maxsize=16)(Index)


def index_of(text: str) -> Index:
    return _of_short(text) if len(text) <= _SHORT else _of_long(text)
