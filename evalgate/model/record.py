"""Defines `Record`, the pydantic base class of everything that people write, and words its validation errors.

A record is a case, a ruleset, a source, the options of a check and the like. Each validation error becomes a pair of
the path to the key and a message that says how to fix it. The message reads on from the key's name, as in
"is missing. Add it."
"""

import ast
import inspect
import textwrap
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ModelWrapValidatorHandler, ValidationError, model_validator
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError, from_json

from evalgate.model import limits
from evalgate.model.errors import find_closest_word, suggest_known_word

KeyPath = tuple[str | int, ...]
"""The keys and list indexes that lead to a value in nested data."""
ValidationProblem = tuple[KeyPath, str]
"""The path of a key that is wrong, and a message about it. An empty path means the record as a whole."""

_UNKNOWN_KEY = "unknown key."
_ALREADY_WORDED = "worded"
"""The pydantic error type of a message that is ready for the user."""
_KEY_SYNONYMS = {
    "input": ("question", "prompt", "query"),
    "output": ("answer", "response", "completion"),
    "case": ("id", "case_id"),
    "id": ("name",),
    "text": ("content", "body"),
    "checks": ("assert", "assertions", "rules"),
    "criteria": ("rules", "checks"),
    "severity": ("level",),
    "slices": ("tags", "labels"),
    "meta": ("metadata",),
    "reference": ("answer",),
}
"""What other tools call each of our keys."""
_EXPECTED_TYPES = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "tuple": "a list",
    "list": "a list",
    "dict": "a mapping of keys to values",
    "model": "a mapping of keys to values",
}
"""Plain words for the type that a pydantic error names first, as `int` in `int_parsing`."""
_GIVEN_TYPES: dict[type, str] = {dict: "a mapping", list: "a list", type(None): "empty"}


class Record(BaseModel):
    """An immutable model that is strict about keys.

    An unknown key is an error, and a known key with no value counts as absent.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    keeps_null: ClassVar[frozenset[str]] = frozenset()
    """The keys for which null is passed on to validation, and does not count as absent."""
    defaults_from: ClassVar[str | None] = None
    """A key that other keys take their defaults from. `derive_defaults` is called only where it is written."""

    def derive_defaults(self) -> dict[str, Any]:
        """Return the defaults that follow from the key `defaults_from`. They do not count as written."""
        return {}

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Return the problems that involve several keys. Subclasses override this.

        It is given the keys as they were written, unvalidated, so that its problems are reported together with those
        of single keys.
        """
        return ()

    def dump_written_keys(self) -> dict[str, Any]:
        """Return the keys that were written, as JSON values.

        Defaults are left out, so adding a key with a default changes no digest of a record. This is `model_dump`
        without its Python wrapper, which takes a quarter of the time on a small record.
        """
        keys: dict[str, Any] = self.__pydantic_serializer__.to_python(
            self, mode="json", exclude_unset=True, by_alias=True
        )
        return keys

    @classmethod
    def from_written(cls, written: object, context: object = None) -> Self:
        """Validate written keys, and return the record.

        This is `model_validate` without its Python wrapper, which takes a quarter of the time on a small record.
        """
        record: Self = cls.__pydantic_validator__.validate_python(written, context=context)
        return record

    @classmethod
    def from_stored(cls, line: bytes) -> Self:
        """Return the record in a line of JSON that evalgate stored, or raise ValueError if the line is damaged."""
        record: Self = cls.__pydantic_validator__.validate_python(from_json(line))
        return record

    @classmethod
    def describe_keys(cls) -> dict[str, str]:
        """Return the docstring of each key, or "" for a key that has none.

        They are read on demand. Pydantic could read them as each class is made, but that takes a quarter of the
        start-up time.
        """
        docstrings: dict[str, str] = {}
        for base in reversed(cls.__mro__):
            if issubclass(base, Record):
                docstrings |= _read_field_docstrings(base)
        return {
            field.alias or name: field.description or docstrings.get(name, "")
            for name, field in cls.model_fields.items()
        }

    @model_validator(mode="wrap")
    @classmethod
    def _validate(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        """Drop keys with no value, validate the others, and raise one error that lists every problem."""
        if not isinstance(data, dict):
            return handler(data)
        if None in data.values():
            data = cls._without_nulls(data)
        try:
            record = handler(data)
        except ValidationError as error:
            raise build_validation_error([*cls._explain(error), *cls.find_conflicts(data)]) from None
        conflicts = list(cls.find_conflicts(data))
        if conflicts:
            raise build_validation_error(conflicts)
        if cls.defaults_from in data:
            for key, default in record.derive_defaults().items():
                if data.get(key) is None:
                    record.__dict__[key] = default
                    record.model_fields_set.discard(key)
        return record

    @classmethod
    def _keys(cls) -> list[str]:
        """Return the keys as users write them."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def _without_nulls(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Drop the known keys that have no value. An unknown key stays, so that it is reported."""
        droppable = set(cls._keys()) - cls.keeps_null
        return {key: value for key, value in data.items() if value is not None or key not in droppable}

    @classmethod
    def _explain(cls, error: ValidationError) -> Iterator[ValidationProblem]:
        """Yield pydantic's errors in plain words, with a guess at what each unknown key was meant to be."""
        details = error.errors()
        unknown_keys = [detail["loc"][0] for detail in details if detail["type"] == "extra_forbidden"]
        intended_keys = {key: cls._guess_intended_key(str(key)) for key in unknown_keys[: limits.FAULTS]}
        for detail in details:
            path = detail["loc"]
            key = path[0] if path else None
            if detail["type"] == "extra_forbidden":
                if key in intended_keys:
                    yield path, cls._describe_unknown_key(str(key), intended_keys[key])
            elif detail["msg"].startswith(f"{_UNKNOWN_KEY} Use") and path[-1] in cls._keys():
                # A nested record knows no key like this one, and this record does.
                yield path, f"is indented too far. Move it left, to stand beside `{key}`."
            elif detail["type"] == "missing" and key in intended_keys.values():
                continue  # The key is there, misspelt, and is reported as an unknown key.
            else:
                yield path, _describe_error(detail)

    @classmethod
    def _guess_intended_key(cls, unknown_key: str) -> str | None:
        """Return the key that an unknown one is a synonym or a misspelling of, if there is one."""
        keys = cls._keys()
        for key in keys:
            if unknown_key.casefold() in _KEY_SYNONYMS.get(key, ()):
                return key
        return find_closest_word(unknown_key, keys)

    @classmethod
    def _describe_unknown_key(cls, unknown_key: str, intended_key: str | None) -> str:
        """Return a message that names the nested record that the key belongs in, or else suggests another key."""
        for name, field in cls.model_fields.items():
            nested_key = unknown_key.removeprefix(f"{name}.")
            if isinstance(field.default, Record) and nested_key in field.default._keys():
                return f"{_UNKNOWN_KEY} Write `{nested_key}` indented under `{name}`."
        return f"{_UNKNOWN_KEY} {suggest_known_word(intended_key or unknown_key, cls._keys())}"


def build_validation_error(key_problems: Iterable[ValidationProblem]) -> ValidationError:
    """Return an error that a validator can raise to report several problems, each at its own key."""
    details = [
        InitErrorDetails(
            type=PydanticCustomError(_ALREADY_WORDED, "{message}", {"message": message}), loc=path, input=None
        )
        for path, message in key_problems
    ]
    return ValidationError.from_exception_data("record", details)


def list_validation_problems(error: ValidationError) -> list[ValidationProblem]:
    """Return the key path and a message in plain words for each problem in a pydantic error."""
    return [(detail["loc"], _describe_error(detail)) for detail in error.errors()]


def format_key_path(path: Iterable[str | int]) -> str:
    """Return a key path as text, such as `claims[0].text`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


@cache
def _read_field_docstrings(record_class: type[Record]) -> dict[str, str]:
    """Return the docstring under each field in the class's own source, on one line.

    Finding a class's source parses its whole module, and the schemas ask for the same base classes hundreds of times.
    """
    try:
        module = ast.parse(textwrap.dedent(inspect.getsource(record_class)))
    except (OSError, SyntaxError):  # A plugin may come without its source.
        return {}
    docstrings = {}
    match module.body:
        case [ast.ClassDef(body=statements)]:
            for pair in pairwise(statements):
                match pair:
                    case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                        docstrings[name] = " ".join(text.split())
    return docstrings


def _describe_error(detail: ErrorDetails) -> str:
    """Return one of pydantic's errors in plain words."""
    error_type = detail["type"]
    given = detail["input"]
    if error_type == _ALREADY_WORDED:
        return detail["msg"]
    if error_type == "value_error":
        return str(detail["ctx"]["error"])
    if error_type == "missing":
        return "is missing. Add it."
    if error_type in ("too_short", "string_too_short"):
        return "is empty. Give it a value, or remove the key."
    if error_type in ("enum", "literal_error"):
        allowed = detail["ctx"]["expected"].split("'")[1::2]  # Pydantic lists them as `'a', 'b' or 'c'`.
        return f"`{given}` is not allowed. {suggest_known_word(given, allowed)}"
    expected_type = _EXPECTED_TYPES.get(error_type.split("_")[0])
    if expected_type and error_type.endswith(("_type", "_parsing", "_from_float")):
        shown = _GIVEN_TYPES.get(type(given), f"`{str(given)[:60]}`")
        return f"must be {expected_type}, not {shown}."
    return detail["msg"].replace("Input should", "must") + "."
