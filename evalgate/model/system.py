"""Defines the keys of a system file, the YAML file that tells `test` and `run --system` how to call the system.

The system is a JSON endpoint, a chat model, a Python function or a command. For the first two, text values may hold
placeholders: `${NAME}` for an environment variable, and `{{input}}` for a field of the case. The docstrings of the
classes and fields are published in the JSON Schemas that editors show, so remarks for developers are comments.
"""

from collections.abc import Iterable
from typing import Any

from pydantic import Field

from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Amount, Choice, JmesPath, JobCount, Json, JsonObject, Name, Text


# The HTTP method with which an endpoint is called.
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
    # These say where the reply holds the sources that the system retrieved, the tools that it called, and the cost.
    retrieved: JmesPath | None = None
    tool_calls: JmesPath | None = None
    cost: JmesPath | None = None
    jobs: JobCount | None = None
    """The number of calls at one time."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if the file asks for a body to be sent with GET."""
        if "body" in written and str(written.get("method")).strip().upper() == Method.GET:
            yield ("body",), "cannot be sent with GET. Put {{input}} in the URL, or use POST."


# What a model charges for the tokens of its prompts (`input`) and of its replies (`output`).
class Price(Record):
    """The price of a million input tokens, and of a million output tokens."""

    input: Amount
    output: Amount

    def cost_of(self, input_tokens: int, output_tokens: int) -> float:
        """Return the cost of a call that used these tokens."""
        return (input_tokens * self.input + output_tokens * self.output) / 1_000_000


class ModelFile(Record):
    """A model behind an OpenAI-compatible chat endpoint."""

    model: Name
    base_url: Name
    api_key_env: Name | None = None
    """The name of the variable that holds the key."""
    headers: dict[str, Text] = Field(default_factory=dict)
    system: Text | None = None
    """The system message."""
    # The template of the user's message.
    prompt: Text = "{{input}}"
    params: JsonObject = Field(default_factory=dict)
    """Further keys of the request, such as `temperature`, sent as they are."""
    price: Price | None = None
    jobs: JobCount | None = None
    """The number of calls at one time."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem for each key of `params` that evalgate sets itself, or that would split the reply."""
        params = written["params"] if isinstance(written.get("params"), dict) else {}
        for key in ("model", "messages"):
            if key in params:
                yield ("params", key), "is made from `model`, `system` and `prompt`. Remove it."
        for key, only_value in {"stream": False, "n": 1}.items():
            if params.get(key, only_value) != only_value:
                yield ("params", key), "cannot be set, as a call must give one whole reply. Remove it."


class FunctionFile(Record):
    """A Python function of one argument, the case."""

    python: Name
    """FILE.py:FUNCTION or MODULE:FUNCTION, looked for in this file's folder."""
    envelope: bool = False
    """Whether each reply is a whole output record in JSON, and not the bare answer."""
    jobs: JobCount | None = None
    """The number of calls at one time."""


class CommandFile(Record):
    """A program that reads a case as JSON on standard input, and prints the answer."""

    command: Name
    """The command line. It runs without a shell, in this file's folder."""
    envelope: bool = False
    """Whether each reply is a whole output record in JSON, and not the bare answer."""
    jobs: JobCount | None = None
    """The number of calls at one time."""
