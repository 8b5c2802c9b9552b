"""Splits a plain-text or Markdown answer into sentences, each with the sources that it cites.

A sentence cites sources with *markers* such as `[1]` or `[DOC-7]`, and a *ref* is one source as a marker names it.
List numbering is dropped, and so are headings that state nothing. While a line is split into sentences, each marker is
replaced with the one character `MARKER`. `sentence_roles` then decides which sentences are claims.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from evalgate.checks.claims import ParsedProse
from evalgate.checks.markers import MarkerReader, find_label_end
from evalgate.checks.sentence_roles import Draft, assign_roles
from evalgate.checks.sentences import MARKER, PLACEHOLDERS, split_sentences
from evalgate.checks.source_lists import SourceListReader
from evalgate.checks.source_names import SourceNames

_LineKind = Literal["prose", "code", "table header"]

# What opens a quoted line or a list item: `> `, `- `, `1. `, `**2)** `, `3、` or `(4)`.
_LIST_MARK = re.compile(
    r"^[\s>]*(?:[-*+•·]\s+|\**\d{1,3}(?:[.)]\**\s+|[、）]|[.．](?=[\u3400-\u9fff]))|[(（]\d{1,3}[)）])*\s*"
)
# The same, where it opens an item and not only a quotation.
_ITEM_MARK = re.compile(r"[\s>]*+(?:(?P<bullet>[-*+•·])\s|\**\d{1,3}(?:[.)．](?!\d)|[、）]))")
# An item's number with markers before its point, as in `1[2]. Text`. Group 1 is the markers.
_NUMBERING_WITH_MARKERS = re.compile(rf"^\d{{1,3}}((?: ?{MARKER})+)(?:[.)]\s+|[、）])(?=[^\s{MARKER}])")
_HEADING = re.compile(r"#{1,6}\s")
# The line under a table's header, such as `|---|:--|`.
_TABLE_RULE = re.compile(r"\s*\|[\s:]*-[\s:|-]*")
# A line that opens or closes a block of code, such as "```python".
_FENCE = re.compile(r"\s*+(?:`{3,}+|~{3,}+) ?[a-zA-Z0-9+#._-]{0,20}(?: \w+=\S+)*\s*")
_HTML_BREAK = re.compile(r"</?(?:p|li|ul|ol|div)>|<br ?/?>", re.IGNORECASE)

# The markers at the start of a sentence, perhaps in round brackets.
_LEADING_MARKERS = re.compile(rf"^(?:[\s,，(（]*{MARKER}[)）]?)+")
_MARKER_RUN = re.compile(rf" ?{MARKER}(?:[ ,，]*{MARKER})*")
# A space before punctuation or another space, which a removed marker leaves behind.
_SPARE_SPACE = re.compile(r" (?=[\s,;:!?。，；：！？]|\.(?!\d))")

# What may be the number of a list item, anywhere in a line: `2. ` or `**2.** `. Group 1 is the number.
_ITEM_NUMBER = re.compile(r"(?<![0-9A-Za-z.,$/-])\*{0,2}([1-9]\d?)[.．](?:\*{0,2} +(?=\S)|(?=[\u3400-\u9fff]))")
# Text that ends as a list item does: with a line break, a full stop, a semicolon or a marker.
_ENDS_ITEM = re.compile(r"(?:[\n。；！？】]|[.;!?\]][\"”*)]{0,3} )[ \t>]*$")
# Text that ends with a colon.
_OPENS_LIST = re.compile(r"[:：]\** *$")
_LOOK_BACK = 12
"""How many characters before an item's number are searched with those two patterns."""


@dataclass(slots=True)
class _NumberedList:
    """The numbers 1, 2, 3 and so on of what may be a list."""

    numbers: list[re.Match[str]] = field(default_factory=list)
    may_continue: bool = False
    """Whether the next number appears too, but not after the end of an item."""


def parse_prose(text: str, names: SourceNames, needs_claims: bool = True) -> ParsedProse:
    """Return the sentences of a text, the claims among them, and the entries of its lists of sources.

    Code belongs to the sentence before it, and so does a marker that stands alone. Without `needs_claims`, as for
    a JSON answer, which lists its own, any sentence may be given as a claim.
    """
    drafts: list[Draft] = []
    refs_before_first_claim: list[str] = []
    reader = MarkerReader(names)
    source_lists = SourceListReader(reader)
    for line, kind in _classify_lines(_remove_list_numbers(PLACEHOLDERS.sub(" ", text))):
        if kind == "code" and drafts:
            drafts[-1].lines.append(line)
            continue
        source_line = source_lists.read(line) if drafts else None
        if source_line:
            drafts.append(Draft([line.strip()], source_line.refs, source_line=source_line))
            continue
        prepared, markers = _prepare_line(line, reader)
        is_heading = kind == "table header" or _HEADING.match(prepared)
        if is_heading and not markers and not _is_statement(prepared):
            continue
        depth = _measure_item_depth(line)
        opens_line = True
        for sentence, refs in _split_with_refs(prepared, iter(markers)):
            if any(character.isalnum() for character in sentence):
                refs = (refs if drafts else refs_before_first_claim + refs) + reader.find_attributions(sentence)
                drafts.append(Draft([sentence], refs, item_depth=depth, opens_line=opens_line))
                opens_line = False
            elif drafts:
                drafts[-1].refs += refs
            else:
                refs_before_first_claim += refs
    return assign_roles(drafts, source_lists.ids_by_number, needs_claims)


def _measure_item_depth(line: str) -> int | None:
    """Return how deep a list item is nested, or None for any other line. A bullet is deeper than a number beside it."""
    mark = _ITEM_MARK.match(line)
    if not mark:
        return None
    indent = len(line) - len(line.lstrip())
    return 2 * indent + (1 if mark["bullet"] else 0)


def _remove_list_numbers(text: str) -> str:
    """Remove the numbers of a list, even one that runs on within a line, as in "Do this: 1. Call. 2. Write."

    Only their sequence tells them from figures. A list that may go on without full stops is left alone, because the
    rest of its numbers would then pass for figures.
    """
    if "1." not in text and "1．" not in text:
        return text
    certain_offsets: set[int] = set()
    for numbered_list in _find_numbered_lists(text):
        if len(numbered_list.numbers) > 1 and not numbered_list.may_continue:
            certain_offsets.update(number.start() for number in numbered_list.numbers)

    def replace(number: re.Match[str]) -> str:
        opens_line = text[max(0, number.start() - _LOOK_BACK) : number.start()].rstrip(" ").endswith("\n")
        if number.start() not in certain_offsets or opens_line:  # `_prepare_line` removes the number that opens a line.
            return number[0]
        # Keep the asterisks of a bold span that goes on after the number. Four of them are a whole span.
        return "*" * (number[0].count("*") % 4)

    return _ITEM_NUMBER.sub(replace, text)


def _find_numbered_lists(text: str) -> list[_NumberedList]:
    lists: list[_NumberedList] = []
    for number in _ITEM_NUMBER.finditer(text):
        start = number.start()
        before = "\n" + text[:start] if start < _LOOK_BACK else text[start - _LOOK_BACK : start]
        follows_item = bool(_ENDS_ITEM.search(before))
        if number[1] == "1" and (follows_item or _OPENS_LIST.search(before)):
            lists.append(_NumberedList([number]))
        elif lists and int(number[1]) == len(lists[-1].numbers) + 1:
            lists[-1].may_continue = not follows_item
            if follows_item:
                lists[-1].numbers.append(number)
    return lists


def _classify_lines(text: str) -> Iterator[tuple[str, _LineKind]]:
    """Yield each line with its kind, leaving out blank lines and code fences. HTML breaks split a line too."""
    lines = text.splitlines()
    fences = [index for index, line in enumerate(lines) if _FENCE.fullmatch(line)]
    code_indexes: set[int] = set()
    # A fence that is never closed, or that opens the answer, must hide nothing from the checks.
    for opening, closing in zip(fences[::2], fences[1::2], strict=False):
        if opening > 0:
            code_indexes.update(range(opening, closing))
    fence_indexes = set(fences)
    for index, (line, next_line) in enumerate(pairwise([*lines, ""])):
        if not line.strip() or index in fence_indexes:
            continue
        if index in code_indexes:
            yield line, "code"
        elif "|" in line:
            yield line, "table header" if _TABLE_RULE.fullmatch(next_line) else "prose"
        else:
            for part in _HTML_BREAK.split(line):
                yield part, "prose"


def _prepare_line(line: str, reader: MarkerReader) -> tuple[str, list[list[str]]]:
    """Return a line without its list mark and with `MARKER` for each marker, and the refs of each marker."""
    line = _LIST_MARK.sub(_keep_open_emphasis, line, count=1)
    label_end = find_label_end(line, reader.names)
    markers = []
    pieces = []
    position = label_end
    for marker, refs in reader.find_in_line(line, label_end, len(line)):
        markers.append(refs)
        pieces.append(line[position : marker.start()])
        position = marker.end()
    body = MARKER.join([*pieces, line[position:]])
    # A label such as `[Note]` stays with the words that it heads. Alone on its line, it is a heading and is dropped.
    if not body:
        return "", markers
    line = line[:label_end] + body
    numbering = _NUMBERING_WITH_MARKERS.match(line)
    return numbering[1] + line[numbering.end() :] if numbering else line, markers


def _keep_open_emphasis(list_mark: re.Match[str]) -> str:
    """Return the asterisks of a bold span that opens in a list mark and goes on after it, as in `**1. Refunds**`."""
    return "**" if list_mark[0].count("**") == 1 else ""


def _is_statement(heading: str) -> bool:
    """Return whether a heading is a claim, because it has a digit or ends like a sentence."""
    from evalgate.checks.lead_ins import STEP_LABEL

    words = STEP_LABEL.sub("", _LIST_MARK.sub("", heading.lstrip("# ")))
    return bool(re.search(r"\d", words)) or words.rstrip("*# ").endswith((".", "!", "。", "！"))


def _split_with_refs(line: str, markers: Iterator[list[str]]) -> Iterator[tuple[str, list[str]]]:
    """Yield each sentence of a prepared line without its markers, and the refs of those markers.

    Markers that come after a full stop are yielded on their own, so that they go to the sentence before them.
    """
    for index, sentence in enumerate(split_sentences(line)):
        leading = _LEADING_MARKERS.match(sentence) if index > 0 else None
        cut = leading.end() if leading else 0
        for part in filter(None, (sentence[:cut], sentence[cut:])):
            refs = []
            for _ in range(part.count(MARKER)):
                refs += next(markers)
            spaced = _MARKER_RUN.sub(" ", part) if MARKER in part else part  # The space keeps `3[1]5` from being 35.
            yield _SPARE_SPACE.sub("", spaced).strip(), refs
