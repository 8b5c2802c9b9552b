"""The base of every record that people write, and the wording of its faults."""

import ast
import inspect
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ModelWrapValidatorHandler, ValidationError, model_validator
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError

from evalgate.model import limits
from evalgate.model.errors import closest, suggest

KeyPath = tuple[str | int, ...]
Problem = tuple[KeyPath, str]

_UNKNOWN = "unknown key."
_OTHER_WORDS = {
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
"""What other tools call a key."""
_SHAPES = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "tuple": "a list",
    "list": "a list",
    "dict": "a mapping of keys to values",
    "model": "a mapping of keys to values",
}


class Record(BaseModel):
    """Immutable, and strict about keys: an unknown one is a fault, and a key with no value counts as absent."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    keeps_null: ClassVar[frozenset[str]] = frozenset()
    """Keys for which null is a value."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        """Faults between keys. It sees them unvalidated, so that these are reported along with all the others."""
        return ()

    def written(self) -> dict[str, Any]:
        """The keys that were written, as JSON. Defaults are left out, so a new one changes no digest."""
        keys: dict[str, Any] = self.__pydantic_serializer__.to_python(
            self, mode="json", exclude_unset=True, by_alias=True
        )
        return keys

    @classmethod
    def from_written(cls, written: object, context: object = None) -> Self:
        """As `model_validate`, without the wrapper that takes a quarter of its time on a small record."""
        record: Self = cls.__pydantic_validator__.validate_python(written, context=context)
        return record

    @classmethod
    def descriptions(cls) -> dict[str, str]:
        """Each key's docstring. Pydantic would read these as each class is made, for a quarter of the start-up time."""
        found: dict[str, str] = {}
        for base in reversed([base for base in cls.__mro__ if issubclass(base, Record)]):
            with suppress(OSError, SyntaxError):  # A plugin may come without its source.
                match ast.parse(textwrap.dedent(inspect.getsource(base))).body:
                    case [ast.ClassDef(body=body)]:
                        found |= dict(_docstrings(body))
        return {field.alias or key: field.description or found.get(key, "") for key, field in cls.model_fields.items()}

    @model_validator(mode="wrap")
    @classmethod
    def _validate(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, dict):
            return handler(data)
        if None in data.values():
            known = cls._keys()
            data = {k: v for k, v in data.items() if v is not None or k in cls.keeps_null or k not in known}
        try:
            record = handler(data)
        except ValidationError as error:
            raise refusal([*cls._explain(error), *cls.conflicts(data)]) from None
        if found := list(cls.conflicts(data)):
            raise refusal(found)
        return record

    @classmethod
    def _keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def _explain(cls, error: ValidationError) -> Iterator[Problem]:
        details = error.errors()
        strays = [d["loc"][0] for d in details if d["type"] == "extra_forbidden"]
        meant = {key: cls._meant(str(key)) for key in strays[: limits.FAULTS]}
        for detail in details:
            path = detail["loc"]
            key = path[0] if path else None
            if detail["type"] == "extra_forbidden":
                if key in meant:
                    yield path, cls._unknown(str(key), meant[key])
            elif detail["msg"].startswith(f"{_UNKNOWN} Use") and path[-1] in cls._keys():
                yield path, f"is indented too far. Move it left, to stand beside `{key}`."
            elif detail["type"] != "missing" or key not in meant.values():
                yield path, _word(detail)

    @classmethod
    def _meant(cls, key: str) -> str | None:
        keys = cls._keys()
        return next((own for own in keys if key.casefold() in _OTHER_WORDS.get(own, ())), None) or closest(key, keys)

    @classmethod
    def _unknown(cls, key: str, meant: str | None) -> str:
        for name, field in cls.model_fields.items():
            if isinstance(field.default, Record) and key.removeprefix(f"{name}.") in field.default._keys():
                return f"{_UNKNOWN} Write `{key.removeprefix(f'{name}.')}` indented under `{name}`."
        return f"{_UNKNOWN} {suggest(meant or key, cls._keys())}"


def refusal(found: Iterable[Problem]) -> ValidationError:
    """An error that a validator can raise to report several problems, each at its own key."""
    details = [
        InitErrorDetails(type=PydanticCustomError("worded", "{message}", {"message": message}), loc=path, input=None)
        for path, message in found
    ]
    return ValidationError.from_exception_data("record", details)


def problems(error: ValidationError) -> list[Problem]:
    return [(detail["loc"], _word(detail)) for detail in error.errors()]


def dotted(path: Iterable[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def _docstrings(body: list[ast.stmt]) -> Iterator[tuple[str, str]]:
    for pair in pairwise(body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=key)), ast.Expr(value=ast.Constant(value=str(text))):
                yield key, " ".join(text.split())


def _word(detail: ErrorDetails) -> str:
    kind, context, given = detail["type"], detail.get("ctx", {}), detail["input"]
    if kind == "worded":
        return detail["msg"]
    if kind == "value_error":
        return str(context["error"])
    if kind == "missing":
        return "is missing. Add it."
    if kind in ("too_short", "string_too_short"):
        return "is empty. Give it a value, or remove the key."
    if kind in ("enum", "literal_error"):
        return f"`{given}` is not allowed. {suggest(given, context['expected'].split(chr(39))[1::2])}"
    if kind.endswith(("_type", "_parsing", "_from_float")) and (shape := _SHAPES.get(kind.split("_")[0])):
        found = {dict: "a mapping", list: "a list", type(None): "empty"}.get(type(given), f"`{str(given)[:60]}`")
        return f"must be {shape}, not {found}."
    return detail["msg"].replace("Input should", "must") + "."
