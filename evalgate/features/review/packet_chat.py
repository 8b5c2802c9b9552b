"""Gives a reviewer's packet its conversations as chats, and lays them out for the terminal's review screen."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from evalgate.checks.answer import Answer
from evalgate.features.review.views.packet import Packet, Reply, TurnSignal
from evalgate.model.messages import to_message_text
from evalgate.model.result import Finding
from evalgate.shared.chat.lines import LineKind, find_turn, list_chat_lines
from evalgate.shared.chat.rows import REMARK, ChatRow, list_chat_rows
from evalgate.shared.chat.shortening import SCREEN_SIZE, is_whole, shorten_chat
from evalgate.shared.phrases import printable

_WHOLE_LINES = SCREEN_SIZE._replace(message=SCREEN_SIZE.total, background=SCREEN_SIZE.total)


def add_chat(reply: Reply, answer: Answer) -> Reply:
    """Return the reply with the chat of the conversation that `answer` ends.

    A system prompt that the output reports is left out, since it could tell which version answered. A conversation that
    is too long to draw whole gets no chat: the screens then show its text, which says how much is cut.
    """
    chat = tuple(
        line for line in list_chat_lines(answer.transcript) if line.recorded or line.kind is not LineKind.PROMPT
    )
    if not is_whole(shorten_chat(chat, _WHOLE_LINES)):
        return reply
    state = answer.output.state
    return replace(reply, chat=chat, state=None if state is None else to_message_text(state))


def list_turn_signals(described: Iterable[tuple[Finding, str]]) -> tuple[TurnSignal, ...]:
    """Return each distinct description of a finding that is about one turn."""
    turns_and_texts = ((find_turn(finding), text) for finding, text in described)
    return tuple(dict.fromkeys(TurnSignal(turn, text) for turn, text in turns_and_texts if turn is not None and text))


def list_packet_rows(packet: Packet, fold_to: int | None) -> Iterator[ChatRow]:
    """Yield the rows of each of the packet's conversations, with calls and results folded to the width `fold_to`."""
    for number, reply in enumerate(packet.replies, 1):
        if len(packet.replies) > 1:
            yield ChatRow("", REMARK, f"Conversation {number} of {len(packet.replies)}:")
        notes: dict[int, list[str]] = {}
        for signal in reply.turn_signals:
            notes.setdefault(signal.turn, []).append(signal.text)
        yield from list_chat_rows(reply.chat, notes, fold_to)
        if reply.state is not None:
            yield ChatRow("", "state", printable(reply.state))
