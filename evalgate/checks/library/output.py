"""Defines the `output.*` checks on the form of the whole output: valid JSON, a JSON Schema, and required fields.

Each check's docstring is shown to users, and says when it fails.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from pydantic import Field, field_validator

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, describe_place, excerpt, failed
from evalgate.checks.claims import WrongShapeError
from evalgate.checks.json_schema import compile_schema, find_misspelt_keywords, find_schema_problems
from evalgate.model import canonical, limits
from evalgate.model.record import ValidationProblem, build_validation_error, format_key_path
from evalgate.model.values import Json, Name, OneOrMany

if TYPE_CHECKING:
    from jsonschema_rs import Validator

# The first step of a field's path: a key as in `.owner`, an index as in `[0]`, or every item as in `[]` and `[*]`.
_PATH_STEP = re.compile(r"\.?(?:\[(?P<index>\*?|\d+)\]|(?P<key>[^.\[]+))")
_ABSENT = object()
"""Stands for the value at a path that leads nowhere."""
_WRONG_SHAPE = object()
"""Stands for the value at a path that met another type, such as a list for an object. The field may be inside that."""


class IsJson(Check):
    """The output is not JSON."""

    name = "output.json"

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Pass an output that parses as JSON. The check does not apply to a refusal."""
        if answer.output.refusal:
            return []
        return [failed_as_not_json(answer) if answer.json_error else PASSED]


def failed_as_not_json(answer: Answer) -> Observation:
    """Return the failure for an output that is not JSON, with the reason."""
    return failed(f"the output is not JSON: {answer.json_error}", where="output", found=excerpt(answer.raw))


class MatchesSchema(Check):
    """The output breaks the JSON Schema."""

    name = "output.schema"

    definition: Json = Field(alias="schema")
    """The schema, or the name of a JSON or YAML file beside this one. No `$ref` is ever fetched."""

    @field_validator("definition")
    @classmethod
    def _require_valid_schema(cls, schema: Any) -> Any:
        problems = find_schema_problems(schema)
        if problems:
            raise build_validation_error(problems)
        return schema

    @cached_property
    def validator(self) -> "Validator":
        """Return the compiled schema."""
        return compile_schema(self.definition)

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each violation of the schema, sorted by its place in the output."""
        if self.validator.is_valid(answer.data):
            yield PASSED
            return
        errors = islice(self.validator.iter_errors(answer.data), limits.FINDINGS + 1)
        violations = [
            (format_key_path(error.instance_path) or "output", excerpt(error.message, 200)) for error in errors
        ]
        for where, problem in sorted(violations):
            yield failed(f"{describe_place(where)} does not fit the schema: {problem}", where=where)

    def list_warnings(self) -> Iterator[str]:
        """Return a warning for each key of the schema that looks like a misspelt keyword."""
        return find_misspelt_keywords(self.definition)


class HasFields(Check):
    """A required field is missing or null, or a forbidden one is present."""

    name = "output.fields"

    required: OneOrMany[Name] = ()
    """Keys, or paths such as `handoff.owner` and `scenes[].shot`, which holds for every item."""
    forbidden: OneOrMany[Name] = ()
    """Keys or paths that the output must not have."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if no field is named."""
        if not any(written.values()):
            yield (), "could never fail as it is. Give it `required` or `forbidden`."

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each missing or forbidden field. The check is SKIPPED if a forbidden one could hide."""
        yield PASSED
        for path in self.required:
            for where, value in _follow_path(answer.data, path):
                if value is None:
                    yield failed(f"the required field `{where}` is null", where=where)
                elif value is _ABSENT or value is _WRONG_SHAPE:
                    yield failed(f"the required field `{where}` is missing", where=where)
        unreachable = []
        for path in self.forbidden:
            for where, value in _follow_path(answer.data, path):
                if value is _WRONG_SHAPE:
                    unreachable.append(where)
                elif value is not _ABSENT:
                    found = excerpt(canonical.to_text(value))
                    yield failed(f"the output has the forbidden field `{where}`", where=where, found=found)
        if unreachable:
            raise WrongShapeError(f"the output does not have the structure that `{unreachable[0]}` needs")


def _follow_path(value: Any, path: str, where: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each place that a path names, with its value, `_ABSENT` or `_WRONG_SHAPE`.

    `where` is the place of `value` in the output. JMESPath would not do, because it drops the items that lack a key and
    cannot tell a null from an absent key.
    """
    if isinstance(value, dict) and path in value:  # A key may itself contain dots or brackets.
        yield f"{where}.{path}".lstrip("."), value[path]
        return
    step = _PATH_STEP.match(path)
    if not step:
        yield where + path, _ABSENT if path else value
        return
    key, index = step.group("key", "index")
    rest = path[step.end() :]
    has_expected_type = isinstance(value, dict) if key else isinstance(value, list)
    if not has_expected_type:
        yield where + path, _ABSENT if value is None else _WRONG_SHAPE
    elif key and key in value:
        yield from _follow_path(value[key], rest, f"{where}.{key}".lstrip("."))
    elif index in ("", "*"):
        for position, item in enumerate(value):
            yield from _follow_path(item, rest, f"{where}[{position}]")
    elif index and int(index) < len(value):
        yield from _follow_path(value[int(index)], rest, f"{where}[{int(index)}]")
    else:
        yield where + path, _ABSENT
