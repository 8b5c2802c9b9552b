"""Joins the events of a model's stream into the reply that the same API gives without streaming.

From there on, a streamed reply is read like any other. A stream that lacks its API's last event is an error, since the
text so far may well look like a whole answer.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.apis.base import JsonObject, list_objects, read_string, write_chat_call
from evalgate.systems.base import CallError
from evalgate.systems.json_reply import get_nested

UNFINISHED_STREAM = "the stream ended before the reply did"

_CHAT_TEXT_KEYS = ("content", "refusal", "reasoning", "reasoning_content")
_ANTHROPIC_TEXT_KEYS = ("text", "thinking", "signature", "partial_json")
_RESPONSES_ENDINGS = ("response.completed", "response.incomplete", "response.failed")
_RESPONSES_ANSWER_DELTAS = (
    "response.output_text.delta",
    "response.refusal.delta",
    "response.function_call_arguments.delta",
)


def join_model_events(events: list[JsonObject]) -> JsonObject | None:
    """Return the reply that the events make up, or None if they are of no known API.

    Raises CallError if the stream did not end properly.
    """
    types = {read_string(event, "type") for event in events}
    if any(isinstance(get_nested(event, "choices", 0, "delta"), dict) for event in events):
        return _join_chat_chunks(events)
    starts = [event.get("message") for event in events if event.get("type") == "message_start"]
    if "content_block_delta" in types or any(get_nested(start, "type") == "message" for start in starts):
        return _join_anthropic_events(events)
    if types & {"response.created", *_RESPONSES_ANSWER_DELTAS, *_RESPONSES_ENDINGS}:
        return _join_responses_events(events)
    return None


def has_answer_token(event: Any) -> bool:
    """Return whether an event of any API has a piece of the answer or of a tool call. Reasoning does not count."""
    if get_nested(event, "type") in _RESPONSES_ANSWER_DELTAS:
        return True
    if get_nested(event, "content_block", "type") == "tool_use":
        return True
    delta = get_nested(event, "choices", 0, "delta") or get_nested(event, "delta")
    return any(get_nested(delta, key) for key in ("content", "text", "refusal", "tool_calls"))


def join_call_fragments(fragments: Iterable[JsonObject]) -> list[JsonObject]:
    """Return the tool calls of a chat stream, which come in fragments that share an `index`.

    Some servers give every call the same index, or none, so a new id begins a new call too.
    """
    calls: list[JsonObject] = []
    open_calls: dict[str, JsonObject] = {}
    for fragment in fragments:
        index = str(fragment.get("index"))
        call = open_calls.get(index)
        name = read_string(fragment, "function", "name")
        if call is None or (name and call["function"]["name"] and _begins_other_call(fragment, call)):
            call = write_chat_call(None, "", "")
            open_calls[index] = call
            calls.append(call)
        call["id"] = call["id"] or fragment.get("id")
        call["function"]["name"] = call["function"]["name"] or name
        arguments = get_nested(fragment, "function", "arguments")
        if isinstance(arguments, str) and isinstance(call["function"]["arguments"], str):
            call["function"]["arguments"] += arguments
        elif arguments:
            call["function"]["arguments"] = arguments
        # Gemini sends a signature beside the call, and wants it back.
        call |= {key: value for key, value in fragment.items() if key not in call and key != "index"}
    return calls


def _begins_other_call(fragment: JsonObject, call: JsonObject) -> bool:
    if fragment.get("id"):
        return bool(fragment["id"] != call["id"])
    return fragment.get("index") is None or fragment["function"]["name"] != call["function"]["name"]


def _join_chat_chunks(chunks: list[JsonObject]) -> JsonObject:
    """Join chat completion chunks. `[DONE]` is no proof of a whole reply, since servers send it after a failure too."""
    reply: JsonObject = {}
    for chunk in chunks:
        reply |= {key: chunk[key] for key in ("model", "usage") if chunk.get(key)}
    choices = [choice for chunk in chunks for choice in list_objects(chunk.get("choices"))[:1]]
    reasons = [choice["finish_reason"] for choice in choices if choice.get("finish_reason")]
    if not reasons:
        raise CallError(f"{UNFINISHED_STREAM}: it has no `finish_reason`")
    deltas = [choice.get("delta") for choice in choices]
    message: JsonObject = {key: "".join(_read_piece(delta, key) for delta in deltas) for key in _CHAT_TEXT_KEYS}
    fragments = [fragment for delta in deltas for fragment in list_objects(get_nested(delta, "tool_calls"))]
    message["tool_calls"] = join_call_fragments(fragments) or None
    # A gateway may add a `stop` of its own after the model's reason.
    reason = next((reason for reason in reasons if reason != "stop"), "stop")
    return reply | {"choices": [{"message": message, "finish_reason": reason}]}


def _read_piece(delta: Any, key: str) -> str:
    """Return a piece of text in a chunk. Mistral's reasoning models send theirs as a list of typed parts."""
    parts = list_objects(get_nested(delta, key))
    return read_string(delta, key) + "".join(read_string(part, "text") for part in parts if part.get("type") == "text")


def _join_anthropic_events(events: list[JsonObject]) -> JsonObject:
    message: JsonObject = {}
    usage: JsonObject = {}
    blocks: dict[str, JsonObject] = {}
    for event in events:
        kind = event.get("type")
        index = str(event.get("index"))
        if kind == "message_start":
            message |= _without_nulls(event.get("message"))
            usage |= _without_nulls(message.get("usage"))
        elif kind == "content_block_start":
            blocks[index] = _without_nulls(event.get("content_block"))
        elif kind == "content_block_delta":
            _extend_block(blocks.setdefault(index, {"type": "text"}), event.get("delta"))
        elif kind == "message_delta":
            message |= _without_nulls(event.get("delta"))
            usage |= _without_nulls(event.get("usage"))
    if not message.get("stop_reason") or not any(event.get("type") == "message_stop" for event in events):
        raise CallError(f"{UNFINISHED_STREAM}: it lacks `message_stop` or a `stop_reason`")
    for block in blocks.values():
        arguments = block.pop("partial_json", "")
        if arguments:
            block["input"] = arguments  # Arguments that are not JSON stay text, for the checks to find.
            with suppress(ValueError):
                block["input"] = parse_lenient_json(arguments)
    return message | {"type": "message", "content": list(blocks.values()), "usage": usage}


def _extend_block(block: JsonObject, delta: Any) -> None:
    for key in _ANTHROPIC_TEXT_KEYS:
        piece = read_string(delta, key)
        if piece:
            block[key] = read_string(block, key) + piece
    if get_nested(delta, "citation"):
        block["citations"] = [*list_objects(block.get("citations")), delta["citation"]]


def _without_nulls(value: Any) -> JsonObject:
    return {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else {}


def _join_responses_events(events: list[JsonObject]) -> JsonObject:
    """Return the response in the last event. Some servers leave its items out there, having sent each before."""
    ending = next((event for event in reversed(events) if event.get("type") in _RESPONSES_ENDINGS), None)
    if ending is None:
        raise CallError(f"{UNFINISHED_STREAM}: it has no `response.completed`")
    items = [event.get("item") for event in events if event.get("type") == "response.output_item.done"]
    deltas = [read_string(event, "delta") for event in events if event.get("type") == "response.output_text.delta"]
    if not items and deltas:
        items = [{"type": "message", "content": [{"type": "output_text", "text": "".join(deltas)}]}]
    response = _without_nulls(ending.get("response"))
    status = ending["type"].removeprefix("response.")
    return {"object": "response", "status": status} | response | {"output": response.get("output") or items}
