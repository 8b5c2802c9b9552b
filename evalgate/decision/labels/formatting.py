"""Reduces a text to its *wording*: all that it says, without white space, emphasis and list markers.

A reviewer's pass carries over between two answers with the same wording, so a mistake here is a false pass. Whatever
could be content therefore stays: code, signs, strike-through, nesting, and list numbers that the text refers to.
`model/plain_text.py` cannot be used, since it drops all of those to let a check find a phrase.

>>> to_wording("Take:\\n\\n1. your **card**\\n2. a pen") == to_wording("Take:\\n- your card\\n- a pen")
True
>>> to_wording("Balance:\\n- 5 euros") == to_wording("Balance:\\n5 euros")
False
"""

import re
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent

from evalgate.model.plain_text import remove_spaces_beside_chinese

_FENCE = re.compile(r"\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})")
_HTML_CODE = re.compile(r"<(?:pre|code|script|style|textarea)\b", re.IGNORECASE)
_PLACEHOLDER = "\ufffc"
_INLINE_CODE = re.compile(rf"``.{{1,2000}}?``|`[^`]+`|{_PLACEHOLDER}")
_LIST_MARKER = re.compile(r"\s*(?:(?P<bullet>[-*+–•◦▪‣·])\s+|(?P<number>\d{1,2})(?:[.)]\s+|、\s*))(?=\S)")
_SIGNS = ("-", "+", "–")
_AMOUNT = re.compile(r"[*_(]*(?:[$€£¥]|[A-Z]{3}\b)?\s*\.?\d")
# Signs of a program, a command or a data file outside a code block.
_CODE = re.compile(
    r"[{}]|\\$|^\s*(?:\$ |#!|>>> )|^[\s\w.\[\]]{1,80}=|[A-Za-z_]\((?!s\))|\s--?[A-Za-z]|\s(?:#|//|--|&&)\s"
    r"|[A-Za-z],\w|^\s*(?:- )?[a-z_][\w.-]*:(?:\s|$)|^\s*(?:SELECT|INSERT|UPDATE|DELETE|def|import|sudo|git|rm|cd)\s"
)
_HEADING_QUOTE_OR_ROW = re.compile(r"\s*(?:#{1,6}\s|>|[-=_*]{3,}\s*$)|.*\|")
_COLUMN_GAP = re.compile(r"\S(?: {2,}|\t)")
_SENTENCE_END = re.compile(r"[.!?。！？][*_\"'”)]*$")
# Emphasis opens at the start of a word and closes at the end of one, unlike the stars of "2*3*4" or "free*".
_EMPHASIS = re.compile(
    r"(?<![^\s(\[\"'“‘:—\u3001-\u9fff\uff01-\uff1f])(\*{1,3}|_{1,3})(?![\s./])((?:(?!\1).){1,500}?)(?<![\s\\/])\1"
    r"(?![A-Za-z0-9*_#(/]|\.\w)"
)
_HTML_EMPHASIS = re.compile(r"<(b|strong|i|em)>(.{1,500}?)</\1>")
_PYTHON_NAME = re.compile(r"__(?:init|main|name|file|all|new|call|str|repr|dict|class|doc|len|eq|proto|pycache)__")
_MENTIONS_EMPHASIS = re.compile(
    r"\b(?:bold(?:ed|face)?|italic\w*|highlighted|emphasi[sz]ed|asterisks?|starred|underscores?|wildcards?|markdown"
    r"|password)\b|加粗|粗体|斜体|星号",
    re.IGNORECASE,
)
_OPTION = re.compile(r"[*_]*\(?[A-Ha-h][.)]\s")
_OPTIONS_ON_ONE_LINE = re.compile(r"\b[Aa][.)][*_]*\s.{1,300}?\b[Bb][.)][*_]*\s")
_MENTIONS_NUMBERING = re.compile(
    r"\b(?:(?:the|its|by|a) number\b(?! of)|numbered|rank(?:ed|ing)|priority)|序号|编号|数字", re.IGNORECASE
)
# A small number that counts nothing, as in "repeat step 2", "press 1 for sales" or "[2]", and unlike "2 days".
_ITEM_REFERENCE = re.compile(
    r"(?:\b(?:steps?|options?|items?|points?|numbers?|no\.|choices?|questions?|rules?|clauses?|sections?|press|reply"
    r"|type|choose|select|pick|see)\s+|[#(\[第按项骤复]\s*)[*_]*(\d{1,2}|one|two|three|four|five|[一二三四五])(?!\d)"
    r"|(?<![\w.,:$€£¥])(\d{1,2})[*_]*(?=\s*(?:[.,;:)\]](?!\d)|$|(?:or|and|for|if|is|above|below)\b))",
    re.IGNORECASE | re.MULTILINE,
)
_BREAK_BETWEEN_NUMBERS = re.compile(r"(?<=\d)[^\S\n]*\n\s*(?=\d)")


@dataclass
class _Line:
    """One line of a text. Only those in a code block can be blank."""

    written: str
    is_code: bool = False
    marker: str = ""
    """The bullet, or the number without its punctuation, if the line starts an item of a list."""
    text: str = ""
    """The line without its indentation and marker."""
    depth: int = 0
    """How many lists lie around the one that the line belongs to."""

    @property
    def indent(self) -> int:
        expanded = self.written.expandtabs(4)
        return len(expanded) - len(expanded.lstrip())


def to_wording(text: str) -> list[object]:
    """Return a JSON value that is equal for two texts only if they differ in nothing but formatting."""
    if _HTML_CODE.search(text):
        return [text.strip()]
    lines = _read_lines(text)
    _find_layout(lines)
    prose = [line for line in lines if not line.is_code]
    _restore_meaningful_markers([line for line in prose if line.marker], "\n".join(line.text for line in lines))
    keeps_emphasis = bool(_MENTIONS_EMPHASIS.search(text)) or _singles_out_an_item(prose)

    def find_block(numbered: tuple[int, _Line]) -> tuple[int, int]:
        number, line = numbered
        stands_alone = line.is_code or _HEADING_QUOTE_OR_ROW.match(line.text)
        return line.depth, number if stands_alone else -1

    wording: list[object] = []
    for (depth, _), group in groupby(enumerate(lines), find_block):
        block = [line for _, line in group]
        if block[0].is_code:
            wording.append(block[0].written)
        else:
            wording.append([depth, *_normalize_prose("\n".join(line.text for line in block), keeps_emphasis)])
    return wording


def _read_lines(text: str) -> list[_Line]:
    """Split a text into lines, without the indentation that they share, and tell code from prose."""
    lines = []
    open_fence = ""
    for written in dedent(text.replace("\r\n", "\n")).split("\n"):
        if open_fence:
            lines.append(_Line(written, is_code=True))
            if written.strip().startswith(open_fence) and not written.strip().strip(open_fence):
                open_fence = ""
        elif written.strip():
            fence = _FENCE.match(written)
            open_fence = fence[1] if fence else ""
            lines.append(_read_line(written.rstrip(), is_fence=bool(fence)))
    return lines


def _read_line(written: str, is_fence: bool) -> _Line:
    if is_fence or _CODE.search(_INLINE_CODE.sub(_PLACEHOLDER, written)):
        return _Line(written, is_code=True, text=written)
    marker = _LIST_MARKER.match(written)
    if marker:
        return _Line(written, marker=marker["bullet"] or marker["number"], text=written[marker.end() :])
    return _Line(written, text=written.lstrip())


def _find_layout(lines: list[_Line]) -> None:
    """Set each line's depth. Lines that are laid out with spaces, as in an outline or in columns, count as code."""
    list_indents: list[int] = []
    for previous, line in zip([None, *lines], lines, strict=False):
        if line.marker:
            while list_indents and list_indents[-1] > line.indent:
                list_indents.pop()
            if not list_indents or list_indents[-1] < line.indent:
                list_indents.append(line.indent)
        else:
            list_indents = [indent for indent in list_indents if indent < line.indent]
        line.depth = max(len(list_indents) - 1, 0)
        if not previous:
            continue
        are_sentences = _SENTENCE_END.search(previous.written) and _SENTENCE_END.search(line.written)
        if line.indent and not list_indents and not are_sentences:
            line.is_code = True
        if _COLUMN_GAP.search(previous.text) and _has_columns(line):
            previous.is_code = True
            line.is_code = True


def _has_columns(line: _Line) -> bool:
    return bool(_COLUMN_GAP.search(line.text)) and "|" not in line.text and not _SENTENCE_END.search(line.text)


def _restore_meaningful_markers(items: list[_Line], unmarked_text: str) -> None:
    """Put back into each item's text a marker that may be a sign, or a number that may be more than a position."""
    bullets = {item.marker for item in items}
    has_pros_and_cons = "+" in bullets and len(bullets.intersection(_SIGNS)) > 1
    before_words = {item.marker for item in items if not _AMOUNT.match(item.text)}
    numbered = [item for item in items if item.marker.isdigit()]
    keeps_numbers = bool(numbered) and (not _only_count(numbered) or _refers_to_items(unmarked_text, len(numbered)))
    for item in items:
        if item.marker.isdigit() and keeps_numbers:
            item.text = f"{item.marker}. {item.text}"
        elif item.marker in _SIGNS and (has_pros_and_cons or item.marker not in before_words):
            item.text = f"{item.marker} {item.text}"


def _only_count(numbered: list[_Line]) -> bool:
    """Return whether each list is numbered 1, 2, 3 and so on. A lone "1." may be a date or an answer."""
    for depth in {item.depth for item in numbered}:
        numbers = [int(item.marker) for item in numbered if item.depth == depth]
        for before, number, after in zip([0, *numbers], numbers, [*numbers[1:], 0], strict=False):
            is_in_sequence = after == 2 if number == 1 else number == before + 1
            if not is_in_sequence:
                return False
    return True


def _refers_to_items(text: str, count: int) -> bool:
    numbers = (match[1] or match[2] for match in _ITEM_REFERENCE.finditer(text))
    return bool(_MENTIONS_NUMBERING.search(text)) or any(not n.isdigit() or int(n) <= count for n in numbers)


def _singles_out_an_item(lines: list[_Line]) -> bool:
    """Return whether some items are emphasised whole and others are not, as the right choice of a quiz may be."""
    if any(_OPTIONS_ON_ONE_LINE.search(line.text) for line in lines):
        return True
    items = [_OPTION.sub("", line.text, count=1) for line in lines if line.marker or _OPTION.match(line.text)]
    return len({item.endswith(("*", "_")) and not re.search(r"\s[*_]", item) for item in items}) > 1


def _normalize_prose(text: str, keeps_emphasis: bool) -> list[str]:
    """Return the text on one line and without emphasis, followed by each piece of inline code as it was written."""
    code = _INLINE_CODE.findall(text)
    text = _INLINE_CODE.sub(_PLACEHOLDER, text)
    # "10" above "200" are two numbers, and "10 200" may be one.
    parts = [" ".join(part.split()) for part in _BREAK_BETWEEN_NUMBERS.split(text)]
    if not keeps_emphasis:
        parts = [_remove_emphasis(part) for part in parts]
    return ["\n".join(map(remove_spaces_beside_chinese, parts)), *code]


def _remove_emphasis(text: str) -> str:
    def unwrap(match: re.Match[str]) -> str:
        has_words = any(character.isalnum() or character == _PLACEHOLDER for character in match[2])
        return match[2] if has_words and not _PYTHON_NAME.fullmatch(match[0]) else match[0]

    for _ in range(2):  # Bold may hold italics.
        text = _EMPHASIS.sub(unwrap, _HTML_EMPHASIS.sub(unwrap, text))
    return text
