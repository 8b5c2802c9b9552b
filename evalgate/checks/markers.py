"""Finds the citation markers in plain text, and the sources that each one refers to.

A *marker* is a citation in square brackets, such as `[1]`, `[DOC-7, DOC-9]`, `[1-3]` or `【来源：A】`. A *ref* is one
source as a marker names it: an id, or a position among the offered passages. Brackets also hold prose and links, so the
functions here take `is_id`, which says whether a text is the id of a known source.
"""

import re
from collections.abc import Callable, Iterator

IsSourceId = Callable[[str], bool]

# The target of a Markdown link: `(https://example.com/a_(b) "A title")`. It must begin in ASCII, because Chinese in
# round brackets has no spaces either, but is prose.
_LINK_TARGET = r'\((?=[!-~]{3})(?:[^()\s]|\([^()\s]{0,200}+\)){0,2000}+(?: "[^"]{0,200}")?\)'
BRACKETS = re.compile(
    r"`[^`\n]{1,500}`"  # Inline code, which is matched only so that its brackets are skipped.
    r"|\\?[\[【［]\^?(?P<inside>[^\[\]【】［］\n]{1,200}?)\\?[\]】］]"  # `[1]`, `[^1]`, `\[1\]` or `【1】`
    rf"(?P<link>{_LINK_TARGET})?"
)
"""Matches whatever may be a marker. `parse_refs` decides whether it is one."""
# Words in brackets that open a line as its label, as in `【重要提示】` or `[Note] Refunds take a week.`
_LABEL = re.compile(r"[\s#*>+•·-]*+[\[【［]([\u3400-\u9fff]{1,20}|[A-Z][a-z]{1,20}(?=.[*:\s]*+\w))[\]】］][*:：\s]*")
_SEPARATOR = re.compile(r"\s*[,;，；、]\s*")
# A page number, such as `p. 4` or `pp. 4-6`.
_PAGE = re.compile(r"pp?\. ?\d+(?:[-–]\d+)?")
# A word that introduces an id, as in `Source: DOC-7` or `see DOC-7`.
_INTRODUCTION = re.compile(r"^(?:(?:sources?|refs?|see|doc)(?:: ?| )|(?:来源|参见)[:： ]?)", re.IGNORECASE)
# A range of positions, such as `1-3`.
_RANGE = re.compile(r"(\d{1,3})\s*[-–]\s*(\d{1,3})")
_MAX_RANGE_SPAN = 50
_MAX_WORDS_IN_ID = 3
_NOT_IDS = frozenset({"sic", "x"})
"""`[sic]` marks a quotation, and `[x]` is a ticked box."""


def find_markers(text: str, is_id: IsSourceId) -> Iterator[re.Match[str]]:
    """Yield a match for each citation marker in a text."""
    for line in re.finditer(r".+", text):
        start = line.start() + find_label_end(line[0], is_id)
        for match in BRACKETS.finditer(text, start, line.end()):
            if match["inside"] and parse_refs(match["inside"], bool(match["link"]), is_id):
                yield match


def find_label_end(line: str, is_id: IsSourceId) -> int:
    """Return the offset just after a label such as `[Note]` that opens the line, or 0 if there is none."""
    label = _LABEL.match(line)
    return label.end() if label and not is_id(label[1]) else 0


def parse_refs(inside: str, is_link: bool, is_id: IsSourceId) -> list[str]:
    """Return the refs in the text inside a pair of brackets, or an empty list if it is no citation.

    If one part is a known id or a number, every part counts as a ref. `is_link` says that the brackets hold the text of
    a Markdown link, where a part that only looks like an id does not count.
    """
    inside = inside.strip()
    if is_id(inside):
        return [inside]
    parts = _split_parts(inside, is_id)
    is_citation = any(is_id(part) or part.isdecimal() for part in parts)
    refs = []
    for part in parts:
        positions = [] if is_id(part) else _expand_range(part)
        if positions:
            refs += positions
        elif is_citation or (not is_link and _looks_like_id(part)):
            refs.append(part)
    return refs


def _split_parts(inside: str, is_id: IsSourceId) -> list[str]:
    """Split the text in brackets at commas, dropping page numbers and the words that introduce a known id."""
    parts = []
    for part in filter(None, _SEPARATOR.split(inside)):
        if is_id(part):
            parts.append(part)
        elif not _PAGE.fullmatch(part):
            bare = _INTRODUCTION.sub("", part)
            parts.append(bare if is_id(bare) else part)
    return parts


def _expand_range(part: str) -> list[str]:
    """Return each position in a range such as `1-3`, or an empty list if the text is no such range."""
    match = _RANGE.fullmatch(part)
    if not match:
        return []
    first, last = map(int, match.groups())
    if not 0 < last - first <= _MAX_RANGE_SPAN:
        return []
    return [str(position) for position in range(first, last + 1)]


def _looks_like_id(part: str) -> bool:
    """Return whether an unknown text looks like an id, so that an invented source cannot pass for prose.

    A single word does, and so does `Source 9`, but `60 days` does not.
    """
    word_count = len(part.split())
    if word_count == 1:
        return part.casefold() not in _NOT_IDS and any(character.isalnum() for character in part)
    return word_count <= _MAX_WORDS_IN_ID and not part[0].isdigit() and any(character.isdigit() for character in part)
