"""Reads the rows of a CSV file with a given separator, within the limits on a row's size."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.grid import GridRow
from evalgate.store.formats.text_file import read_lines

# A first line such as `sep=;`, by which a file tells Excel its separator.
_SEPARATOR_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
# `="007"`, by which an export keeps a spreadsheet program from taking 007 for a number.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def read_csv_grid_rows(path: Path, separator: str) -> Iterator[GridRow]:
    """Yield each row that is not empty, with the trimmed text of its filled cells."""
    for number, row in read_csv_rows(path, separator, skip_initial_space=True):
        cells = {column: text for column, text in enumerate(map(_clean_cell, row)) if text}
        if cells:
            yield GridRow(number, cells)


def read_csv_rows(path: Path, separator: str, *, skip_initial_space: bool) -> Iterator[tuple[int, list[str]]]:
    """Yield the line on which each row begins, and its cells. A first line such as `sep=;` overrules `separator`.

    Raises InputError at the first row that is too long, has too many columns, or has a misplaced quote.
    """
    declaration = _SEPARATOR_DECLARATION.fullmatch(next(read_lines(path), ""))
    # A quoted cell may span lines, so these track the current row: its first line, and its characters so far.
    row_start = 1
    row_size = 0

    def error_in_row(message: str) -> InputError:
        return InputError(InputProblem(message, display_path(path), row_start))

    def measured_lines() -> Iterator[str]:
        """Feed lines to the CSV reader, and stop a row that grows too long before the reader holds all of it."""
        nonlocal row_size
        for number, line in enumerate(read_lines(path), 1):
            row_size += len(line)
            if row_size > limits.ROW_SIZE:
                limit = f"{limits.ROW_SIZE // limits.MIB} MiB"
                fix = "Shorten it, or close a quote left open in it."
                raise error_in_row(f"the row is over the limit of {limit}. {fix}")
            if declaration and number == 1:
                yield "\n"  # A blank line in place of `sep=;` keeps the line numbers right.
            else:
                yield line.lstrip("\N{BYTE ORDER MARK}")

    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_SIZE))
    delimiter = declaration[1] if declaration else separator
    reader = csv.reader(measured_lines(), delimiter=delimiter, skipinitialspace=skip_initial_space, strict=True)
    try:
        for row in reader:
            if len(row) > limits.COLUMNS:
                raise error_in_row(f"the row is over the limit of {limits.COLUMNS:,} columns. Remove some.")
            yield row_start, row
            row_start = reader.line_num + 1
            row_size = 0
    except csv.Error as error:
        cause = "is never closed" if "end of data" in str(error) else "does not end where its cell does"
        fix = 'Put the whole cell in quotes, and write " in it as "".'
        raise error_in_row(f"a quote in this row {cause}. {fix}") from None


def _clean_cell(cell: str) -> str:
    text = cell.strip()
    formula = _TEXT_FORMULA.fullmatch(text)
    return formula[1] if formula else text
