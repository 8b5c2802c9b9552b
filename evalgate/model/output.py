"""Defines an output: what the system under test returned for one case in one trial.

A *trial* is one call of the system with a case's input. The docstrings of these records and their fields also appear
in the JSON Schemas that editors use.
"""

import json
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from evalgate.model import limits
from evalgate.model.case import expand_bare_id
from evalgate.model.messages import read_messages
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Amount, Choice, Json, JsonObject, Name, OneOrMany, Text, TrialCount, to_plain_json


def _to_storable_output(value: Any) -> Any:
    """Return an output as text or JSON.

    A value that JSON cannot hold, such as NaN, is kept as text, so that it affects its own case and no other.
    """
    if isinstance(value, str):
        return value
    try:
        return to_plain_json(value)
    except ValueError:
        return json.dumps(value, ensure_ascii=False)


def _to_error_text(value: Any) -> Any:
    """Return a reported error as text. An empty value, such as false or `{}`, means that there was no error."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False) if value else ""


FIRST_TOKEN_KEY = "first_token_ms"
"""The key in the `meta` of a streamed output that holds the time to the first piece of the answer."""
RENDERED_CHECK = "output.rendered"
"""The name of the check that compares an answer with its `rendered`."""


class Retrieved(Record):
    """A passage that the system says it retrieved. Its other keys, such as `source`, are kept and never trusted."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Json] = Field(init=False)

    id: Name | None = None
    text: Text | None = None


def _prepare_retrieved(value: Any) -> Any:
    """Return an item of `retrieved` as a mapping. A list must not cost the answer, so it is kept under a key."""
    if isinstance(value, dict) and "lc" not in value:
        return value
    match value:
        case [dict() as chunk, int() | float() as score]:  # As LangChain's search with scores returns it.
            return chunk | {"score": score}
        case [_, *_]:
            return {"items": value}
        case {"id": list() as path, "lc": _}:  # LangChain's serialised form has its class there.
            return value | {"id": None, "class": path}
        case str() if not value.strip():
            return {"text": ""}
    return expand_bare_id(value)


_RetrievedOrId = Annotated[Retrieved, BeforeValidator(_prepare_retrieved, json_schema_input_type=Retrieved | str)]


def _require_known_shapes(messages: tuple[dict[str, Any], ...]) -> tuple[dict[str, Any], ...]:
    """Raise if a message cannot be read. Those past the limit are never read, since they exclude their case."""
    read_messages(messages[: limits.MESSAGES])
    return messages


_ReportedMessages = Annotated[tuple[JsonObject, ...], AfterValidator(_require_known_shapes)]


class ToolCall(Record):
    """A call of a tool that the system made on the way to its answer. Its other keys are kept."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Json] = Field(init=False)

    name: Name
    arguments: Json = None


class ErrorSource(Choice):
    """What kept a trial from giving an output."""

    SYSTEM = "system"
    SIMULATED_USER = "simulated_user"
    CASE = "case"


class Output(Record):
    """What the system returned for one case in one trial. It is one line of an outputs file."""

    keeps_null: ClassVar = frozenset({"output"})
    defaults_from: ClassVar = "messages"

    case: Name
    """The id of the case."""
    trial: TrialCount = 1
    """Which call of the system for this case it is, counted from 1."""
    output: Annotated[Any, BeforeValidator(_to_storable_output)] = None
    """The system's answer: text, or any JSON. Default: the last reply with text in `messages`."""
    rendered: str | None = None
    """The answer as the product's interface showed it, in plain text or HTML, for the check `output.rendered`."""
    messages: _ReportedMessages | None = None
    """The conversation, as OpenAI's chat or Responses API or Anthropic's API writes it, with tool calls and results."""
    calls_hidden: bool = False
    """Whether tool calls are left out of `messages`. Otherwise messages without a call show that none was made."""
    state: Json = None
    """The state in which the system ended, such as its orders, for the check `expect.state`."""
    error: Annotated[str, BeforeValidator(_to_error_text)] = ""
    """Why there is no output."""
    error_source: ErrorSource = ErrorSource.SYSTEM
    """Whose fault that is: the system's, that of the model which played the user, or the case's."""
    refusal: Annotated[str, BeforeValidator(_to_error_text)] = ""
    """Why the model or its vendor's filter declined to answer. It makes the output an abstention."""
    retrieved: OneOrMany[_RetrievedOrId] | None = None
    """The passages that the system retrieved, best first. Absent means that it did not say."""
    tool_calls: tuple[ToolCall, ...] | None = None
    """The tools that were called. An empty list means none. Default: those in `messages`, or else they are unseen."""
    latency_ms: Amount | None = None
    cost: Amount | None = None
    attempts: tuple[str, ...] = ()
    """The errors of earlier attempts at this trial."""
    meta: JsonObject = Field(default_factory=dict)
    """Your own fields."""

    def derive_defaults(self) -> dict[str, Any]:
        """Return the last reply with text as `output`, and the calls in the messages as `tool_calls`.

        An output does not know its case, so these include any recorded history that the messages repeat. Grade the
        conversation that `read_transcript` gives.
        """
        messages = read_messages((self.messages or ())[: limits.MESSAGES])
        last_reply = next((message for message in reversed(messages) if message.is_reply), None)
        calls = [call for message in messages for call in message.calls]
        tool_calls = tuple(ToolCall.from_written({"name": call.name, "arguments": call.arguments}) for call in calls)
        return {
            "output": last_reply.text if last_reply else None,
            "refusal": last_reply.text if last_reply and last_reply.is_refusal else "",
            "tool_calls": None if self.calls_hidden else tool_calls,
        }

    def find_first_token_ms(self) -> float | None:
        """Return the time to the first piece of the answer, or None if the answer was not streamed."""
        wait = self.meta.get(FIRST_TOKEN_KEY)
        return wait if isinstance(wait, int | float) else None

    def list_renderings(self) -> list[str]:
        """Return all that the interface is reported to have shown: with single messages, and then as `rendered`."""
        texts = [message.get("rendered") for message in self.messages or ()]
        if self.rendered not in texts[-1:]:
            texts.append(self.rendered)
        return [text for text in texts if isinstance(text, str)]

    def with_messages(self, messages: Iterable[dict[str, Any]]) -> "Output":
        """Return a copy with other messages, and with the defaults that follow from them."""
        return Output.from_written(self.dump_written_keys() | {"messages": list(messages)})

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if the line has no output, no messages, no calls and no error."""
        if "output" in written or "messages" in written or written.get("tool_calls"):
            return
        if not written.get("error") and not written.get("refusal"):
            yield (), "the line has neither `output` nor `error`. Add one."
