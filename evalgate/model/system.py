"""Defines the keys of a system file, the YAML file that tells `test` and `run --system` how to call the system.

The system is a JSON endpoint, a chat model, a Python function or a command. For the first two, text values may hold
placeholders: `${NAME}` for an environment variable, and `{{input}}` for a field of the case. The docstrings of the
classes and fields are published in the JSON Schemas that editors show, so remarks for developers are comments.
"""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from evalgate.model import limits
from evalgate.model.model_settings import Api, Price, list_keys_of_api
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Choice, Count, JmesPath, JobCount, Json, JsonObject, Name, Text

_CONNECTION_KEYS = {"model", "base_url", "api", "api_key_env", "headers", "price"}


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
    """Where the reply holds the answer, or each event of a stream a piece of it. Default: the whole reply."""
    # These say where the reply holds the sources that the system retrieved, the tools that it called, and the cost.
    retrieved: JmesPath | None = None
    tool_calls: JmesPath | None = None
    cost: JmesPath | None = None
    messages: JmesPath | None = None
    """Where the reply holds this turn's messages, with its tool calls and their results."""
    state: JmesPath | None = None
    """Where the reply holds the system's state after the turn."""
    rendered: JmesPath | None = None
    """Where the reply holds the answer as the product's interface shows it."""
    session: JmesPath | None = None
    """Where the reply holds a session id. The next turn of the conversation sends it back as `{{session}}`."""
    session_header: Name | None = None
    """The header of the reply that holds that id, if it is not in the body."""
    jobs: JobCount | None = None
    """The number of calls at one time."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem for a body that is to be sent with GET, and for two places of the session id."""
        if "body" in written and str(written.get("method")).strip().upper() == Method.GET:
            yield ("body",), "cannot be sent with GET. Put {{input}} in the URL, or use POST."
        if "session" in written and "session_header" in written:
            yield ("session_header",), "names a second place for the session id, beside `session`. Keep one."


class CannedResult(Record):
    """What a tool returns for certain arguments."""

    keeps_null: ClassVar = frozenset({"result"})

    when: Annotated[JsonObject, Field(min_length=1)]
    """The arguments that the call must have. It may have others too."""
    result: Json


class CannedTool(Record):
    """A tool that is offered to the model. It is never run: its results are written here."""

    keeps_null: ClassVar = frozenset({"result"})

    name: Name
    description: Text | None = None
    parameters: JsonObject = Field(default_factory=lambda: {"type": "object", "properties": {}})
    """The JSON Schema of its arguments."""
    result: Json
    """What it returns, as text or any JSON, unless one of `results` fits."""
    results: tuple[CannedResult, ...] = ()
    """What it returns for certain arguments. The first that fits counts."""


class ModelFile(Record):
    """A model behind an OpenAI-compatible endpoint, or behind Anthropic's API."""

    model: Name
    base_url: Name
    api: Api = Api.CHAT
    """The API that the server speaks: OpenAI's chat completions, Anthropic's Messages, or OpenAI's Responses."""
    api_key_env: Name | None = None
    """The name of the variable that holds the key."""
    headers: dict[str, Text] = Field(default_factory=dict)
    system: Text | None = None
    """The system message."""
    # The template of the user's message.
    prompt: Text = "{{input}}"
    params: JsonObject = Field(default_factory=dict)
    """Further keys of the request, such as `temperature`, sent as they are."""
    tools: tuple[CannedTool, ...] = ()
    """Tools that the model may call, with the results that it then gets."""
    max_rounds: Annotated[Count, Field(ge=1, le=limits.TOOL_ROUNDS)] = 10
    """The most replies in one turn that may call those tools."""
    price: Price | None = None
    jobs: JobCount | None = None
    """The number of calls at one time."""

    @classmethod
    def from_section(cls, section: Record) -> Self:
        """Return the file that reaches the model which a section of the ruleset names, such as `judge`."""
        return cls.model_validate(section.model_dump(include=_CONNECTION_KEYS))

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem for each key of `params` that evalgate sets itself, or that would split the reply.

        Also yield one for each tool whose name is taken.
        """
        params = written["params"] if isinstance(written.get("params"), dict) else {}
        for key in ("model", "messages", *list_keys_of_api(written)):
            if key in params:
                yield ("params", key), "is made from `model`, `system` and `prompt`. Remove it."
        if params.get("n", 1) != 1:
            yield ("params", "n"), "cannot be set, as a call must give one whole reply. Remove it."
        tools = written["tools"] if isinstance(written.get("tools"), list) else []
        if tools and "tools" in params:
            yield ("params", "tools"), "is made from `tools`. Declare every tool there."
        names = [tool.get("name") if isinstance(tool, dict) else None for tool in tools]
        for index, name in enumerate(names):
            if name and name in names[:index]:
                yield ("tools", index, "name"), f"`{name}` is declared twice. Give one tool several `results`."


class FunctionFile(Record):
    """A Python function of one argument, the case."""

    python: Name
    """FILE.py:FUNCTION or MODULE:FUNCTION, looked for in this file's folder."""
    interpreter: Name | None = None
    """The application's own Python, or its virtual environment, such as `.venv`. It needs no evalgate installed."""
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
