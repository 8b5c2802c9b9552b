"""Writes rows of text as CSV or xlsx, so that a spreadsheet program shows every cell as the text that it is."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from unicodedata import east_asian_width

from evalgate.store.writing import replacing, write_file

Row = Mapping[str, str]
"""Text without control characters, by column."""

_CELL = 16_000
"""Characters. Excel holds 32,767, and counts an emoji as two."""
_LINE_HEIGHT, _TALLEST = 15, 409
_FORMULA = r"(?=\s*[=+\-@＝＋－＠])"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    width: int
    asked: bool = False
    """It is there to be filled in."""
    choices: Sequence[str] = ()


def unguarded(cell: str) -> str:
    """Takes off the apostrophe that kept a CSV cell from being a formula."""
    return re.sub(f"^'{_FORMULA}", "", cell)


def is_open_elsewhere(path: Path) -> bool:
    """By the lock files of Excel and LibreOffice."""
    return any(path.with_name(name).exists() for name in (f"~${path.name}", f".~lock.{path.name}#"))


def write_csv(path: Path, columns: Sequence[Column], rows: Sequence[Row]) -> None:
    write_file(path, [csv_bytes(columns, rows)])


def csv_bytes(columns: Sequence[Column], rows: Sequence[Row]) -> bytes:
    """With the byte order mark that makes Excel read UTF-8."""
    columns, cells = _spilled(columns, rows)
    text = io.StringIO()
    csv.writer(text).writerow(column.name for column in columns)
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([re.sub(f"^{_FORMULA}", "'", c) for c in row] for row in cells)
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(path: Path, columns: Sequence[Column], rows: Sequence[Row], guidance: Mapping[str, str]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    book.properties.creator = "evalgate"
    top, edge = Alignment(wrap_text=True, vertical="top"), Side("thin", color="BFBFBF")
    for style, colour in (("heading", "D9E1F2"), ("shown", "FFFFFF"), ("asked", "FFF9DB")):
        font, fill = Font(name="Calibri", size=11, bold=style == "heading"), PatternFill("solid", fgColor=colour)
        book.add_named_style(NamedStyle(style, font, fill, Border(edge, edge, edge, edge), top))
    sheet, notes = book.worksheets[0], book.create_sheet("_Instructions")
    sheet.title, sheet.freeze_panes = "Review", "A2"
    columns, cells = _spilled(columns, rows)
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(cells) + 1}"
    for page, layout, lines in (
        (sheet, columns, [[column.name for column in columns], *cells]),
        (notes, [Column("", 16), Column("", 100)], [list(pair) for pair in guidance.items()]),
    ):
        for number, line in enumerate(lines, 1):
            page.row_dimensions[number].height = _height(line, layout)
            for n, (text, column) in enumerate(zip(line, layout, strict=True), 1):
                cell = page.cell(number, n, text or None)
                cell.style = "heading" if number == 1 else "asked" if column.asked else "shown"
                cell.number_format = "@" if len(text) < 256 else "General"  # Older Excels show longer text as ####.
                if text:
                    cell.data_type, cell.quotePrefix = "s", bool(re.match(_FORMULA, text))
        for n, column in enumerate(layout, 1):
            page.column_dimensions[letter := get_column_letter(n)].width = column.width
            if column.choices and cells:
                choices = f'"{",".join(column.choices)}"'
                rule = DataValidation("list", choices, allow_blank=True, showErrorMessage=True)
                rule.add(f"{letter}2:{letter}{len(lines)}")
                page.add_data_validation(rule)
    with replacing(path) as file:
        book.save(file)


def _spilled(columns: Sequence[Column], rows: Sequence[Row]) -> tuple[list[Column], list[list[str]]]:
    """Text that is too long for one cell goes on in further columns, so none of it is lost."""
    places = [
        (column, n)
        for column in columns
        for n in range(ceil(max([1, *(len(row.get(column.name, "")) for row in rows)]) / _CELL))
    ]
    cells = [[row.get(column.name, "")[n * _CELL : (n + 1) * _CELL] for column, n in places] for row in rows]
    return [replace(column, name=f"{column.name} ({n + 1})") if n else column for column, n in places], cells


def _height(line: Sequence[str], columns: Sequence[Column]) -> int:
    def wrapped(text: str, width: int) -> int:
        sizes = (len(part) + sum(east_asian_width(c) in "WF" for c in part) for part in text[:3000].split("\n"))
        return sum(1 + size // width for size in sizes)

    most = max(wrapped(text, column.width) for text, column in zip(line, columns, strict=True))
    return min(most * _LINE_HEIGHT + 4, _TALLEST)
