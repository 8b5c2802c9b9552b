"""Rewrites the messages of an Inspect sample in the shape of OpenAI's chat API, in which evalgate stores them.

Inspect keeps a long text apart from its message, as an *attachment* of the sample, and writes `attachment://ID` there.
"""

from typing import Any

from evalgate.features.importing.node import Node

_ATTACHMENT_PREFIX = "attachment://"
_CALL_KEYS = ("type", "id", "name", "arguments", "result", "error")
"""The keys of a block of the type `tool_use`, which is a call that the model's vendor ran."""


def read_input_messages(sample: Node) -> list[dict[str, Any]]:
    """Return a sample's input, which is a list of messages. Their ids are left out, since they differ in every run."""
    return [
        _read_message(message, sample) | {"content": resolve_attachments(message["content"].read_json(), sample)}
        for message in sample["input"]
    ]


def read_conversation(sample: Node) -> list[dict[str, Any]]:
    """Return the sample's messages from its question on. What comes before is the task's, and not the model's work."""
    messages = list(sample["messages"])
    from_input = [position for position, message in enumerate(messages) if message["source"].value == "input"]
    if from_input:
        is_question = messages[from_input[-1]]["role"].value == "user"
        messages = messages[from_input[-1] if is_question else from_input[-1] + 1 :]
    return [_read_message(message, sample) for message in messages if message["role"].value != "system"]


def resolve_attachments(value: Any, sample: Node) -> Any:
    """Replace each `attachment://ID`, at any depth, with the text that the sample stores under that id."""
    if isinstance(value, dict):
        return {key: resolve_attachments(item, sample) for key, item in value.items()}
    if isinstance(value, list):
        return [resolve_attachments(item, sample) for item in value]
    if not isinstance(value, str) or not value.startswith(_ATTACHMENT_PREFIX):
        return value
    attachment = sample["attachments"][value.removeprefix(_ATTACHMENT_PREFIX)]
    if attachment.value is None:
        raise attachment.error("is missing. Export the log again.")
    return attachment.read(str)


def _read_message(message: Node, sample: Node) -> dict[str, Any]:
    """Return a message's role and content, with its calls, or with the call that it answers."""
    fields = {"role": message["role"].read_json(), "content": _read_content(message, sample)}
    if message["tool_calls"].value:
        fields["tool_calls"] = [_read_call(call, sample) for call in message["tool_calls"]]
    if fields["role"] == "tool":
        fields["tool_call_id"] = message["tool_call_id"].read_json()
        error = message["error"]
        if error.value:
            reason = error["message"].read(str) if isinstance(error.value, dict) else str(error.value)
            fields |= {"content": fields["content"] or reason, "is_error": True}
    return fields


def _read_call(call: Node, sample: Node) -> dict[str, Any]:
    function = {"name": call["function"].value, "arguments": resolve_attachments(call["arguments"].read_json(), sample)}
    return {"id": call["id"].read_json(), "type": "function", "function": function}


def _read_content(message: Node, sample: Node) -> Any:
    """Return a message's text, or its blocks. An image or the like is only named, and reasoning is left out."""
    content = message["content"]
    if not isinstance(content.value, list):
        return resolve_attachments(content.read(str), sample)
    blocks = []
    for block in content:
        kind = block["type"].read(str)
        if kind == "text":
            blocks.append({"type": kind, "text": resolve_attachments(block["text"].read(str), sample)})
        elif kind == "tool_use":
            blocks.append({key: resolve_attachments(block[key].read_json(), sample) for key in _CALL_KEYS})
        elif message["role"].value != "assistant":
            blocks.append({"type": "text", "text": f"[{kind}]"})
    return blocks
