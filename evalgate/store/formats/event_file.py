"""Reads the rows of a file of business events, in any of its formats."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from evalgate.model.errors import Fault, suggest
from evalgate.model.outcomes import Happening
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.table_file import TABLE_SUFFIXES, column_key, read_tables

_KEYS = tuple(dict.fromkeys(("action", "document", "at", *Happening.model_fields)))


def event_rows(file: Path, faults: list[Fault]) -> Iterator[Entry]:
    """Each row with its filled cells, less those under a name that begins with `_`."""
    is_table = file.suffix.lower() in (*TABLE_SUFFIXES, ".xls", ".ods", ".numbers")
    commas, points = False, []
    for row in _table_rows(file, faults) if is_table else read_jsonl(file, faults):
        cells = {k: v for k, v in row.value.items() if not k.startswith("_") and v is not None and str(v).strip()}
        if re.fullmatch(r"-?\d+,\d\d?", str(cells.get("minutes"))):  # Too few digits after it to part thousands.
            commas, cells["minutes"] = True, cells["minutes"].replace(",", ".")
        elif isinstance(typed := cells.get("minutes"), str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", typed):
            points.append(row.fault(f"`{typed}` is ambiguous beside decimal commas. Write no point in it.", "minutes"))
        for key in ("document", "answer", "reviewer"):  # Names that look the same are the same, in every export.
            if isinstance(name := cells.get(key), str):
                cells[key] = " ".join(unicodedata.normalize("NFC", name).split())
        if cells:
            yield replace(row, value=cells)
    faults += points if commas else ()


def _table_rows(file: Path, faults: list[Fault]) -> Iterator[Entry]:
    for table in read_tables(file, _KEYS, faults):
        keys = {name: column_key(name) for name in table.header.value if not name.startswith("_")}
        if strays := [name for name, key in keys.items() if key not in _KEYS]:
            remedy = "To keep notes in it, begin its name with `_`."
            faults += [table.header.fault(f"unknown column. {suggest(name, _KEYS)} {remedy}", name) for name in strays]
            continue
        for row in table.rows:
            yield replace(row, value={keys[name]: text for name, text in row.value.items() if name in keys})
