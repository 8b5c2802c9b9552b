"""Reads a suite's cases from a CSV or xlsx sheet: one case, or one turn of a conversation, on each row.

A column's name is a dotted key of the case, such as `input`, `expect.cites` or `checks.text.contains.all`. The key
decides whether a cell is read as text, as a list or as JSON.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalgate.model.case import Case, Expectation
from evalgate.model.errors import InputError, InputProblem, find_closest_word, suggest_known_word
from evalgate.model.json_parser import parse_lenient_json, parse_strict_json
from evalgate.model.values import ensure_list
from evalgate.store.formats.conversation_rows import TURN, join_neighbouring_rows, join_numbered_rows
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.grid import FormattedCell
from evalgate.store.formats.jsonl_file import describe_json_error
from evalgate.store.formats.phrase_cell import remove_quotes, split_phrases
from evalgate.store.formats.table_file import NoHeaderError, Table, column_key, read_tables

CaseKey = tuple[str, ...]
"""The path to a value in a case, such as `("expect", "cites")`."""

_REQUIRED_COLUMNS = ("id", "input")
_FIXED_COLUMNS = (*Case.model_fields, TURN, *(f"expect.{name}" for name in Expectation.model_fields))
_OPEN_KEYS = ("input", "scope", "slices", "meta")
"""Keys under which the user chooses the names."""
_LEAST_REPEATED_IDS = 2
"""Nothing tells the user how this sheet was read, so a single repeated id is never taken for a conversation."""
_FIELDS_KEYS = {("expect", "fields"), ("expect", "state")}
"""Keys that hold the fields of a JSON object, of which each may have a column."""
_CALLS_KEY = ("expect", "calls")
_MAPPING_KEYS = {("scope",), ("slices",), ("meta",), ("expect",), *_FIELDS_KEYS}
_LIST_KEYS = {("sources",), ("checks",), ("expect", "cites"), ("expect", "disposition")}
_POINTS_KEY = ("expect", "points")
_CONTAINS_KEYS = {("checks", "text.contains", option) for option in ("all", "any", "none")}
_PHRASE_KEYS = {*_CONTAINS_KEYS, ("checks", "text.forbidden", "phrases")}
_WORDING_KEYS = {*_PHRASE_KEYS, _POINTS_KEY, ("expect", "reference"), ("checks", "text.equals", "value")}
"""Keys that hold what an answer must say, or must not."""
_TOOL_NAME = re.compile(r"\w[\w./:-]*")
_ITEM_SEPARATOR = re.compile(r"[\n,;|，；、]")
# The start of a JSON object, or of a list of texts, objects or lists. `[A, B]` and `[1]` do not match.
_JSON_START = re.compile(r'\{|\[\s*["{\[]')


def read_case_sheet(path: Path, errors: list[InputProblem]) -> Iterator[Entry]:
    """Yield each case of the sheet, not validated yet. What is wrong with a column or cell goes to `errors`."""
    try:
        for table in read_tables(path, _REQUIRED_COLUMNS, errors):
            yield from _read_table(table, errors)
    except NoHeaderError as error:
        hint = "Or let `evalgate init --from` make a suite of the sheet."
        raise InputError(*(replace(cause, message=f"{cause.message} {hint}") for cause in error.faults)) from None


def _read_table(table: Table, errors: list[InputProblem]) -> Iterator[Entry]:
    keys_by_column = {}
    unknown_columns = []
    for column in table.header.value:
        key = parse_column_name(column)
        if key:
            keys_by_column[column] = key
        else:
            unknown_columns.append(column)
            errors.append(table.header.error_at(f"unknown column. {_suggest_column_name(column)}", column))
    top_level_keys = {key[0] for key in keys_by_column.values()}
    missing_columns = [column for column in _REQUIRED_COLUMNS if column not in top_level_keys]
    for column in missing_columns:
        if not find_closest_word(column, unknown_columns):  # A misspelt one is reported above.
            fix = "Add it, or let `evalgate init --from` make a suite of the sheet."
            errors.append(table.header.error_at(f"the column `{column}` is missing. {fix}"))
    if missing_columns:
        return
    rows = filter(None, (row_to_case(row, keys_by_column, errors) for row in table.rows))
    if TURN in top_level_keys:
        yield from join_numbered_rows(rows, errors)
    else:
        yield from join_neighbouring_rows(rows, least_repeats=_LEAST_REPEATED_IDS)


def parse_column_name(column: str) -> CaseKey | None:
    """Return the key of a case that a column names, or None. A check's column gives `("checks", NAME, OPTION)`."""
    normalised = column_key(column)
    head, *rest = normalised.split(".")
    if normalised in _FIXED_COLUMNS:
        return head, *rest
    if head == "checks" and len(rest) == 3:
        family, check, option = rest
        return head, f"{family}.{check}", option
    if (head, *rest[:1]) in _FIELDS_KEYS and all(rest):
        # An output's keys are compared exactly, so a field's name stays as it was written.
        return head, rest[0], *(part.strip() for part in column.split(".")[2:])
    if head not in _OPEN_KEYS or not rest or not all(rest):
        return None
    # The user's own names keep their capitals, unless the whole header was given capitals.
    written_head, *written_rest = (part.strip() for part in column.split("."))
    if written_head == head and written_rest:
        rest = written_rest
    if head in ("input", "meta"):
        return head, *rest
    return head, ".".join(rest)


def _suggest_column_name(column: str) -> str:
    """Return a sentence that says what an unknown column should be called."""
    key = column_key(column)
    head, dot, rest = key.partition(".")
    if head == "checks":
        return "Name a check and its option, as in `checks.text.contains.all`."
    open_key = find_closest_word(head, _OPEN_KEYS)
    if dot and open_key:
        return f"Did you mean `{open_key}.{rest or 'NAME'}`?"
    expectation = find_closest_word(key, Expectation.model_fields)
    if expectation:
        return f"Did you mean `expect.{expectation}`?"
    if head == "expect" or find_closest_word(key, _FIXED_COLUMNS):
        return suggest_known_word(key, _FIXED_COLUMNS)
    return f"To keep it, name it `slices.{key}` or `meta.{key}`."


def row_to_case(
    row: Entry, keys_by_column: Mapping[str, CaseKey], errors: list[InputProblem], *, commas_part_phrases: bool = False
) -> Entry | None:
    """Return the row nested as a case would be in YAML, or append its problems to `errors` and return None.

    A cell of `text.contains` has a phrase on each line, or with `commas_part_phrases` also between commas.
    """
    errors_before = len(errors)
    case: dict[str, Any] = {}
    options_by_check: dict[str, dict[str, Any]] = {}
    # Short keys go first, so that the column `meta.a` can add to the object in the column `meta`.
    columns = sorted(
        row.value.keys() & keys_by_column.keys(),
        key=lambda column: (len(keys_by_column[column]), keys_by_column[column]),
    )
    for column in columns:
        key = keys_by_column[column]
        text = _read_text(key, row.value[column])
        try:
            if key in _CONTAINS_KEYS and commas_part_phrases:
                options_by_check.setdefault(key[1], {})[key[2]] = split_phrases(text)
            elif key[0] == "checks" and len(key) > 1:
                _, check, option = key
                options_by_check.setdefault(check, {})[option] = _parse_option(key, text)
            else:
                _set_nested(case, key, _parse_cell(key, text))
        except json.JSONDecodeError as error:
            cause = f"{describe_json_error(error)} at character {error.pos + 1}"
            errors.append(row.error_at(f'not JSON: {cause}. Write keys and text in straight "double quotes".', column))
        except ValueError as error:
            errors.append(row.error_at(f"{error}.", column))
    if options_by_check:
        column_checks = [{check: options} for check, options in options_by_check.items()]
        case["checks"] = [*ensure_list(case.get("checks", [])), *column_checks]
    return replace(row, value=case) if len(errors) == errors_before else None


def _read_text(key: CaseKey, cell: str) -> str:
    """Return a cell's text. What an answer is expected to say keeps the form that the cell shows, such as $1,250."""
    if isinstance(cell, FormattedCell):
        return cell.shown if key in _WORDING_KEYS else str(cell)
    return cell


def _parse_option(key: CaseKey, text: str) -> str | list[str]:
    """Return a check's option. Several lines are a list, except in the option `value`, which is one text."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if key[-1] == "value":
        return text
    if key in _PHRASE_KEYS:
        lines = [remove_quotes(line) for line in lines]
    return lines[0] if len(lines) == 1 else lines


def _parse_cell(key: CaseKey, text: str) -> Any:
    """Return a cell's value in the form that its key takes, or raise ValueError."""
    looks_like_json = _JSON_START.match(text)
    if key in _MAPPING_KEYS and not looks_like_json:
        raise ValueError(f"must be a JSON object. Or give each key a column of its own, named `{'.'.join(key)}.KEY`")
    if key in _MAPPING_KEYS or (key in _LIST_KEYS and looks_like_json):
        return parse_lenient_json(text)
    if key in _LIST_KEYS:
        items = _split_list(text)
        return items[0] if key == ("expect", "disposition") and len(items) == 1 else items
    if key == _POINTS_KEY and not looks_like_json:
        return "\n".join(map(_remove_quotes_from_wordings, text.split("\n")))
    if key == _CALLS_KEY:
        return _parse_calls(text)
    if key[:2] in _FIELDS_KEYS:
        return _parse_field_value(text)
    if key[0] in ("input", "meta") and looks_like_json:
        with suppress(json.JSONDecodeError):  # A question may well begin with a brace.
            return parse_lenient_json(text)
    return text


def _remove_quotes_from_wordings(point: str) -> str:
    """Return a line of `expect.points` without quotation marks around its wordings, and otherwise as it is."""
    wordings = [wording.strip() for wording in point.split("|")]
    unquoted = [remove_quotes(wording) for wording in wordings]
    return point if unquoted == wordings else "|".join(unquoted)


def _parse_calls(text: str) -> Any:
    """Return the calls in a cell, which holds them as JSON or only names their tools. `[]` means none."""
    if text.startswith(("[", "{")):
        return parse_lenient_json(text)
    names = _split_list(text)
    if not all(_TOOL_NAME.fullmatch(name) and name.lower() != "none" for name in names):
        raise ValueError('must be names of tools, `[]` for none, or JSON such as [{"name": "refund", "arguments": {}}]')
    return [{"name": name} for name in names]


def _parse_field_value(text: str) -> Any:
    """Return an expected field's value: JSON if the cell is JSON, and otherwise text. Spreadsheets write TRUE."""
    try:
        return parse_strict_json(text.lower() if text.lower() in ("true", "false") else text)
    except json.JSONDecodeError:
        return text


def _split_list(text: str) -> list[str]:
    """Return the items of a list that is typed in one cell, as `A; B` or `['A', 'B']`."""
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    return [item.strip().strip("'") for item in _ITEM_SEPARATOR.split(text) if item.strip()]


def _set_nested(case: dict[str, Any], key: CaseKey, value: Any) -> None:
    """Put the value at its key, or raise ValueError if another column has filled that place."""
    parent: Any = case
    for step in key[:-1]:
        parent = parent.setdefault(step, {}) if isinstance(parent, dict) else None
    if not isinstance(parent, dict) or key[-1] in parent:
        raise ValueError(f"another column of this row gives `{key[0]}` this value too. Empty one of the two cells")
    parent[key[-1]] = value
