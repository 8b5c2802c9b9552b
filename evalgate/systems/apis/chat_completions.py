"""Speaks OpenAI's chat completions API, which most servers and gateways offer."""

from typing import Any

from evalgate.systems.apis.base import JsonObject, ModelApi
from evalgate.systems.json_reply import get_nested

_ROUTE = "/chat/completions"


class ChatCompletions(ModelApi):
    """The default API. Requests and replies are in its form already."""

    reply_name = "chat completion"

    def complete_path(self, base_path: str) -> str:
        """Add `/chat/completions`."""
        return base_path.removesuffix(_ROUTE) + _ROUTE

    def write_request(self, body: JsonObject) -> JsonObject:
        """Return the body. A stream is asked for its usage, without which its cost would be unknown."""
        if not body.get("stream"):
            return body
        request = {"stream_options": {"include_usage": True}} | body
        if not request["stream_options"]:
            del request["stream_options"]
        return request

    def read_choice(self, reply: Any) -> Any:
        """Return the first choice."""
        return get_nested(reply, "choices", 0)

    def count_tokens(self, usage: Any) -> JsonObject:
        """Return the prompt's and the completion's tokens."""
        return {"input": get_nested(usage, "prompt_tokens"), "output": get_nested(usage, "completion_tokens")}
