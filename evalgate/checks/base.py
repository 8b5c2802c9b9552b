"""What a check is: a small record whose fields are its options, and whose `inspect` says what it saw."""

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, field_validator

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, Unreadable
from evalgate.model import canonical
from evalgate.model.case import Case, expand_bare_id
from evalgate.model.json_parser import parse_json
from evalgate.model.output import Retrieved, ToolCall
from evalgate.model.record import Problem, Record
from evalgate.model.result import Status
from evalgate.model.values import Amount, JmesPath, JsonObject, Several, Verbatim, listed

_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')


@dataclass(frozen=True, slots=True)
class Observation:
    status: Status
    message: str = ""
    evidence: dict[str, Any] = field(default_factory=dict)


PASSED = Observation(Status.PASS)


def failed(message: str, claim: Claim | None = None, **evidence: Any) -> Observation:
    """The answer breaks the rule. Name the `claim` that does, or say `where` and what was `found`."""
    return Observation(Status.FAIL, message, _about(claim) | evidence)


def unsure(message: str, claim: Claim | None = None, **evidence: Any) -> Observation:
    """The rule cannot tell, so a person must."""
    return Observation(Status.UNKNOWN, message, _about(claim) | evidence)


def excerpt(text: str, size: int = 120) -> str:
    short = " ".join(text[: size * 4].split())
    return short if len(short) <= size and len(text) <= size * 4 else f"{short[: size - 1]}…"


def _about(claim: Claim | None) -> dict[str, Any]:
    return {"claim": claim.index, "where": claim.where, "found": excerpt(claim.text)} if claim else {}


class Example(Record):
    """An output, with whatever else the check needs to see."""

    output: Verbatim
    case: JsonObject = Field(default_factory=dict)
    """Keys of the case, such as `sources`, `language` or `expect`."""
    retrieved: Several[Annotated[Retrieved, BeforeValidator(expand_bare_id)]] | None = None
    tool_calls: tuple[ToolCall, ...] | None = None
    latency_ms: Amount | None = None
    cost: Amount | None = None

    @field_validator("case", mode="before")
    @classmethod
    def _fits_a_case(cls, keys: Any) -> Any:
        return Case.model_validate({"id": "example", "input": ""} | keys).written() if isinstance(keys, dict) else keys


def _example(value: Any) -> Any:
    return value if isinstance(value, dict) and "output" in value else {"output": value}


_Examples = Several[Annotated[Example, BeforeValidator(_example, json_schema_input_type=Any)]]


class Examples(Record):
    """Outputs on which a check must give each status. `validate` runs them."""

    fail: _Examples = ()
    passing: _Examples = Field((), alias="pass")
    unknown: _Examples = ()

    def by_status(self) -> dict[Status, tuple[Example, ...]]:
        return {Status.FAIL: self.fail, Status.PASS: self.passing, Status.UNKNOWN: self.unknown}


class Check(Record):
    """The docstring of a check says when it fails."""

    examples: Examples = Examples.model_construct()

    name: ClassVar[str]
    """A plugin's check takes the name of its entry point instead."""
    revision: ClassVar[int] = 1
    """Raise it with any change that can change a finding. Stored results are then computed again."""

    @abstractmethod
    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Observe nothing where the check is not applicable. It passes if all that it observes is PASSED."""

    def doubts(self) -> Iterable[str]:
        """What is allowed in the options, but probably a slip. `validate` shows these."""
        return ()


class TextCheck(Check):
    """Reads the answer's text, or the raw output where there is none."""

    field: JmesPath | None = None
    """Read this JMESPath of the output instead. A list is read one item to a line."""
    raw: bool = False
    """Read the whole output instead."""

    needs_one_of: ClassVar[tuple[str, ...]] = ()
    """Options without which the check could never fail."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if written.get("field") and written.get("raw"):
            yield ("raw",), "cannot be used with `field`. Remove one."
        given = [key for key in written if written[key] != [] and (key in cls.needs_one_of or key not in cls._keys())]
        if cls.needs_one_of and not given:
            yield (), f"could never fail as it is. Give it {' or '.join(f'`{key}`' for key in cls.needs_one_of)}."

    def read(self, answer: Answer) -> tuple[str, str]:
        """The text in composed form, and the name of its place."""
        if self.field:
            if (value := patterns.select(self.field, answer.data)) is None:
                raise Unreadable(f"the output has no `{self.field}`")
            parts = value if isinstance(value, list) else [value]
            text, where = "\n".join(p if isinstance(p, str) else canonical.text(p) for p in parts), self.field
        elif self.raw or answer.text is None:
            text, where = answer.raw, "output"
        else:
            text, where = answer.text, "text"
        return composed(text), where

    def readings(self, answer: Answer, text: str, where: str) -> list[str]:
        """Where to look for what must be absent: what `read` gave, and the same with its JSON escapes decoded."""
        if "\\" not in text:
            return [text]
        if self.field:
            parts = listed(patterns.select(self.field, answer.data))
            decoded = "\n".join(p if isinstance(p, str) else _unescaped(canonical.text(p)) for p in parts)
        elif (where == "output" or not answer.is_json) and not answer.json_fault:
            decoded = _unescaped(answer.raw)
        else:
            return [text]
        return [text, composed(decoded)]


def _unescaped(json_text: str) -> str:
    return _ESCAPES.sub(lambda run: parse_json(f'"{run[0]}"'), json_text)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
