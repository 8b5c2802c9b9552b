"""Defines a grid: the cells of a CSV file or of a worksheet, before any row is taken as its header."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

Cells = dict[int, str]
"""The text of a row's filled cells, by column from 0."""


class GridRow(NamedTuple):
    """A row that is not empty."""

    number: int
    """Its number from 1. In CSV that is the line on which it begins."""
    cells: Cells


class UnreadableCell(str):
    """Stands for a cell that has no value to read, such as `#REF!`. Its text is the error message."""


class FormattedCell(str):
    """The text of a number, a date or a time whose cell shows it in another form, such as `1250` for $1,250."""

    shown: str
    """What the cell shows, which is what an answer is expected to say."""


@dataclass(frozen=True)
class Grid:
    """The rows of one CSV file or worksheet, which can be read once."""

    rows: Iterator[GridRow]
    sheet: str | None = None
    """The worksheet's name, in a workbook that has several."""
