"""Says which traces the user wants, and which of their fields become slices: labels by which results are grouped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalgate.features.importing.traces.log_rows import look_up
from evalgate.features.importing.traces.span import as_seconds, decode
from evalgate.model.errors import InputError
from evalgate.model.messages import to_message_text
from evalgate.model.personal_keys import identifies_a_person

_CONDITION = re.compile(r"(?P<key>.+?)(?P<negation>!?)(?P<operator>[=~])(?P<value>.*)", re.DOTALL)


@dataclass(frozen=True)
class Condition:
    """One `--where`. A trace meets it if one of its spans matches, or, if it is negated, if none does."""

    key: str
    value: str
    is_negated: bool
    is_partial: bool

    def matches(self, found: Any) -> bool:
        """Return whether a field's value, or an item of it, is the wanted one or contains it. Case is ignored."""
        found = decode(found)
        texts = (to_message_text(item).casefold() for item in (found if isinstance(found, list) else [found]))
        return any(self.value in text if self.is_partial else self.value == text for text in texts)


class TraceFilter:
    """The user's `--where`, `--since`, `--until` and `--slice-by`. It reads spans before they are masked."""

    def __init__(self, where: Sequence[str], since: str | None, until: str | None, slices: Sequence[str]) -> None:
        """Raise InputError for an option that cannot be understood, or for a slice by user."""
        self._conditions = [_parse_condition(text) for text in where]
        self._since = _parse_time("--since", since)
        self._until = _parse_time("--until", until)
        self._slice_keys = slices
        for key in slices:
            if identifies_a_person(key):
                raise InputError(
                    f"--slice-by {key}: cases are never grouped by a user's id. Choose a group, such as a plan."
                )
        self.unseen_keys = {condition.key for condition in self._conditions} | set(slices)
        """The keys that no span has had so far."""

    @property
    def needs_time(self) -> bool:
        """Return whether traces are chosen by their time."""
        return self._since is not None or self._until is not None

    def match_span(self, fields: dict[str, Any]) -> list[int]:
        """Return the numbers of the conditions that a span's fields match."""
        matched = []
        for number, condition in enumerate(self._conditions):
            found = self._look_up(fields, condition.key)
            if found is not None and condition.matches(found):
                matched.append(number)
        return matched

    def read_slices(self, fields: dict[str, Any]) -> dict[str, str]:
        """Return the values that a span has for the slices, by name."""
        values = {key: to_message_text(self._look_up(fields, key)) for key in self._slice_keys}
        return {key.removeprefix("metadata."): value for key, value in values.items() if value.strip()}

    def accepts(self, matched: set[int], start: float | None) -> bool:
        """Return whether to import a trace that began at `start`, and whose spans matched these conditions."""
        if self._since is not None and (start is None or start < self._since):
            return False
        if self._until is not None and (start is None or start >= self._until):
            return False
        return all((number in matched) != condition.is_negated for number, condition in enumerate(self._conditions))

    def _look_up(self, fields: dict[str, Any], key: str) -> Any:
        found = look_up(fields, key)
        if found is not None:
            self.unseen_keys.discard(key)
        return found


def _parse_condition(text: str) -> Condition:
    parts = _CONDITION.fullmatch(text)
    if not parts:
        raise InputError(f"--where {text}: write KEY=VALUE, KEY!=VALUE, KEY~PART or KEY!~PART.")
    value = parts["value"].strip().casefold()
    return Condition(parts["key"].strip(), value, bool(parts["negation"]), parts["operator"] == "~")


def _parse_time(option: str, text: str | None) -> float | None:
    if text is None:
        return None
    seconds = as_seconds(text) if "-" in text else None
    if seconds is None:
        raise InputError(f"{option} {text}: write a day or a time, such as 2026-03-01 or 2026-03-01T09:30+01:00.")
    return seconds
