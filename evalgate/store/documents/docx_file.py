"""Extracts the text of a DOCX file, which is a ZIP archive of XML parts. Only reading one imports this module.

The text is that of the body, the notes, the headers and the footers, with tracked changes accepted and without
comments. The XML is streamed, so a large file needs little memory.
"""

import io
import re
import zlib
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from evalgate.model import limits
from evalgate.model.errors import InputError

_BODY = re.compile(r"word/document\d*\.xml")
_OTHER_PARTS = re.compile(r"word/(footnotes|endnotes|header\d*|footer\d*)\.xml")
_LEFT_OUT = {"del", "moveFrom", "Fallback", "pPr"}
"""Deleted and moved text, the second copy of a text box, and a paragraph's settings."""
_TEXT_OF_ELEMENT = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "tc": " | ", "tr": "\n", "tbl": "\n\n"}
_NOT_DOCX = "is damaged, has a password, or is not a DOCX file. Save it again as DOCX, without a password."


def extract_docx_text(content: bytes) -> str:
    """Return the text, with a blank line between paragraphs. Raises InputError, without the file's name."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            body = list(filter(_BODY.fullmatch, archive.namelist()))
            if not body:
                raise InputError(_NOT_DOCX)
            parts = body + sorted(filter(_OTHER_PARTS.fullmatch, archive.namelist()))
            if sum(archive.getinfo(part).file_size for part in parts) > limits.DOCUMENT_SIZE:
                limit = limits.DOCUMENT_SIZE // limits.MIB
                raise InputError(f"unpacks to more than the limit of {limit} MiB. Split it.")
            collector = _TextCollector()
            for part in parts:
                with archive.open(part) as xml:
                    collector.create_parser().ParseFile(xml)
            return collector.text.getvalue()
    except (BadZipFile, expat.ExpatError, zlib.error, EOFError, LookupError, OSError, RuntimeError, ValueError):
        raise InputError(_NOT_DOCX) from None


class _TextCollector:
    """Gathers the text of WordprocessingML as expat reads it."""

    def __init__(self) -> None:
        self.text = io.StringIO()
        self._open_elements: list[str] = []
        self._left_out_depth = 0

    def create_parser(self) -> expat.XMLParserType:
        """Return a parser for one part, which adds that part's text."""
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start_element
        parser.EndElementHandler = self._end_element
        parser.CharacterDataHandler = self._add_characters
        parser.EntityDeclHandler = _refuse_entity
        return parser

    def _start_element(self, qualified_name: str, attributes: dict[str, str]) -> None:
        name = qualified_name.rpartition(":")[2]
        self._open_elements.append(name)
        if len(self._open_elements) > limits.NESTING:
            raise ValueError("no word processor nests elements so deeply")
        if name in _LEFT_OUT:
            self._left_out_depth += 1
        elif name == "vertAlign" and "superscript" in attributes.values():
            self._write(" ")  # Or else 5 and its footnote 1 would be read as 51.
        elif name in _TEXT_OF_ELEMENT:
            self._write(_TEXT_OF_ELEMENT[name])

    def _end_element(self, _qualified_name: str) -> None:
        name = self._open_elements.pop()
        if name in _LEFT_OUT:
            self._left_out_depth -= 1
        elif name in ("p", "tbl"):
            self._write(" " if "tc" in self._open_elements else "\n\n")

    def _add_characters(self, characters: str) -> None:
        if self._open_elements[-1] == "t":
            self._write(characters)

    def _write(self, text: str) -> None:
        if not self._left_out_depth:
            self.text.write(text)


def _refuse_entity(*_: object) -> None:
    raise ValueError("no word processor declares XML entities")
