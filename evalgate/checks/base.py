"""Defines `Check`, the base class of every automatic check, and `Observation`, which a check reports.

A check is a pydantic record. Its fields are the options that a user writes in a ruleset, and its `inspect` method looks
at one answer and yields observations: `PASSED`, `failed(...)` or `unsure(...)`. The docstrings of a check and of its
fields are shown to users, by `evalgate checks` and in the JSON Schemas for editors.

A message must make sense to someone who sees only it and the answer, so it is a whole sentence with a subject. It
starts in lower case and has no final full stop, since it usually follows the check's name. `verify` does not compare
messages, so rewording one needs no new `revision`.
"""

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, ConfigDict, Field, field_validator

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, WrongShapeError
from evalgate.model import canonical
from evalgate.model.case import Case, expand_bare_id
from evalgate.model.json_parser import parse_json
from evalgate.model.output import Retrieved, ToolCall
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.result import Status
from evalgate.model.values import Amount, JmesPath, JsonObject, OneOrMany, Verbatim, ensure_list

# A run of JSON escapes, such as `\n\"` or `\u9000`.
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')


@dataclass(frozen=True, slots=True)
class Observation:
    """One thing that a check reports about an answer. The engine stores each one but a pass as a finding."""

    status: Status
    message: str = ""
    evidence: dict[str, Any] = field(default_factory=dict)
    """JSON values that locate the problem, such as `where` in the answer it is and what was `found` there."""


PASSED = Observation(Status.PASS)


def failed(message: str, claim: Claim | None = None, **evidence: Any) -> Observation:
    """Return a FAIL: the answer breaks the rule. Give the `claim` that does, or say `where` and what was `found`."""
    return Observation(Status.FAIL, message, _claim_evidence(claim) | evidence)


def unsure(message: str, claim: Claim | None = None, **evidence: Any) -> Observation:
    """Return an UNKNOWN: the check cannot tell, so a person must decide. It takes the same arguments as `failed`."""
    return Observation(Status.UNKNOWN, message, _claim_evidence(claim) | evidence)


def skipped(reason: object) -> Observation:
    """Return a SKIPPED: the check could not run, for the given reason."""
    return Observation(Status.SKIPPED, f"not checked, because {reason}")


def _claim_evidence(claim: Claim | None) -> dict[str, Any]:
    return {"claim": claim.index, "where": claim.where, "found": excerpt(claim.text)} if claim else {}


def describe_place(where: str) -> str:
    """Return a place in an output as the subject of a finding: "the answer", or "the field `title`"."""
    if where in ("text", "output"):
        return "the answer"
    if where.startswith("claims["):
        return "the claim"
    return "the model's reasoning" if where == "reasoning" else f"the field `{where}`"


def excerpt(text: str, size: int = 120) -> str:
    """Return the start of a text as one line of at most `size` characters, with `…` if anything is cut off."""
    scanned_length = size * 4  # Room for white space that collapses, without scanning all of a huge text.
    line = " ".join(text[:scanned_length].split())
    if len(line) <= size and len(text) <= scanned_length:
        return line
    return f"{line[: size - 1]}…"


def normalize_unicode(text: str) -> str:
    """Return a text in Unicode's composed form (NFC), so that the two ways to encode `é` compare equal."""
    return unicodedata.normalize("NFC", text)


def as_text(value: Any) -> str:
    """Return a text as it is, and any other value as JSON."""
    return value if isinstance(value, str) else canonical.to_text(value)


class Example(Record):
    """An output, with whatever else the check needs to see."""

    output: Verbatim
    rendered: str | None = None
    case: JsonObject = Field(default_factory=dict)
    """Keys of the case, such as `sources`, `language` or `expect`."""
    retrieved: OneOrMany[Annotated[Retrieved, BeforeValidator(expand_bare_id)]] | None = None
    tool_calls: tuple[ToolCall, ...] | None = None
    state: JsonObject | None = None
    latency_ms: Amount | None = None
    cost: Amount | None = None

    @field_validator("case", mode="before")
    @classmethod
    def _validate_case(cls, keys: Any) -> Any:
        """Validate the keys as those of a case, with placeholders for the two that a case requires."""
        if not isinstance(keys, dict):
            return keys
        return Case.model_validate({"id": "example", "input": ""} | keys).dump_written_keys()


def _expand_bare_output(value: Any) -> Any:
    """Return `{"output": value}` for an example that is written as its output alone."""
    return value if isinstance(value, dict) and "output" in value else {"output": value}


_ExampleList = OneOrMany[Annotated[Example, BeforeValidator(_expand_bare_output, json_schema_input_type=Any)]]


class Examples(Record):
    """Outputs on which a check must give each status. `validate` runs them."""

    model_config = ConfigDict(defer_build=False)  # Each check would otherwise build this schema again.

    fail: _ExampleList = ()
    passing: _ExampleList = Field((), alias="pass")
    unknown: _ExampleList = ()

    def by_status(self) -> dict[Status, tuple[Example, ...]]:
        """Return the examples by the status that the check must give them."""
        return {Status.FAIL: self.fail, Status.PASS: self.passing, Status.UNKNOWN: self.unknown}


class Check(Record):
    """The base class of checks. A subclass's fields are its options, and its docstring says when it fails."""

    examples: Examples = Examples.model_construct()

    name: ClassVar[str]
    """The name that rulesets use, such as `text.contains`. A plugin's check takes the name of its entry point."""
    revision: ClassVar[int] = 1
    """Raise it with any change to what the check can find. Stored results are then computed again."""

    @abstractmethod
    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Yield what the check observes in one answer.

        The check passes if it yields only PASSED, and is not applicable if it yields nothing.
        """

    def list_warnings(self) -> Iterable[str]:
        """Return a warning for each option that is valid, but probably a mistake. `evalgate validate` shows them."""
        return ()


class TextCheck(Check):
    """The base class of checks that read the answer's text, or the raw output where there is none."""

    field: JmesPath | None = None
    """Check the value at this JMESPath in place of the answer's text. A list is read one item to a line."""
    raw: bool = False
    """Check the whole output in place of the answer's text."""

    needs_one_of: ClassVar[tuple[str, ...]] = ()
    """The options of which at least one must be given, since the check could never fail without."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if `raw` is used with `field`, and if none of `needs_one_of` is given."""
        if written.get("field") and written.get("raw"):
            yield ("raw",), "cannot be used with `field`. Remove one."
        if not cls.needs_one_of:
            return
        given_keys = [key for key, value in written.items() if value != []]
        # An unknown key may be a misspelling of a needed one, and is already reported.
        if not any(key in cls.needs_one_of or key not in cls._keys() for key in given_keys):
            needed = " or ".join(f"`{key}`" for key in cls.needs_one_of)
            yield (), f"could never fail as it is. Give it {needed}."

    def read(self, answer: Answer) -> tuple[str, str]:
        """Return the text to check, in NFC, and where it comes from: the `field`, "output" or "text".

        Raises WrongShapeError if the output lacks the field.
        """
        if self.field:
            value = patterns.select(self.field, answer.data)
            if value is None:
                raise WrongShapeError(f"the output has no `{self.field}`")
            items = value if isinstance(value, list) else [value]
            return normalize_unicode("\n".join(map(as_text, items))), self.field
        if self.raw or answer.text is None:
            return normalize_unicode(answer.raw), "output"
        return normalize_unicode(answer.text), "text"

    def text_variants(self, answer: Answer, text: str, where: str) -> list[str]:
        """Return the text that `read` gave and, if it is JSON with escapes, a copy with those decoded.

        Look for forbidden text in all of them, so that an escape such as `\\n` cannot hide it.
        """
        if "\\" not in text:
            return [text]
        if self.field:
            items = ensure_list(patterns.select(self.field, answer.data))
            lines = [item if isinstance(item, str) else _decode_escapes(canonical.to_text(item)) for item in items]
            return [text, normalize_unicode("\n".join(lines))]
        if is_whole_json_output(answer, where):
            return [text, normalize_unicode(_decode_escapes(answer.raw))]
        return [text]


def is_whole_json_output(answer: Answer, where: str) -> bool:
    """Return whether the text that `TextCheck.read` took from `where` is the whole output, and is valid JSON."""
    return (where == "output" or not answer.is_json) and not answer.json_error


def _decode_escapes(json_text: str) -> str:
    return _JSON_ESCAPES.sub(lambda match: parse_json(f'"{match[0]}"'), json_text)
