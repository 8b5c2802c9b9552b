"""A sheet's cells before any row is taken as its header, and the CSV files that hold them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from evalgate.model import limits
from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.entry import shown
from evalgate.store.formats.text_file import read_lines

Cells = dict[int, str]
"""The text of a row's filled cells, by column from 0."""
Line = tuple[int, Cells]
"""A row that is not empty, after its number. In CSV that is the line on which it begins."""

SEPARATORS = "\t,;|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
"""How exports keep a spreadsheet from taking 007 for a number."""


class Unreadable(str):
    """Stands for a cell that has no value to read. Its text says why."""


@dataclass(frozen=True)
class Grid:
    lines: Iterator[Line]
    sheet: str | None = None
    """The worksheet, in a workbook that has several."""


def csv_lines(path: Path, separator: str) -> Iterator[Line]:
    for number, row in csv_rows(path, separator, trim=True):
        if cells := {column: text for column, cell in enumerate(row) if (text := _text(cell))}:
            yield number, cells


def csv_rows(path: Path, separator: str, trim: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row after the line on which it begins. A first line such as `sep=;` overrules `separator`."""
    declared = _DECLARED.fullmatch(next(read_lines(path), ""))
    start, size = 1, 0

    def refuse(message: str) -> InputError:
        return InputError(Fault(message, shown(path), start))

    def lines() -> Iterator[str]:
        nonlocal size
        for number, line in enumerate(read_lines(path), 1):
            if (size := size + len(line)) > limits.ROW_SIZE:
                limit = limits.ROW_SIZE // limits.MIB
                raise refuse(f"the row is over the limit of {limit} MiB. Shorten it, or close a quote left open in it.")
            yield "\n" if declared and number == 1 else line.lstrip("\ufeff")

    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_SIZE))
    reader = csv.reader(lines(), delimiter=declared[1] if declared else separator, skipinitialspace=trim, strict=True)
    try:
        for row in reader:
            if len(row) > limits.COLUMNS:
                raise refuse(f"the row is over the limit of {limits.COLUMNS:,} columns. Remove some.")
            yield start, row
            start, size = reader.line_num + 1, 0
    except csv.Error as error:
        cause = "is never closed" if "end of data" in str(error) else "does not end where its cell does"
        raise refuse(f'a quote in this row {cause}. Put the whole cell in quotes, and write " in it as "".') from None


def _text(cell: str) -> str:
    cell = cell.strip()
    return kept[1] if cell.startswith("=") and (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell
