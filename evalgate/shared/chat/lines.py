"""Defines a *chat*: a conversation as the list of lines that `show`, the reports and the review screens draw.

A line is one message, or one tool call with its result. A *turn* is one message of the user and all that the system
does before the next. The fields of a line are keys of the JSON output.
"""

import json
from dataclasses import dataclass
from enum import StrEnum

from evalgate.model.case import Case
from evalgate.model.messages import Call, Role, is_message_list, read_messages
from evalgate.model.output import Output
from evalgate.model.result import TURN, Finding
from evalgate.model.transcript import Transcript, read_transcript


class LineKind(StrEnum):
    """What a line of a chat is. The value is also its label."""

    PROMPT = "prompt"
    """A system prompt."""
    USER = "user"
    BOT = "bot"
    CALL = "call"
    RESULT = "result"
    """A tool's result that belongs to no call. Any other is part of its call's line."""
    GAP = "gap"
    """Stands for lines that are left out."""


@dataclass(frozen=True, slots=True)
class ChatLine:
    """One message, or one tool call with its result."""

    kind: LineKind
    turn: int
    """The turn, from 1. It is 0 for what comes before the user's first message."""
    text: str = ""
    """What was said, or a call's arguments as JSON."""
    recorded: bool = False
    """Whether the line is from the case's recorded history, which is not graded."""
    tool: str | None = None
    result: str | None = None
    """What the call returned. None means that no result was recorded."""
    is_error: bool = False
    cut: int = 0
    """The number of characters that are cut from the end of `text`. For a gap, the number of lines."""
    result_cut: int = 0
    parts: bool = False
    """Whether the conversation parts from the baseline's at this line."""


Chat = tuple[ChatLine, ...]

_KINDS_BY_ROLE = {
    Role.SYSTEM: LineKind.PROMPT,
    Role.USER: LineKind.USER,
    Role.ASSISTANT: LineKind.BOT,
    Role.TOOL: LineKind.RESULT,
}


def is_conversation(case: Case, output: Output) -> bool:
    """Return whether a trial has more to it than one question and one answer."""
    return bool(output.messages or case.history or case.turns or is_message_list(case.input))


def build_chat(case: Case, output: Output) -> Chat:
    """Return the whole conversation of one trial."""
    return list_chat_lines(read_transcript(case, output))


def list_chat_lines(transcript: Transcript) -> Chat:
    """Return a line for each message and each call of a transcript."""
    lines = []
    for message in transcript.messages:
        if message.result_of:
            continue
        if message.text.strip() or not message.calls:
            lines.append(ChatLine(_KINDS_BY_ROLE[message.role], message.turn, message.text, message.recorded))
        lines += [_to_line(call, message.recorded) for call in message.calls]
    return tuple(lines)


def find_question(case: Case) -> object:
    """Return what to list a case by: what its user says first after any recorded messages, or else wants."""
    if case.simulated_user and case.input is None:
        return case.simulated_user.goal
    question = case.turns[0].input if case.turns else case.input
    if not is_message_list(question):
        return question
    return next((message.text for message in reversed(read_messages(question)) if message.role is Role.USER), "")


def find_turn(finding: Finding) -> int | None:
    """Return the turn that a finding is about, or None if it is about the whole conversation."""
    turn = finding.evidence.get(TURN)
    return turn if isinstance(turn, int) else None


def _to_line(call: Call, recorded: bool) -> ChatLine:
    """Return a call's line. Its arguments are sorted, so that equal calls read alike, whatever made them."""
    if call.arguments is None or isinstance(call.arguments, str):
        arguments = call.arguments or ""
    else:
        arguments = json.dumps(call.arguments, ensure_ascii=False, sort_keys=True)
    return ChatLine(LineKind.CALL, call.turn, arguments, recorded, call.name, call.result, call.is_error)
