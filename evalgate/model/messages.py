"""Reads chat messages in the shapes of OpenAI's chat and Responses APIs and of Anthropic's API into one typed form.

The shapes may be mixed in one list. A shape that is not understood is an error, because a reply or a tool call that
was skipped would pass every check. `model/transcript.py` puts the messages together with their case.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from evalgate.model import canonical
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.record import build_validation_error
from evalgate.model.values import to_plain_json


class Role(StrEnum):
    """Who wrote a message. `SYSTEM` is the system prompt: the system under test writes as `ASSISTANT`."""

    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"
    TOOL = "tool"


RESULT_KEYS = ("result", "output", "results")
"""The keys under which a call can hold its own result."""
_ROLES = {role.value: role for role in Role} | {"developer": Role.SYSTEM, "function": Role.TOOL}
_REASONING_TYPES = frozenset({"thinking", "redacted_thinking", "reasoning"})
_ATTACHMENT_TYPES = frozenset({"image", "image_url", "audio", "output_audio", "file", "document", "container_upload"})
_SILENT_ITEM_TYPES = frozenset(
    {"reasoning", "item_reference", "compaction", "mcp_list_tools", "mcp_approval_request", "mcp_approval_response"}
)
"""The items of the Responses API that are neither a message, a call nor a result."""
_KNOWN_SHAPES = "Write it as OpenAI's chat or Responses API does, or as Anthropic's does."


@dataclass(slots=True)
class Call:
    """One call of a tool, with its result."""

    name: str
    arguments: Any = None
    """The arguments as JSON values, or None if none were given. If they are `unparseable`, the text as it came."""
    unparseable: bool = False
    """Whether the arguments came as a text that is not JSON."""
    id: str | None = None
    """The vendor's id of the call. Ids can repeat within a conversation."""
    result: str | None = None
    """What the tool returned, as text. None means that no result was recorded."""
    is_error: bool = False
    """Whether the result is marked as an error."""
    turn: int = 1
    """The turn in which the call was made."""


@dataclass(slots=True)
class Message:
    """One message of a conversation. Each tool result is a message of its own, whatever shape it came in."""

    role: Role
    text: str = ""
    """What the message says, without reasoning blocks. It is empty in a reply that is only a tool call."""
    calls: list[Call] = field(default_factory=list)
    """The calls that an assistant's message makes. They come after its text."""
    result_of: Call | None = None
    """The call that a tool's message answers. None there means that no open call has its id."""
    is_refusal: bool = False
    """Whether the text is the vendor's `refusal`."""
    turn: int = 0
    """The turn, counted from 1. Each message of the user begins one. What comes before the first has turn 0."""
    recorded: bool = False
    """Whether the message is part of the case's recorded history. Such a message has turn 0, and is never graded."""
    index: int | None = None
    """The position in the list of messages that it was read from. None means that it is not in the output's list."""

    @property
    def is_reply(self) -> bool:
        """Return whether the system under test wrote this message, and it has text."""
        return self.role is Role.ASSISTANT and not self.recorded and bool(self.text.strip())


def read_messages(written: Sequence[Any]) -> list[Message]:
    """Return the messages in their typed form, with turns numbered and each result given to its call.

    A result belongs to the latest call with its id that has no result yet. Raises pydantic's ValidationError, located
    at the index of the first message whose shape is not understood.
    """
    reader = _Reader()
    for index, item in enumerate(written):
        try:
            reader.read(item, index)
        except ValueError as error:
            raise build_validation_error([((index,), str(error))]) from None
    return reader.messages


def is_message_list(value: Any) -> bool:
    """Return whether a value, such as a case's `input`, is a list of chat messages."""
    if not isinstance(value, list | tuple) or not any(isinstance(item, dict) and "role" in item for item in value):
        return False
    try:
        read_messages(value)
    except ValueError:
        return False
    return True


def read_call(written: Any) -> Call:
    """Return a call that is written in any vendor's shape, or as `{name, arguments}`, with any result that it holds.

    Raises ValueError if it has no name.
    """
    if not isinstance(written, dict):
        raise ValueError("has a tool call that is not a mapping. Write it as `{name: …, arguments: …}`.")
    nested = written.get("function") or written.get("custom")
    fields = nested if isinstance(nested, dict) else written
    name = nested if isinstance(nested, str) else fields.get("name")
    if not isinstance(name, str) or not name.strip():
        raise ValueError("has a tool call without a `name`. Add it.")
    call = Call(name.strip(), id=_to_id(_first_value(written, "call_id", "id")), is_error=_is_marked_as_error(written))
    call.arguments = _first_value(fields, "arguments", "input", "args")
    takes_free_text = written.get("type") in ("custom", "custom_tool_call")
    if isinstance(call.arguments, str) and not takes_free_text:
        try:
            call.arguments = to_plain_json(parse_lenient_json(call.arguments)) if call.arguments.strip() else {}
        except ValueError:
            call.unparseable = True
    result = _first_value(written, *RESULT_KEYS)
    if result is not None:
        call.result = _result_to_text(result)
    return call


def to_message_text(value: Any) -> str:
    """Return a text as it is, null as an empty text, and any other value as JSON."""
    if value is None:
        return ""
    return value if isinstance(value, str) else canonical.to_text(value)


class _Reader:
    """Collects typed messages from written ones, and keeps the calls that still wait for a result."""

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self._open_calls: dict[str | None, deque[Call]] = {}
        self._turn = 0
        self._index = 0

    def read(self, item: Any, index: int) -> None:
        """Read one message or one item of the Responses API, or raise a ValueError that says what is wrong."""
        self._index = index
        if not isinstance(item, dict):
            raise ValueError("must be a message, such as `{role: user, content: Hello}`.")
        if item.get("role") is None:
            self._read_responses_item(item)
            return
        role = _ROLES.get(str(item["role"]).strip().lower())
        if role is None:
            raise ValueError(f"has the unknown role `{str(item['role'])[:40]}`. Use system, user, assistant or tool.")
        if not any(key in item for key in ("content", "tool_calls", "function_call", "refusal")):
            raise ValueError(f"has no `content`. {_KNOWN_SHAPES}")
        if role is Role.TOOL:
            self._add_result(item, item.get("content"))
        elif role is Role.ASSISTANT:
            self._read_assistant_message(item)
        else:
            self._read_prompt(role, item.get("content"))

    def _read_responses_item(self, item: dict[str, Any]) -> None:
        kind = str(item.get("type"))
        if kind.endswith("_call_output"):
            self._add_result(item, item.get("output"))
        elif kind.endswith("_call"):
            if kind not in ("function_call", "custom_tool_call"):  # A built-in tool, such as `web_search_call`.
                item = {"name": kind.removesuffix("_call"), "arguments": item.get("action")} | item
            self._add_call(self._add(Role.ASSISTANT), item)
        elif kind not in _SILENT_ITEM_TYPES:
            raise ValueError(f"has no `role`. {_KNOWN_SHAPES}")

    def _read_prompt(self, role: Role, content: Any) -> None:
        """Read a message of the user or a system prompt. One that holds only tool results begins no turn."""
        blocks = _to_blocks(content)
        texts = []
        for block in blocks:
            kind = str(block.get("type"))
            if kind.endswith("tool_result"):
                self._add_result(block, block.get("content"))
            else:
                texts.append(block["text"] if isinstance(block.get("text"), str) else f"[{kind}]")
        if texts or not blocks:
            if role is Role.USER:
                self._turn += 1
                self._open_calls.pop(None, None)  # Without an id, a result cannot be traced to an earlier turn.
            self._add(role, "\n".join(texts))

    def _read_assistant_message(self, item: dict[str, Any]) -> None:
        message = self._add(Role.ASSISTANT)
        blocks = _to_blocks(item.get("content"))
        if item.get("refusal"):
            blocks = [*blocks, {"type": "refusal", "refusal": item["refusal"]}]
        follows_cited_text = False
        for block in blocks:
            kind = str(block.get("type"))
            if kind.endswith("tool_result"):  # A tool that the vendor ran in the middle of the reply.
                self._add_result(block, block.get("content"))
                continue
            if message is not self.messages[-1]:
                message = self._add(Role.ASSISTANT)
            if kind.endswith("tool_use"):
                self._add_call(message, block)
            elif kind not in _REASONING_TYPES and kind not in _ATTACHMENT_TYPES:
                # Anthropic cuts a sentence into blocks where a citation begins and ends.
                is_cited = bool(block.get("citations"))
                _append_text(message, block, continues_sentence=is_cited or follows_cited_text)
                follows_cited_text = is_cited
        calls = item.get("tool_calls") or []
        if not isinstance(calls, list):
            raise ValueError("has `tool_calls` that are not a list. Write a list.")
        for call in calls or ([item["function_call"]] if item.get("function_call") else []):
            self._add_call(message, call)

    def _add(self, role: Role, text: str = "") -> Message:
        message = Message(role, text, turn=self._turn, index=self._index)
        self.messages.append(message)
        return message

    def _add_call(self, message: Message, written: Any) -> None:
        call = read_call(written)
        call.turn = self._turn
        message.calls.append(call)
        if call.result is None:
            self._open_calls.setdefault(call.id, deque()).append(call)
        else:
            self._add(Role.TOOL, call.result).result_of = call

    def _add_result(self, written: dict[str, Any], content: Any) -> None:
        message = self._add(Role.TOOL, _result_to_text(content))
        open_calls = self._open_calls.get(_to_id(_first_value(written, "tool_call_id", "tool_use_id", "call_id")))
        if not open_calls:
            return
        # Calls without ids can only be answered in the order in which they were made.
        call = open_calls.popleft() if open_calls[-1].id is None else open_calls.pop()
        call.result = message.text
        call.is_error = _is_marked_as_error(written)
        message.result_of = call


def _append_text(message: Message, block: dict[str, Any], continues_sentence: bool) -> None:
    """Add a block of text or a refusal to an assistant's message, or raise ValueError if it is neither."""
    is_refusal = block.get("type") == "refusal"
    text = block.get("refusal" if is_refusal else "text")
    if not isinstance(text, str):
        raise ValueError(f"has content of the unknown type `{str(block.get('type'))[:40]}`. {_KNOWN_SHAPES}")
    is_joined = continues_sentence or not message.text or message.text[-1].isspace() or text[:1].isspace()
    message.text += text if is_joined else f"\n{text}"
    message.is_refusal = message.is_refusal or is_refusal


def _to_blocks(content: Any) -> list[dict[str, Any]]:
    """Return a message's content as a list of blocks. JSON that is not such a list counts as one block of text."""
    if content is None:
        return []
    if isinstance(content, list) and all(isinstance(block, dict) and "type" in block for block in content):
        return content
    return [{"type": "text", "text": to_message_text(content)}]


def _result_to_text(content: Any) -> str:
    blocks = _to_blocks(content)
    if not any(block["type"] in ("text", "input_text", "output_text") for block in blocks):
        return to_message_text(content)
    return "\n".join(block["text"] if isinstance(block.get("text"), str) else f"[{block['type']}]" for block in blocks)


def _is_marked_as_error(written: dict[str, Any]) -> bool:
    return bool(written.get("is_error") or written.get("error")) or written.get("status") in ("error", "failed")


def _first_value(mapping: dict[str, Any], *keys: str) -> Any:
    """Return the first value that is not null under any of the keys."""
    for key in keys:
        if mapping.get(key) is not None:
            return mapping[key]
    return None


def _to_id(value: Any) -> str | None:
    return None if value is None else str(value)
