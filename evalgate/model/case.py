"""A case: one input for the system under test, and what is expected of the answer."""

from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from evalgate.model.record import Record
from evalgate.model.rule import Rule
from evalgate.model.values import Choice, Day, JsonObject, Name, Several, Text, Verbatim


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
