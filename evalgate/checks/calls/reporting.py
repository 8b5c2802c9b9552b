"""Holds what the checks on tool calls share: whether a call took effect, and how a finding names a call."""

from collections.abc import Sequence
from typing import Any

from evalgate.checks import patterns
from evalgate.checks.base import Observation, excerpt, unsure
from evalgate.model import canonical
from evalgate.model.messages import Call
from evalgate.model.transcript import Transcript

CALLS_UNSEEN: Observation = unsure(
    "the system's tool calls cannot be seen. Report them as `tool_calls`, even when there are none"
)
_MAX_VALUE_LENGTH = 80
_SHARED_START_SHOWN = 20
"""How many characters are shown before the place at which two long values differ."""


def has_failed(call: Call, failed_when: Sequence[str]) -> bool:
    """Return whether a call's result is marked as an error, or matches one of the regexes."""
    if call.is_error:
        return True
    return call.result is not None and any(patterns.search(pattern, call.result) for pattern in failed_when)


def locate_call(transcript: Transcript, call: Call) -> dict[str, Any]:
    """Return the evidence that points at one of the transcript's calls: its index, its tool and any turn."""
    index = next(index for index, other in enumerate(transcript.calls or ()) if other is call)
    evidence: dict[str, Any] = {"where": f"tool_calls[{index}]", "tool": excerpt(call.name, 60)}
    if transcript.turn_count > 1:
        evidence["turn"] = call.turn
    return evidence


def format_tool(name: str) -> str:
    """Return a tool's name in backticks. A model can make one up, so it is cut short."""
    return f"`{excerpt(name, 60)}`"


def format_call(name: str, arguments: Any) -> str:
    """Return a call for a message, such as "`refund` with {"amount":5}"."""
    if arguments in (None, {}):
        return format_tool(name)
    return f"{format_tool(name)} with {format_value(arguments)}"


def format_value(value: Any) -> str:
    """Return a value as JSON, in which its type shows, cut to a length that fits in a message."""
    return _cut(canonical.to_text(value))


def format_differing_values(expected: Any, found: Any) -> tuple[str, str]:
    """Return two values as `format_value` does, but without so much of their common start that the difference shows."""
    expected_text = canonical.to_text(expected)
    found_text = canonical.to_text(found)
    pairs = enumerate(zip(expected_text, found_text, strict=False))
    first_difference = next((index for index, (left, right) in pairs if left != right), 0)
    if first_difference < _MAX_VALUE_LENGTH - _SHARED_START_SHOWN:
        return _cut(expected_text), _cut(found_text)
    start = first_difference - _SHARED_START_SHOWN
    return _cut(f"…{expected_text[start:]}"), _cut(f"…{found_text[start:]}")


def _cut(text: str) -> str:
    """Shorten a text. Unlike `excerpt` it keeps spaces as they are, since they count in an argument."""
    return text if len(text) <= _MAX_VALUE_LENGTH else f"{text[: _MAX_VALUE_LENGTH - 1]}…"
