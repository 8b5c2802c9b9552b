"""Finds where a conversation parts from the same case's conversation in a baseline run.

A model seldom words a reply in the same way twice, so the first line that differs is often harmless. The first tool
call that differs is therefore found too.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import zip_longest
from os.path import commonprefix

from evalgate.model.json_parser import parse_lenient_json
from evalgate.shared.chat.lines import Chat, ChatLine, LineKind
from evalgate.shared.chat.shortening import ChatSize, shorten_line

_EXCERPT_SIZE = ChatSize(message=600, background=300, total=0)
_SHARED_CHARACTERS_SHOWN = 200
"""Of a long start that two texts share, only this much is shown, so that the difference is not cut off."""


@dataclass(frozen=True, slots=True)
class Parting:
    """The first two lines that differ. One of them is None if its conversation has nothing more."""

    before: ChatLine | None
    """The baseline's line."""
    after: ChatLine | None
    calls_only: bool = False
    """Whether only the calls were compared, without their results or what was said between them."""


def compare_chats(before: Chat, after: Chat) -> tuple[list[Parting], Chat]:
    """Return where two whole chats part, and `after` with those lines marked.

    That is the first line that differs, and then the first call that does, unless it is the same place. System prompts
    and recorded history are not compared.
    """
    partings = []
    marked = list(after)
    first = _find_difference(before, after, _describe_line)
    first_call = _find_difference(before, after, _describe_call)
    for difference, calls_only in ((first, False), (first_call if first_call != first else None, True)):
        if not difference:
            continue
        old_index, new_index = difference
        old = None if old_index is None else before[old_index]
        new = None if new_index is None else after[new_index]
        partings.append(Parting(_excerpt(old, new), _excerpt(new, old), calls_only))
        if new_index is not None:
            marked[new_index] = replace(after[new_index], parts=True)
    return partings, tuple(marked)


def _find_difference(
    before: Chat, after: Chat, describe: Callable[[ChatLine], object]
) -> tuple[int | None, int | None] | None:
    """Return the index in each chat of the first lines whose descriptions differ. A line without one is passed over."""
    described = [
        [(index, describe(line)) for index, line in enumerate(chat) if not line.recorded] for chat in (before, after)
    ]
    compared = [[pair for pair in pairs if pair[1] is not None] for pairs in described]
    for (old_index, old), (new_index, new) in zip_longest(*compared, fillvalue=(None, None)):
        if old != new:
            return old_index, new_index
    return None


def _describe_line(line: ChatLine) -> object:
    if line.kind is LineKind.PROMPT:
        return None
    return line.kind, _describe_call(line) or line.text.strip(), line.result, line.is_error


def _describe_call(line: ChatLine) -> object:
    """Return a call's tool and arguments, in which 5.0 is 5, or None for any other line."""
    if line.kind is not LineKind.CALL:
        return None
    try:
        return line.tool, _wrap_booleans(parse_lenient_json(line.text))
    except ValueError:
        return line.tool, line.text


def _wrap_booleans(value: object) -> object:
    """Return JSON in a form that compares as JSON does. Python alone would take `true` for 1."""
    if isinstance(value, dict):
        return {key: _wrap_booleans(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_wrap_booleans(item) for item in value]
    return (value,) if isinstance(value, bool) else value


def _excerpt(line: ChatLine | None, other: ChatLine | None) -> ChatLine | None:
    """Return a line cut down to the part in which it differs from the other."""
    if line and other:
        result = line.result and _skip_shared_start(line.result, other.result or "")
        line = replace(line, text=_skip_shared_start(line.text, other.text), result=result)
    return line and shorten_line(line, _EXCERPT_SIZE)


def _skip_shared_start(text: str, other: str) -> str:
    skipped = len(commonprefix([text, other])) - _SHARED_CHARACTERS_SHOWN  # noqa: RUF071
    return f"…{text[skipped:]}" if skipped > 0 and text != other else text
