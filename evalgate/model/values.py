"""Defines the pydantic field types for values that people type into YAML files and spreadsheets.

Each type accepts the usual ways to write a value, such as `5%` for a share or `1 July 2026` for a day, and refuses a
value that could be read in two ways. The types are at the end of the file, after the validators that they use. Each
error message reads on from the name of the key.
"""

import math
import re
import unicodedata
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model import limits
from evalgate.model.errors import suggest_known_word

T = TypeVar("T")

# Digits in groups of three, such as `1,000` or `1.000`.
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}([.,\s]\d{3})+")
# A number with an exponent, such as `1e3`.
_SCIENTIFIC = re.compile(r"\d+(\.\d+)?[eE]\+?\d\d?")
_PERCENTAGE = re.compile(r"\s*(\d+(?:\.\d+)?)\s*%\s*")
# A date such as `2026-07-01`, `2026/7/1` or `2026年7月1日`, perhaps followed by a time.
_YEAR_FIRST_DATE = r"(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?:日|[T ]\d.*)?"


class NumberAsTyped(str):
    """The text of a YAML number that would not print as it was typed, such as `007` or `1.10`.

    A text field keeps the text, and a numeric field takes `number`.
    """

    number: int | float


class Choice(StrEnum):
    """A string enum that accepts its values in any letter case, and with spaces or hyphens for underscores."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        word = re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", str(value)).strip().casefold())
        return next((member for member in cls if member.casefold() == word), None)


def to_plain_json(value: Any, depth: int = 0) -> Any:
    """Return a copy of a value that is made of JSON's types.

    Raises a ValueError if it is nested too deeply, or holds infinity or NaN.
    """
    if depth > limits.NESTING:
        raise ValueError(f"is nested more than {limits.NESTING} levels deep. Flatten it.")
    if isinstance(value, dict):
        plain = {}
        for key, item in value.items():
            plain[str(key)] = item if type(item) is str else to_plain_json(item, depth + 1)
        return plain
    if isinstance(value, (list, tuple)):
        return [to_plain_json(item, depth + 1) for item in value]
    if isinstance(value, NumberAsTyped):
        value = value.number
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"holds {value}, which JSON has no number for. Put it in quotes.")
    return value


def ensure_list(value: Any) -> Any:
    """Return a list or tuple as it is, and any other value in a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def _to_text(value: Any) -> Any:
    """Turn a number or a boolean into text. Other types are left for pydantic to accept or refuse."""
    if type(value) is str:
        return value
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float | NumberAsTyped) else value


def _to_text_or_texts(value: Any) -> Any:
    """Return a text as it is, so that it is stored as a text, and a list as a tuple of texts that are not blank."""
    is_list = isinstance(value, list | tuple)
    texts = tuple(_to_text(item) for item in ensure_list(value))
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("must be a text, or a list of texts. Put it in quotes.")
    if is_list and not (texts and all(text.strip() for text in texts)):
        raise ValueError("is an empty list, or has a blank item. Give it a value, or remove it.")
    return texts if is_list else texts[0]


def _to_text_or_json(value: Any) -> Any:
    return str(value) if isinstance(value, str) else to_plain_json(value)


def _trim_name(value: str) -> str:
    name = value.strip()
    if not name:
        raise ValueError("is blank. Give it a value, or remove the key.")
    return name


def _prepare_number(value: Any) -> Any:
    """Return a value for pydantic to parse as a number. Booleans are refused, and full-width digits become ASCII."""
    if type(value) is int:
        return value
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false.")
    if isinstance(value, NumberAsTyped):
        return value.number
    return unicodedata.normalize("NFKC", value) if isinstance(value, str) else value


def _prepare_count(value: Any) -> Any:
    if isinstance(value, str) and _GROUPED_DIGITS.fullmatch(value):
        raise ValueError(
            f"`{value}` is ambiguous: its separator could mark thousands or decimals. Write the number without it."
        )
    number = _prepare_number(value)
    if isinstance(number, str) and _SCIENTIFIC.fullmatch(number):
        return float(number)
    return number


def _prepare_share(value: Any) -> Any:
    percentage = _PERCENTAGE.fullmatch(value) if isinstance(value, str) else None
    if percentage:
        return float(f"{percentage[1]}e-2")  # Dividing by 100 could add a rounding error.
    number = _prepare_number(value)
    if isinstance(number, int | float) and number > 1:
        raise ValueError(f"is a share from 0 to 1. For {number} percent, write {number}%.")
    return number


@lru_cache(maxsize=4096)
def _parse_date_text(text: str) -> date:
    """Parse a date. Raises a LookupError if it has several readings, and a ValueError if it has none."""
    match = re.fullmatch(_YEAR_FIRST_DATE, text)
    if match:
        year, month, day = map(int, match.groups())
        return date(year, month, day)
    from dateutil.parser import parse

    # Two defaults expose a part that was left out, and three orders expose a day that could be the month or the year.
    readings = {
        parse(text, default=default, dayfirst=day_first, yearfirst=year_first, ignoretz=True).date()
        for default in (datetime(2001, 1, 1), datetime(2002, 3, 3))
        for day_first, year_first in ((False, False), (True, False), (False, True))
    }
    if len(readings) == 1:
        return readings.pop()
    if re.fullmatch(r"\d{8}", text):  # Eight digits are YYYYMMDD.
        return date.fromisoformat(text)
    raise LookupError


class AmbiguousDateError(ValueError):
    """A text such as "01/07/2026" could mean more than one date."""


def parse_day(value: Any) -> date:
    """Return the date that a value names, in any spelling. Raises a ValueError unless it has exactly one reading."""
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date):
        return value
    try:
        return _parse_date_text(str(value).strip()[:64])
    except LookupError:
        raise AmbiguousDateError(f"`{value}` is ambiguous: it could be more than one date. Write YYYY-MM-DD.") from None
    except (ValueError, OverflowError):
        raise ValueError(f"`{value}` is not a date. Write YYYY-MM-DD.") from None


def _validate_regex(value: str) -> str:
    import regex

    try:
        regex.compile(value)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"is not a regex: {error}. Put a backslash before a character meant literally.") from None
    return value


def _validate_jmespath(value: str) -> str:
    """Raise if a JMESPath does not parse, calls a function wrongly, or takes `true`, `false` or `null` for a key."""
    import jmespath

    try:
        nodes = [jmespath.compile(value).parsed]
    except (ValueError, RecursionError):
        raise ValueError(
            f'`{value}` is not a JMESPath. Write it like a.b[0].c, with "double quotes" '
            "around a key that has characters other than ASCII letters, digits and `_`."
        ) from None
    for node in nodes:  # The list grows as the syntax tree is walked.
        children = [child for child in node["children"] if isinstance(child, dict)]
        nodes += children
        if node["type"] == "function_expression":
            _validate_function_call(node["value"], len(children))
        elif node["type"] == "comparator":
            compared_keys = {child["value"] for child in children if child["type"] == "field"}
            for word in ("false", "null", "true"):
                if word in compared_keys:
                    raise ValueError(
                        f"compares with a key named {word}. For the value, put backticks around it: `{word}`."
                    )
    return value


def _validate_function_call(name: str, argument_count: int) -> None:
    """Raise if a JMESPath function does not exist, or is given the wrong number of arguments.

    The library notices these errors only when some output makes it reach the call.
    """
    from jmespath.functions import Functions

    functions: dict[str, Any] = vars(Functions)["FUNCTION_TABLE"]
    if name not in functions:
        raise ValueError(f"JMESPath has no function `{name}`. {suggest_known_word(name, functions)}")
    parameters = functions[name]["signature"]
    is_variadic = parameters[-1].get("variadic", False)
    if argument_count == len(parameters) or (is_variadic and argument_count > len(parameters)):
        return
    needed = "1 argument" if len(parameters) == 1 else f"{len(parameters)} arguments"
    if is_variadic:
        needed = f"at least {needed}"
    raise ValueError(f"`{name}` takes {needed}, and is given {argument_count}. Correct the call.")


Text = Annotated[str, BeforeValidator(_to_text, json_schema_input_type=str | float | bool)]
"""Any text. A number or a boolean is taken as its text."""
TextOrTexts = Annotated[
    str | tuple[str, ...],
    BeforeValidator(_to_text_or_texts, json_schema_input_type=str | float | bool | list[str | float | bool]),
]
"""A text, or a list of texts. Unlike `OneOrMany`, it keeps a single text as it is."""
Name = Annotated[Text, AfterValidator(_trim_name)]
"""Text that is trimmed, and is not blank."""
Json = Annotated[Any, BeforeValidator(to_plain_json)]
"""Any JSON value."""
Verbatim = Annotated[Any, BeforeValidator(_to_text_or_json)]
"""Any JSON value, except that a bare `007` stays text."""
JsonObject = Annotated[dict[str, Any], BeforeValidator(to_plain_json)]
Day = Annotated[date, BeforeValidator(parse_day, json_schema_input_type=str)]
"""A date, in any spelling that has only one reading."""
Count = Annotated[int, Field(ge=0), BeforeValidator(_prepare_count)]
"""A whole number that is not negative."""
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_prepare_number)]
"""A finite number that is not negative."""
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_prepare_share, json_schema_input_type=float | str)]
"""A fraction from 0 to 1, which may be written as a percentage."""
TrialCount = Annotated[int, Field(ge=1, le=limits.TRIALS), BeforeValidator(_prepare_number)]
"""A whole number from 1 up to the limit on the trials of one case."""
JobCount = Annotated[int, Field(ge=1, le=limits.JOBS), BeforeValidator(_prepare_number)]
"""A whole number from 1 up to the limit on calls at one time."""
Pattern = Annotated[Text, Field(min_length=1), AfterValidator(_validate_regex)]
"""A valid regex."""
JmesPath = Annotated[Name, AfterValidator(_validate_jmespath)]
"""A valid JMESPath expression, which selects a part of some JSON."""
OneOrMany = Annotated[tuple[T, ...], BeforeValidator(ensure_list)]
"""A list, for which a single item may be written without the list around it."""
