"""Reads the worksheets of an xlsx file as text. The file is measured before openpyxl builds anything from it."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.parsers import expat

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from evalgate.model import limits
from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.entry import shown
from evalgate.store.formats.grid import Cells, Grid, Line, Unreadable

_NOT_XLSX = "is not an xlsx workbook, or is damaged or has a password. Save it again as xlsx or CSV, without one."
_NOT_COMPUTED = "holds a formula that was never computed. Open the file in a spreadsheet program, and save it."
_OVER_SIZE = f"unpacks to more than the limit of {limits.SHEET_SIZE // limits.MIB} MiB"


class _TooLarge(Exception):
    pass


def xlsx_grids(path: Path) -> Iterator[Grid]:
    """Every worksheet, hidden or not, but for those whose name begins with `_`."""
    with _refusing(path), path.open("rb") as file:
        survey = _Survey()
        with zipfile.ZipFile(file) as archive:
            survey.measure(archive)
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        if len(book.sheetnames) != survey.sheets:  # openpyxl passes over a worksheet whose part is missing.
            raise ValueError
        for sheet in book.worksheets:
            if not sheet.title.startswith("_"):
                yield Grid(_lines(path, sheet, survey), sheet.title if len(book.worksheets) > 1 else None)


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    # openpyxl warns of each feature that it could not write back, and has no one error for a damaged file.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        yield
    except _TooLarge as error:
        raise InputError(Fault(f"the workbook {error}. Split it, or save it as CSV.", shown(path))) from None
    except MemoryError:
        raise
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) and error.filename else None
        message = f"cannot be read: {cause}. Check the path." if cause else _NOT_XLSX
        raise InputError(Fault(message, shown(path))) from None


@dataclass
class _Survey:
    """Holds a workbook to the limits, and finds its merged cells, which are stored after the rows."""

    merged: dict[str, dict[tuple[int, int], int]] = field(default_factory=dict)
    """For each part, the last row of each merged range, by its first row and column."""
    sheets: int = 0
    stored: int = 0
    held: int = 0
    characters: int = 0
    part: str = ""

    def measure(self, archive: zipfile.ZipFile) -> None:
        if sum(member.file_size for member in archive.infolist()) > limits.SHEET_SIZE:
            raise _TooLarge(_OVER_SIZE)
        for member in archive.infolist():
            self.part, self.held = member.filename, 0
            parser = expat.ParserCreate()
            parser.StartElementHandler, parser.EntityDeclHandler = self._element, self._entity
            with archive.open(member) as content, suppress(expat.ExpatError):  # Pictures are parts too.
                while chunk := content.read(4 * limits.MIB):
                    parser.Parse(chunk)

    def count(self, cells: Cells) -> None:
        """One stored text may be shown in any number of cells."""
        self.characters += sum(map(len, cells.values()))
        if self.characters > limits.SHEET_SIZE:
            raise _TooLarge(_OVER_SIZE)

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        self.held = 0 if name in ("row", "si") else self.held + 1
        self.stored += name in ("row", "si", "c")
        if self.stored > limits.SHEET_CELLS:
            raise _TooLarge(f"stores more than the limit of {limits.SHEET_CELLS:,} rows, cells and texts")
        if self.held > limits.SHEET_ELEMENTS:
            raise _TooLarge(f"has a row or a part over the limit of {limits.SHEET_ELEMENTS:,} XML elements")
        if name == "mergeCell":
            first, *_, last = map(coordinate_to_tuple, attributes["ref"].split(":") * 2)
            self.merged.setdefault(self.part, {})[first] = last[0]
        self.sheets += name == "sheet" and "sheetId" in attributes

    def _entity(self, *_: object) -> None:
        raise ValueError("no spreadsheet program declares XML entities")


class _Parser(WorkSheetParser):
    """openpyxl's public reader pads rows to the stated dimensions, and takes a formula without a result for a blank."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        if cell["value"] is None and element.get("t") != "str" and element.find(FORMULA_TAG) is not None:
            cell["value"] = Unreadable(_NOT_COMPUTED)
        elif cell["data_type"] == "e":
            cell["value"] = Unreadable(f"holds the error {cell['value']}. Mend the formula, or type the value.")
        return cell


def _lines(path: Path, sheet: Any, survey: _Survey) -> Iterator[Line]:
    """A cell that is merged downwards holds for each of its rows that has something else in it."""
    book, merged = sheet.parent, survey.merged.get(sheet._worksheet_path, {})
    spans: dict[int, tuple[int, str]] = {}
    with _refusing(path), sheet._get_source() as source:
        parser = _Parser(source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)
        for number, row in parser.parse():
            filled = (ReadOnlyCell(sheet, **cell) for cell in row if cell["value"] is not None)
            if not (cells := {cell.column - 1: text for cell in filled if (text := _text(cell))}):
                continue
            spans = {column: span for column, span in spans.items() if span[0] >= number}
            spans |= {n: (last, text) for n, text in cells.items() if (last := merged.get((number, n + 1)))}
            cells = {column: text for column, (_, text) in spans.items()} | cells
            survey.count(cells)
            yield number, cells


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, Unreadable):
        return value
    if isinstance(value, str):
        return re.sub(r"\r\n?", "\n", _unescaped(value)).strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def _unescaped(text: str) -> str:
    """Excel writes a control character as `_x000D_`, and some programs write an emoji as two such halves."""
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "_x" in text else text


def _number(value: float, style: str) -> str:
    """With the zeros and the percent sign that the cell shows, and never rounded to what it shows."""
    exact = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if not (shape := re.fullmatch(r"(0+)(?:\.(0+))?(%?)", style)):
        return f"{exact:f}"
    whole, _, fraction = f"{(exact * 100).normalize() if shape[3] else exact:f}".partition(".")
    return f"{whole.zfill(len(shape[1]))}.{fraction.ljust(len(shape[2] or ''), '0')}".rstrip(".") + shape[3]
