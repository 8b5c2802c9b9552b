"""Cuts a chat down to a size that a screen or a report can hold, and keeps the turns that matter most.

Every cut leaves a count behind. A chat that is already shortened can be shortened again, and the counts add up.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from evalgate.shared.chat.lines import Chat, ChatLine, LineKind


class ChatSize(NamedTuple):
    """The most characters in the parts of a chat."""

    message: int
    """In a message of the user or of the system under test, or in a call's arguments."""
    background: int
    """In a tool's result or a system prompt."""
    total: int


SCREEN_SIZE = ChatSize(message=20_000, background=20_000, total=300_000)
"""For one case at a time, in `show` and in review."""
REPORT_SIZE = ChatSize(message=2000, background=500, total=24_000)
"""For a report, which holds up to a thousand cases."""

_LINE_OVERHEAD = 130
"""About the size of an empty line as JSON. It keeps thousands of tiny lines from counting as nothing."""
_SPOKEN = (LineKind.USER, LineKind.BOT)


def shorten_chat(chat: Chat, size: ChatSize, turns_with_findings: Iterable[int] = ()) -> Chat:
    """Return the chat with long texts cut, and with a gap in place of each run of lines that do not fit.

    Kept first are the line that parts from the baseline, the question, the last line, and the turns with findings in
    the order given. The rest is filled from the end backwards.
    """
    lines = [shorten_line(line, size) for line in chat]
    question = next((index for index, line in enumerate(lines) if line.kind is LineKind.USER and line.turn), None)

    urgency = {turn: position for position, turn in enumerate(turns_with_findings)}

    def rank(index: int) -> tuple[int, ...]:
        line = lines[index]
        if line.parts or index in (question, len(lines) - 1):
            return 0, index
        if line.turn in urgency and not line.recorded:
            return 1, urgency[line.turn], line.kind not in _SPOKEN, index
        return 2, -index

    kept = set()
    room = size.total
    for index in sorted(range(len(lines)), key=rank):
        line = lines[index]
        room -= _LINE_OVERHEAD + len(line.text) + len(line.tool or "") + len(line.result or "")
        if room < 0:
            break
        if line.kind is not LineKind.GAP:
            kept.add(index)

    shortened: list[ChatLine] = []
    for is_kept, indexes in groupby(range(len(lines)), key=kept.__contains__):
        run = [lines[index] for index in indexes]
        shortened += run if is_kept else [_to_gap(run)]
    return tuple(shortened)


def shorten_line(line: ChatLine, size: ChatSize) -> ChatLine:
    """Return the line with its text and its result cut to the size."""
    most = size.background if line.kind in (LineKind.PROMPT, LineKind.RESULT) else size.message
    if len(line.text) > most:
        line = replace(line, text=line.text[:most], cut=line.cut + len(line.text) - most)
    if line.result and len(line.result) > size.background:
        result_cut = line.result_cut + len(line.result) - size.background
        line = replace(line, result=line.result[: size.background], result_cut=result_cut)
    return line


def is_whole(chat: Chat) -> bool:
    """Return whether nothing is cut from the chat."""
    return not any(line.cut or line.result_cut for line in chat)


def _to_gap(lines: list[ChatLine]) -> ChatLine:
    count = sum(line.cut if line.kind is LineKind.GAP else 1 for line in lines)
    return ChatLine(LineKind.GAP, lines[0].turn, recorded=lines[0].recorded, cut=count)
