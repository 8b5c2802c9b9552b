"""Defines what differs between the APIs of model vendors.

The rest of evalgate writes requests and reads replies in the form of OpenAI's chat completions. An API translates a
request just before it is sent, and a reply as soon as it has arrived.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from evalgate.model.messages import read_call
from evalgate.systems.json_reply import get_nested

JsonObject = dict[str, Any]

VENDOR_CALLS_KEY = "vendor_tool_calls"
"""The key of a translated message that lists the tools which the vendor ran itself, such as a web search."""


class ModelApi(ABC):
    """One vendor's way to ask a model for a reply."""

    reply_name: ClassVar[str]
    """What the API calls a reply, for error messages."""
    attachment_types: ClassVar[tuple[str, ...]] = ()
    """The API's own types for images and files in a user's message. They are sent as they are."""

    @abstractmethod
    def complete_path(self, base_path: str) -> str:
        """Return the path to request, given that of `base_url`, which may have the route already."""

    def build_headers(self, api_key: str | None) -> dict[str, str]:
        """Return the headers that the API needs, with the key if there is one."""
        return {"Authorization": f"Bearer {api_key}"} if api_key else {}

    @abstractmethod
    def write_request(self, body: JsonObject) -> JsonObject:
        """Return the request for the body of a chat completion request. Unknown keys are kept as they are."""

    @abstractmethod
    def read_choice(self, reply: Any) -> Any:
        """Return a reply as a chat completion's choice, with `message` and `finish_reason`, or None if it is none."""

    @abstractmethod
    def count_tokens(self, usage: Any) -> JsonObject:
        """Return the `input` and `output` tokens in a reply's `usage`, unchecked."""


def list_objects(value: Any) -> list[JsonObject]:
    """Return the JSON objects in a list. Any other value has none."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def read_string(value: Any, *steps: str | int) -> str:
    """Return the text that these keys and indexes lead to, or "" if they lead to none."""
    found = get_nested(value, *steps)
    return found if isinstance(found, str) else ""


def write_chat_call(call_id: Any, name: Any, arguments: str) -> JsonObject:
    """Return a tool call as a chat completion has it."""
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def describe_vendor_call(written: JsonObject, default_name: str) -> JsonObject:
    """Return the `name` and `arguments` of a tool that the vendor ran itself."""
    call = read_call({"name": default_name, "args": written.get("action")} | written)
    return {"name": call.name, "arguments": call.arguments}
