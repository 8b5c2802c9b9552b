"""Lays out a chat as rows of plain text, for the terminal, the review screen and the Markdown report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from evalgate.model.result import Finding, Status
from evalgate.model.verdict import format_count
from evalgate.shared.chat.lines import Chat, ChatLine, LineKind, find_turn
from evalgate.shared.chat.parting import Parting
from evalgate.shared.phrases import format_status, printable, sort_worst_first

LABEL_WIDTH = len("result")
TURN_WIDTH = 3
NOTE = "!"
"""The label of a finding."""
REMARK = ""
"""The label of what evalgate itself says about the chat."""
ERROR = "error"
"""The label of a result that is marked as an error."""

_RESULT_LENGTH_BESIDE_NOTE = 300


class ChatRow(NamedTuple):
    """One entry of a chat as text. The text is safe to print, and may have several lines."""

    turn: str
    """The turn's number in its first row, and otherwise empty."""
    label: str
    text: str


def group_findings_by_turn(findings: Iterable[Finding], trial: int) -> dict[int, list[str]]:
    """Return a line for each of one trial's findings that is about a turn. Turns and lines come worst first."""
    notes: dict[int, list[str]] = {}
    for finding in sort_worst_first(finding for finding in findings if finding.trial == trial):
        turn = find_turn(finding)
        if turn is not None and finding.status is not Status.SKIPPED:
            status = format_status(finding.status).lower()
            notes.setdefault(turn, []).append(f"{finding.criterion} ({status}): {finding.message}")
    return notes


def list_chat_rows(chat: Chat, notes: Mapping[int, Sequence[str]], fold_to: int | None) -> Iterator[ChatRow]:
    """Yield the chat's rows, with the `notes` on each turn after its last line.

    Each call, result and system prompt is folded to one line of the width `fold_to`, unless that is None. The calls
    of a turn that has notes are never folded.
    """
    numbered_turn = 0
    for index, line in enumerate(chat):
        if line.recorded and index == 0:
            yield ChatRow("", REMARK, "Recorded history, which is not graded:")
        number = ""
        if line.turn != numbered_turn and line.kind is not LineKind.GAP:
            numbered_turn = line.turn
            number = str(line.turn)
        if line.parts:
            yield ChatRow(number, REMARK, "↓ This differs from the baseline.")
            number = ""
        has_notes = not line.recorded and line.turn in notes
        for label, text in _format_line(line, fold_to, is_open=has_notes):
            yield ChatRow(number, label, text)
            number = ""
        ends_turn = index + 1 == len(chat) or (chat[index + 1].turn, chat[index + 1].recorded) != (line.turn, False)
        if has_notes and ends_turn:
            yield from (ChatRow("", NOTE, printable(note)) for note in notes[line.turn])


def format_chat(chat: Chat, notes: Mapping[int, Sequence[str]], fold_to: int | None) -> str:
    """Return the chat as one text. Later lines of a message are indented, so that none can pose as another speaker."""
    lines = []
    for row in list_chat_rows(chat, notes, fold_to):
        prefix = f"{row.turn:>{TURN_WIDTH}} {row.label:{LABEL_WIDTH}} "
        lines.append(prefix + row.text.replace("\n", "\n" + " " * len(prefix)))
    return "\n".join(lines)


def describe_parting(parting: Parting) -> str:
    """Return the sentence that says where two conversations part."""
    line = parting.after or parting.before
    place = f"in turn {line.turn}" if line and line.turn else "at the start"
    if not parting.after:
        place += " of the baseline"
    return f"The calls first differ {place}:" if parting.calls_only else f"The conversations first differ {place}:"


def list_parting_rows(parting: Parting) -> Iterator[ChatRow]:
    """Yield the baseline's line and then this run's, with `-` and `+` in place of a turn's number."""
    old = parting.before
    new = parting.after
    differs_in_result = old and new and (old.tool, old.text) == (new.tool, new.text)
    for sign, line in (("-", old), ("+", new)):
        if not line:
            yield ChatRow(sign, REMARK, "(no further call)" if parting.calls_only else "(the conversation ends)")
            continue
        rows = list(_format_line(line, fold_to=None, is_open=True))
        for label, text in rows if differs_in_result else rows[:1]:
            yield ChatRow(sign, label, text)


def _format_line(line: ChatLine, fold_to: int | None, is_open: bool) -> Iterator[tuple[str, str]]:
    """Yield the label and the text of a line, and for a call also those of its result."""
    if line.kind is LineKind.GAP:
        yield REMARK, f"… {format_count(line.cut, 'line')} left out"
    elif line.kind is LineKind.CALL:
        yield line.kind, _fold(f"{line.tool} {line.text}".rstrip(), line.cut, None if is_open else fold_to)
        if line.result is not None:
            width = _RESULT_LENGTH_BESIDE_NOTE if is_open and fold_to else fold_to
            yield ERROR if line.is_error else LineKind.RESULT, _fold(line.result, line.result_cut, width)
    else:
        is_spoken = line.kind in (LineKind.USER, LineKind.BOT)
        yield line.kind, _fold(line.text, line.cut, None if is_spoken else fold_to)


def _fold(text: str, cut: int, width: int | None) -> str:
    """Return a text as one line of at most `width` columns. With no width, return it all, and say what was cut."""
    text = printable(text).strip() or "(blank)"
    if width is None:
        return f"{text}… (cut: {cut} more characters)" if cut else text
    one_line = " ".join(text.split())
    if not cut and cell_len(one_line) <= width:
        return one_line
    return set_cell_size(one_line, width - 1).rstrip() + "…"
