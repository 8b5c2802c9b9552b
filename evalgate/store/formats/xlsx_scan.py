"""Scans the XML inside an xlsx file, to check it against the limits before openpyxl builds anything from it.

An xlsx file is a ZIP archive of parts, most of them XML. The scan also notes what openpyxl's streaming reader does not
tell `xlsx_file.py`: which cells are merged, whether there are formulas, and how many cells each worksheet stores.
"""

import posixpath
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.utils.cell import coordinate_to_tuple

from evalgate.model import limits

_OVER_SIZE = f"unpacks to more than the limit of {limits.SHEET_SIZE // limits.MIB} MiB"


class WorkbookTooLargeError(Exception):
    """A workbook is past a limit. The text completes a sentence that begins "the workbook"."""


@dataclass
class SheetFacts:
    """What the scan found in one worksheet."""

    cell_count: int = 0
    has_formulas: bool = False
    last_merged_rows: dict[tuple[int, int], int] = field(default_factory=dict)
    """The last row of each merged range, by its first row and column. All count from 1."""


class WorkbookScan:
    """The result of one pass over every part of a workbook."""

    def __init__(self, archive: ZipFile) -> None:
        """Scan the archive. Raises WorkbookTooLargeError if it is past a limit."""
        self.sheet_count = 0
        self._relationship_ids: dict[str, str] = {}  # A sheet's name leads to an id, and that to the sheet's part.
        self._related_parts: dict[str, str] = {}
        self._facts_by_part: dict[str, SheetFacts] = defaultdict(SheetFacts)
        self._stored_items = 0
        check_size(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            self._current_part = member.filename
            self._elements_in_row = 0
            parser = expat.ParserCreate()
            parser.StartElementHandler = self._visit_element
            parser.EntityDeclHandler = _refuse_entity
            with archive.open(member) as content, suppress(expat.ExpatError):  # Pictures are parts too.
                while chunk := content.read(4 * limits.MIB):
                    parser.Parse(chunk)

    def sheet_facts(self, title: str) -> SheetFacts:
        """Return what was found in the worksheet of this name."""
        return self._facts_by_part[self._related_parts[self._relationship_ids[title]]]

    def _visit_element(self, qualified_name: str, attributes: dict[str, str]) -> None:
        name = qualified_name.rpartition(":")[2]
        self._count_element(name)
        facts = self._facts_by_part[self._current_part]
        if name == "c":
            facts.cell_count += 1
        elif name == "f":
            facts.has_formulas = True
        elif name == "mergeCell":
            corners = [coordinate_to_tuple(corner) for corner in attributes["ref"].split(":")]
            facts.last_merged_rows[corners[0]] = corners[-1][0]
        elif name == "sheet" and "sheetId" in attributes:
            self.sheet_count += 1
            relationship_id = next(value for key, value in attributes.items() if key.endswith(":id"))
            self._relationship_ids[attributes["name"]] = relationship_id
        elif name == "Relationship" and attributes.get("Type", "").endswith("sheet"):
            # The targets in `xl/_rels/workbook.xml.rels` are absolute, or else relative to `xl/`.
            folder = posixpath.dirname(posixpath.dirname(self._current_part))
            target = posixpath.normpath(posixpath.join(folder, attributes["Target"]))
            self._related_parts[attributes["Id"]] = target.lstrip("/")

    def _count_element(self, name: str) -> None:
        """Check the limits on elements. openpyxl holds one row or shared text (`si`) at a time, or a whole part."""
        self._elements_in_row = 0 if name in ("row", "si") else self._elements_in_row + 1
        if name in ("row", "si", "c"):
            self._stored_items += 1
        if self._stored_items > limits.SHEET_CELLS:
            raise WorkbookTooLargeError(f"stores more than the limit of {limits.SHEET_CELLS:,} rows, cells and texts")
        if self._elements_in_row > limits.SHEET_ELEMENTS:
            raise WorkbookTooLargeError(f"has a row or a part over the limit of {limits.SHEET_ELEMENTS:,} XML elements")


def check_size(size: int) -> None:
    """Raise WorkbookTooLargeError if this many bytes or characters are more than a workbook may unpack to."""
    if size > limits.SHEET_SIZE:
        raise WorkbookTooLargeError(_OVER_SIZE)


def _refuse_entity(*_: object) -> None:
    raise ValueError("no spreadsheet program declares XML entities")
