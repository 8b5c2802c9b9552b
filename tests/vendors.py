"""Synthetic replies of model vendors, and checks of requests, both held to the types in the vendors' own SDKs.

The SDKs take seconds to import, so only the functions that validate import them.
"""

import json
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from pydantic import TypeAdapter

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
