"""Writes the rows that `review import --partial` did not store to a file, to be corrected and imported in turn."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from evalgate.features.review import sheet_columns
from evalgate.model.errors import InputProblem
from evalgate.shared.phrases import printable
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.grid import UnreadableCell
from evalgate.store.formats.table_file import TABLE_SUFFIXES
from evalgate.store.writing import write_file

_NAME_MARK = ".to-correct"


class RefusedRow(NamedTuple):
    """A row that cannot be stored as it is."""

    entry: Entry
    """Its value is the row's cells or, for a line that is not a JSON object, the text of that line."""
    problems: list[InputProblem]


def choose_corrections_file(imported: Path) -> Path:
    """Return a path beside the imported file, and in its format, that no file has yet."""
    stem = imported.stem.split(_NAME_MARK)[0] + _NAME_MARK
    suffix = imported.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        suffix = ".jsonl"
    suffix = {".tsv": ".csv", ".xlsm": ".xlsx"}.get(suffix, suffix)
    paths = (imported.with_name(f"{stem}-{number}{suffix}" if number > 1 else stem + suffix) for number in count(1))
    return next(path for path in paths if not path.exists())


def write_corrections(file: Path, rows: list[RefusedRow]) -> None:
    """Write the rows as they were filled in, each with what is wrong with it."""
    if file.suffix == ".jsonl":
        write_file(file, _jsonl_lines(rows))
        return
    cells = [
        {name: printable(text) for name, text in _with_problems(row).items() if not isinstance(text, UnreadableCell)}
        for row in rows
    ]
    # A cell that was left empty may be the very one to fill in, so it needs its column too.
    names = ["verdict", "reason", "reviewer", *(name for row in rows for name in _with_problems(row))]
    names += (problem.key for row in rows for problem in row.problems if problem.key in sheet_columns.INPUTS)
    sheet_columns.write_sheet(file, sheet_columns.arrange(names), cells)


def _jsonl_lines(rows: list[RefusedRow]) -> Iterator[bytes]:
    for row in rows:
        is_raw_line = isinstance(row.entry.value, str)
        line = row.entry.value if is_raw_line else json.dumps(_with_problems(row), ensure_ascii=False)
        yield f"{line}\n".encode(errors="backslashreplace")


def _with_problems(row: RefusedRow) -> dict[str, str]:
    messages = (str(InputProblem(problem.message, key=problem.key)) for problem in row.problems)
    text = "\n".join(message.removesuffix(row.entry.worksheet_note) for message in messages)
    return {**row.entry.value, sheet_columns.TO_CORRECT: text}
