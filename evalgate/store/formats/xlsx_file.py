"""Reads the worksheets of an xlsx file as rows of text, with openpyxl's streaming (read-only) reader.

`table_file.py` then finds each worksheet's header. A number or a date becomes the text that its author meant, and a
formula becomes the result that the spreadsheet program stored with it.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.escape import unescape

from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.cell_display import display_moment, display_number
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.grid import Cells, FormattedCell, Grid, GridRow, UnreadableCell
from evalgate.store.formats.xlsx_scan import SheetFacts, WorkbookScan, WorkbookTooLargeError, check_size

_NOT_XLSX = (
    "is not an xlsx workbook, or is damaged or has a password. Save it again as xlsx or CSV, without a password."
)
_NOT_COMPUTED = "holds a formula that was never computed. Open the file in a spreadsheet program, and save it."
_ROW_COST = 16
"""Passing over an empty row takes about as long as passing over this many empty cells."""
# A number format that only pads with zeros or shows a percentage: `000`, `0.00` or `0%`.
_PADDED_FORMAT = re.compile(r"(?P<whole>0+)(?:\.(?P<fraction>0+))?(?P<percent>%?)")


def read_xlsx_grids(path: Path) -> Iterator[Grid]:
    """Yield every worksheet, hidden or not, except those whose name begins with `_`."""
    with _as_input_error(path), path.open("rb") as file:
        reader = _WorkbookReader(path, file)
        sheets = reader.values.worksheets
        for sheet in sheets:
            if not sheet.title.startswith("_"):
                yield Grid(reader.read_rows(sheet.title), sheet.title if len(sheets) > 1 else None)


@contextmanager
def _as_input_error(path: Path) -> Iterator[None]:
    """Turn any failure to read the workbook into an InputError. openpyxl has no one error for a damaged file."""
    warnings.filterwarnings("ignore", module="openpyxl")  # It warns of each feature that it could not write back.
    try:
        yield
    except WorkbookTooLargeError as error:
        raise InputError(
            InputProblem(f"the workbook {error}. Split it, or save it as CSV.", display_path(path))
        ) from None
    except MemoryError:
        raise
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) and error.filename else None
        message = f"cannot be read: {cause}. Check the path." if cause else _NOT_XLSX
        raise InputError(InputProblem(message, display_path(path))) from None


class _WorkbookReader:
    """Reads the rows of one open workbook, and keeps their total size within the limit."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path = path
        self._file = file
        with ZipFile(file) as archive:
            self._scan = WorkbookScan(archive)
        self.values = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        if len(self.values.sheetnames) != self._scan.sheet_count:
            raise ValueError("openpyxl passed over a worksheet whose part is missing")
        self._characters_read = 0
        self._positions_passed = 0

    @cached_property
    def _formulas(self) -> Workbook:
        """Open the workbook with formulas in place of their results. In `values`, one without a result looks blank."""
        return load_workbook(self._file, read_only=True, keep_links=False)

    def read_rows(self, title: str) -> Iterator[GridRow]:
        """Yield a worksheet's rows that are not empty. A cell that is merged downwards is repeated in each of them."""
        with _as_input_error(self._path):
            facts = self._scan.sheet_facts(title)
            merged: dict[int, tuple[int, str]] = {}  # The last row and the text of a merged range, by column.
            for number, own_cells in self._read_unmerged_rows(title, facts):
                merged = {column: (last_row, text) for column, (last_row, text) in merged.items() if last_row >= number}
                for column, text in own_cells.items():
                    last_row = facts.last_merged_rows.get((number, column + 1))
                    if last_row:
                        merged[column] = (last_row, text)
                cells = {column: text for column, (_, text) in merged.items()} | own_cells
                # A small file can show one stored text in any number of cells.
                self._characters_read += sum(map(len, cells.values()))
                check_size(self._characters_read)
                yield GridRow(number, cells)

    def _read_unmerged_rows(self, title: str, facts: SheetFacts) -> Iterator[GridRow]:
        formula_rows = _iterate_rows(self._formulas[title]) if facts.has_formulas else repeat(())
        cells_read = 0
        for number, (row, formula_row) in enumerate(zip(_iterate_rows(self.values[title]), formula_rows), 1):  # noqa: B905
            # openpyxl fills each gap above and to the left of a cell, which takes time however small the file is.
            self._positions_passed += _ROW_COST + len(row)
            check_size(self._positions_passed)
            stored = [cell for cell in row if cell is not EMPTY_CELL]
            cells_read += len(stored)
            cells: Cells = {}
            for cell in stored:
                column = cell.column - 1
                is_formula = facts.has_formulas and formula_row[column].data_type == "f"
                text = _read_cell(cell, is_formula)
                if text:
                    cells[column] = text
            if cells:
                yield GridRow(number, cells)
        if cells_read != facts.cell_count:
            raise ValueError("openpyxl passed over rows or cells that are stored out of order")


def _iterate_rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    """Yield a worksheet's rows from the first on, ignoring the dimensions that it states, which can be wrong."""
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _read_cell(cell: Any, is_formula: bool) -> str:
    """Return a cell's text, which is empty for a blank cell and an `UnreadableCell` for one that has no value."""
    value = cell.value
    if value is None and is_formula and cell.data_type != "str":  # `str` marks a result that is empty text.
        return UnreadableCell(_NOT_COMPUTED)
    if cell.data_type == "e":
        return UnreadableCell(f"holds the error {value}. Correct the formula, or type the value.")
    if value is None:
        return ""
    if isinstance(value, str):
        return re.sub(r"\r\n?", "\n", _unescape(value)).strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        exact = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # Excel keeps 15 significant digits.
        text = _format_number(exact, cell.number_format)
        return _keep_shown(text, None if cell.number_format == "General" else display_number(exact, cell.number_format))
    if isinstance(value, datetime | time):
        is_date = isinstance(value, datetime) and value.time() == time()
        text = str(value).partition(" ")[0] if is_date else str(value)
        return _keep_shown(text, display_moment(value, cell.number_format))
    return str(value)


def _keep_shown(text: str, shown: str | None) -> str:
    """Return a cell's text, which also carries what the cell shows if that differs."""
    if not shown or shown == text:
        return text
    cell = FormattedCell(text)
    cell.shown = shown
    return cell


def _unescape(text: str) -> str:
    """Decode Excel's escapes, such as `_x000D_`. Some programs write an emoji as two of them."""
    if "_x" not in text:
        return text
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _format_number(exact: Decimal, number_format: str) -> str:
    """Return a number with the zeros and the percent sign that its cell shows, but never rounded to what it shows."""
    padding = _PADDED_FORMAT.fullmatch(number_format)
    if not padding:
        return f"{exact:f}"
    if padding["percent"]:
        exact = (exact * 100).normalize()
    whole, _, fraction = f"{exact:f}".partition(".")
    whole = whole.zfill(len(padding["whole"]))
    fraction = fraction.ljust(len(padding["fraction"] or ""), "0")
    return f"{whole}.{fraction}".rstrip(".") + padding["percent"]
