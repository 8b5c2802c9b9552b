"""Reads CSV and xlsx files as tables: rows of text under a header.

The header need not be the first row. It is found by the column names that the caller expects, and so is a CSV file's
separator. No row below a header is left out without an error, which is appended to the caller's `errors`.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.csv_file import read_csv_grid_rows
from evalgate.store.formats.entry import TOO_MANY_ERRORS, Entry, display_path
from evalgate.store.formats.grid import Cells, Grid, GridRow, UnreadableCell

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", *_WORKBOOK_SUFFIXES)
_SEPARATORS = "\t,;|"
_MAX_NAME_LENGTH = 200
"""A cell of this length or more is not a column's name."""


class NoHeaderError(InputError):
    """No row of the file has any of the expected columns."""


@dataclass(frozen=True)
class Table:
    """The header and the rows of one CSV file or worksheet."""

    header: Entry
    """Its value is the list of column names, as they are written."""
    rows: Iterator[Entry]
    """Each value maps column names, as they are written, to the text of the filled cells."""
    faulty_rows: list[Entry] = field(default_factory=list)
    """The rows that `rows` has left out so far for an error. A column with no name gets one like `column H`."""


def column_key(name: str) -> str:
    """Return a column's name without regard to letter case, spaces and marks: `As of:` is `as_of`."""
    name = re.sub(r"\s*\.\s*", ".", unicodedata.normalize("NFKC", name).casefold())
    return re.sub(r"[\s_\u200b-]+", "_", name).strip("_*:") or name


def read_tables(
    path: Path, expected_columns: Collection[str], errors: list[InputProblem], skipped_sheets: list[str] | None = None
) -> Iterator[Table]:
    """Yield one table for a CSV file, or one for each worksheet. Read a table's rows before asking for the next.

    The header is the row that has the most of `expected_columns`, which are spelled as `column_key` returns them. A
    worksheet without a header is added to `skipped_sheets` if that is given. Otherwise it is an error, unless it is a
    single column of notes. Raises NoHeaderError if the file has no header at all. Other problems are appended to
    `errors`.
    """
    has_header = False
    headerless_sheets = []
    for grid in _read_grids(path, expected_columns):
        top_rows = list(islice(grid.rows, limits.HEADER_ROWS))
        scores = _score_as_headers(top_rows, expected_columns)
        if any(scores):
            has_header = True
            yield _make_table(path, grid, top_rows, scores.index(max(scores)), expected_columns, errors)
        elif top_rows and skipped_sheets is not None:
            skipped_sheets.append(grid.sheet or "")
        elif any(len(row.cells) > 1 for row in chain(top_rows, grid.rows)):
            headerless_sheets.append(Entry(None, path, top_rows[0].number, sheet=grid.sheet))
    examples = " or ".join(f"`{name}`" for name in islice(expected_columns, 3))
    cause = f"no header row has the column {examples}"
    if not has_header:
        raise NoHeaderError(InputProblem(f"{cause}. Name the columns in the first row.", display_path(path), 1))
    fix = "Add one, or begin the worksheet's name with `_` to leave it out."
    errors.extend(sheet.error_at(f"{cause}. {fix}") for sheet in headerless_sheets)


def _read_grids(path: Path, expected_columns: Collection[str]) -> Iterable[Grid]:
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        from evalgate.store.formats.xlsx_file import read_xlsx_grids  # openpyxl is slow to import.

        return read_xlsx_grids(path)
    if path.suffix.lower() not in (*TABLE_SUFFIXES, ".txt"):
        raise InputError(InputProblem("is not a CSV or xlsx file. Save it as one of those.", display_path(path)))
    separator = _find_separator(path, expected_columns)
    return [Grid(read_csv_grid_rows(path, separator))] if separator else []


def _find_separator(path: Path, expected_columns: Collection[str]) -> str | None:
    """Return the separator that gives the best header, or None if none gives a header."""
    scores = {}
    failures = []
    for separator in _SEPARATORS:
        top_rows = []
        try:
            for row in islice(read_csv_grid_rows(path, separator), limits.HEADER_ROWS):
                top_rows.append(row)  # The rows before a failure still count.
        except InputError as error:
            failures.append(error)
        scores[separator] = max(_score_as_headers(top_rows, expected_columns), default=0)
    best = max(scores, key=lambda separator: scores[separator])
    if scores[best]:
        return best
    if len(failures) == len(_SEPARATORS):
        raise failures[0]
    return None


def _match_columns(cells: Cells, expected_columns: Collection[str]) -> dict[int, str]:
    """Return the expected name that each cell spells, by column. `input.question` and `Input (English)` are `input`."""
    matches = {}
    for column, text in cells.items():
        if len(text) < _MAX_NAME_LENGTH:
            name = re.split(r"\.|_?\(", column_key(text))[0]
            if name in expected_columns:
                matches[column] = name
    return matches


def _score_as_headers(rows: list[GridRow], expected_columns: Collection[str]) -> list[int]:
    """Return how many of the expected names each row has."""
    return [len(set(_match_columns(row.cells, expected_columns).values())) for row in rows]


def _make_table(
    path: Path,
    grid: Grid,
    top_rows: list[GridRow],
    header_index: int,
    expected_columns: Collection[str],
    errors: list[InputProblem],
) -> Table:
    """Check the header, and return the table under it. `top_rows` are those already taken from the grid.

    Problems with the header or the rows are appended to `errors`.
    """
    header_number, names = top_rows[header_index]
    header = Entry([name for _, name in sorted(names.items())], path, header_number, sheet=grid.sheet)
    first_columns: dict[str, int] = {}
    for column, name in names.items():
        letter = _column_letter(column)
        if isinstance(name, UnreadableCell):
            errors.append(header.error_at(f"the name of column {letter} {name}"))
            continue
        first_column = first_columns.setdefault(column_key(name), column)
        if first_column != column:
            message = f"names both column {_column_letter(first_column)} and {letter}. Rename one."
            errors.append(header.error_at(message, name))
    if header_index > 0:
        above = top_rows[header_index - 1]
        if above.number == header_number - 1 and _looks_like_data(above.cells, _match_columns(names, expected_columns)):
            message = "this row looks like data, but is above the header. Move it down, or put an empty row under it."
            errors.append(replace(header, line=above.number).error_at(message))
    body = chain(top_rows[header_index + 1 :], grid.rows)
    faulty_rows: list[Entry] = []
    return Table(header, _read_body(header, names, body, errors, faulty_rows), faulty_rows)


def _looks_like_data(cells: Cells, matched_columns: dict[int, str]) -> bool:
    """Return whether a row is data and not a title. Sorting a whole sheet moves its header in among the rows."""
    fills_the_columns = len(matched_columns) > 1 and matched_columns.keys() <= cells.keys()
    return fills_the_columns and not cells[min(cells)].endswith((":", "："))


def _read_body(
    header: Entry, names: Cells, rows: Iterable[GridRow], errors: list[InputProblem], faulty_rows: list[Entry]
) -> Iterator[Entry]:
    """Yield each row that has no error, with its cells by column name.

    The other rows are appended to `faulty_rows`, and their problems to `errors`.
    """
    errors_before_table = len(errors)
    first_named_column = min(names)
    for number, cells in rows:
        if cells == names:  # The header again, as in files that were joined.
            continue
        values = {names[column]: text for column, text in cells.items() if column in names}
        row = Entry(values, header.file, number, sheet=header.sheet)
        if len(errors) - errors_before_table >= limits.FAULTS:
            errors.append(row.error_at(TOO_MANY_ERRORS))
            return
        row_errors = [
            row.error_at(str(text), name) for name, text in values.items() if isinstance(text, UnreadableCell)
        ]
        # pandas writes row numbers in a first column that has no name.
        unnamed_columns = [
            column
            for column in cells.keys() - names.keys()
            if column > first_named_column or not cells[column].isdecimal()
        ]
        if unnamed_columns:
            row_errors.append(_unnamed_column_error(row, cells, min(unnamed_columns)))
        errors.extend(row_errors)
        if row_errors:
            unnamed_cells = {f"column {_column_letter(column)}": cells[column] for column in sorted(unnamed_columns)}
            faulty_rows.append(replace(row, value=values | unnamed_cells))
        elif values:
            yield row


def _unnamed_column_error(row: Entry, cells: Cells, column: int) -> InputProblem:
    fix = "Name it in the header"
    if row.file.suffix.lower() not in _WORKBOOK_SUFFIXES:
        fix += ", or quote a cell that holds the separator"
    return row.error_at(f"`{cells[column][:40]}` is in column {_column_letter(column)}, which has no name. {fix}.")


def _column_letter(column: int) -> str:
    """Return a column's name in a spreadsheet: 0 is `A`, and 26 is `AA`."""
    leading, last = divmod(column, 26)
    prefix = _column_letter(leading - 1) if leading else ""
    return prefix + chr(ord("A") + last)
