"""Defines `Span`, the one form into which every format of traces is read, and helpers for loosely typed values.

A *trace* is all that an application did for one request. A *span* is one step of it, such as a call of a model. A row
of a plain log is a trace with a single span.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import Any

ChatMessage = dict[str, Any]
"""`{role, content, calls}`, of the user or the assistant. A call is `{id, name, arguments, result, is_error}`."""

_EARLIEST_SECONDS = 1e8
"""A smaller number, such as a spreadsheet's count of days, is no time since 1970."""
_LATEST_SECONDS = 1e11
"""A larger time since 1970 is in milliseconds, or in a smaller unit still."""
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


class Kind(StrEnum):
    """What a span did."""

    STEP = auto()
    """The application itself, or a chain or an agent in it."""
    MODEL = auto()
    TOOL = auto()
    RETRIEVER = auto()
    ASIDE = auto()
    """Work whose result is not the answer, such as a guardrail, an evaluator or an embedding."""


@dataclass
class Content:
    """The texts of a span. All of them are masked before they are written anywhere."""

    question: Any = None
    answer: Any = None
    prompt: list[ChatMessage] = field(default_factory=list)
    """The messages that the span was given."""
    replies: list[ChatMessage] = field(default_factory=list)
    """The messages that it added."""
    passages: list[dict[str, Any]] | None = None
    calls: list[dict[str, Any]] | None = None
    """The call that a tool's span made, or the calls that a log lists. None means that they were not recorded."""
    error: str = ""
    model: str = ""
    slices: dict[str, str] = field(default_factory=dict)


@dataclass
class Span:
    """One step of a trace."""

    trace_id: str
    id: str
    kind: Kind
    content: Content
    parent_id: str = ""
    start: float | None = None
    """Seconds since 1970."""
    latency_ms: float | None = None
    cost: float | None = None
    is_cut_off: bool = False
    """Whether a model's reply ended at a token limit or at a content filter."""
    is_whole_conversation: bool = False
    """Whether the prompt is a log's record of a conversation, all of whose replies are to be graded."""
    conversation_id: str = ""
    """What a log's rows share if they are turns of one conversation."""


def decode(value: Any) -> Any:
    """Return the value that a text of JSON holds, even if it was encoded twice. Return anything else as it is."""
    while isinstance(value, str) and value.lstrip()[:1] in ("{", "[", '"'):
        try:
            value = _DECODER.decode(value)
        except ValueError:
            break
    return value


def first_value(mapping: Mapping[str, Any], *keys: str) -> Any:
    """Return the first value under any of the keys that is neither null nor an empty text."""
    for key in keys:
        value = mapping.get(key)
        if value is not None and value != "":
            return value
    return None


def first_text(mapping: Mapping[str, Any], *keys: str) -> str:
    """Return `first_value` as text, which is empty if there is none."""
    value = first_value(mapping, *keys)
    return "" if value is None else str(value)


def as_mapping(value: Any) -> dict[str, Any]:
    """Return a mapping, which may be written as a text of JSON, or an empty one for any other value."""
    value = decode(value)
    return value if isinstance(value, dict) else {}


def as_amount(value: Any) -> float | None:
    """Return a number that is not negative, which may be written as text, or None for any other value."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and number >= 0 else None


def as_seconds(value: Any) -> float | None:
    """Return seconds since 1970, for an ISO time or for a count in any usual unit. A time without a zone is in UTC."""
    number = as_amount(value)
    if number is not None:
        while number > _LATEST_SECONDS:
            number /= 1000
        return number if number >= _EARLIEST_SECONDS else None
    try:
        time = datetime.fromisoformat(str(value).removesuffix(" UTC"))
    except ValueError:
        return None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def milliseconds_between(start: float | None, end: float | None) -> float | None:
    """Return the time from one moment to another, or None unless both are known and in order."""
    if start is None or end is None or end < start:
        return None
    return round((end - start) * 1000, 1)
