"""Compares a JSON object with the fields that a case expects, for the checks `expect.fields` and `expect.state`.

Types are compared strictly: `true` is not `1`, and `"5"` is not `5`, but `5.0` is `5`. Keys that the case does not
mention are ignored at every depth. A list must have exactly the expected items.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, TypeVar

from evalgate.checks.pairing import find_unpaired
from evalgate.model.expected_values import format_field_name, walk_fields
from evalgate.model.plain_text import to_plain_text
from evalgate.model.record import KeyPath

T = TypeVar("T")

MISSING: Any = object()
"""Stands for the value of a key that the output does not have."""
EVERY_FIELD = ""
"""The name under which a setting applies to all fields."""


class Tolerance(NamedTuple):
    """How far a number may be from the expected one."""

    amount: Fraction
    is_relative: bool = False
    """Whether `amount` is a share of the expected number."""


class Mismatch(NamedTuple):
    """One place where the output differs from what is expected."""

    path: KeyPath
    expected: Any
    found: Any
    """The output's value there, or `MISSING`."""


@dataclass(frozen=True)
class FieldComparison:
    """The settings of a comparison. One that is given for a field applies to everything inside that field too."""

    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)
    """By the name of a field, without list indexes: `items.price`."""
    unordered: Mapping[str, bool] = field(default_factory=dict)
    """The fields whose lists may be in any order, named in the same way."""
    ignore_case: bool = False
    missing_is_null: bool = False

    def find_mismatches(self, expected: dict[str, Any], output: dict[str, Any]) -> Iterator[tuple[str, Mismatch]]:
        """Yield the name of each wrong field, with the first place at which it is wrong."""
        for keys, value in walk_fields(expected):
            found: Any = output
            for key in keys:
                found = found.get(key, MISSING) if isinstance(found, dict) else MISSING
            mismatch = self._compare(keys, value, found)
            if mismatch:
                yield format_field_name(keys), mismatch

    def _compare(self, path: KeyPath, expected: Any, found: Any) -> Mismatch | None:
        """Return the first difference between two values, or None if they match."""
        if isinstance(expected, dict) and isinstance(found, dict):
            inner = (self._compare((*path, key), item, found.get(key, MISSING)) for key, item in expected.items())
            return next(filter(None, inner), None)
        if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
            return self._compare_lists(path, expected, found)
        return None if self._are_equal_scalars(path, expected, found) else Mismatch(path, expected, found)

    def _compare_lists(self, path: KeyPath, expected: list[Any], found: list[Any]) -> Mismatch | None:
        """Return the first difference between two lists of one length, or None if they match."""
        if not _find_setting(self.unordered, path):
            inner = (self._compare((*path, index), item, found[index]) for index, item in enumerate(expected))
            return next(filter(None, inner), None)

        @cache
        def compare_items(expected_index: int, found_index: int) -> Mismatch | None:
            return self._compare((*path, found_index), expected[expected_index], found[found_index])

        missing, extra = find_unpaired(len(expected), len(found), lambda *pair: compare_items(*pair) is None)
        if not missing:
            return None
        # A single pair that is left over shows exactly what is wrong. With several, any pairing would be a guess.
        return compare_items(missing[0], extra[0]) if len(missing) == 1 else Mismatch(path, expected, found)

    def _are_equal_scalars(self, path: KeyPath, expected: Any, found: Any) -> bool:
        if is_number(expected) and is_number(found):
            return expected == found or _is_within(_find_setting(self.tolerances, path), expected, found)
        if isinstance(expected, str) and isinstance(found, str):
            return self._normalize_text(expected) == self._normalize_text(found)
        if expected is None and found is MISSING:
            return self.missing_is_null
        return expected is found and not isinstance(expected, dict | list)

    def _normalize_text(self, text: str) -> str:
        plain = to_plain_text(text, keep_markup=True).strip()
        return plain.casefold() if self.ignore_case else plain


def is_number(value: Any) -> bool:
    """Return whether a JSON value is a number. Python takes `true` for one, and JSON does not."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_within(tolerance: Tolerance | None, expected: float, found: float) -> bool:
    """Compare numbers as they were written in decimal, so that 1.1 is within 0.1 of 1."""
    if tolerance is None or abs(found) == float("inf"):
        return False
    target = Fraction(str(expected))
    allowed = tolerance.amount * abs(target) if tolerance.is_relative else tolerance.amount
    return abs(Fraction(str(found)) - target) <= allowed


def _find_setting(settings: Mapping[str, T], path: KeyPath) -> T | None:
    """Return the setting for the field at a path, or else for the nearest field that contains it."""
    keys = [step for step in path if isinstance(step, str)]
    for length in range(len(keys), -1, -1):
        name = format_field_name(keys[:length])
        if name in settings:
            return settings[name]
    return None
