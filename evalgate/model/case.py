"""A case: one input for the system under test, and what is expected of the answer."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from evalgate.model.json_parser import parse_json
from evalgate.model.record import Problem, Record
from evalgate.model.rule import Rule
from evalgate.model.values import Choice, Day, JsonObject, Name, Several, Text, Verbatim, listed

_CHECK_NAME = re.compile(r"(output|text|citation|source|number|tool|expect)\.[a-z_]+")


class Disposition(Choice):
    ANSWER = "answer"
    ESCALATE = "escalate"
    ABSTAIN = "abstain"


class Risk(Choice):
    NORMAL = "normal"
    HIGH = "high"


class Passage(Record):
    """A source that a case offers: one of the registry's by its id, or a text of its own."""

    id: Name
    text: Text | None = None
    """The passage, when it is in no registry."""
    title: Text | None = None


def by_id(value: Any) -> Any:
    return {"id": value} if isinstance(value, str | int | float) else value


def _points(value: Any) -> Any:
    """One text, such as a sheet's cell, holds a JSON list, or else a point on each line with `|` between wordings."""
    if not isinstance(value, str):
        return value
    if re.match(r'\s*\[\s*["\[]', value):
        try:
            return parse_json(value)
        except (ValueError, RecursionError):
            raise ValueError("is not a JSON list. Mend it, or write one point on each line.") from None
    return [line.split("|") for line in value.splitlines() if line.strip()]


class Expectation(Record):
    """Never shown to the system under test."""

    disposition: Annotated[Several[Disposition], Field(min_length=1)] = (Disposition.ANSWER,)
    """The allowed dispositions."""
    owner: Name | None = None
    """The role that an escalation should be handed to."""
    cites: Several[Name] = ()
    """Sources that the answer should cite."""
    reference: Text | None = None
    """A model answer."""
    points: Annotated[Several[Annotated[Several[Name], Field(min_length=1)]], BeforeValidator(_points)] = ()
    """What the answer must say, for the check `expect.points`. Each is a phrase, or a list of wordings of it."""


class Case(Record):
    """One input, and what is expected of its answer."""

    keeps_null: ClassVar = frozenset({"checks"})

    id: Name
    input: Verbatim
    """Text, or any JSON."""
    tenant: Name | None = None
    as_of: Day | None = None
    """The day on which sources must be in force. Default: the day of the run."""
    scope: dict[str, Name] = Field(default_factory=dict)
    """What the question is about, such as product and region."""
    language: Name | None = None
    risk: Risk = Risk.NORMAL
    document: Name | None = None
    """Cases of one document are one unit."""
    slices: dict[str, Text] = Field(default_factory=dict)
    """Labels to group cases by."""
    sources: Several[Annotated[Passage, BeforeValidator(by_id, json_schema_input_type=Passage | str | int)]] = ()
    expect: Expectation = Expectation.model_construct()
    checks: Several[Rule] = ()
    """This case's own checks. Their criterion is `case`, and its severity is major."""
    meta: JsonObject = Field(default_factory=dict)
    """Your own fields."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        """These keys take any names under them, so a slip of indentation would switch a check off unseen."""
        for key, inner in written.items():
            if isinstance(inner, dict) and key in ("input", "meta", "slices", "scope"):
                for name in _misplaced(inner):
                    yield (
                        (key, name),
                        f"has no effect under `{key}`. Move it left, to stand beside `{key}`, or rename it.",
                    )


def _misplaced(inner: dict[str, Any]) -> Iterable[str]:
    if checks := inner.get("checks"):
        names = (name for rule in listed(checks) for name in (rule if isinstance(rule, dict) else [rule]))
        if any(isinstance(name, str) and _CHECK_NAME.fullmatch(name) for name in names):
            yield "checks"
    if (
        (expect := inner.get("expect"))
        and isinstance(expect, dict)
        and expect.keys() <= Expectation.model_fields.keys()
    ):
        yield "expect"
