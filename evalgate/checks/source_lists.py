"""Reads the list of sources with which an answer, or a part of one, ends.

Its lines claim nothing, but the sources that they name must exist. An entry such as `[1] KB-7` also says what the
marker `[1]` means in this answer.
"""

import re
from typing import NamedTuple

from evalgate.checks.markers import MarkerReader, is_id_like
from evalgate.checks.statement_cues import states_something

# The heading of the list, alone on its line or before the first sources: `### Sources`, `**References:** KB-1`.
_HEADING = re.compile(
    r"[\W_]{0,12}?(?:(?:source(?:s|\(s\))?|references?|citations?)(?: (?:used|cited|consulted))?"
    r"|(?:cited|relevant) (?:sources|documents)"
    r"|参考(?:资料|文献|来源|文档)?|(?:资料|信息)?来源|出处)[*_ ]*+(?:[:：][*_ ]*+(?P<rest>.*)|$)",
    re.IGNORECASE,
)
# An entry's bullet and number: `- `, `1. `, `[1] `, `- [^1]: `.
_ENTRY_START = re.compile(
    r"[\s>]*+(?P<bullet>[-*+•·]\s++)?\**(?:[\[【]\^?(?P<marker>\d{1,3})[\]】](?!\()\**:?"
    r"|(?P<number>\d{1,3})[.)、](?!\d))?\s*+"
)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((\S{1,2000})\)")
_URL = re.compile(r"https?://[^\s<>)]+")
_MAX_ENTRY_LENGTH = 400
_MAX_ENTRY_WORDS = 20


class SourceLine(NamedTuple):
    """A line of a list of sources."""

    refs: list[str]
    is_whole_list: bool = False
    """Whether the heading and the sources are on this one line, as in `Source: KB-1`."""


class SourceListReader:
    """Is given each line of an answer in turn, and picks out those that belong to a list of sources."""

    def __init__(self, markers: MarkerReader) -> None:
        self._markers = markers
        self._is_in_list = False
        self.ids_by_number: dict[str, str] = {}
        """The source that the list gives for each of its numbers, where it names a known one."""

    def read(self, line: str) -> SourceLine | None:
        """Return what a line of a list of sources names, or None for any other line."""
        if len(line) > _MAX_ENTRY_LENGTH:
            self._is_in_list = False
            return None
        heading = _HEADING.match(line)
        if heading and not heading["rest"]:
            self._is_in_list = True
            return SourceLine([])
        if heading or self._is_in_list or line.startswith(("[", "【")):
            refs = self._read_entry(heading["rest"] if heading else line, is_first=bool(heading))
            self._is_in_list = bool(refs) or (self._is_in_list and line.lstrip().startswith(("-", "*", "[")))
            if refs:
                return SourceLine(refs, is_whole_list=bool(heading))
        return None

    def _read_entry(self, entry: str, is_first: bool) -> list[str]:
        """Return the refs of an entry, or an empty list if the line is none, or states something of its own."""
        start = _ENTRY_START.match(entry)
        assert start
        number = start["marker"] or start["number"]
        description = entry[start.end() :]
        recognised, unknown = self._read_description(description)
        if states_something(unknown) or len(unknown.split()) > _MAX_ENTRY_WORDS:
            return []
        if not is_first and not self._is_in_list:  # Without a heading, only a footnote or a bare name is an entry.
            is_footnote = bool(start["marker"]) and ":" in start[0]
            if not is_footnote and not (number and description and not unknown):
                return []
        elif not (is_first or number or start["bullet"] or recognised or _URL.match(description)):
            return []

        names = self._markers.names
        is_defined = len(recognised) == 1 and names.is_id(recognised[0]) and not recognised[0].isdecimal()
        if number and is_defined and not names.is_id(number):
            self.ids_by_number.setdefault(number, recognised[0])
            return recognised
        if number:
            return [number, *recognised]
        if recognised and is_first:
            return recognised + self._markers.find_unknown_titles(description)
        return recognised or self._markers.parse_named_sources(_LINK.sub(r"\1", description))

    def _read_description(self, description: str) -> tuple[list[str], str]:
        """Return the refs that are recognised in an entry, and its other words."""
        names = self._markers.names
        whole = names.resolve(description.strip(" *_.。"))
        if whole:
            return [whole], ""
        refs = [ref for ref in map(names.resolve, _URL.findall(description)) if ref]
        unknown = []
        text = _URL.sub("", _LINK.sub(r"\1", description))
        for part in re.split(r"[,;:()\[\]（）【】，；：、]| [-–—] | and ", text):
            name = part.strip(" *_.。")
            is_marker = name.isdecimal() and f"[{name}]" in text
            ref = name if is_marker else names.resolve(name)
            ids = [ref] if ref else self._markers.find_ids(name)
            if not ids and is_id_like(name) and "." not in name:  # A file's name may only describe a source.
                ids = [name]
            refs += ids
            if name and not ref and ids != [name]:
                unknown.append(name)
        return list(dict.fromkeys(refs)), ", ".join(unknown)
