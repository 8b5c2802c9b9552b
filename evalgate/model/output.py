"""What a system gave for one case in one trial."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, ConfigDict, Field

from evalgate.model.case import by_id
from evalgate.model.record import Problem, Record
from evalgate.model.values import Amount, Json, JsonObject, Name, Several, Text, TrialCount, plain


def _answer(value: Any) -> Any:
    """A value that JSON cannot hold is kept as text, so that it costs its own case and no more."""
    try:
        return value if isinstance(value, str) else plain(value)
    except ValueError:
        return json.dumps(value, ensure_ascii=False)


def _message(value: Any) -> Any:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) if value else ""


class Retrieved(Record):
    """A passage that the system says it retrieved. Its other keys are kept, and never trusted."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Json] = Field(init=False)

    id: Name | None = None
    text: Text | None = None


class ToolCall(Record):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Json] = Field(init=False)

    name: Name
    arguments: Json = None


class Output(Record):
    """One line of an outputs file."""

    keeps_null: ClassVar = frozenset({"output"})

    case: Name
    trial: TrialCount = 1
    output: Annotated[Any, BeforeValidator(_answer)] = None
    """Text, or any JSON."""
    error: Annotated[str, BeforeValidator(_message)] = ""
    """Why there is no output."""
    retrieved: Several[Annotated[Retrieved, BeforeValidator(by_id, json_schema_input_type=Retrieved | str)]] | None = (
        None
    )
    tool_calls: tuple[ToolCall, ...] | None = None
    """Absent means that calls could not be seen. An empty list means that there were none."""
    latency_ms: Amount | None = None
    cost: Amount | None = None
    attempts: tuple[str, ...] = ()
    """The errors of earlier attempts at this trial."""
    meta: JsonObject = Field(default_factory=dict)

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if "output" not in written and not written.get("error"):
            yield (), "the line has neither `output` nor `error`. Add one."
