"""Cuts a trace's messages into history and the present turn, and joins the records of each tool call.

One call can be recorded three times: in the reply that asks for it, in the tool's own span, and in the next prompt.
"""

from typing import Any

from evalgate.features.importing.traces.span import ChatMessage, Content
from evalgate.model.messages import to_message_text

_Call = dict[str, Any]


def make_message(role: str, content: Any, calls: list[_Call] | None = None) -> ChatMessage:
    """Return a message with this content as text."""
    return {"role": role, "content": to_message_text(content), "calls": calls or []}


def split_at_question(
    prompt: list[ChatMessage], question: Any, *, is_in_prompt: bool
) -> tuple[list[ChatMessage], list[ChatMessage]]:
    """Return the messages before the question, and the system's messages after it.

    If `is_in_prompt` is false, the question was recorded apart, and the prompt may be only the history.
    """
    text = to_message_text(question)
    asked = [position for position, message in enumerate(prompt) if message["role"] == "user"]
    quoting = [position for position in asked if text in prompt[position]["content"]]
    if not is_in_prompt:
        ends_with_question = bool(asked) and asked[-1] in quoting and not _ends_with_reply(prompt)
        if not ends_with_question:
            return prompt, []
    if not asked:
        return [], prompt
    # A prompt may hold the question in other words, so an earlier turn that quotes it counts only before tool calls.
    position = asked[-1]
    if quoting and not any(_is_plain_reply(message) for message in prompt[quoting[-1] : position]):
        position = quoting[-1]
    return prompt[:position], [message for message in prompt[position + 1 :] if message["role"] == "assistant"]


def drop_inner_dialogue(prompt: list[ChatMessage], earlier_calls: list[Content]) -> list[ChatMessage]:
    """Return a prompt without what the application and the model said to each other while working on this request.

    That begins where the prompt goes on from an earlier call of a model in the trace. Only its tool calls are kept.
    """
    said = [_identify(message) for message in prompt]
    for earlier in earlier_calls:
        start = len(earlier.prompt)
        exchange = [_identify(message) for message in (*earlier.prompt, *earlier.replies[:1])]
        if earlier.prompt and earlier.replies and said[: start + 1] == exchange:
            return [*prompt[:start], *(message for message in prompt[start:] if message["calls"])]
    return prompt


def list_last_replies(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Return what follows the user's last message. An agent's span may return the whole conversation."""
    asked = [position for position, message in enumerate(messages) if message["role"] == "user"]
    return messages[asked[-1] + 1 :] if asked else messages


def merge_calls(steps: list[ChatMessage], requested: list[_Call], executed: list[_Call]) -> list[ChatMessage]:
    """Return the turn's messages with every call once, and with its result if any record has it.

    `requested` are the calls in all the models' replies, and `executed` those of the tools' spans.
    """
    known = [call for message in steps for call in message["calls"]]
    earlier = _absorb(known, requested)
    later = _absorb([*earlier, *known], executed)
    merged = [*(make_message("assistant", "", [call]) for call in earlier), *steps]
    position = len(merged) - 1 if _ends_with_reply(merged) else len(merged)
    merged[position:position] = [make_message("assistant", "", [call]) for call in later]
    return merged


def to_openai(messages: list[ChatMessage]) -> list[dict[str, Any]]:
    """Return the messages as OpenAI's chat API writes them, so that a history can be sent to a model again."""
    written: list[dict[str, Any]] = []
    for message in messages:
        calls: list[_Call] = []
        results = []
        for call in message["calls"]:
            call_id = call["id"] or f"call_{len(written)}_{len(calls)}"
            function = {"name": call["name"], "arguments": to_message_text(call["arguments"])}
            calls.append({"id": call_id, "type": "function", "function": function})
            if call["result"] is not None:
                result = {"role": "tool", "tool_call_id": call_id, "content": to_message_text(call["result"])}
                results.append(result | {"is_error": True} if call["is_error"] else result)
        said = {"role": message["role"], "content": message["content"]}
        written += [said | {"tool_calls": calls} if calls else said, *results]
    return written


def _absorb(known: list[_Call], records: list[_Call]) -> list[_Call]:
    """Give each known call the result of its record, and return the records that are of no known call."""
    unmatched = list(known)
    new = []
    for record in records:
        candidates = [call for call in unmatched if _may_be_same(call, record)]
        if not candidates:
            new.append(record)
            continue
        call = next((call for call in candidates if call["arguments"] == record["arguments"]), candidates[0])
        unmatched = [other for other in unmatched if other is not call]
        if call["result"] is None:
            call["result"] = record["result"]
        call["is_error"] = call["is_error"] or record["is_error"]
    return new


def _may_be_same(call: _Call, record: _Call) -> bool:
    if call["id"] and record["id"]:
        return bool(call["id"] == record["id"])
    return bool(call["name"] == record["name"])


def _identify(message: ChatMessage) -> tuple[str, str, list[Any]]:
    return message["role"], message["content"], [(call["id"], call["arguments"]) for call in message["calls"]]


def _is_plain_reply(message: ChatMessage) -> bool:
    return message["role"] == "assistant" and not message["calls"]


def _ends_with_reply(messages: list[ChatMessage]) -> bool:
    return bool(messages) and _is_plain_reply(messages[-1])
