"""Reads a JSON Lines file of questions as a table, so that `evalgate init --from` can treat it like a sheet.

Such a file is often cut from a log. So the answers of a log are not taken for references, and users' ids are left out.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evalgate.model.case import Case
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.personal_keys import identifies_a_person
from evalgate.store.formats.case_sheet import CaseKey
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.table_file import Table, column_key

JSONL_SUFFIXES = (".jsonl", ".ndjson")
_WRAPPERS = ("inputs", "outputs", "vars", "metadata")
"""Keys whose own keys are read as if they stood beside them."""
_CASE_MAPPINGS = ("expect", "slices", "scope", "meta")
_CASE_LISTS = ("checks", "history", "sources")
"""Keys that no cell of a sheet of questions can fill. A list under one of them goes into the case as it is."""
_LOG_KEYS = {
    "trace_id",
    "traceid",
    "request_id",
    "timestamp",
    "latency",
    "latency_ms",
    "duration_ms",
    "user_id",
    "userid",
}
_LOGGED_ANSWER_KEYS = {"answer", "response", "reply", "output", "completion", "回答", "回复"}
_MAX_SLICE_LENGTH = 40


@dataclass(frozen=True)
class QuestionLines:
    """A JSONL file as a table, and what a table cannot hold."""

    table: Table
    case_lists: dict[int, dict[str, Any]]
    """By line, the `checks`, `history` and `sources` of that line's case."""
    personal_keys: list[str]
    """The keys that were left out because they identify a user."""
    logged_answer_keys: list[str]
    """The keys that were left out because they hold what a system answered."""


def read_lines_of_questions(path: Path, errors: list[InputProblem]) -> list[Entry]:
    """Return the object on each line. Raises InputError if there is none."""
    entries = list(read_jsonl(path, errors))
    if not entries:
        raise InputError(*errors or [InputProblem('holds no question. Add {"question": …}.', display_path(path))])
    return entries


def are_cases(entries: list[Entry]) -> bool:
    """Return whether the lines are written as evalgate's own cases already."""
    return all(entry.value.get("id") and entry.value.keys() <= Case.model_fields.keys() for entry in entries)


def to_table(entries: list[Entry], map_columns: Callable[[list[str]], dict[str, CaseKey]]) -> QuestionLines:
    """Return the lines as rows of text. `map_columns` says which key of a case each column would become."""
    rows = [_flatten(entry.value) for entry in entries]
    case_lists = {
        entry.line: {key: row.pop(key) for key in _CASE_LISTS if isinstance(row.get(key), list)}
        for entry, row in zip(entries, rows, strict=True)
    }
    columns = list(dict.fromkeys(column for row in rows for column in row))
    is_log = any(column_key(column) in _LOG_KEYS for column in columns)
    logged_answers = [column for column in columns if is_log and column_key(column) in _LOGGED_ANSWER_KEYS]
    keys = map_columns([column for column in columns if column not in logged_answers])
    slices = [column for column, key in keys.items() if key[0] == "slices"]
    # A session's id says which rows are one conversation.
    personal = [column for column in slices if identifies_a_person(column) and column_key(column) != "session_id"]
    personal = [column for column in personal if not column.startswith("slices.")]

    names = {column: column for column in keys if column not in personal}
    for column in slices:
        is_label = column_key(column) not in _LOG_KEYS and all(_is_label(row.get(column, "")) for row in rows)
        if column in names and not is_label:
            names[column] = f"meta.{column}"
    table_rows = [
        replace(entry, value={names[column]: _to_cell(keys[column], row[column]) for column in names if column in row})
        for entry, row in zip(entries, rows, strict=True)
    ]
    header = replace(entries[0], value=list(names.values()))
    return QuestionLines(Table(header, iter(table_rows)), case_lists, personal, logged_answers)


def _flatten(line: dict[str, Any]) -> dict[str, Any]:
    """Return a line's filled values by column, such as `expect.reference`."""
    row: dict[str, Any] = {}
    for key, value in line.items():
        if key in _WRAPPERS and isinstance(value, dict):
            row = value | row
        elif key in _CASE_MAPPINGS and isinstance(value, dict):
            row |= {f"{key}.{name}": item for name, item in value.items()}
        else:
            row[key] = value
    filled = {key: value for key, value in row.items() if value is not None and str(value).strip()}
    return {key: value for key, value in filled.items() if key.strip() and (value != [] or key.endswith("calls"))}


def _is_label(value: Any) -> bool:
    return not isinstance(value, dict | list) and len(str(value)) <= _MAX_SLICE_LENGTH


def _to_cell(key: CaseKey, value: Any) -> str:
    """Return a value as a sheet's cell would hold it."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list) and (key == ("context",) or key[0] == "checks"):
        separator = "\n\n" if key == ("context",) else "\n"
        return separator.join(_to_cell((), item) for item in value)
    if isinstance(value, list) and key == ("expect", "reference"):
        value = [_to_cell((), item) for item in value]
    return json.dumps(value, ensure_ascii=False)
