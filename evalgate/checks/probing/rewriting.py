"""Writes a conversation's output again with one call or its last reply changed, for `evalgate probe`.

The messages are written in one shape, whichever they came in, and each call holds its own result.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from evalgate.checks.answer import Answer
from evalgate.model.messages import Call, Message, Role, to_message_text
from evalgate.model.output import Output

_TURN_KEYS = ("retrieved", "state", "rendered")
"""What a message may report about its turn."""


def replace_call(answer: Answer, old: Call, new: list[Call]) -> Output:
    """Return the answer's output with any number of calls in the place of one."""

    def change(calls: list[Call]) -> list[Call]:
        return [kept for call in calls for kept in (new if call is old else [call])]

    if answer.output.messages is None:
        calls = [write_call(call) for call in change(answer.transcript.calls or [])]
        return Output.from_written(answer.output.dump_written_keys() | {"tool_calls": calls})
    messages = []
    for message in answer.transcript.messages:
        calls_left = change(message.calls)
        is_emptied = bool(message.calls) and not calls_left and not message.text
        if not is_emptied:
            messages.append(replace(message, calls=calls_left))
    return Output.from_written(_write_output(answer.output, messages))


def replace_last_reply(answer: Answer, reply: Any) -> Output:
    """Return the output of an answer that has `messages`, with another text or other JSON as its last reply."""
    replies = answer.transcript.replies
    messages = [
        replace(message, text=to_message_text(reply)) if replies and message is replies[-1] else message
        for message in answer.transcript.messages
    ]
    written = _write_output(answer.output, messages)
    if "output" in written:
        written["output"] = reply
    return Output.from_written(written)


def write_call(call: Call) -> dict[str, Any]:
    """Return a call as an item of `tool_calls`."""
    written = {"name": call.name, "arguments": call.arguments, "result": call.result, "is_error": call.is_error or None}
    if isinstance(call.arguments, str) and not call.unparseable:
        written["type"] = "custom"  # Such a tool takes free text, which is not to be parsed as JSON.
    return {key: value for key, value in written.items() if value is not None}


def _write_output(output: Output, messages: Iterable[Message]) -> dict[str, Any]:
    """Return the keys of an output that has these messages of its transcript."""
    written = output.dump_written_keys()
    if written.pop("tool_calls", None) is not None:  # The transcript's messages have these calls too.
        written["calls_hidden"] = False
    own_messages = [message for message in messages if not message.recorded and not message.result_of]
    return written | {"messages": [_write_message(message, output) for message in own_messages]}


def _write_message(message: Message, output: Output) -> dict[str, Any]:
    written: dict[str, Any] = {"role": str(message.role), "refusal" if message.is_refusal else "content": message.text}
    if message.role is Role.ASSISTANT:
        written["tool_calls"] = [write_call(call) for call in message.calls]
    original = output.messages[message.index] if output.messages and message.index is not None else {}
    return written | {key: original[key] for key in _TURN_KEYS if key in original}
