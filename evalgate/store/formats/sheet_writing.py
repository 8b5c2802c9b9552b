"""Writes rows of text as CSV or xlsx, such as the sheets that reviewers fill in.

The text comes from a system under test, so a spreadsheet program must show every cell as the text that it is, and never
run it as a formula.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from evalgate.store.writing import open_atomic, write_file

if TYPE_CHECKING:  # openpyxl is slow to import, and CSV does not need it.
    from openpyxl import Workbook
    from openpyxl.worksheet.worksheet import Worksheet

Row = Mapping[str, str]
"""Text without control characters, by column name."""

_MAX_CELL_LENGTH = 16_000
"""Excel holds 32,767 characters in a cell, and counts an emoji as two."""
_MAX_TEXT_FORMAT_LENGTH = 255
"""Older Excels show longer text as #### in a cell that has the text format."""
_LINE_HEIGHT = 15
_ROW_PADDING = 4
_MAX_ROW_HEIGHT = 409
_MEASURED_LENGTH = 3000
"""Only this much of a cell's text counts towards the height of its row."""
_FILL_COLOURS = {"heading": "D9E1F2", "shown": "FFFFFF", "asked": "FFF9DB"}
"""The background of each named cell style."""
# Looks ahead for a character that starts a formula.
_FORMULA_START = r"(?=\s*[=+\-@＝＋－＠])"


@dataclass(frozen=True, slots=True)
class Column:
    """A column of a sheet to write."""

    name: str
    width: int
    """In characters."""
    is_input: bool = False
    """Whether the reader is to fill it in. Such cells are yellow."""
    choices: Sequence[str] = ()
    """The values that its drop-down list offers."""
    takes_other_words: bool = False
    """Whether a value that is not among the `choices` may be typed."""
    is_hidden: bool = False
    """Whether a workbook hides it. CSV cannot."""


def strip_formula_guard(cell: str) -> str:
    """Return a CSV cell without the apostrophe that was added to keep it from being a formula."""
    return re.sub(f"^'{_FORMULA_START}", "", cell)


def is_open_elsewhere(path: Path) -> bool:
    """Return whether Excel or LibreOffice has the file open, going by their lock files."""
    return any(path.with_name(name).exists() for name in (f"~${path.name}", f".~lock.{path.name}#"))


def write_csv(path: Path, columns: Sequence[Column], rows: Sequence[Row]) -> None:
    """Write the rows under a header as a CSV file."""
    write_file(path, [render_csv_bytes(columns, rows)])


def render_csv_bytes(columns: Sequence[Column], rows: Sequence[Row]) -> bytes:
    """Return the rows under a header as CSV, with the byte order mark that makes Excel read UTF-8."""
    columns, body = _split_long_cells(columns, rows)
    return b"".join(stream_csv([column.name for column in columns], body))


def stream_csv(header: Sequence[str], body: Iterable[Iterable[str]]) -> Iterator[bytes]:
    """Yield a CSV file a row at a time. A cell that could be a formula is guarded, and a long one is not split."""
    text = io.StringIO()
    csv.writer(text).writerow(header)
    yield text.getvalue().encode("utf-8-sig")
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    formula_start = re.compile(f"^{_FORMULA_START}")
    for cells in body:
        text.seek(0)
        text.truncate()
        writer.writerow(formula_start.sub("'", cell) for cell in cells)
        yield text.getvalue().encode()


def write_xlsx(path: Path, columns: Sequence[Column], rows: Sequence[Row], guidance: Mapping[str, str]) -> None:
    """Write a workbook with the rows in the worksheet `Review`, and `guidance` in the worksheet `_Instructions`."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.properties.creator = "evalgate"
    _add_styles(book)

    columns, body = _split_long_cells(columns, rows)
    sheet = book.worksheets[0]
    sheet.title = "Review"
    sheet.freeze_panes = "B2"  # The header and the first column stay in view.
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(body) + 1}"
    _fill_sheet(sheet, columns, [[column.name for column in columns], *body])

    instructions = book.create_sheet("_Instructions")
    _fill_sheet(instructions, [Column("", width=16), Column("", width=100)], list(guidance.items()))
    with open_atomic(path) as file:
        book.save(file)


def _add_styles(book: "Workbook") -> None:
    from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side

    alignment = Alignment(wrap_text=True, vertical="top")
    edge = Side("thin", color="BFBFBF")
    for name, colour in _FILL_COLOURS.items():
        font = Font(name="Calibri", size=11, bold=name == "heading")
        fill = PatternFill("solid", fgColor=colour)
        book.add_named_style(NamedStyle(name, font, fill, Border(edge, edge, edge, edge), alignment))


def _fill_sheet(sheet: "Worksheet", columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
    """Put the rows in a worksheet, the first as its heading, and set the columns' widths and drop-down lists."""
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    for row_number, texts in enumerate(rows, 1):
        sheet.row_dimensions[row_number].height = _row_height(texts, columns)
        for column_number, (text, column) in enumerate(zip(texts, columns, strict=True), 1):
            cell = sheet.cell(row_number, column_number, text or None)
            body_style = "asked" if column.is_input else "shown"
            cell.style = "heading" if row_number == 1 else body_style
            cell.number_format = "@" if len(text) <= _MAX_TEXT_FORMAT_LENGTH else "General"
            if text:
                cell.data_type = "s"
                cell.quotePrefix = bool(re.match(_FORMULA_START, text))
    for column_number, column in enumerate(columns, 1):
        letter = get_column_letter(column_number)
        sheet.column_dimensions[letter].width = column.width
        sheet.column_dimensions[letter].hidden = column.is_hidden
        if column.choices and len(rows) > 1:
            choices = ",".join(column.choices)
            drop_down = DataValidation("list", f'"{choices}"', allow_blank=True)
            drop_down.showErrorMessage = not column.takes_other_words
            drop_down.add(f"{letter}2:{letter}{len(rows)}")
            sheet.add_data_validation(drop_down)


def _split_long_cells(columns: Sequence[Column], rows: Sequence[Row]) -> tuple[list[Column], list[list[str]]]:
    """Return the columns and each row's cells. Text too long for one cell goes on in columns such as `answer (2)`."""
    all_columns = []
    body: list[list[str]] = [[] for _ in rows]
    for column in columns:
        texts = [row.get(column.name, "") for row in rows]
        longest = max([1, *map(len, texts)])
        for part in range(ceil(longest / _MAX_CELL_LENGTH)):
            all_columns.append(replace(column, name=f"{column.name} ({part + 1})") if part else column)
            start = part * _MAX_CELL_LENGTH
            for cells, text in zip(body, texts, strict=True):
                cells.append(text[start : start + _MAX_CELL_LENGTH])
    return all_columns, body


def _row_height(texts: Sequence[str], columns: Sequence[Column]) -> int:
    """Return the height in points at which a row shows all its text, as far as Excel allows."""
    line_count = max(_count_wrapped_lines(text, column.width) for text, column in zip(texts, columns, strict=True))
    return min(line_count * _LINE_HEIGHT + _ROW_PADDING, _MAX_ROW_HEIGHT)


def _count_wrapped_lines(text: str, column_width: int) -> int:
    """Estimate the lines that a text takes in its column. An East Asian character is twice as wide as a letter."""
    line_count = 0
    for line in text[:_MEASURED_LENGTH].split("\n"):
        wide_characters = sum(east_asian_width(character) in "WF" for character in line)
        line_count += 1 + (len(line) + wide_characters) // column_width
    return line_count
