"""Defines a test case: one input for the system under test, and what is expected of the answer.

Users write cases in YAML, JSONL or a spreadsheet. A *disposition* is what the system did with the question: answer
it, escalate it to a person, or abstain. The *registry* is the workspace's list of source documents. The docstrings of
these records and their fields also appear in the JSON Schemas that editors use.
"""

import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model import limits
from evalgate.model.json_parser import parse_json
from evalgate.model.messages import read_messages
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.rule import Rule
from evalgate.model.simulated_user import SimulatedUser
from evalgate.model.values import (
    Choice,
    Day,
    JsonObject,
    Name,
    OneOrMany,
    Pattern,
    Text,
    TextOrTexts,
    Verbatim,
    ensure_list,
)

# The name of a built-in check, such as `text.contains`.
_CHECK_NAME = re.compile(r"(output|text|citation|source|number|tool|expect)\.[a-z_]+")
# The start of a JSON list of strings or of lists: `["` or `[[`.
_JSON_LIST_START = re.compile(r'\s*\[\s*["\[]')
_FREE_FORM_KEYS = ("input", "meta", "slices", "scope")
"""The keys of a case that accept any names under them."""


class Disposition(Choice):
    """What the system does with a question: answer it, escalate it to a person, or abstain."""

    ANSWER = "answer"
    ESCALATE = "escalate"
    ABSTAIN = "abstain"


class Risk(Choice):
    """How much harm a wrong answer would do. A ruleset can ask for more trials and more review of high-risk cases."""

    NORMAL = "normal"
    HIGH = "high"


class Passage(Record):
    """A source that a case offers to the system: the id of a source in the registry, or an id with its own text."""

    id: Name
    text: Text | None = None
    """The text of the passage, for one that is not in the registry."""
    title: Text | None = None


def expand_bare_id(value: Any) -> Any:
    """Return `{"id": value}` for a source that is written as its id alone, and any other value as it is."""
    return {"id": value} if isinstance(value, str | int | float) else value


def _parse_points(value: Any) -> Any:
    """Parse expected points that are written as one text, such as a spreadsheet cell.

    The text is a JSON list, or else has one point on each line with `|` between its wordings.
    """
    if not isinstance(value, str):
        return value
    if _JSON_LIST_START.match(value):
        try:
            return parse_json(value)
        except (ValueError, RecursionError):
            raise ValueError("is not a JSON list. Correct it, or write one point on each line.") from None
    return [line.split("|") for line in value.splitlines() if line.strip()]


def _parse_list_of_texts(text: str) -> tuple[str, ...]:
    """Return the items of a JSON list of texts that are not blank, or nothing if the text is anything else."""
    try:
        items = parse_json(text) if _JSON_LIST_START.match(text) else []
    except (ValueError, RecursionError):
        return ()
    return tuple(items) if all(isinstance(item, str) and item.strip() for item in items) else ()


_Wordings = Annotated[OneOrMany[Name], Field(min_length=1)]
"""The ways to word one expected point."""


class ExpectedCall(Record):
    """A call of a tool that the system must make."""

    name: Name
    arguments: JsonObject | None = None
    """The arguments that the call must have. Default: any will do."""
    ignore: OneOrMany[Name] = ()
    """Arguments that are not compared, such as `reason` or `items.note`."""
    patterns: dict[Name, Pattern] = Field(default_factory=dict)
    """Arguments that the call must have, each with a regex that its value must match."""


class Expectation(Record):
    """What a case expects of the answer. It is never shown to the system under test."""

    disposition: Annotated[OneOrMany[Disposition], Field(min_length=1)] = (Disposition.ANSWER,)
    """The allowed dispositions."""
    owner: Name | None = None
    """The role that an escalation should be handed to."""
    cites: OneOrMany[Name] = ()
    """The ids of the sources that the answer should cite."""
    passages: OneOrMany[Name] = ()
    """Gold passages: texts that the retrieved chunks should hold. They measure retrieval in place of `cites`."""
    reference: TextOrTexts | None = None
    """The right answer, or a list of which any one will do. For the check `expect.reference`, judges and reviewers."""
    points: Annotated[OneOrMany[_Wordings], BeforeValidator(_parse_points)] = ()
    """What the answer must say, for the check `expect.points`. Each is a phrase, or a list of wordings of it."""
    label: Name | None = None
    """The class that a classifier should give the input, for the check `expect.label`."""
    fields: JsonObject | None = None
    """The values that an extractor's JSON output should have, for the check `expect.fields`. They may be nested."""
    calls: OneOrMany[ExpectedCall] | None = None
    """The tool calls that must be made, for the check `expect.calls`. An empty list means none."""
    state: JsonObject | None = None
    """The values that the system's end `state` should have, for the check `expect.state`. They may be nested."""
    rubric: OneOrMany[Name] = ()
    """What this answer must do, in words, for a judge or a reviewer to decide. For the check `expect.rubric`."""

    @property
    def references(self) -> tuple[str, ...]:
        """Return each answer that will do, or none if the case has no reference.

        A spreadsheet's cell is stored as text, so a text that is a JSON list of texts counts as that list.
        """
        if isinstance(self.reference, tuple):
            return self.reference
        if not self.reference or not self.reference.strip():
            return ()
        return _parse_list_of_texts(self.reference) or (self.reference,)

    @property
    def reference_text(self) -> str | None:
        """Return the reference as one text to show to a judge or a reviewer, or None if the case has none."""
        if not isinstance(self.reference, tuple):
            return self.reference
        if len(self.reference) == 1:
            return self.reference[0]
        return "\n- ".join(["Any one of these will do:", *self.reference])


_DISTINCTIVE_EXPECT_KEYS = Expectation.model_fields.keys() - {"label", "fields", "calls", "state", "rubric"}
"""The keys that show a nested `expect` to be misplaced. The others are too common in users' own data."""


def _require_known_shapes(messages: tuple[dict[str, Any], ...]) -> tuple[dict[str, Any], ...]:
    read_messages(messages)
    return messages


ChatMessages = Annotated[tuple[JsonObject, ...], AfterValidator(_require_known_shapes)]
"""Chat messages in any shape that `model/messages.py` reads. They are kept as they were written."""


class Turn(Record):
    """One message of the user in a scripted conversation, and what is expected of the system in that turn."""

    keeps_null: ClassVar = frozenset({"checks"})

    input: Verbatim
    """What the user says: text, or any JSON."""
    expect: Expectation = Expectation.model_construct()
    checks: OneOrMany[Rule] = ()
    """This turn's own checks. Their criterion is `case`, and its severity is major."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem for each `checks` or `expect` that is indented under `input` by mistake."""
        return _find_misplaced_checks(written)


class Case(Record):
    """One input for the system under test, and what is expected of its answer."""

    keeps_null: ClassVar = frozenset({"checks"})
    defaults_from: ClassVar = "turns"

    id: Name
    input: Verbatim = None
    """What the system is asked: text, a list of chat messages, or any JSON. With `turns`, it is the last turn's."""
    history: ChatMessages = ()
    """Recorded chat messages that come before the input. They are not graded."""
    turns: tuple[Turn, ...] = ()
    """The user's messages in a scripted conversation, in place of `input`. The system replies to each in order."""
    simulated_user: SimulatedUser | None = None
    """A user whom a model plays, in place of `turns`. Any `input` is that user's first message."""
    tenant: Name | None = None
    """The customer who asks. The check `source.tenant` fails an answer that cites another customer's source."""
    as_of: Day | None = None
    """The day on which sources must be in force. Default: the day of the run."""
    scope: dict[str, Name] = Field(default_factory=dict)
    """What the question is about, such as product and region."""
    language: Name | None = None
    risk: Risk = Risk.NORMAL
    document: Name | None = None
    """The document that the answer is part of. Cases of one document count as one unit."""
    slices: dict[str, Text] = Field(default_factory=dict)
    """Labels to group cases by."""
    sources: OneOrMany[
        Annotated[Passage, BeforeValidator(expand_bare_id, json_schema_input_type=Passage | str | int)]
    ] = ()
    """The sources that are offered to the system with the input."""
    expect: Expectation = Expectation.model_construct()
    checks: OneOrMany[Rule] = ()
    """This case's own checks. Their criterion is `case`, and its severity is major."""
    meta: JsonObject = Field(default_factory=dict)
    """Your own fields."""

    @property
    def all_checks(self) -> tuple[dict[str, dict[str, Any]], ...]:
        """Return the case's own checks, and those of each of its turns."""
        if not self.turns:
            return self.checks
        return (*self.checks, *(rule for turn in self.turns for rule in turn.checks))

    def derive_defaults(self) -> dict[str, Any]:
        """Return the last turn's input as `input`, since that is what the last reply answers."""
        return {"input": self.turns[-1].input}

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem unless the case says in one way what the user asks, and for each misplaced key."""
        if "turns" in written:
            if "input" in written:
                yield ("input",), "cannot be used with `turns`. Make it the first turn, or remove it."
            elif written["turns"] in ([], ()):
                yield ("turns",), "is empty. Give it a turn, such as `- input: Hello`."
            if "simulated_user" in written:
                yield ("simulated_user",), "cannot be used with `turns`. Keep one."
        elif "input" not in written and "simulated_user" not in written:
            intended_keys = {cls._guess_intended_key(str(key)) for key in list(written)[: limits.FAULTS]}
            if not intended_keys & {"input", "turns", "simulated_user"}:  # A misspelt key is already reported.
                yield ("input",), "is missing. Add it."
        yield from _find_misplaced_checks(written)


def _find_misplaced_checks(written: dict[str, Any]) -> Iterable[ValidationProblem]:
    """Yield a problem for each `checks` or `expect` that is indented under a free-form key by mistake.

    Those keys accept any names under them, so a slip of indentation would silently switch a check off.
    """
    for key, value in written.items():
        if isinstance(value, dict) and key in _FREE_FORM_KEYS:
            for name in _find_misplaced_keys(value):
                message = f"has no effect under `{key}`. Move it left, to stand beside `{key}`, or rename it."
                yield (key, name), message


def _find_misplaced_keys(mapping: dict[str, Any]) -> Iterable[str]:
    """Yield `checks` and `expect` where the mapping has them with the content that a case would give them."""
    checks = mapping.get("checks")
    if checks and any(_names_a_check(rule) for rule in ensure_list(checks)):
        yield "checks"
    expect = mapping.get("expect")
    if expect and isinstance(expect, dict) and expect.keys() <= _DISTINCTIVE_EXPECT_KEYS:
        yield "expect"


def _names_a_check(rule: Any) -> bool:
    """Return whether a value is the name of a built-in check, or a mapping with such a name as a key."""
    names = list(rule) if isinstance(rule, dict) else [rule]
    return any(isinstance(name, str) and _CHECK_NAME.fullmatch(name) for name in names)
