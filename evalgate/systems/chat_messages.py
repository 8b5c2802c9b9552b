"""Builds the `messages` of a request to an OpenAI-compatible chat endpoint.

A case's `history` may be in the shape of Anthropic's API or of OpenAI's Responses API, which such an endpoint refuses.
Those messages are rewritten. All others are sent as they are, with their images and their vendor's own keys.
"""

import json
from collections.abc import Sequence
from typing import Any

from evalgate.model.messages import Call, Message, Role, is_message_list, read_messages
from evalgate.model.system import ModelFile
from evalgate.systems.json_reply import get_nested
from evalgate.systems.template import TemplateFiller, list_used_fields

ChatMessage = dict[str, Any]

SYSTEM_ROLES = ("system", "developer")

_PLAIN_PROMPT = "{{input}}"
_CHAT_PART_TYPES = ("text", "refusal", "image_url", "input_audio", "file", "video_url")


def build_messages(file: ModelFile, filler: TemplateFiller, attachment_types: Sequence[str]) -> list[ChatMessage]:
    """Return the file's system message and the conversation, with the user's last message put into the file's prompt.

    If the file places the conversation itself, with `{{messages}}` or `{{history}}`, it is not sent a second time.
    Images and files of the `attachment_types`, which are those of the model's own API, are kept as they are.
    """
    request = filler.request
    assert request
    conversation = to_chat_messages(request["messages"], attachment_types)
    user_positions = [position for position, message in enumerate(conversation) if message["role"] == "user"]
    if not user_positions:
        return _system_messages(file, filler) + conversation
    position = user_positions[-1]
    earlier = conversation[:position]
    question = conversation[position]
    later = conversation[position + 1 :]  # The calls of this turn so far, and their results.

    input_is_messages = is_message_list(request["input"])
    used_fields = list_used_fields([file.system, file.prompt])
    if used_fields & {"messages", "history"}:
        filler = TemplateFiller(filler.environment, request | {"messages": [*earlier, question]})
        earlier = []
    elif input_is_messages:
        filler = TemplateFiller(filler.environment, request | {"input": read_text(question["content"])})

    messages = _system_messages(file, filler) + earlier
    if file.prompt == _PLAIN_PROMPT and input_is_messages:
        messages.append(question)
    elif file.prompt:
        messages.append(_replace_text(question, filler.fill_text(file.prompt)))
    return messages + later


def read_text(content: Any) -> str:
    """Return the text of a message's `content`, which may be text, a list of typed parts, or null."""
    if isinstance(content, list):
        text_parts = [part for part in content if get_nested(part, "type") == "text"]
        return "".join(str(get_nested(part, "text") or "") for part in text_parts)
    return content or ""


def to_chat_messages(written: Sequence[ChatMessage], attachment_types: Sequence[str] = ()) -> list[ChatMessage]:
    """Return messages of any known shape in the shape of OpenAI's chat API."""
    if all(map(_has_chat_shape, written)):
        return list(written)
    messages = read_messages(written)
    calls = [call for message in messages for call in message.calls]
    for number, call in enumerate(calls, start=1):
        call.id = call.id or f"call_{number}"
    converted: list[ChatMessage] = []
    for message in messages:
        original = written[message.index or 0]
        if _has_chat_shape(original):
            converted.append(original)
        elif message.role is Role.USER and _list_parts(original, attachment_types):
            parts = _list_parts(original, [*attachment_types, "text", "input_text"])
            parts = [part | {"type": "text"} if part["type"] == "input_text" else part for part in parts]
            converted.append({"role": "user", "content": parts})
        elif message.calls and not message.text and converted and converted[-1]["role"] == "assistant":
            # The Responses API has an item for each call, and the chat API wants calls made together in one message.
            earlier_calls = converted[-1].get("tool_calls") or []
            converted[-1] = converted[-1] | {"tool_calls": [*earlier_calls, *map(_write_call, message.calls)]}
        else:
            converted.append(_write_message(message))
    return converted


def _list_parts(message: ChatMessage, types: Sequence[str]) -> list[dict[str, Any]]:
    content = message.get("content")
    return [part for part in content if get_nested(part, "type") in types] if isinstance(content, list) else []


def _system_messages(file: ModelFile, filler: TemplateFiller) -> list[ChatMessage]:
    return [{"role": "system", "content": filler.fill_text(file.system)}] if file.system else []


def _replace_text(message: ChatMessage, text: str) -> ChatMessage:
    """Return a message with another text, and with any images and files that it had."""
    content = message["content"]
    attachments = [part for part in content if part["type"] != "text"] if isinstance(content, list) else []
    if attachments:
        return message | {"content": [{"type": "text", "text": text}, *attachments]}
    return message | {"content": text}


def _has_chat_shape(message: ChatMessage) -> bool:
    role = message.get("role")
    if role is None or "type" in message or (role == "tool" and not message.get("tool_call_id")):
        return False
    calls = message.get("tool_calls") or []
    if not isinstance(calls, list) or not all(map(_is_chat_call, calls)):
        return False
    content = message.get("content")
    if isinstance(content, list):
        return all(get_nested(part, "type") in _CHAT_PART_TYPES for part in content)
    return isinstance(content, str) or (content is None and role == "assistant")


def _is_chat_call(call: Any) -> bool:
    return bool(get_nested(call, "id")) and isinstance(get_nested(call, "function", "arguments"), str)


def _write_message(message: Message) -> ChatMessage:
    written: ChatMessage = {"role": message.role.value, "content": message.text}
    if message.calls:
        written |= {"content": message.text or None, "tool_calls": list(map(_write_call, message.calls))}
    if message.role is Role.TOOL and message.result_of:
        written["tool_call_id"] = message.result_of.id
    return written


def _write_call(call: Call) -> dict[str, Any]:
    arguments = call.arguments if call.unparseable else json.dumps(call.arguments or {}, ensure_ascii=False)
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
