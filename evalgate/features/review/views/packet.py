"""Defines the packet that a reviewer reads for one task, and formats it as text for the terminal and for sheets.

A task asks for a verdict on one criterion of one case. To keep review blind, a packet has no field for the run's name,
the reason why the item was queued, or whether the task is a test of the reviewer. The fields are JSON keys.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent
from typing import Any

from evalgate.features.review.views.earlier import EarlierVerdict
from evalgate.model.ruleset import Severity
from evalgate.shared.chat.lines import Chat, LineKind
from evalgate.shared.phrases import printable

_MAX_SECTION_LENGTH = 300_000
"""A section of a packet is cut after this many characters."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A passage from a source document."""

    source: str
    """The source's id."""
    standing: str
    """The source's approval status, in words."""
    text: str


@dataclass(frozen=True, slots=True)
class ClaimWithPassages:
    """One claim of an answer, with the source passages to check it against."""

    text: str
    passages: tuple[Excerpt, ...]


@dataclass(frozen=True, slots=True)
class TurnSignal:
    """What an automatic check or the judge found in one turn of a conversation."""

    turn: int
    text: str


@dataclass(frozen=True, slots=True)
class Reply:
    """One answer of the system under test."""

    text: str
    claims: tuple[ClaimWithPassages, ...]
    signals: tuple[str, ...]
    """What the automatic checks and the judge found in it."""
    chat: Chat = ()
    """If the answer is a conversation, the lines of it, which a screen draws in place of `text`."""
    state: str | None = None
    """The state in which the system ended that conversation, as JSON."""
    turn_signals: tuple[TurnSignal, ...] = ()
    """Those of the signals that are about one turn."""
    prose: str = ""
    """If the answer may be Markdown, the answer alone. `text` starts with it, and may go on with tool calls."""


@dataclass(frozen=True)
class Packet:
    """Everything that a reviewer is shown for one task."""

    case: str
    criterion: str
    severity: Severity
    rubric: str
    question: str
    replies: list[Reply]
    """Each distinct answer among the case's trials."""
    reference: str
    """The case's reference answer, if it has one."""
    sources: list[Excerpt]
    """The sources that are not already shown whole beside a claim."""
    labels: list[str]
    """What the reviewers said. Only an adjudicator sees any."""
    earlier: EarlierVerdict | None = None
    """What this same reviewer said of the item before, and what has changed since."""

    def list_prose(self) -> list[str]:
        """Return what the system wrote that a browser may lay out as Markdown."""
        said = [line.text for reply in self.replies for line in reply.chat if line.kind is LineKind.BOT]
        return [*(reply.prose for reply in self.replies), *said]

    def sections(self) -> dict[str, str]:
        """Return the text of each section that has any, in reading order, by the name of its column in a sheet."""
        sections = {
            "rubric": self.rubric,
            "question": self.question,
            "earlier": self.earlier.to_text() if self.earlier else "",
            "answer": _join_per_answer([reply.text.strip() or "(blank)" for reply in self.replies]),
            "labels": "\n".join(self.labels),
            "signals": _join_per_answer(["\n".join(reply.signals) for reply in self.replies]),
            "claims": _join_per_answer(["\n".join(_claim_lines(reply.claims)) for reply in self.replies]),
            "reference": self.reference,
            "sources": "\n\n".join(_format_excerpt(excerpt) for excerpt in self.sources),
        }
        return {name: printable(_truncate(text)) for name, text in sections.items() if text}


def format_outline(value: Any) -> str:
    """Return a JSON value as an indented outline, for someone who does not read JSON."""
    if value in (None, [], {}):
        return "(none)"
    if isinstance(value, dict):
        return "\n".join(_format_outline_entry(key, item) for key, item in value.items())
    if isinstance(value, list):
        return "\n".join("• " + indent(format_outline(item), "  ").removeprefix("  ") for item in value)
    if isinstance(value, bool):
        return str(value).lower()
    return str(value)


def _format_outline_entry(key: str, value: Any) -> str:
    text = format_outline(value)
    is_nested = isinstance(value, dict | list) and len(value) > 0
    if is_nested or "\n" in text:
        return f"{key}:\n{indent(text, '  ')}"
    return f"{key}: {text}"


def _join_per_answer(texts: list[str]) -> str:
    """Join one text for each answer, under numbered headings if there are several answers."""
    if len(texts) == 1:
        return texts[0]
    return "\n\n".join(f"Answer {number} of {len(texts)}:\n{text}" for number, text in enumerate(texts, 1) if text)


def _claim_lines(claims: tuple[ClaimWithPassages, ...]) -> Iterator[str]:
    """Yield each numbered claim with its passages. A passage that was shown before is only referred to."""
    first_shown_under: dict[Excerpt, int] = {}
    for number, claim in enumerate(claims, 1):
        yield f"{number}. {claim.text}"
        for passage in claim.passages:
            first_number = first_shown_under.setdefault(passage, number)
            if first_number == number:
                yield indent(_format_excerpt(passage), "   ")
            else:
                yield indent(f"[{passage.source}] as under claim {first_number}", "   ")


def _format_excerpt(excerpt: Excerpt) -> str:
    return f"[{excerpt.source}] {excerpt.standing}\n{indent(excerpt.text, '  ')}".rstrip()


def _truncate(text: str) -> str:
    excess = len(text) - _MAX_SECTION_LENGTH
    if excess <= 0:
        return text
    return f"{text[:_MAX_SECTION_LENGTH]}\n(Cut: {excess} more characters. If they could matter, say unknown.)"
