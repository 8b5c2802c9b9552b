"""Puts a conversation into plain words, for a model judge and for a reviewer's sheet.

Ids of calls and other vendors' fields are left out, since they could tell one version of a system from another.
"""

from collections.abc import Iterator
from textwrap import indent
from typing import Any, NamedTuple

from evalgate.model.messages import Message, Role, to_message_text
from evalgate.model.transcript import Transcript


class Utterance(NamedTuple):
    """One thing that was said or done in a conversation."""

    speaker: str
    """`system`, `user`, `assistant`, `tool call`, `tool result` or `tool error`."""
    text: str


def list_utterances(message: Message) -> Iterator[Utterance]:
    """Yield a message's text, and then each call that it makes."""
    if message.role is Role.TOOL:
        call = message.result_of
        speaker = "tool error" if call and call.is_error else "tool result"
        yield Utterance(speaker, f"{call.name}: {message.text}" if call else message.text)
    elif message.text or not message.calls:
        yield Utterance(message.role.value, message.text)
    for call in message.calls:
        yield Utterance("tool call", f"{call.name} {to_message_text(call.arguments)}".rstrip())


def has_dialogue(transcript: Transcript) -> bool:
    """Return whether a transcript holds more than a question, its answer and calls without results."""
    if transcript.turn_count > 1 or len(transcript.replies) > 1:
        return True
    return any(message.recorded or message.role is Role.TOOL for message in transcript.messages)


def format_dialogue(transcript: Transcript, state: Any = None) -> str:
    """Return a conversation as text, turn by turn, and then any end state.

    What is said is indented, so that it cannot pass for another speaker's line. A system prompt that the output reports
    is left out, since it could tell a reviewer which version answered.
    """
    lines: list[str] = []
    heading = ""
    for message in transcript.messages:
        if message.role is Role.SYSTEM and not message.recorded:
            continue
        if _name_turn(message) != heading:
            heading = _name_turn(message)
            lines.append(heading)
        for speaker, text in list_utterances(message):
            lines.append(f"  {speaker.capitalize()}: {indent(text, '    ').lstrip() or '(blank)'}")
    if state is not None:
        lines.append(f"End state: {to_message_text(state)}")
    return "\n".join(lines)


def _name_turn(message: Message) -> str:
    if message.recorded:
        return "Recorded history, which is not under review"
    return f"Turn {message.turn}" if message.turn else "Before turn 1"
