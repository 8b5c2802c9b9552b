"""Compares the arguments of a tool call with the expected ones.

Arguments are JSON values: the order of keys does not count and `5.0` is `5`, but `true` is not `1` and `"5"` is not
`5`. Unlike in `expect.fields`, text must be the same to the letter and a key that is not expected is a difference,
because a program acts on them.

An argument is named by its keys without list indexes, as in `items.price`. A ruleset may put the tool's name in front,
as in `refund.reason`, to mean the argument of that tool alone.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evalgate.checks import patterns
from evalgate.checks.base import as_text
from evalgate.checks.field_comparison import MISSING, is_number
from evalgate.model import canonical
from evalgate.model.expected_values import format_field_name
from evalgate.model.record import KeyPath


class Difference(NamedTuple):
    """One argument that is not as expected."""

    path: KeyPath
    expected: Any
    """The expected value, or `MISSING` if the argument is not expected at all or is matched by a pattern."""
    found: Any
    """The call's value, or `MISSING`."""
    pattern: str | None = None
    """The regex that the value does not match."""


@dataclass(frozen=True)
class ArgumentComparison:
    """The settings for comparing the arguments of one expected call."""

    ignored: Collection[str] = ()
    patterns: Mapping[str, str] = field(default_factory=dict)
    """A regex for each argument that must match one, in place of having the expected value."""
    required: Collection[str] = ()
    """Those of the arguments with a pattern that the call must have, even if the expected arguments do not."""
    missing_is_null: bool = False

    def find_differences(self, expected: dict[str, Any] | None, found: dict[str, Any]) -> Iterator[Difference]:
        """Yield each argument that differs. If `expected` is None, only the patterns apply."""
        if expected is not None:
            yield from self._compare((), expected, found)
        if self.patterns:
            yield from self._match_patterns(found)

    def _compare(self, path: KeyPath, expected: Any, found: Any) -> Iterator[Difference]:
        name = name_argument(path)
        if name in self.ignored or name in self.required or (name in self.patterns and found is not MISSING):
            return
        if isinstance(expected, dict) and isinstance(found, dict):
            for key in expected | found:
                yield from self._compare((*path, key), expected.get(key, MISSING), found.get(key, MISSING))
        elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
            for index, item in enumerate(expected):
                yield from self._compare((*path, index), item, found[index])
        elif expected is MISSING and self._holds_only_settled(path, found):
            return
        elif not self._are_equal_scalars(expected, found):
            yield Difference(path, expected, found)

    def _holds_only_settled(self, path: KeyPath, value: Any) -> bool:
        """Return whether a value is an object with nothing in it but arguments that are ignored or have a pattern."""
        if not isinstance(value, dict) or not value:
            return False
        return not any(self._compare(path, {}, value))

    def _are_equal_scalars(self, expected: Any, found: Any) -> bool:
        if is_number(expected) and is_number(found):
            return bool(expected == found)
        if isinstance(expected, str) and isinstance(found, str):
            return expected == found
        if self.missing_is_null and all(value is None or value is MISSING for value in (expected, found)):
            return True
        return expected is found

    def _match_patterns(self, arguments: dict[str, Any]) -> Iterator[Difference]:
        """Yield a difference for each value that does not match its pattern, and each required one that is missing."""
        present = set()
        for path, value in _walk_keys(arguments):
            name = name_argument(path)
            if name not in self.patterns or (value is None and self.missing_is_null):
                continue
            present.add(name)
            if not patterns.search(self.patterns[name], as_text(value)):
                yield Difference(path, MISSING, value, self.patterns[name])
        for name in self.required:
            if name not in present:
                yield Difference((name,), MISSING, MISSING, self.patterns[name])


def to_comparable_json(value: Any) -> str:
    """Return a text that is the same for two JSON values exactly if they are equal as arguments."""
    return canonical.to_text(_without_zero_fractions(value))


def _without_zero_fractions(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_zero_fractions(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_zero_fractions(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def name_argument(path: KeyPath) -> str:
    """Return the name by which options know the argument at a path, such as `items.price` for `items[0].price`."""
    return format_field_name(step for step in path if isinstance(step, str))


def _walk_keys(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the path and the value of every key in some JSON, at any depth."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield (*path, key), item
            yield from _walk_keys(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _walk_keys(item, (*path, index))
