"""Speaks Anthropic's Messages API."""

import json
import re
from typing import Any

from evalgate.model.messages import read_call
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

_API_VERSION = "2023-06-01"
_DEFAULT_MAX_TOKENS = 4096
"""The API demands a limit. Every Claude model allows this one."""
_BLOCKS_KEY = "anthropic_content"
"""The key under which a translated message keeps its blocks. The API wants thinking back with a tool's result."""
_INPUT_TOKEN_KEYS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_DATA_URL = re.compile(r"data:([^;,]+);base64,(.*)", re.DOTALL)


class AnthropicMessages(ModelApi):
    """The API of `api: anthropic`."""

    reply_name = "message of Anthropic's API"
    attachment_types = ("image", "document", "search_result")

    def complete_path(self, base_path: str) -> str:
        """Add `/v1/messages`. Anthropic's own clients take a base URL without `/v1`, and others take one with it."""
        if base_path.endswith("/messages"):
            return base_path
        return base_path.removesuffix("/v1") + "/v1/messages"

    def build_headers(self, api_key: str | None) -> dict[str, str]:
        """Return the API's version, and the key as `x-api-key`."""
        headers = {"anthropic-version": _API_VERSION}
        if api_key:
            headers["x-api-key"] = api_key
        return headers

    def write_request(self, body: JsonObject) -> JsonObject:
        """Move system messages to `system`, translate messages, tools and the format, and add `max_tokens`."""
        request = body | {"messages": _write_messages(body["messages"])}
        instructions = [read_text(sent.get("content")) for sent in body["messages"] if sent["role"] in SYSTEM_ROLES]
        if any(instructions):
            system = "\n\n".join(filter(None, instructions))
            request["system"] = _write_blocks(body["system"]) + _write_blocks(system) if body.get("system") else system
        if isinstance(body.get("tools"), list):
            request["tools"] = list(map(_write_tool, body["tools"]))
        # The API can enforce a schema, and has no way to ask for just any JSON.
        schema = get_nested(request.pop("response_format", None), "json_schema", "schema")
        if schema:
            settings = body["output_config"] if isinstance(body.get("output_config"), dict) else {}
            request["output_config"] = settings | {"format": {"type": "json_schema", "schema": schema}}
        if body.get("max_tokens") is None:
            thinking_tokens = get_nested(body, "thinking", "budget_tokens")
            request["max_tokens"] = _DEFAULT_MAX_TOKENS + (thinking_tokens if type(thinking_tokens) is int else 0)
        return request

    def read_choice(self, reply: Any) -> Any:
        """Return the text and the calls in the reply's blocks. Thinking is no part of the text."""
        if not isinstance(get_nested(reply, "content"), list):
            return None
        blocks = list_objects(reply["content"])
        calls = []
        vendor_calls = []
        for block in blocks:
            kind = read_string(block, "type")
            if kind == "tool_use":
                arguments = block.get("input")
                if not isinstance(arguments, str):
                    arguments = json.dumps(arguments or {}, ensure_ascii=False)
                calls.append(write_chat_call(block.get("id"), block.get("name"), arguments))
            elif kind.endswith("_tool_use"):
                vendor_calls.append(describe_vendor_call(block, kind))
        message = {"content": _join_text(blocks), "tool_calls": calls or None, VENDOR_CALLS_KEY: vendor_calls}
        if any(block.get("type") not in ("text", "tool_use") for block in blocks):
            message[_BLOCKS_KEY] = blocks
        return {"message": message, "finish_reason": reply.get("stop_reason")}

    def count_tokens(self, usage: Any) -> JsonObject:
        """Return the tokens, with those read from the cache or written to it, which `input_tokens` leaves out."""
        counts = [get_nested(usage, key) for key in _INPUT_TOKEN_KEYS]
        input_tokens = sum(count for count in counts if type(count) is int) if type(counts[0]) is int else None
        return {"input": input_tokens, "output": get_nested(usage, "output_tokens")}


def _join_text(blocks: list[JsonObject]) -> str:
    """Return the text of a reply. Adjacent blocks are one paragraph, since a citation cuts a sentence into several."""
    paragraphs = [""]
    for block in blocks:
        if block.get("type") == "text":
            paragraphs[-1] += read_string(block, "text")
        else:
            paragraphs.append("")
    return "\n\n".join(filter(None, paragraphs))


def _write_messages(messages: list[JsonObject]) -> list[JsonObject]:
    """Return the conversation without its system messages, and without empty ones, which the API refuses.

    Messages in a row from one side become one, since the results of calls made together must come back together.
    """
    written: list[JsonObject] = []
    for message in messages:
        if message["role"] in SYSTEM_ROLES:
            continue
        role = "assistant" if message["role"] == "assistant" else "user"
        content = _write_content(message)
        if written and written[-1]["role"] == role:
            written[-1]["content"] = _write_blocks(written[-1]["content"]) + _write_blocks(content)
        elif _write_blocks(content):
            written.append({"role": role, "content": content})
    return written


def _write_content(message: JsonObject) -> str | list[JsonObject]:
    content = message.get("content") or message.get("refusal") or ""
    if message["role"] == "tool":
        return [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": read_text(content)}]
    if message.get(_BLOCKS_KEY):
        return list_objects(message[_BLOCKS_KEY])
    if isinstance(content, str) and not message.get("tool_calls"):
        return content
    blocks = _write_blocks(content)
    for call in map(read_call, message.get("tool_calls") or ()):
        arguments = call.arguments if isinstance(call.arguments, dict) else {}
        blocks.append({"type": "tool_use", "id": call.id, "name": call.name, "input": arguments})
    return blocks


def _write_blocks(content: Any) -> list[JsonObject]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}] if content.strip() else []
    return list(map(_write_block, list_objects(content)))


def _write_block(part: JsonObject) -> JsonObject:
    """Translate one part of a message. One that has no counterpart is kept, for the server to refuse by name."""
    if part.get("type") == "refusal":
        return {"type": "text", "text": read_string(part, "refusal")}
    if part.get("type") == "image_url":
        url = read_string(part, "image_url", "url") or read_string(part, "image_url")
        return {"type": "image", "source": _write_source(url)}
    if read_string(part, "file", "file_data"):
        return {"type": "document", "source": _write_source(part["file"]["file_data"])}
    return part


def _write_source(url: str) -> JsonObject:
    inline = _DATA_URL.fullmatch(url)
    if inline:
        return {"type": "base64", "media_type": inline[1], "data": inline[2]}
    return {"type": "url", "url": url}


def _write_tool(tool: Any) -> Any:
    """Translate a tool that is declared in the chat form. Any other is taken to be in Anthropic's own."""
    function = get_nested(tool, "function")
    if not isinstance(function, dict):
        return tool
    declaration = {key: value for key, value in function.items() if key != "parameters"}
    return declaration | {"input_schema": function.get("parameters") or {"type": "object"}}
