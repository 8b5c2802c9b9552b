"""What a reviewer is shown of one task, the same on the screen and in a sheet.

A packet has no place for a run's name, a queue's reason or a task's purpose, so it cannot give one away.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent
from typing import Any

from evalgate.model.ruleset import Severity
from evalgate.shared.phrases import printable

_LONGEST = 300_000
"""Characters in one part of a packet."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    source: str
    standing: str
    text: str


@dataclass(frozen=True, slots=True)
class Backed:
    """A claim, and what stands behind it."""

    text: str
    passages: tuple[Excerpt, ...]


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    claims: tuple[Backed, ...]
    signals: tuple[str, ...]


@dataclass(frozen=True)
class Packet:
    case: str
    criterion: str
    severity: Severity
    rubric: str
    question: str
    replies: list[Reply]
    """Each distinct answer among the trials."""
    reference: str
    sources: list[Excerpt]
    """Those that are not already whole beside a claim."""
    labels: list[str]
    """For an adjudicator alone."""

    def parts(self) -> dict[str, str]:
        """The text of each part that has any, by its column, in reading order."""
        parts = {
            "rubric": self.rubric,
            "question": self.question,
            "answer": self._each([reply.text.strip() or "(blank)" for reply in self.replies]),
            "labels": "\n".join(self.labels),
            "signals": self._each(["\n".join(reply.signals) for reply in self.replies]),
            "claims": self._each(["\n".join(_claims(reply.claims)) for reply in self.replies]),
            "reference": self.reference,
            "sources": "\n\n".join(map(_excerpt, self.sources)),
        }
        return {name: printable(_cut(text)) for name, text in parts.items() if text}

    def _each(self, texts: list[str]) -> str:
        if len(texts) == 1:
            return texts[0]
        return "\n\n".join(f"Answer {n} of {len(texts)}:\n{text}" for n, text in enumerate(texts, 1) if text)


def outline(value: Any) -> str:
    """Any JSON, for someone who does not read JSON."""
    if isinstance(value, dict) and value:
        pairs = ((key, outline(item), isinstance(item, dict | list) and item) for key, item in value.items())
        return "\n".join(
            f"{key}:\n{indent(text, '  ')}" if nested or "\n" in text else f"{key}: {text}"
            for key, text, nested in pairs
        )
    if isinstance(value, list) and value:
        return "\n".join("• " + indent(outline(item), "  ").removeprefix("  ") for item in value)
    if isinstance(value, bool):
        return str(value).lower()
    return "(none)" if value in (None, [], {}) else str(value)


def _claims(claims: tuple[Backed, ...]) -> Iterator[str]:
    first: dict[Excerpt, int] = {}
    for n, claim in enumerate(claims, 1):
        yield f"{n}. {claim.text}"
        for passage in claim.passages:
            at = first.setdefault(passage, n)
            yield indent(_excerpt(passage) if at == n else f"[{passage.source}] as under claim {at}", "   ")


def _excerpt(excerpt: Excerpt) -> str:
    return f"[{excerpt.source}] {excerpt.standing}\n{indent(excerpt.text, '  ')}".rstrip()


def _cut(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    return f"{text[:_LONGEST]}\n(Cut: {len(text) - _LONGEST} more characters. If they could matter, say unknown.)"
