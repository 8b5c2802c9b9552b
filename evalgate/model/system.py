"""A system file: how to call a JSON endpoint, or a model behind an OpenAI-compatible one."""

from collections.abc import Iterable
from typing import Any

from pydantic import Field

from evalgate.model.record import Problem, Record
from evalgate.model.values import Amount, Choice, JmesPath, Json, JsonObject, Name, Text


class Method(Choice):
    GET = "GET"
    POST = "POST"
    PUT = "PUT"


class EndpointFile(Record):
    """Any endpoint that speaks JSON."""

    url: Name
    method: Method | None = None
    """Default: GET where the case goes in the URL and there is no body, or else POST."""
    headers: dict[str, Text] = Field(default_factory=dict)
    body: Json = None
    """Default: the mapping that a command is given."""
    output: JmesPath | None = None
    """Where the reply holds the answer. Default: the whole reply."""
    retrieved: JmesPath | None = None
    tool_calls: JmesPath | None = None
    cost: JmesPath | None = None

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if "body" in written and str(written.get("method")).strip().upper() == Method.GET:
            yield ("body",), "cannot be sent with GET. Put {{input}} in the URL, or use POST."


class Price(Record):
    """For a million tokens."""

    input: Amount
    output: Amount


class ModelFile(Record):
    """A model behind an OpenAI-compatible chat endpoint."""

    model: Name
    base_url: Name
    api_key_env: Name | None = None
    """The name of the variable that holds the key."""
    headers: dict[str, Text] = Field(default_factory=dict)
    system: Text | None = None
    """The system message."""
    prompt: Text = "{{input}}"
    params: JsonObject = Field(default_factory=dict)
    """Further keys of the request, such as `temperature`, sent as they are."""
    price: Price | None = None

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        params = written["params"] if isinstance(written.get("params"), dict) else {}
        for key in ("model", "messages"):
            if key in params:
                yield ("params", key), "is made from `model`, `system` and `prompt`. Remove it."
        for key, usual in (("stream", False), ("n", 1)):
            if params.get(key, usual) != usual:
                yield ("params", key), "cannot be set, as a call must give one whole reply. Remove it."
