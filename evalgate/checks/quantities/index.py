"""Indexes the quantities of one source text, so that each quantity of an answer can be looked up quickly.

`matching` does the looking up. Many answers cite the same source, so indexes are cached by their text.

>>> index = get_source_index("Logs are kept for 2 minutes.")
>>> index.tables.by_value[Fraction(120)][0].excerpt
'2 minutes'
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import product

from evalgate.checks.cached_part import cached_part
from evalgate.checks.quantities import foreign, phones, schedules
from evalgate.checks.quantities.context import scan_in_context
from evalgate.checks.quantities.nouns import GENERIC_MEASURE_WORD
from evalgate.checks.quantities.quantity import DateTimeParts, Kind, Quantity
from evalgate.checks.quantities.scanner import QuantityScanner

_MAX_QUANTITIES_PER_VALUE = 200
"""How many different quantities with one value are compared. An identical one is found however many there are."""
_MAX_SHORT_TEXT_LENGTH = 20_000
_CONTEXT_LENGTH = 80
# Each number in a code: the "256" of "aes256", or the whole of "1.2.3".
_NUMBER_IN_CODE = re.compile(r"\d+(?:\.\d+)*")


class SourceIndex:
    """The quantities of one source text, and what else a comparison may ask about the text."""

    def __init__(self, text: str) -> None:
        scanner = QuantityScanner(text)
        self._text = scanner.text
        self._lowered = scanner.lowered
        self._quantities = scan_in_context(scanner)
        self.by_meaning: dict[Hashable, Quantity] = {}
        """The first quantity with each `meaning_key`."""
        for quantity in self._quantities:
            for part in (quantity, *quantity.parts):
                self.by_meaning.setdefault(meaning_key(part), part)

    @cached_part
    def tables(self) -> "QuantityTables":
        """Return the quantities under their other keys, which only an answer that words one differently needs."""
        return QuantityTables(self.by_meaning.values())

    @cached_part
    def frequencies(self) -> list[Quantity]:
        """Return the distinct quantities that say how often something happens."""
        return [quantity for quantity in self.by_meaning.values() if quantity.interval][:_MAX_QUANTITIES_PER_VALUE]

    @cached_part
    def periods(self) -> set[Fraction]:
        """Return the seconds of each frequency, and of each period of a rate."""
        return schedules.list_periods(self._lowered, self._quantities)

    @cached_part
    def open_all(self) -> set[str]:
        """Return which of "day" and "week" the source says that something is open for the whole of."""
        return schedules.list_opening_times(self._lowered)

    @cached_part
    def is_readable(self) -> bool:
        """Return whether the source shows that it is in English or Chinese."""
        return foreign.is_english_or_chinese(self._lowered)

    @cached_part
    def is_foreign(self) -> bool:
        """Return whether the source is plainly in another language."""
        return not self.is_readable and foreign.is_foreign(self._text)

    @cached_part
    def worded_numbers(self) -> foreign.WordedNumbers:
        """Return the numbers with the words around them, for a comparison in another language."""
        return foreign.WordedNumbers(self._lowered)

    def get_context(self, quantity: Quantity) -> str:
        """Return the lower-case text around one of the source's own quantities."""
        return self._lowered[max(0, quantity.start - _CONTEXT_LENGTH) : quantity.end + _CONTEXT_LENGTH]


class QuantityTables:
    """A source's distinct quantities, under each key by which a similar quantity of an answer may find them."""

    def __init__(self, quantities: Iterable[Quantity]) -> None:
        self.spellings: set[str] = set()
        """How codes, bare numbers and unreadable quantities are spelled."""
        self.by_value: dict[Fraction, list[Quantity]] = defaultdict(list)
        """Amounts and ordinals, by their value both as written and in the base unit, without its sign."""
        self.by_noun: dict[tuple[Kind, str], Quantity] = {}
        """The first amount and the first ordinal that counts each noun."""
        self.by_date: dict[DateTimeParts, Quantity] = {}
        """Dates, under every subset of their parts, so that "May 2026" finds "3 May 2026"."""
        self.by_shape: dict[Hashable, Quantity] = {}
        """The first quantity with each `shape_key`."""
        self.by_spelling: dict[str, list[Quantity]] = defaultdict(list)
        """Codes and bare numbers, by their spelling."""
        self.by_last_digits: dict[str, list[Quantity]] = defaultdict(list)
        """What may be telephone numbers, by their last seven digits."""
        self.by_pointer: dict[str, dict[str, Quantity]] = defaultdict(dict)
        """Places such as "Section 4.2", by their kind and then their spelling."""
        self._by_dimension: dict[str, list[Quantity]] = defaultdict(list)

        for quantity in quantities:
            self._add(quantity)
        for amounts in self._by_dimension.values():
            amounts.sort(key=lambda amount: amount.size)

    def find_neighbours(self, quantity: Quantity) -> list[Quantity]:
        """Return the source's amounts of the same dimension that are next below and next above the quantity's size."""
        amounts = self._by_dimension.get(quantity.dimension, [])
        position = bisect_left(amounts, quantity.size, key=lambda amount: amount.size)
        return amounts[max(0, position - 1) : position + 1]

    def _add(self, quantity: Quantity) -> None:
        self.spellings.update(_list_spellings(quantity))
        self.by_shape.setdefault(shape_key(quantity), quantity)
        self._add_dates(quantity)
        self._add_to_lists(quantity)
        if quantity.kind in (Kind.AMOUNT, Kind.ORDINAL):
            self._add_number(quantity)

    def _add_to_lists(self, quantity: Quantity) -> None:
        lists = []
        if quantity.spelling and not quantity.unit:
            lists.append(self.by_spelling[quantity.spelling])
            if quantity.spelling.isdecimal() and len(quantity.spelling) >= phones.MIN_DIGITS:
                lists.append(self.by_last_digits[quantity.spelling[-phones.MIN_DIGITS :]])
        for quantities in lists:
            if len(quantities) < _MAX_QUANTITIES_PER_VALUE:
                quantities.append(quantity)
        if quantity.pointer:
            self.by_pointer[quantity.pointer].setdefault(quantity.spelling, quantity)

    def _add_dates(self, quantity: Quantity) -> None:
        """File a date under every subset of its parts. Of two dates under one key, the less ambiguous is kept."""
        for date in quantity.dates:
            part_or_none = [{part, None} for part in date]
            for subset in product(*part_or_none):
                key = DateTimeParts(*subset)
                known = self.by_date.get(key)
                if not known or len(quantity.dates) < len(known.dates):
                    self.by_date[key] = quantity

    def _add_number(self, quantity: Quantity) -> None:
        for value in {abs(quantity.value), quantity.size}:
            same_value = self.by_value[value]
            if len(same_value) < _MAX_QUANTITIES_PER_VALUE:
                same_value.append(quantity)
        if quantity.noun:
            self.by_noun.setdefault((quantity.kind, quantity.noun), quantity)
        if quantity.is_weak:
            return
        if quantity.noun.startswith(GENERIC_MEASURE_WORD):
            self.by_noun.setdefault((quantity.kind, GENERIC_MEASURE_WORD), quantity)
        if quantity.kind is Kind.AMOUNT:
            self._by_dimension[quantity.dimension].append(quantity)


def meaning_key(quantity: Quantity) -> Hashable:
    """Return a key that is equal for two quantities that say the same thing, wherever they stand."""
    return (
        quantity.kind,
        quantity.value.as_integer_ratio(),  # A Fraction is slow to hash, and a unit has one too.
        quantity.unit and (quantity.unit.name, quantity.unit.dimension),
        quantity.rate_period,
        quantity.noun,
        quantity.bound,
        quantity.direction,
        quantity.other_end,
        quantity.spelling,
        quantity.label,
        quantity.dates,
        quantity.is_weak,
        quantity.role,
        quantity.pointer,
        quantity.interval,
        quantity.topics,
    )


def shape_key(quantity: Quantity) -> Hashable:
    """Return a key that is equal for quantities that could be mixed up: two dates, or "AES-128" and "AES-256"."""
    if quantity.kind is Kind.DATE_TIME:
        return "date" if quantity.dates[0].minute is None else "time"
    if quantity.kind is Kind.CODE:
        return quantity.kind, _NUMBER_IN_CODE.sub("#", quantity.spelling)
    return quantity.kind


def _list_spellings(quantity: Quantity) -> list[str]:
    """Return the spellings by which to find a quantity, so that "AES-256" finds "AES 256", and "v4" "Python 4"."""
    is_bare_number = quantity.spelling and not quantity.unit and quantity.scale == 1
    if quantity.kind is Kind.CODE or is_bare_number:
        return [quantity.spelling, quantity.label + quantity.spelling]
    if quantity.kind is Kind.UNREADABLE:
        return [quantity.spelling]
    return []


# Two caches, so that long texts cannot fill the memory.
_index_short_text = lru_cache(maxsize=1024)(SourceIndex)
_index_long_text = lru_cache(maxsize=16)(SourceIndex)


def get_source_index(text: str) -> SourceIndex:
    """Return the index of a source text, from the cache if it is there."""
    return _index_short_text(text) if len(text) <= _MAX_SHORT_TEXT_LENGTH else _index_long_text(text)
