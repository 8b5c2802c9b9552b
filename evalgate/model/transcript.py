"""Puts a case and one of its outputs together as a `Transcript`: the whole conversation, typed, with its tool calls.

A *turn* is one message of the user and all that the system does before the next. A *reply* is a message of the system
that has text, and a turn can have several. *Recorded* messages are the case's `history`. The system did not write them,
so they have no turn number, and are not among the replies or the calls.

An output's `messages` may repeat the recorded messages or leave them out. They may also leave out the user's message
if there is only one. An output without `messages` is read as one turn.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from evalgate.model import canonical, limits
from evalgate.model.case import Case
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.messages import Call, Message, Role, is_message_list, read_call, read_messages, to_message_text
from evalgate.model.output import Output


@dataclass(frozen=True, slots=True)
class Transcript:
    """One conversation between a user and the system under test."""

    messages: list[Message]
    """Every message in order, with the recorded ones first."""
    calls: list[Call] | None
    """The calls that the system made, in order. None means that calls could not be seen."""
    unread_count: int = 0
    """How many of the output's messages were not read, because they are past the limit."""

    @property
    def replies(self) -> list[Message]:
        """Return the messages of the system that have text, in order."""
        return [message for message in self.messages if message.is_reply]

    @property
    def turn_count(self) -> int:
        """Return the number of turns, without the recorded ones."""
        return self.messages[-1].turn if self.messages else 0

    def find_exceeded_limit(self) -> str | None:
        """Return in words which limit on a conversation's length this one is past, or None if it is within all."""
        if self.unread_count:
            count = limits.MESSAGES + self.unread_count
            return f"the conversation has {count:,} messages, and the limit is {limits.MESSAGES:,}"
        if self.turn_count > limits.TURNS:
            return f"the conversation has {self.turn_count:,} turns, and the limit is {limits.TURNS:,}"
        count = len(self.messages) + len(self.calls or ())
        if count > limits.MESSAGES:
            return f"the conversation has {count:,} messages and calls, and the limit is {limits.MESSAGES:,}"
        size = sum(len(message.text) for message in self.messages)
        size += sum(len(to_message_text(call.arguments)) for call in self.calls or ())
        if size > limits.CONVERSATION_SIZE:
            return f"the conversation has {size:,} characters, and the limit is {limits.CONVERSATION_SIZE:,}"
        return None


def read_transcript(case: Case, output: Output) -> Transcript:
    """Return the conversation of one trial. It works for any output, with `messages` or without."""
    recorded, question = _read_opening(case)
    written = output.messages or ()
    own = read_messages(written[: limits.MESSAGES])
    own = own[_count_repeated_messages(recorded, own, question) :]
    if question and not any(message.role is Role.USER for message in own):
        prompts = [message for message in own if message.role is Role.SYSTEM]
        own = [*prompts, question, *(message for message in own if message.role is not Role.SYSTEM)]
    _number_turns(own)
    _add_calls_outside_messages(own, output)
    _add_answer_outside_messages(own, output)
    calls = [call for message in own for call in message.calls]
    unread_count = max(0, len(written) - limits.MESSAGES)
    return Transcript([*recorded, *own], None if output.tool_calls is None else calls, unread_count)


def summarize_answer(case: Case, output: Output) -> Any:
    """Return as JSON all that the system said and did, by which two trials can be told apart.

    For an output without `messages`, that is its `output`. Ids of calls are left out, since they differ on every run.
    """
    if output.messages is None:
        return output.output
    messages = [message for message in read_transcript(case, output).messages if not message.recorded]
    return [[*_to_comparable(message), bool(message.result_of and message.result_of.is_error)] for message in messages]


def _read_opening(case: Case) -> tuple[list[Message], Message | None]:
    """Return the case's recorded messages, and the user's first message after them if the case gives it.

    Of an input that is a list of chat messages, all but a last message of the user count as recorded.
    """
    first_input = case.turns[0].input if case.turns else case.input
    question = None
    if is_message_list(first_input):
        recorded = read_messages([*case.history, *first_input])
        if recorded and recorded[-1].role is Role.USER:
            question = Message(Role.USER, recorded.pop().text)
    else:
        recorded = read_messages(case.history)
        if first_input is not None:
            question = Message(Role.USER, to_message_text(first_input))
    for message in recorded:
        message.recorded = True
        message.index = None
        _set_turn(message, 0)
    return recorded, question


def _count_repeated_messages(recorded: list[Message], own: list[Message], question: Message | None) -> int:
    """Return how many messages at the start of an output's list only repeat the recorded ones, or their end.

    System prompts are passed over, since an application adds its own. If the case has a question, the repeat must be
    followed by a message of the user. Otherwise a system that says what it said before would go ungraded.
    """
    history = [_to_comparable(message) for message in recorded if message.role is not Role.SYSTEM]
    if not history:
        return 0
    positions = [position for position, message in enumerate(own) if message.role is not Role.SYSTEM]
    start = [_to_comparable(own[position]) for position in positions[: len(history) + 1]]
    for length in range(min(len(history), len(start), limits.MESSAGES), 0, -1):
        is_followed_by_user = length < len(start) and start[length][0] is Role.USER
        if (is_followed_by_user or not question) and start[:length] == history[-length:]:
            return positions[length - 1] + 1
    return _count_reworded_messages(recorded, own, question) if question else 0


def _count_reworded_messages(recorded: list[Message], own: list[Message], question: Message) -> int:
    """Return how many messages come before the question, if the user's among them are those that end the history.

    An application may log the history's replies and calls in other words. They are still not the system's own.
    """
    earlier = [message.text.strip() for message in recorded if message.role is Role.USER]
    positions = [position for position, message in enumerate(own) if message.role is Role.USER]
    said = [own[position].text.strip() for position in positions]
    if not said or said[0] == question.text.strip():
        return 0
    for length in range(min(len(earlier), len(said) - 1), 0, -1):
        if said[length] == question.text.strip() and said[:length] == earlier[-length:]:
            return positions[length]
    return 0


def _to_comparable(message: Message) -> tuple[Role, str, list[tuple[str, Any]]]:
    return message.role, message.text.strip(), [(call.name, call.arguments) for call in message.calls]


def _number_turns(messages: list[Message]) -> None:
    """Number the turns from 1. If the user says nothing, all of the messages are the first turn."""
    turn = 0 if any(message.role is Role.USER for message in messages) else 1
    for message in messages:
        if message.role is Role.USER:
            turn += 1
        _set_turn(message, turn)


def _set_turn(message: Message, turn: int) -> None:
    message.turn = turn
    for call in message.calls:
        call.turn = turn


def _add_calls_outside_messages(messages: list[Message], output: Output) -> None:
    """Add to the last turn each call that the output's own `tool_calls` list has and its messages do not.

    A call that both have gets any error or result that only the list gives.
    """
    if "tool_calls" not in output.model_fields_set or not output.tool_calls:
        return
    known = [call for message in messages for call in message.calls]
    unmatched = Counter((call.name, canonical.to_text(call.arguments)) for call in known)
    unmatched.update((call.name, "null") for call in known if call.arguments is not None)  # Listed by name alone.
    for call, twin in pair_with_listed(known, output):
        call.is_error = call.is_error or twin.is_error
        call.result = twin.result if call.result is None else call.result
    turn = messages[-1].turn if messages else 1
    added = []
    for written in output.tool_calls:
        call = read_call(written.dump_written_keys() | {"function": None, "custom": None})
        key = (call.name, canonical.to_text(call.arguments))
        if unmatched[key]:
            unmatched[key] -= 1
            continue
        call.turn = turn
        added.append(Message(Role.ASSISTANT, calls=[call], turn=turn))
        if call.result is not None:
            added.append(Message(Role.TOOL, call.result, result_of=call, turn=turn))
    position = len(messages) - 1 if messages and messages[-1].is_reply else len(messages)
    messages[position:position] = added


def pair_with_listed(calls: list[Call], output: Output) -> list[tuple[Call, Call]]:
    """Return each call with its twin in the output's `tool_calls`, or nothing unless those are just the same calls."""
    written = [one.dump_written_keys() for one in output.tool_calls or ()]
    listed = [read_call(one | {"function": None, "custom": None}) for one in written]
    pairs = list(zip(calls, listed, strict=False))
    are_twins = all(call.name == twin.name and twin.arguments in (None, call.arguments) for call, twin in pairs)
    return pairs if are_twins and len(calls) == len(listed) else []


def _add_answer_outside_messages(messages: list[Message], output: Output) -> None:
    """Add the output's own `output` or `refusal` as the last reply, unless its messages end with that reply."""
    if output.error or (output.messages is not None and not output.model_fields_set & {"output", "refusal"}):
        return
    text = to_message_text(output.output) or output.refusal
    own = [message for message in messages if message.role is Role.ASSISTANT]
    last_reply = next((message for message in reversed(own) if message.is_reply), None)
    if text.strip() and last_reply and _is_same_answer(last_reply.text, output.output or text):
        return
    if not text.strip() and own and not own[-1].is_reply:
        return  # The last message is a tool call, or is blank itself.
    turn = messages[-1].turn if messages else 1
    messages.append(Message(Role.ASSISTANT, text, is_refusal=bool(output.refusal), turn=turn))


def _is_same_answer(text: str, answer: Any) -> bool:
    if isinstance(answer, str):
        return text.strip() == answer.strip()
    try:
        return bool(parse_lenient_json(text) == answer)
    except ValueError:
        return False
