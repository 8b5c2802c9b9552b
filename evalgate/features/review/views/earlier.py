"""Defines what a reviewer is shown of their own earlier verdict on an item, and formats it for terminals and sheets.

An item is one criterion of one case. The fields are JSON keys. None of them names a run or another reviewer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from evalgate.model.roster import Label

_CONTEXT_WORDS = 4
"""How many unchanged words are shown on each side of a change."""
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")


class Change(StrEnum):
    """What became of some words between the earlier answer and this one."""

    SAME = "same"
    REMOVED = "removed"
    ADDED = "added"


class Alert(StrEnum):
    """A kind of change that is small to the eye, and often alters the meaning."""

    NUMBER = "number"
    DENIAL = "denial"
    CITATION = "citation"


@dataclass(frozen=True, slots=True)
class Span:
    """Some words of a difference, with the white space after them."""

    change: Change
    text: str
    alert: Alert | None = None


class Piece(NamedTuple):
    """Some text for a terminal or a sheet, and the span that gives it its colour."""

    text: str
    span: Span | None = None


@dataclass(frozen=True)
class EarlierVerdict:
    """The reviewer's own latest verdict on an item, which no longer counts, and what has changed since."""

    verdict: Label
    reason: str
    notes: list[str]
    """Sentences on what has changed, beginning with what the differences do not show."""
    differences: list[tuple[Span, ...]]
    """For each answer that has changed, how it differs from the closest one that the reviewer read."""
    confirmation: dict[str, str | bool]
    """The fields of the opinion that confirms the verdict."""

    def list_lines(self) -> list[list[Piece]]:
        """Return the verdict, the notes and each difference, without the long stretches that have not changed."""
        lines = [[Piece(f"You said {self.verdict}: {self.reason}" if self.reason else f"You said {self.verdict}.")]]
        lines += [[Piece(note)] for note in self.notes]
        return lines + [list(_format_difference(spans)) for spans in self.differences]

    def to_text(self) -> str:
        """Return all of it as plain text, in which a change reads `«5 → 7»`, `«added: not»` or `«removed: free»`."""
        return "\n".join("".join(piece.text for piece in line).rstrip() for line in self.list_lines())


def _format_difference(spans: tuple[Span, ...]) -> Iterator[Piece]:
    groups = [list(group) for _, group in groupby(spans, key=lambda span: span.change is Change.SAME)]
    for position, group in enumerate(groups):
        if group[0].change is Change.SAME:
            yield Piece(_shorten(group[0].text, is_first=position == 0, is_last=position == len(groups) - 1))
        else:
            yield from _format_change(group)


def _format_change(spans: list[Span]) -> Iterator[Piece]:
    sides = [list(side) for _, side in groupby(spans, key=lambda span: span.change)]
    yield Piece("«" if len(sides) > 1 else f"«{spans[0].change}: ")
    for position, (*first_spans, last_span) in enumerate(sides):
        if position:
            yield Piece(" → ")
        yield from (Piece(span.text, span) for span in first_spans)
        yield Piece(last_span.text.rstrip(), last_span)
    alerts = ", ".join(dict.fromkeys(span.alert.upper() for span in spans if span.alert))
    yield Piece(f" ({alerts})»" if alerts else "»")
    yield Piece(spans[-1].text.removeprefix(spans[-1].text.rstrip()))


def _shorten(text: str, is_first: bool, is_last: bool) -> str:
    """Return unchanged text with "…" in place of the words that are far from any change."""
    words = list(_WORD.finditer(text))
    kept_before = 0 if is_first else _CONTEXT_WORDS
    kept_after = 0 if is_last else _CONTEXT_WORDS
    if len(words) <= kept_before + kept_after + _CONTEXT_WORDS:
        return text
    ending = text[words[-kept_after].start() :] if kept_after else ""
    return f"{text[: words[kept_before].start()]}… {ending}"
