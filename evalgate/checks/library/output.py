"""`output.*`: the form of the whole output."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from pydantic import Field, field_validator

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed
from evalgate.checks.claims import Unreadable
from evalgate.model import canonical, limits
from evalgate.model.errors import closest
from evalgate.model.record import Problem, dotted, refusal
from evalgate.model.values import Json, Name, Several

if TYPE_CHECKING:
    from jsonschema_rs import Validator


class IsJson(Check):
    """The output is not JSON."""

    name = "output.json"

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        return [not_json(answer) if answer.json_fault else PASSED]


def not_json(answer: Answer) -> Observation:
    return failed(f"the output is not JSON: {answer.json_fault}", where="output", found=excerpt(answer.raw))


class MatchesSchema(Check):
    """The output breaks the JSON Schema."""

    name = "output.schema"

    definition: Json = Field(alias="schema")
    """The schema, or the name of a JSON or YAML file beside this one. No `$ref` is ever fetched."""

    @field_validator("definition")
    @classmethod
    def _compiles(cls, schema: Any) -> Any:
        try:
            _validator(canonical.text(schema))
        except ValueError as error:
            cause = excerpt(str(error).partition("\n")[0], 200)
            raise refusal(
                _schema_problems(schema) or [((), f"cannot be used: {cause}. Make it stand alone.")]
            ) from None
        return schema

    @cached_property
    def validator(self) -> "Validator":
        return _validator(canonical.text(self.definition))

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        if self.validator.is_valid(answer.data):
            yield PASSED
            return
        errors = islice(self.validator.iter_errors(answer.data), limits.FINDINGS + 1)
        for where, message in sorted((dotted(e.instance_path) or "output", excerpt(e.message, 200)) for e in errors):
            yield failed(message, where=where)

    def doubts(self) -> Iterator[str]:
        from jsonschema_specifications import REGISTRY
        from referencing.jsonschema import DRAFT202012

        keywords = {keyword for uri in REGISTRY for keyword in REGISTRY.contents(uri).get("properties", ())}
        schemas = [self.definition]
        for schema in schemas:
            if isinstance(schema, dict):
                schemas += DRAFT202012.subresources_of(schema)
                for key in sorted(schema.keys() - keywords):
                    if meant := closest(key, sorted(keywords)):
                        yield f"JSON Schema ignores the keyword `{key}`. Did you mean `{meant}`?"


@lru_cache(maxsize=256)
def _validator(schema: str) -> "Validator":
    import jsonschema_rs

    if not schema.startswith(("{", "true", "false")):
        raise ValueError("it is not a mapping")
    return jsonschema_rs.validator_for(schema, offline=True)


def _schema_problems(schema: Any) -> list[Problem]:
    """Every fault of a schema, each at its own key. The fast validator stops at the first."""
    from jsonschema import Draft202012Validator
    from jsonschema.validators import validator_for

    named = isinstance(schema, dict) and isinstance(schema.get("$schema"), str)
    draft = validator_for(schema, Draft202012Validator) if named else Draft202012Validator
    errors = draft(draft.META_SCHEMA).iter_errors(schema)
    return [(tuple(error.absolute_path), f"not JSON Schema: {excerpt(error.message, 200)}.") for error in errors]


class HasFields(Check):
    """A required field is missing or null, or a forbidden one is present."""

    name = "output.fields"

    required: Several[Name] = ()
    """Keys, or paths such as `handoff.owner` and `scenes[].shot`, which holds for every item."""
    forbidden: Several[Name] = ()

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if not any(written.values()):
            yield (), "could never fail as it is. Give it `required` or `forbidden`."

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        yield PASSED
        for path in self.required:
            for where, value in _walk(answer.data, path):
                if value is _ABSENT or value is _MISSHAPEN or value is None:
                    yield failed(f"the required field is {'null' if value is None else 'missing'}", where=where)
        places = [place for path in self.forbidden for place in _walk(answer.data, path)]
        for where, value in places:
            if value is not _ABSENT and value is not _MISSHAPEN:
                yield failed("a forbidden field is present", where=where, found=excerpt(canonical.text(value)))
        if hidden := [where for where, value in places if value is _MISSHAPEN]:
            raise Unreadable(f"the output has another shape on the way to `{hidden[0]}`")


_ABSENT = object()
_MISSHAPEN = object()
"""The path met a value of another kind, such as a list in place of an object, and the field may be inside it."""


def _walk(value: Any, path: str, place: str = "") -> Iterator[tuple[str, Any]]:
    """Each place that the path names. JMESPath would not do: it drops the items that lack a key, and hides nulls."""
    if isinstance(value, dict) and path in value:
        yield f"{place}.{path}".lstrip("."), value[path]
    elif not (step := patterns.search(r"^\.?(?:\[(\*?|\d+)\]|([^.\[]+))", path)):
        yield (place, value) if not path else (place + path, _ABSENT)
    elif isinstance(value, dict) and step[2] in value:
        yield from _walk(value[step[2]], path[step.end() :], f"{place}.{step[2]}".lstrip("."))
    elif isinstance(value, list) and step[1] is not None and not (step[1].isdecimal() and int(step[1]) >= len(value)):
        for n in [int(step[1])] if step[1].isdecimal() else range(len(value)):
            yield from _walk(value[n], path[step.end() :], f"{place}[{n}]")
    else:
        fits = value is None or isinstance(value, list if step[1] is not None else dict)
        yield place + path, _ABSENT if fits else _MISSHAPEN
