"""Reads a JSONL, CSV or xlsx file of business events, for `evalgate outcomes import`.

An event says what happened to an answer or a document in real use, such as that it was edited or sent.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalgate.model.errors import InputProblem, suggest_known_word
from evalgate.model.outcomes import EventRow
from evalgate.model.traits import to_trait_key
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.table_file import TABLE_SUFFIXES, column_key, read_tables

# The first three are those that an error message offers as examples.
_COLUMNS = tuple(dict.fromkeys(("action", "document", "at", *EventRow.model_fields)))
_SHEET_SUFFIXES = (*TABLE_SUFFIXES, ".xls", ".ods", ".numbers")
"""The last three are not supported, but the table reader gives the better message for them."""
# `2,5` has too few digits after its comma for that to separate thousands.
_DECIMAL_COMMA = re.compile(r"-?(?:\d+|\d{1,3}(?:[.\s]\d{3})+),\d\d?")
# `1.500` is 1500 to someone who writes decimal commas.
_POSSIBLE_THOUSANDS_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,\s]\d{3})+(?:\.\d+)?")


def read_event_rows(file: Path, errors: list[InputProblem], traits: Collection[str] = ()) -> Iterator[Entry]:
    """Yield each event with its filled cells, not validated yet. Keys that begin with `_` are left out.

    A key such as `traits.region` goes under `traits`, and so does one that is among the ruleset's `traits`.
    Problems are appended to `errors`.
    """
    is_sheet = file.suffix.lower() in _SHEET_SUFFIXES
    rows = _read_sheet(file, errors, traits) if is_sheet else read_jsonl(file, errors)
    has_decimal_commas = False
    ambiguous_numbers = []
    for row in rows:
        cells = {key: value for key, value in row.value.items() if not key.startswith("_") and _is_filled(value)}
        trait_keys = {key: trait for key in cells if (trait := _find_trait(key, traits))}
        for key in ("minutes", *trait_keys):
            number = cells.get(key)
            if not isinstance(number, str):
                continue
            if _DECIMAL_COMMA.fullmatch(number):
                has_decimal_commas = True
                cells[key] = re.sub(r"[.\s]", "", number).replace(",", ".")
            elif _POSSIBLE_THOUSANDS_POINT.fullmatch(number):
                message = f"`{number}` is ambiguous in a file with decimal commas. Write it without a point."
                ambiguous_numbers.append(row.error_at(message, key))
            elif key in trait_keys and _GROUPED_THOUSANDS.fullmatch(number):
                cells[key] = re.sub(r"[,\s]", "", number)
        if trait_keys and isinstance(cells.setdefault("traits", {}), dict):
            cells["traits"] |= {trait: cells.pop(key) for key, trait in trait_keys.items()}
        for key in ("document", "answer", "reviewer"):  # Names that look the same are the same, in every export.
            if isinstance(cells.get(key), str):
                cells[key] = " ".join(unicodedata.normalize("NFC", cells[key]).split())
        if cells:
            yield replace(row, value=cells)
    if has_decimal_commas:
        errors.extend(ambiguous_numbers)


def _find_trait(key: str, traits: Collection[str]) -> str | None:
    """Return the trait that a column or key gives, or None if it gives none."""
    prefix, _, name = key.partition(".")
    if prefix in ("traits", "trait") and name:
        return name
    return key if key not in _COLUMNS and to_trait_key(key) in traits else None


def _is_filled(value: Any) -> bool:
    return value is not None and bool(str(value).strip())


def _read_sheet(file: Path, errors: list[InputProblem], traits: Collection[str]) -> Iterator[Entry]:
    """Yield the rows under normalised column names. A table with an unknown column yields none.

    Problems are appended to `errors`.
    """
    for table in read_tables(file, _COLUMNS, errors):
        keys = {name: column_key(name) for name in table.header.value if not name.startswith("_")}
        unknown_columns = [name for name, key in keys.items() if key not in _COLUMNS and not _find_trait(key, traits)]
        for name in unknown_columns:
            message = (
                f"unknown column. {suggest_known_word(name, _COLUMNS)} To keep notes in it, begin its name with `_`."
            )
            errors.append(table.header.error_at(message, name))
        if unknown_columns:
            continue
        for row in table.rows:
            yield replace(row, value={keys[name]: text for name, text in row.value.items() if name in keys})
