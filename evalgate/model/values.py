"""Field types that take a value as people type it, and refuse one that could be read two ways."""

import math
import re
import unicodedata
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model import limits
from evalgate.model.errors import suggest

T = TypeVar("T")


class Spelled(str):
    """A YAML number that would not print as it was typed, such as `007` or `1.10`. The field decides which it is."""

    number: int | float


class Choice(StrEnum):
    """A closed set of words, taken in any letter case."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        word = re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", str(value)).strip().casefold())
        return next((member for member in cls if member.casefold() == word), None)


def plain(value: Any, depth: int = 0) -> Any:
    """`value` as JSON can hold it."""
    if depth > limits.NESTING:
        raise ValueError(f"is nested more than {limits.NESTING} levels deep. Flatten it.")
    if isinstance(value, dict):
        return {str(key): item if type(item) is str else plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, Spelled):
        value = value.number
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"holds {value}, which JSON has no number for. Put it in quotes.")
    return value


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _text(value: Any) -> Any:
    if type(value) is str:
        return value
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float | Spelled) else value


def _verbatim(value: Any) -> Any:
    return str(value) if isinstance(value, str) else plain(value)


def _name(value: str) -> str:
    if not (name := value.strip()):
        raise ValueError("is blank. Give it a value, or remove the key.")
    return name


def _number(value: Any) -> Any:
    if type(value) is int:
        return value
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false.")
    if isinstance(value, Spelled):
        return value.number
    return unicodedata.normalize("NFKC", value) if isinstance(value, str) else value


def _count(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}([.,\s]\d{3})+", value):
        raise ValueError(f"`{value}` is ambiguous: its mark could part thousands or decimals. Write digits alone.")
    if isinstance(value := _number(value), str) and re.fullmatch(r"\d+(\.\d+)?[eE]\+?\d\d?", value):
        return float(value)
    return value


def _share(value: Any) -> Any:
    if isinstance(value, str) and (percent := re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*%\s*", value)):
        return float(f"{percent[1]}e-2")
    if isinstance(value := _number(value), int | float) and value > 1:
        raise ValueError(f"is a share from 0 to 1. For {value} percent, write {value}%.")
    return value


@lru_cache(maxsize=4096)
def _read_day(typed: str) -> date:
    if year_first := re.fullmatch(r"(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?:日|[T ]\d.*)?", typed):
        return date(*map(int, year_first.groups()))
    from dateutil.parser import parse

    # Another default shows a part that was left out, and another order a day that could be the month.
    readings = {
        parse(typed, default=default, dayfirst=day_first, yearfirst=year_first, ignoretz=True).date()
        for default in (datetime(2001, 1, 1), datetime(2002, 3, 3))
        for day_first, year_first in ((False, False), (True, False), (False, True))
    }
    if len(readings) > 1 and not re.fullmatch(r"\d{8}", typed):
        raise LookupError
    return date.fromisoformat(typed) if len(readings) > 1 else readings.pop()


def read_day(value: Any) -> date:
    """A date in any spelling that has one reading."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return _read_day(str(value).strip()[:64])
    except LookupError:
        raise ValueError(f"`{value}` is ambiguous: it could be more than one date. Write YYYY-MM-DD.") from None
    except (ValueError, OverflowError):
        raise ValueError(f"`{value}` is not a date. Write YYYY-MM-DD.") from None


def _pattern(value: str) -> str:
    import regex

    try:
        regex.compile(value)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"is not a regex: {error}. Put a backslash before a character meant literally.") from None
    return value


def _path(value: str) -> str:
    import jmespath

    try:
        nodes = [jmespath.compile(value).parsed]
    except (ValueError, RecursionError):
        raise ValueError(
            f'`{value}` is not a JMESPath. Write it like a.b[0].c, with "double quotes" around a key in other letters.'
        ) from None
    for node in nodes:
        children = [child for child in node["children"] if isinstance(child, dict)]
        nodes += children
        if node["type"] == "function_expression":
            _vet_call(node["value"], len(children))
        fields = {child["value"] for child in children if child["type"] == "field"}
        if node["type"] == "comparator" and (word := min(fields & {"true", "false", "null"}, default=None)):
            raise ValueError(f"compares with a key named {word}. For the value, put backticks around it: `{word}`.")
    return value


def _vet_call(name: str, given: int) -> None:
    """The library finds these faults only once an output leads it to the call."""
    from jmespath.functions import Functions

    known: dict[str, Any] = vars(Functions)["FUNCTION_TABLE"]
    if name not in known:
        raise ValueError(f"JMESPath has no function `{name}`. {suggest(name, known)}")
    signature = known[name]["signature"]
    takes, or_more = len(signature), signature[-1].get("variadic", False)
    if given < takes or (given > takes and not or_more):
        needed = f"{'at least ' * or_more}{takes} argument{'s' * (takes > 1)}"
        raise ValueError(f"`{name}` takes {needed}, and is given {given}. Mend the call.")


Text = Annotated[str, BeforeValidator(_text, json_schema_input_type=str | float | bool)]
Name = Annotated[Text, AfterValidator(_name)]
Json = Annotated[Any, BeforeValidator(plain)]
Verbatim = Annotated[Any, BeforeValidator(_verbatim)]
"""Any JSON, where a bare `007` is text."""
JsonObject = Annotated[dict[str, Any], BeforeValidator(plain)]
Day = Annotated[date, BeforeValidator(read_day, json_schema_input_type=str)]
Count = Annotated[int, Field(ge=0), BeforeValidator(_count)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_number)]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share, json_schema_input_type=float | str)]
TrialCount = Annotated[int, Field(ge=1, le=limits.TRIALS), BeforeValidator(_number)]
Pattern = Annotated[Text, Field(min_length=1), AfterValidator(_pattern)]
JmesPath = Annotated[Name, AfterValidator(_path)]
Several = Annotated[tuple[T, ...], BeforeValidator(listed)]
"""A list, of which a single item may be written bare."""
