"""Reads plain text, Markdown or HTML as sentences, citation marks and a list of sources.

An answer and its rendering are read in the same way, so a text always agrees with itself. A *mark* is a citation in a
sentence, in any form: `[1]`, `[KB-7]`, `¹`, `<sup>1</sup>` or a link to a source.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from evalgate.checks.answer import Answer
from evalgate.checks.markers import MarkerReader
from evalgate.model.markup import markdown_to_text, tidy_lines
from evalgate.model.plain_text import to_plain_text

# While the markup is removed, each mark is one character of a private range, whose code gives its place in a list.
_FIRST_MARK_CODE = 0xF0000
_MARK = re.compile("[\U000f0000-\U0010ffff]")

_WITHOUT_MARKUP = re.compile(r"[A-Za-z](?> ?[A-Za-z\d,.;:!?'%$-]++)*+")
# The same, where it is one sentence and has no space to remove. Most claims are such.
_PLAIN_SENTENCE = re.compile(r"[A-Za-z](?>[A-Za-z\d'%$,;:-]++| (?=[A-Za-z\d$])|\.(?=\d))*+[.!?]?", re.ASCII)
# What Markdown or HTML may remove: one of their characters, or what opens a heading, a bullet, a quotation or a rule.
_MARKUP_HINT = re.compile(r"[<&\[`\\*_~{]|^[ \t|:]*+[-=+>#]", re.MULTILINE)
_HIDDEN_ELEMENT = re.compile(
    r"<(?!img|input|br|hr)([a-z]\w*+)(?=\s)[^<>]{0,500}?"
    r"(?:\shidden(?=\s*[=>]|\s+[\w-]+=)|display:\s*none|visibility:\s*hidden)[^<>]*+>.*?(?:</\1\s*>|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_CODE_TICKS = re.compile(r"^[ \t]*+```.*+$|`", re.MULTILINE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_SUPERSCRIPT_ELEMENT = re.compile(r"<sup\b[^<>]*+>(.{0,500}?)</sup>", re.IGNORECASE | re.DOTALL)
_ANCHOR = re.compile(r"""<a\s[^<>]*?href=["']?([^"'\s<>]++)[^<>]*+>(.{0,500}?)</a>""", re.IGNORECASE | re.DOTALL)
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\(([^\s()]{1,2000})\)")
_BARE_ADDRESS = re.compile(r"https?://(?:www\.)?(?P<host>[\w-]++(?>\.[\w-]++)*+)[\w.,;:!?*/#%&=+~@-]*+", re.ASCII)
_TAG_WITH_ATTRIBUTES = re.compile(r"<[a-zA-Z]\w*+\s[^<>]*+>")
_POSITIONS = re.compile(r"\d{1,3}(?:\s?[-–,]\s?\d{1,3})*")
# Superscript digits, a power such as the `^2` of `10^2`, or a digit in a circle.
_RAISED_DIGITS = re.compile(r"⁽?([⁰¹²³⁴-⁹]++(?>[,˒⁻][⁰¹²³⁴-⁹]++)*+)⁾?|(?<=\w)\^(\d{1,3})\^?|([①-⑳])")
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹˒⁻", "0123456789,-") | {0x245F + n: str(n) for n in range(1, 21)}
_NARROW_SPACE = re.compile("[\u202f\u2009\u00a0]")
_NARROW_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)(?:[\u202f\u2009\u00a0]|&nbsp;|&thinsp;)(?=\d{3}(?!\d))")
_MARKDOWN_LIST_NUMBER = re.compile(r"^[ \t>#]*+(\d{1,3})[.)](?=[ \t])", re.MULTILINE)
_LEADING_NUMBER = re.compile(r"\(?(\d{1,3})(?:[.)](?: |$)|、 ?)")
_PICTURE = re.compile(r"!\[[^\[\]\n]{0,500}\]\([^()\n]{0,2000}\)")

_SOURCES_HEADING = re.compile(
    r"(?:\d+ )?(?:sources?|references?|citations?|footnotes?|参考(?:资料|文献)?|(?:资料)?来源|出处)"
    r"(?: used| cited| \(\d+\))?(?: ?[:：] ?(?P<rest>.*)|$)",
    re.IGNORECASE,
)
_ENTRY_NUMBER = re.compile(r"\(?(\d{1,3})[.):]? ")
_NAME_SEPARATOR = re.compile(r"[,;:()\[\]|·•，；：、（）↩]| - | and ")
_URL = re.compile(r"https?://[^\s)]+")
_ADDRESS_SEPARATOR = re.compile(r"[/#=]")
_SPARE_SPACE = re.compile(r" (?=[ .,;:!?。，](?!\d))")
_STOP_INSIDE_LINE = re.compile(r"[.!?]\D")
_MARKS_AFTER_STOP = re.compile(rf"""([.!?。！？]["')]?)((?>[ ,]?{_MARK.pattern})++)""")
_SENTENCE_BREAK = re.compile(
    r"(?<=[.!?\"')。！？])"  # The character before each of these, by which most positions are rejected quickly.
    r"(?:(?<=[.!?]) +|(?<=[.!?][\"')]) +|(?<=[。！？])|(?<=[a-z][.!?])(?=[A-Z][a-z]))"
)
# A number, a word, one Chinese character, or a sign that belongs to a number.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_\u3400-\u9fff]+|[^\W_]|[%‰$€£¥₹<>≤≥~≈±+°]|(?<!\w)-(?=[\d$€£¥])")
# The same in lower-case ASCII, where it is twice as fast.
_ASCII_TOKEN = re.compile(r"[a-z]+|\d+(?:[.,]\d+)*|[%$<>~+]|(?<!\w)-(?=[\d$])")


class Mark(NamedTuple):
    """A citation in a sentence."""

    label: str
    """The number or the id that the reader sees. It is empty for a link whose words are part of the sentence."""
    target: str | None = None
    """The id of the source that it links to, if that is a known one."""


class Link(NamedTuple):
    """An address in an answer, and the words that stand for it. Those of a bare address are its host."""

    words: str
    address: str


class Entry(NamedTuple):
    """A line of a list of sources."""

    number: str
    text: str
    sources: tuple[str, ...]
    """The ids of the known sources that it names."""


@dataclass(eq=False)
class Sentence:
    """A sentence, heading, list item or table row, in plain text and without its marks."""

    text: str
    marks: list[Mark] = field(default_factory=list)
    is_entry: bool = False
    """Whether it is in a list of sources."""

    def __post_init__(self) -> None:
        if self.text.isascii():
            self.tokens = tuple(_ASCII_TOKEN.findall(self.text.lower()))
        else:
            self.tokens = tuple(map(str.casefold, _TOKEN.findall(self.text)))


class Reading(NamedTuple):
    """The parts of one text."""

    sentences: list[Sentence]
    entries: list[Entry]


def find_tokens(text: str) -> list[re.Match[str]]:
    """Return the words, numbers and signs of a plain text."""
    return list(_TOKEN.finditer(text))


def join_sentences(sentences: list[Sentence]) -> Sentence:
    """Return several sentences as one."""
    marks = [mark for sentence in sentences for mark in sentence.marks]
    is_entry = all(sentence.is_entry for sentence in sentences)
    return Sentence(" ".join(sentence.text for sentence in sentences), marks, is_entry)


class TextReader:
    """Reads texts that cite the sources of one answer."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._markers = MarkerReader(answer.source_names)
        self._marks: list[list[Mark]] = []

    def read(self, text: str) -> Reading:
        """Return the sentences of a text, and the entries of its list of sources."""
        if _PLAIN_SENTENCE.fullmatch(text) and not _SOURCES_HEADING.match(text) and "Source" not in text:
            return Reading([Sentence(text, [])], [])
        reading = Reading([], [])
        is_in_list = False
        lines = self._to_plain_lines(text)
        line_numbers = {int(number[1]) for number in map(_LEADING_NUMBER.match, lines) if number}
        for line in lines:
            heading = _SOURCES_HEADING.match(line)
            entry = None
            if heading:
                is_in_list = True
                line = heading["rest"] or ""
            if line:
                entry = self._read_entry(line, is_in_list, position=len(reading.entries) + 1)
                is_in_list = is_in_list and entry is not None
            if entry:
                reading.entries.append(entry)
            number = _LEADING_NUMBER.match(line)
            if number and (entry or _counts_an_item(number, line_numbers)):
                line = line[number.end() :]
            for sentence in self._split(line, is_entry=entry is not None):
                if sentence.tokens or not reading.sentences:
                    reading.sentences.append(sentence)
                else:
                    reading.sentences[-1].marks += sentence.marks
        return reading

    def find_source(self, name: str) -> str | None:
        """Return the id of the source that an id, a title or an address means, or None. A number means none."""
        name = name.strip(" .。\"'")
        last_step = _ADDRESS_SEPARATOR.split(name.rstrip("/"))[-1]
        for candidate in dict.fromkeys((name, name.partition("#")[0], last_step)):
            ref = None if candidate.isdecimal() else self._answer.source_names.resolve(candidate)
            if ref:
                source = self._answer.sources.find(ref)
                return source.id if source else ref
        return None

    def list_links(self, text: str) -> list[Link]:
        """Return the links and the bare addresses of a text, except those that are read as marks."""
        if "[" not in text and "<" not in text and "://" not in text:
            return []
        text = _ANCHOR.sub(_write_anchor_as_link, _PICTURE.sub("", text))
        text = "\n".join(map(self._replace_markers, text.splitlines()))
        links = [Link(words, address) for words, address in _LINK.findall(text)]
        for address in _BARE_ADDRESS.finditer(_TAG_WITH_ATTRIBUTES.sub("", _LINK.sub("", text))):
            links.append(Link(address["host"], address[0].rstrip(".,;:!?*_")))
        return list(dict.fromkeys(links))

    def list_named_sources(self, text: str) -> list[str]:
        """Return the ids of the sources that a text names, as a whole or between its punctuation."""
        names = [text, *_URL.findall(text), *_NAME_SEPARATOR.split(text)]
        names += self._markers.find_ids(text)
        return [source for source in dict.fromkeys(map(self.find_source, dict.fromkeys(names))) if source]

    def _to_plain_lines(self, text: str) -> list[str]:
        """Return the lines that a reader sees, with one character in the place of each mark."""
        # Many texts are plain words, and are spared the rest. "Source: KB-1" would be a mark.
        if _WITHOUT_MARKUP.fullmatch(text) and "Source" not in text:
            return [text]
        text = _HIDDEN_ELEMENT.sub("", _MARK.sub("", text))
        if "`" in text:
            text = _CODE_TICKS.sub("", text)
        text = _PICTURE.sub("", text)
        if "&" in text or _NARROW_SPACE.search(text):
            text = _NARROW_THOUSANDS_SEPARATOR.sub(",", text)
        text = _ANCHOR.sub(_write_anchor_as_link, text)
        text = _SUPERSCRIPT_ELEMENT.sub(_write_superscript_as_marker, text)
        text = _RAISED_DIGITS.sub(self._replace_raised_digits, text)
        text = "\n".join(map(self._replace_markers, text.splitlines()))
        text = _LINK.sub(self._mark_link_to_source, text)
        if _MARKUP_HINT.search(text):
            # Removing the markup would take a list's numbers with it, unless their full stop is written as an entity.
            text = markdown_to_text(_MARKDOWN_LIST_NUMBER.sub(r"\1&#46;", text))
        else:
            text = tidy_lines(_MARKDOWN_LIST_NUMBER.sub(lambda number: f"{number[1]}.", text))
        return [line for line in to_plain_text(text, keep_markup=True).splitlines() if line]

    def _add_marks(self, marks: list[Mark]) -> str:
        self._marks.append(marks)
        return chr(_FIRST_MARK_CODE + len(self._marks) - 1)

    def _replace_raised_digits(self, match: re.Match[str]) -> str:
        digits = (match[1] or match[2] or match[3]).translate(_PLAIN_DIGITS)
        return self._replace_markers(f"[{digits}]")

    def _replace_markers(self, line: str) -> str:
        pieces = []
        position = 0
        for marker, refs in self._markers.find_in_line(line, 0, len(line)):
            if _MARK.search(marker[0]):  # Brackets around a raised number.
                continue
            target = self.find_source(marker["link"][1:-1].partition(" ")[0]) if marker["link"] else None
            pieces += [line[position : marker.start()], self._add_marks([Mark(ref, target) for ref in refs])]
            position = marker.end()
        return "".join([*pieces, line[position:]])

    def _mark_link_to_source(self, link: re.Match[str]) -> str:
        target = self.find_source(link[2])
        return link[1] + (self._add_marks([Mark("", target)]) if target else "")

    def _list_marks(self, text: str) -> list[Mark]:
        return [mark for code in _MARK.findall(text) for mark in self._marks[ord(code) - _FIRST_MARK_CODE]]

    def _read_entry(self, line: str, is_in_list: bool, position: int) -> Entry | None:
        """Return a line as an entry of a list of sources, or None if it is none. Without a number, it has its place."""
        numbered = _ENTRY_NUMBER.match(line)
        if not (is_in_list or numbered or _MARK.match(line)):
            return None
        marks = self._list_marks(line)
        number = numbered[1] if numbered else ""
        if _MARK.match(line) and marks[0].label.isdecimal():
            number = marks[0].label
        text = _MARK.sub("", line[numbered.end() if numbered else 0 :]).strip(" :")
        linked = [mark.target or self.find_source(mark.label) for mark in marks]
        named = self.list_named_sources(text)
        sources = tuple(dict.fromkeys([*named, *filter(None, linked)]))
        is_statement = text.endswith((".", "!", "?", "。")) and not named
        if _MARK.match(line) and number and (is_in_list or line[1:2] == ":"):
            is_entry = True  # A footnote.
        elif is_in_list:
            is_entry = not is_statement and bool(number or sources)
        else:  # Without a heading, only a number and a name make an entry.
            is_entry = bool(number and sources) and (not text or self.find_source(text) is not None)
        return Entry(number or str(position), text, sources) if is_entry else None

    def _split(self, line: str, is_entry: bool) -> Iterator[Sentence]:
        if line and line.isascii() and not _STOP_INSIDE_LINE.search(line):  # It is one sentence, and has no marks.
            yield Sentence(_SPARE_SPACE.sub("", line).strip(), [], is_entry)
            return
        line = _MARKS_AFTER_STOP.sub(lambda stop: stop[2] + stop[1], line)
        for part in filter(None, _SENTENCE_BREAK.split(line)):
            text = _SPARE_SPACE.sub("", _MARK.sub(" ", part)).strip()
            yield Sentence(text, self._list_marks(part), is_entry)


def _counts_an_item(number: re.Match[str], line_numbers: set[int]) -> bool:
    """Return whether the number that opens a line only counts the items of a list, so that it need not be shown.

    It does if another line has the number before or after it, or if it is a 1 with words behind it. In "25. That is the
    limit" it is the answer, which an interface loses by taking it for a list.
    """
    value = int(number[1])
    return bool(line_numbers & {value - 1, value + 1}) or (value == 1 and number.end() < len(number.string))


def _write_anchor_as_link(anchor: re.Match[str]) -> str:
    words = " ".join(_TAG.sub("", anchor[2]).split()).strip("[]").translate(_PLAIN_DIGITS)
    address = anchor[1].replace("(", "%28").replace(")", "%29").ljust(3, "#")
    return f"[{words}]({address})" if words else ""


def _write_superscript_as_marker(element: re.Match[str]) -> str:
    words = _TAG.sub("", element[1]).strip()
    return f"[{words}]" if _POSITIONS.fullmatch(words) else f" {words}" if len(words) > 2 else words
