"""Reads CSV and xlsx files as rows of text under a header. No row below a header is passed over without a fault."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from evalgate.model import limits
from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.grid import SEPARATORS, Cells, Grid, Line, Unreadable, csv_lines

_WORKBOOKS = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", *_WORKBOOKS)


class NoHeader(InputError):
    """No row of the file has any of the columns that were asked for."""


@dataclass(frozen=True)
class Table:
    header: Entry
    """Its value is the list of column names, as they are written."""
    rows: Iterator[Entry]
    """Each value maps column names, as they are written, to the text of the filled cells."""


def column_key(name: str) -> str:
    """A column's name without regard to letter case, spaces and marks: `As of:` is `as_of`."""
    name = re.sub(r"\s*\.\s*", ".", unicodedata.normalize("NFKC", name).casefold())
    return re.sub(r"[\s_\u200b-]+", "_", name).strip("_*:") or name


def read_tables(
    path: Path, names: Collection[str], faults: list[Fault], skipped: list[str] | None = None
) -> Iterator[Table]:
    """One table for a CSV file or for each worksheet. Read a table's rows before asking for the next.

    The header is the row that has the most of `names`, which are column keys. A worksheet without one is named in
    `skipped` if that is given. Otherwise it is a fault, unless it is a single column of notes.
    """
    found, strays = False, []
    for grid in _grids(path, names):
        top = list(islice(grid.lines, limits.HEADER_ROWS))
        if (at := _find_header(top, names)[1]) is not None:
            found = True
            yield _table(path, grid, top, at, names, faults)
        elif top and skipped is not None:
            skipped.append(grid.sheet or "")
        elif any(len(cells) > 1 for _, cells in chain(top, grid.lines)):
            strays.append(Entry(None, path, top[0][0], sheet=grid.sheet))
    lack = f"no header row has the column {' or '.join(f'`{name}`' for name in islice(names, 3))}"
    if not found:
        raise NoHeader(Fault(f"{lack}. Name the columns in the first row.", shown(path), 1))
    remedy = "Add one, or begin the worksheet's name with `_` to leave it out."
    faults.extend(stray.fault(f"{lack}. {remedy}") for stray in strays)


def _grids(path: Path, names: Collection[str]) -> Iterable[Grid]:
    if path.suffix.lower() in _WORKBOOKS:
        from evalgate.store.formats.xlsx_file import xlsx_grids

        return xlsx_grids(path)
    if path.suffix.lower() not in (*TABLE_SUFFIXES, ".txt"):
        raise InputError(Fault("is not a CSV or xlsx file. Save it as one of those.", shown(path)))
    fits, errors = {}, []
    for separator in SEPARATORS:
        top: list[Line] = []
        try:
            for line in islice(csv_lines(path, separator), limits.HEADER_ROWS):
                top.append(line)
        except InputError as error:
            errors.append(error)
        fits[separator] = _find_header(top, names)[0]
    best = max(fits, key=lambda separator: fits[separator])
    if not fits[best]:
        if len(errors) == len(SEPARATORS):
            raise errors[0]
        return []
    return [Grid(csv_lines(path, best))]


def _named(cells: Cells, names: Collection[str]) -> dict[int, str]:
    """`input.question` and `Input (English)` count as `input`."""
    keys = {column: re.split(r"\.|_?\(", column_key(text))[0] for column, text in cells.items() if len(text) < 200}
    return {column: key for column, key in keys.items() if key in names}


def _find_header(top: list[Line], names: Collection[str]) -> tuple[int, int | None]:
    """How many of the names the best row has, and its position."""
    counts = [len(set(_named(cells, names).values())) for _, cells in top]
    best = max(counts, default=0)
    return best, counts.index(best) if best else None


def _table(path: Path, grid: Grid, top: list[Line], at: int, names: Collection[str], faults: list[Fault]) -> Table:
    number, columns = top[at]
    header = Entry([text for _, text in sorted(columns.items())], path, number, sheet=grid.sheet)
    seen: dict[str, int] = {}
    for column, name in columns.items():
        if isinstance(name, Unreadable):
            faults.append(header.fault(f"the name of column {_letter(column)} {name}"))
        elif (first := seen.setdefault(column_key(name), column)) != column:
            faults.append(header.fault(f"names both column {_letter(first)} and {_letter(column)}. Rename one.", name))
    if at and top[at - 1][0] == number - 1 and _is_record(top[at - 1][1], _named(columns, names)):
        message = "this row looks like data, but is above the header. Move it down, or put an empty row under it."
        faults.append(replace(header, line=number - 1).fault(message))
    return Table(header, _rows(header, columns, chain(top[at + 1 :], grid.lines), faults))


def _is_record(cells: Cells, named: dict[int, str]) -> bool:
    """As opposed to a title. Sorting a whole sheet moves its header in among the rows."""
    return len(named) > 1 and named.keys() <= cells.keys() and not cells[min(cells)].endswith((":", "："))


def _rows(header: Entry, columns: Cells, lines: Iterable[Line], faults: list[Fault]) -> Iterator[Entry]:
    before, first = len(faults), min(columns)
    for number, cells in lines:
        if cells == columns:  # The header again, as in files that were joined.
            continue
        values = {columns[column]: text for column, text in cells.items() if column in columns}
        row, known = Entry(values, header.file, number, sheet=header.sheet), len(faults)
        if known - before >= limits.FAULTS:
            faults.append(row.fault(f"reading stopped after {limits.FAULTS} faults. Mend those first."))
            return
        faults.extend(row.fault(str(text), name) for name, text in values.items() if isinstance(text, Unreadable))
        # pandas writes row numbers in a first column that has no name.
        if strays := [n for n in cells.keys() - columns.keys() if n > first or not cells[n].isdecimal()]:
            quoting = "" if header.file.suffix.lower() in _WORKBOOKS else ", or quote a cell that holds the separator"
            place = f"`{cells[min(strays)][:40]}` is in column {_letter(min(strays))}"
            faults.append(row.fault(f"{place}, which has no name. Name it in the header{quoting}."))
        if values and len(faults) == known:
            yield row


def _letter(column: int) -> str:
    return (_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
