"""Speaks OpenAI's Responses API. Each request holds the whole conversation, so none relies on a stored response."""

from typing import Any

from evalgate.systems.apis.base import (
    VENDOR_CALLS_KEY,
    JsonObject,
    ModelApi,
    describe_vendor_call,
    list_objects,
    read_string,
    write_chat_call,
)
from evalgate.systems.chat_messages import SYSTEM_ROLES, read_text
from evalgate.systems.json_reply import get_nested

_ROUTE = "/responses"
_ITEMS_KEY = "responses_output"
"""The key under which a translated message keeps its items. The API wants reasoning back with a tool's result."""


class OpenAiResponses(ModelApi):
    """The API of `api: responses`."""

    reply_name = "response of the Responses API"
    attachment_types = ("input_image", "input_file")

    def complete_path(self, base_path: str) -> str:
        """Add `/responses`."""
        return base_path.removesuffix(_ROUTE) + _ROUTE

    def write_request(self, body: JsonObject) -> JsonObject:
        """Move the system message to `instructions` and the others to `input`, and translate tools and the format."""
        request = dict(body)
        messages = list(request.pop("messages"))
        reply_format = request.pop("response_format", None)
        if isinstance(reply_format, dict):
            schema = reply_format.get("json_schema")
            settings = body["text"] if isinstance(body.get("text"), dict) else {}
            text_format = {"type": "json_schema"} | schema if isinstance(schema, dict) else reply_format
            request["text"] = settings | {"format": text_format}
        # `json_object` needs the word JSON in `input`, and the system message is where a prompt usually has it.
        wants_any_json = get_nested(request, "text", "format", "type") == "json_object"
        has_system_message = len(messages) > 1 and messages[0]["role"] in SYSTEM_ROLES
        if has_system_message and not wants_any_json and "instructions" not in body:
            request["instructions"] = read_text(messages.pop(0).get("content"))
        is_stored = body.get("store") is not False
        request["input"] = [item for message in messages for item in _write_items(message, is_stored)]
        if isinstance(body.get("tools"), list):
            request["tools"] = list(map(_write_tool, body["tools"]))
        return request

    def read_choice(self, reply: Any) -> Any:
        """Return the text, the refusal and the calls in the reply's items. Reasoning is no part of the text."""
        if not isinstance(get_nested(reply, "output"), list):
            return None
        items = list_objects(reply["output"])
        paragraphs = []
        refusal = ""
        calls = []
        vendor_calls = []
        for item in items:
            kind = read_string(item, "type")
            if kind == "message":
                parts = list_objects(item.get("content"))
                paragraphs.append("".join(read_string(part, "text") for part in parts))
                refusal += "".join(read_string(part, "refusal") for part in parts)
            elif kind == "function_call":
                calls.append(write_chat_call(item.get("call_id"), item.get("name"), read_string(item, "arguments")))
            elif kind.endswith("_call"):
                vendor_calls.append(describe_vendor_call(item, kind.removesuffix("_call")))
        message: JsonObject = {
            "content": "\n\n".join(filter(None, paragraphs)),
            "refusal": refusal,
            "tool_calls": calls or None,
            VENDOR_CALLS_KEY: vendor_calls,
        }
        if any(item.get("type") == "reasoning" for item in items):
            message[_ITEMS_KEY] = items
        reason = get_nested(reply, "incomplete_details", "reason") or reply.get("status")
        return {"message": message, "finish_reason": reason}

    def count_tokens(self, usage: Any) -> JsonObject:
        """Return the tokens. Cached and reasoning tokens are among them."""
        return {"input": get_nested(usage, "input_tokens"), "output": get_nested(usage, "output_tokens")}


def _write_items(message: JsonObject, is_stored: bool) -> list[JsonObject]:
    """Return the items for one chat message. `is_stored` says whether the server keeps its responses."""
    content = message.get("content") or message.get("refusal") or ""
    if message["role"] == "tool":
        return [{"type": "function_call_output", "call_id": message["tool_call_id"], "output": read_text(content)}]
    own_items = list_objects(message.get(_ITEMS_KEY))
    # Reasoning that is neither stored nor encrypted in its item is gone, and the server would refuse its id.
    if own_items and (is_stored or any(item.get("encrypted_content") for item in own_items)):
        return own_items
    if message["role"] != "assistant":
        parts = content if isinstance(content, str) else list(map(_write_part, content))
        return [{"role": message["role"], "content": parts}]
    text = read_text(content)
    # OpenAI does without the `type`, and llama.cpp does not.
    items: list[JsonObject] = [{"type": "message", "role": "assistant", "content": text}] if text else []
    for call in message.get("tool_calls") or ():
        function = {key: call["function"][key] for key in ("name", "arguments")}
        items.append({"type": "function_call", "call_id": call["id"]} | function)
    return items


def _write_part(part: JsonObject) -> JsonObject:
    """Translate one part of a message. One that has no counterpart is kept, for the server to refuse by name."""
    if part["type"] == "text":
        return {"type": "input_text", "text": read_string(part, "text")}
    if part["type"] == "image_url":
        url = read_string(part, "image_url", "url") or read_string(part, "image_url")
        return {"type": "input_image", "image_url": url, "detail": read_string(part, "image_url", "detail") or "auto"}
    if isinstance(part.get("file"), dict):
        return {"type": "input_file", **part["file"]}
    return part


def _write_tool(tool: Any) -> Any:
    """Translate a tool that is declared in the chat form. Any other is taken to be in the API's own."""
    function = get_nested(tool, "function")
    if not isinstance(function, dict):
        return tool
    # Unlike chat completions, this API is strict by default, which would make every argument required.
    return {"type": "function", "strict": False, "parameters": None} | function
