"""Turns the rows of a sheet into cases: a column's name is a dotted key, and the key says how a cell is read."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalgate.model.case import Case, Expectation
from evalgate.model.errors import Fault, InputError, closest, suggest
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.values import listed
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.table_file import NoHeaderError, column_key, read_tables

Key = tuple[str, ...]

_REQUIRED = ("id", "input")
_FIXED = (*Case.model_fields, *(f"expect.{name}" for name in Expectation.model_fields))
_OPEN = ("input", "scope", "slices", "meta")
"""Keys under which the user chooses the names."""
_MAPPINGS = {("scope",), ("slices",), ("meta",), ("expect",)}
_LISTS = {("sources",), ("checks",), ("expect", "cites"), ("expect", "disposition")}
_BETWEEN_ITEMS = re.compile(r"[\n,;|，；、]")
_JSON_START = re.compile(r'\{|\[\s*["{\[]')


def read_case_sheet(path: Path, faults: list[Fault]) -> Iterator[Entry]:
    try:
        for table in read_tables(path, _REQUIRED, faults):
            keys = {name: key for name in table.header.value if (key := case_key(name))}
            unknown = [name for name in table.header.value if name not in keys]
            faults.extend(table.header.fault(f"unknown column. {_advice(name)}", name) for name in unknown)
            missing = [name for name in _REQUIRED if name not in {key[0] for key in keys.values()}]
            for name in missing:
                if not closest(name, unknown):
                    remedy = "Add it, or let `evalgate init --from` make a suite of the sheet."
                    faults.append(table.header.fault(f"the column `{name}` is missing. {remedy}"))
            if not missing:
                yield from filter(None, (case_entry(row, keys, faults) for row in table.rows))
    except NoHeaderError as error:
        hint = "Or let `evalgate init --from` make a suite of the sheet."
        raise InputError(*(replace(fault, message=f"{fault.message} {hint}") for fault in error.faults)) from None


def case_key(column: str) -> Key | None:
    """The key of a case that a column names. A check's column gives `("checks", NAME, OPTION)`."""
    head, *rest = folded = column_key(column).split(".")
    if ".".join(folded) in _FIXED:
        return tuple(folded)
    if head == "checks" and len(rest) == 3:
        return head, ".".join(rest[:2]), rest[2]
    if head not in _OPEN or not rest or not all(rest):
        return None
    # The user's own names keep their capitals, unless the whole header was given capitals.
    written, *own = (part.strip() for part in column.split("."))
    own = own if written == head and own else rest
    return (head, *own) if head in ("input", "meta") else (head, ".".join(own))


def _advice(column: str) -> str:
    head, dot, rest = (key := column_key(column)).partition(".")
    if head == "checks":
        return "Name a check and its option, as in `checks.text.contains.all`."
    if dot and (meant := closest(head, _OPEN)):
        return f"Did you mean `{meant}.{rest or 'NAME'}`?"
    if meant := closest(key, Expectation.model_fields):
        return f"Did you mean `expect.{meant}`?"
    if head == "expect" or closest(key, _FIXED):
        return suggest(key, _FIXED)
    return f"To keep it, name it `slices.{key}` or `meta.{key}`."


def case_entry(row: Entry, keys: Mapping[str, Key], faults: list[Fault]) -> Entry | None:
    """The row as a case would be written in YAML, or else None with every reason added to `faults`."""
    before = len(faults)
    case: dict[str, Any] = {}
    options: dict[str, dict[str, Any]] = {}
    for name in sorted(row.value.keys() & keys.keys(), key=lambda name: (len(keys[name]), keys[name])):
        key, text = keys[name], row.value[name]
        try:
            if key[0] == "checks" and key[1:]:
                lines = [line.strip() for line in text.split("\n") if line.strip()]
                options.setdefault(key[1], {})[key[2]] = text if key[2] == "value" or len(lines) == 1 else lines
            else:
                _put(case, key, _value(key, text))
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at').lower()} at character {error.pos + 1}"
            faults.append(row.fault(f'not JSON: {cause}. Write keys and text in straight "double quotes".', name))
        except ValueError as error:
            faults.append(row.fault(f"{error}.", name))
    if options:
        case["checks"] = [*listed(case.get("checks", [])), *({name: given} for name, given in options.items())]
    return replace(row, value=case) if len(faults) == before else None


def _items(text: str) -> list[str]:
    """The items of a list that is typed in one cell."""
    return [item.strip() for item in _BETWEEN_ITEMS.split(text) if item.strip()]


def _value(key: Key, text: str) -> Any:
    is_json = _JSON_START.match(text)
    if key in _MAPPINGS and not is_json:
        raise ValueError(f"must be a JSON object. Or give each key a column of its own, named `{key[0]}.KEY`")
    if key in _MAPPINGS or (key in _LISTS and is_json):
        return parse_lenient_json(text)
    if key in _LISTS:
        found = [item.strip("'") for item in _items(text[1:-1] if text[0] + text[-1] == "[]" else text)]
        return found[0] if key == ("expect", "disposition") and len(found) == 1 else found
    if key[0] in ("input", "meta") and is_json:
        with suppress(json.JSONDecodeError):  # A question may well begin with a brace.
            return parse_lenient_json(text)
    return text


def _put(case: dict[str, Any], key: Key, value: Any) -> None:
    place: Any = case
    for step in key[:-1]:
        place = place.setdefault(step, {}) if isinstance(place, dict) else None
    if not isinstance(place, dict) or key[-1] in place:
        raise ValueError(f"another column of this row gives `{key[0]}` this value too. Empty one of the two cells")
    place[key[-1]] = value
