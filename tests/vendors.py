"""Synthetic replies of model vendors, and checks of requests, both held to the types in the vendors' own SDKs.

The SDKs take seconds to import, so only the functions that validate import them.
"""

import json
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from pydantic import TypeAdapter

from bots import Reply

_REQUEST_TYPES = {
    "anthropic": "anthropic.types.message_create_params:MessageCreateParams",
    "responses": "openai.types.responses.response_create_params:ResponseCreateParams",
    "chat": "openai.types.chat.completion_create_params:CompletionCreateParams",
}
_REPLY_TYPES = {
    "anthropic": "anthropic.types:Message",
    "responses": "openai.types.responses:Response",
    "chat": "openai.types.chat:ChatCompletion",
}
_EVENT_TYPES = {
    "anthropic": "anthropic.types:RawMessageStreamEvent",
    "responses": "openai.types.responses:ResponseStreamEvent",
    "chat": "openai.types.chat:ChatCompletionChunk",
}


@cache
def _load_type(name):
    module, _, attribute = name.partition(":")
    return TypeAdapter(getattr(import_module(module), attribute))


def _exhaust(value):
    """Pydantic validates an `Iterable` only as it is read."""
    if isinstance(value, dict):
        return {key: _exhaust(item) for key, item in value.items()}
    return [_exhaust(item) for item in value] if isinstance(value, list | Iterator) else value


def check_request(api, body):
    """Fail unless the SDK's type takes the request. It drops the keys that it does not know."""
    assert _exhaust(_load_type(_REQUEST_TYPES[api]).validate_python(body)) == body


def check_reply(api, body):
    _load_type(_REPLY_TYPES[api]).validate_python(body)
    for event in stream(api, body):
        _load_type(_EVENT_TYPES[api]).validate_python(event)


def sse(*events):
    """A reply of server-sent events, each of which is a text or JSON."""
    data = (event if isinstance(event, str) else json.dumps(event, ensure_ascii=False) for event in events)
    return Reply("".join(f"data: {item}\n\n" for item in data).encode(), headers={"Content-Type": "text/event-stream"})


def stream(api, body):
    """The events in which an API streams a reply."""
    return list({"anthropic": _stream_message, "responses": _stream_response, "chat": _stream_completion}[api](body))


def reply(api, text="", calls=(), ending="whole", reasoning=False):
    """`calls` are the arguments of calls of `order`. `ending` is `whole`, `cut` or `refusal`."""
    build = {"anthropic": _message, "responses": _response, "chat": _completion}[api]
    return build(text, {f"c{number}": call for number, call in enumerate(calls, start=1)}, ending, reasoning)


def _message(text, calls, ending, reasoning):
    content = [{"type": "thinking", "thinking": "UNSEEN", "signature": "signed"}] if reasoning else []
    content += [{"type": "text", "text": text}] if text else []
    content += [{"type": "tool_use", "id": key, "name": "order", "input": call} for key, call in calls.items()]
    reason = {"whole": "tool_use" if calls else "end_turn", "cut": "max_tokens", "refusal": "refusal"}[ending]
    usage = {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 10}
    head = {"id": "msg", "type": "message", "role": "assistant", "model": "m-1"}
    return head | {"content": content, "stop_reason": reason, "usage": usage}


def _response(text, calls, ending, reasoning):
    output = []
    if reasoning:
        output.append({"type": "reasoning", "id": "rs", "summary": [{"type": "summary_text", "text": "UNSEEN"}]})
    parts = [{"type": "output_text", "text": text, "annotations": []}] if text else []
    parts += [{"type": "refusal", "refusal": "I cannot."}] if ending == "refusal" else []
    if parts:
        output.append({"type": "message", "id": "msg", "role": "assistant", "status": "completed", "content": parts})
    for key, call in calls.items():
        output.append({"type": "function_call", "call_id": key, "name": "order", "arguments": json.dumps(call)})
    usage = {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 90, "cache_write_tokens": 0},
        "output_tokens": 10,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": 110,
    }
    head = {"id": "resp", "object": "response", "created_at": 0, "model": "m-1", "status": "completed", "error": None}
    if ending == "cut":
        head |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    return head | {"output": output, "usage": usage, "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}


def _completion(text, calls, ending, reasoning):
    message = {"role": "assistant", "content": text or None, "refusal": "I cannot." if ending == "refusal" else None}
    if reasoning:
        message["reasoning_content"] = "UNSEEN"
    if calls:
        message["tool_calls"] = [
            {"id": key, "type": "function", "function": {"name": "order", "arguments": json.dumps(call)}}
            for key, call in calls.items()
        ]
    reason = "length" if ending == "cut" else "tool_calls" if calls else "stop"
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    head = {"id": "cmpl", "object": "chat.completion", "created": 0, "model": "m-1"}
    return head | {"choices": [{"index": 0, "message": message, "finish_reason": reason}], "usage": usage}


def _pieces(text):
    return [text[start : start + 3] for start in range(0, len(text or ""), 3)]


def _stream_message(body):
    opening = {"content": [], "stop_reason": None, "usage": body["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": body | opening}
    for index, block in enumerate(body["content"]):
        texts = {key: block[key] for key in ("text", "thinking", "signature") if key in block}
        empty = dict.fromkeys(texts, "") or {"input": {}}
        deltas = [{"type": f"{key}_delta", key: piece} for key, text in texts.items() for piece in _pieces(text)]
        if block.get("input"):
            deltas = [{"type": "input_json_delta", "partial_json": p} for p in _pieces(json.dumps(block["input"]))]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    usage = {"input_tokens": None, "output_tokens": body["usage"]["output_tokens"]}
    yield {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}, "usage": usage}
    yield {"type": "message_stop"}


def _stream_response(body):
    events = [{"type": "response.created", "response": body | {"status": "in_progress", "output": []}}]
    for index, item in enumerate(body["output"]):
        place = {"output_index": index, "item_id": "item"}
        for piece in _pieces("".join(part.get("text", "") for part in item.get("content", ()))):
            delta = {"type": "response.output_text.delta", "delta": piece, "content_index": 0, "logprobs": []}
            events.append(delta | place)
        for piece in _pieces(item.get("arguments")):
            events.append({"type": "response.function_call_arguments.delta", "delta": piece} | place)
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    events.append({"type": f"response.{body['status']}", "response": body})
    return [event | {"sequence_number": number} for number, event in enumerate(events)]


def _stream_completion(body):
    [choice] = body["choices"]
    message = choice["message"]
    deltas = [{"role": "assistant", "content": ""}]
    for key in ("reasoning_content", "content", "refusal"):
        deltas += [{key: piece} for piece in _pieces(message.get(key))]
    calls = list(enumerate(message.get("tool_calls", ())))
    deltas += [{"tool_calls": [call | {"index": index, "function": {"name": "order"}}]} for index, call in calls]
    for index, call in calls:
        pieces = _pieces(call["function"]["arguments"])
        deltas += [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]} for piece in pieces]
    head = body | {"object": "chat.completion.chunk", "usage": None}
    yield from (head | {"choices": [{"index": 0, "delta": delta}]} for delta in deltas)
    yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield head | {"choices": [], "usage": body["usage"]}
