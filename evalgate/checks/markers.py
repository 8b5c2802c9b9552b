"""Finds the citation markers in plain text, and the sources that each one refers to.

A *marker* is a citation in brackets, such as `[1]`, `[DOC-7, DOC-9]`, `[doc2]`, `【4:0†DOC-7】` or `(Source: DOC-7)`. A
*ref* is one source as a marker names it: an id, or a position among the offered passages. Brackets also hold prose,
links and the names of buttons, so the functions here take the `SourceNames` that the answer can cite.
"""

import re
from collections.abc import Iterator

from evalgate.checks.source_names import SourceNames
from evalgate.checks.statement_cues import DIGIT, states_something

# The target of a Markdown link: `(https://example.com/a_(b) "A title")`. It must begin in ASCII, because Chinese in
# round brackets has no spaces either, but is prose.
_LINK_TARGET = r'\((?=[!-~]{3})(?>[^()\s]|\([^()\s]{0,200}+\)){0,2000}+(?: "[^"]{0,200}")?\)'
# Whatever may be a marker.
_BRACKETS = re.compile(
    r"(?=[`\\\[【［(（S来])(?:"  # The first characters, by which most positions are rejected quickly.
    r"`[^`\n]{1,500}`"  # Inline code, which is matched only so that its brackets are skipped.
    r"|\\?[\[【［]\^?(?P<inside>[^\[\]【】［］\n]{1,200}?)\\?[\]】］]"  # `[1]`, `[^1]`, `\[1\]` or `【1】`
    rf"(?P<link>{_LINK_TARGET})?"
    r"|[(（](?P<round>(?>[^()（）\[【［`\n]|\([^()\[\n]{1,40}+\)){2,200}+)[)）]"  # `(Source: DOC-7)`
    # `It is so. Source: DOC-7.`
    r"|(?:(?<=[。！？])|(?<=[.!?] )|(?<=[.!?] [*_])|(?<=[.!?] \*\*))(?P<closing>(?:Sources?|来源)[:：][^\n]{1,200}+)$)"
)
_BRACKET_OR_COLON = re.compile(r"[\[【［(（:：]")
# Words in brackets that open a line as its label, as in `【重要提示】` or `[Note] Refunds take a week.`
_LABEL = re.compile(r"[\s#*>+•·-]*+[\[【［]([\u3400-\u9fff]{1,20}|[A-Z][a-z]{1,20}(?=.[*:\s]*+\w))[\]】］][*:：\s]*")
_SEPARATOR = re.compile(r"\s*(?:[,;，；、|]| and | & )\s*")
# A place within a source, such as `p. 4`, `pp. 4-6` or `Section 2.1`.
_PLACE = re.compile(
    r"(?:pp?\.|pages?|sec(?:tion|\.)|§|ch(?:apter|\.)|para(?:graph|\.)|lines?|table|clause) ?\d[\d.–-]*"
    r"|第.{1,6}[页条章节]",
    re.IGNORECASE,
)
# Words that introduce a source. After those in the group, whatever follows is meant as a source.
_INTRODUCTION = re.compile(
    r"(?P<certain>(?:sources?|ref(?:erence)?s?|cit(?:e|ation)s?|doc(?:ument)?s?) ?[:：]|(?:资料)?(?:来源|出处)[:：])\s*"
    r"|(?:sources?|refs?\.?|see(?: also)?|per|from|doc(?:ument)?|article|(?:source )?id)(?:: ?| )"
    r"|(?:来源|参见|见)[:： ]?",
    re.IGNORECASE,
)
# A position with a word for a passage: `Source 1`, `doc1`, `passage #2`. With a hyphen, as in `DOC-1`, it is an id.
_NAMED_POSITION = re.compile(
    r"(?:(?:source|doc|document|passage|context|chunk|ref|reference|citation)s?|来源|文档|资料|(?=#))[ _]?#?(\d{1,3})",
    re.IGNORECASE,
)
# A citation of OpenAI's file search: `4:0†name`, where 0 counts the results from zero, or `1†name`.
_FILE_SEARCH = re.compile(r"(?:\d{1,4}:(?P<result>\d{1,3})|(?P<position>\d{1,3}))†(?P<name>.*)")
_NO_FILE_NAME = re.compile(r"(?:source|L\d+(?:-L\d+)?)?")
# What parts an id from its title or from a place in it: `KB-1: Refunds`, `Refunds - KB-1`, `KB-1#2`.
_DESCRIPTION_MARK = re.compile(r": | [-–—] |#")
_ID_LIKE = re.compile(r"[A-Za-z]{1,20}[-_]\d{1,12}|[\w-]{1,80}\.(?:pdf|md|txt|html?|docx?)")
# A range of positions, such as `1-3`.
_RANGE = re.compile(r"(\d{1,3})\s*[-–]\s*(\d{1,3})")
# A word with a digit in it, which may be an id.
_WORD_WITH_DIGIT = r"(?<![A-Za-z\d_/.-])[A-Za-z][A-Za-z_-]{0,40}+\d(?>[A-Za-z\d_-]|\.(?=[a-z\d])){0,40}+"
_POSSIBLE_ID = re.compile(_WORD_WITH_DIGIT)
# An id that a sentence gives as its source: `According to KB-1`, `KB-1 says`.
_ATTRIBUTION = re.compile(
    r"(?:\b(?:[Aa]ccording to|[Ss]ources?:|[Pp]er|[Ss]ee|[Bb]ased on|(?:stated|described|noted|explained) in) |根据 ?)"
    rf"(?:(?:the )?(?:article|document|source) )?\**({_WORD_WITH_DIGIT}"
    rf"|(?:[Ss]ource|[Dd]ocument|[Pp]assage) \d{{1,3}}\b)"
)
# What surrounds the name of a button, key or placeholder: `Click [Save]`, `[Orders] > [Returns]`, `Dear [Name]`.
_BEFORE_CONTROL = re.compile(
    r"(?:\b(?:click|tap|press|hit|select|choos|open|pick|toggl|enabl|disabl|check|tick|typ|enter|replac)(?:e|e?s|ed"
    r"|ing)?"
    r"(?: on)?(?: the)?|\b(?:go|goes|going|navigate|head|switch) to|\b(?:under|then|dear|hi|hello)"
    r"|(?<=[\]】*] )(?:>|→|->|\+|or|and)|(?<=[\]】])[>→+]|点击|单击|选择|按下?|打开|进入)[ *\"“]*$",
    re.IGNORECASE,
)
_AFTER_CONTROL = re.compile(r"[ *\"”]*(?:(?:button|tab|menu|key|icon|link|field|option|page|screen)\b|[>→+]|按钮|页面)")
_LOOK_BACK = 24
_MAX_RANGE_SPAN = 50
_MAX_WORDS_IN_ID = 3
_NOT_IDS = frozenset({"sic", "x"})
"""`[sic]` marks a quotation, and `[x]` is a ticked box."""
# Two or more words, of which the first has a capital.
_TITLE = re.compile(r"[A-Z][a-z]+(?: [A-Za-z]+)+")


def find_markers(text: str, names: SourceNames) -> Iterator[re.Match[str]]:
    """Yield a match for each citation marker in a text."""
    reader = MarkerReader(names)
    for line in re.finditer(r".+", text):
        start = line.start() + find_label_end(line[0], names)
        for marker, _ in reader.find_in_line(text, start, line.end()):
            yield marker


def find_label_end(line: str, names: SourceNames) -> int:
    """Return the offset just after a label such as `[Note]` that opens the line, or 0 if there is none."""
    label = _LABEL.match(line)
    return label.end() if label and not names.is_id(label[1]) else 0


def is_id_like(name: str) -> bool:
    """Return whether a name can hardly be anything but an id or a file's name, as `FAQ-7` and `prices.pdf` are."""
    return bool(_ID_LIKE.fullmatch(name))


class MarkerReader:
    """Reads the markers of one answer. Each distinct marker is parsed once."""

    def __init__(self, names: SourceNames) -> None:
        self.names = names
        self._refs_by_marker: dict[str, list[str]] = {}

    def find_in_line(self, text: str, start: int, end: int) -> Iterator[tuple[re.Match[str], list[str]]]:
        """Yield each marker between two offsets of one line, with its refs."""
        if not _BRACKET_OR_COLON.search(text, start, end):  # A quick test, which spares most lines the slow one.
            return
        for match in _BRACKETS.finditer(text, start, end):
            if match[0] not in self._refs_by_marker:
                self._refs_by_marker[match[0]] = self._parse(match)
            refs = self._refs_by_marker[match[0]]
            if refs and not self._is_control(match, refs):
                yield match, refs

    def find_attributions(self, sentence: str) -> list[str]:
        """Return the refs that a sentence gives without brackets, as in "According to KB-1, it is free"."""
        if not DIGIT.search(sentence):
            return []
        refs = []
        for name in _ATTRIBUTION.findall(sentence):
            refs += self._parse_name(name) or self.find_ids(name)
        return refs

    def find_ids(self, text: str) -> list[str]:
        """Return the words of a text that are ids with a digit in them, or are built like the known ones."""
        words = _POSSIBLE_ID.findall(text)
        return [self.names.resolve(word) or word for word in words if self.names.resembles_id(word)]

    def parse_named_sources(self, text: str) -> list[str]:
        """Return the refs in a text that is meant to name sources, such as what follows `Source:`.

        Beside a recognised source, words that look like no id or title describe it. If none is recognised, the whole
        text is an unknown source.
        """
        text = text.strip(" *_.。")
        whole = self._parse_name(text)
        if whole:
            return whole
        refs = []
        for part in _split_parts(text.replace("][", ",")):
            name = part.strip("[]【】")
            is_title = self.names.has_titles and name.istitle() and not any(map(str.isdecimal, name))
            refs += self._parse_name(name) or self.find_ids(name) or ([name] if is_title or is_id_like(name) else [])
        refs += [title for title in self.find_unknown_titles(text) if title not in refs]
        return refs or ([text] if any(map(str.isalnum, text)) else [])

    def find_unknown_titles(self, text: str) -> list[str]:
        """Return what reads as a title and is none, in a text that lists it beside a known title.

        In "Refund policy, Ledger manual" that is the second part. After an id, such words may be its description.
        """
        parts: list[str] = []
        for piece in re.split("[,;]", text):
            name = piece.strip(" *_.")
            parts += [name] if self.names.resolve(name) else name.removeprefix("and ").split(" and ")
        if not any(self.names.resolve(part) and not self.names.is_id(part) for part in parts):
            return []
        return [part for part in parts if _TITLE.fullmatch(part) and not self.names.resolve(part)]

    def _parse(self, match: re.Match[str]) -> list[str]:
        """Return the refs in a pair of brackets, or an empty list if they are no citation."""
        inside = (match["inside"] or match["round"] or match["closing"] or "").strip()
        if match["inside"] and (inside.isdecimal() or self.names.is_id(inside)):
            return [inside]
        inside = inside.strip("*_")
        introduction = _INTRODUCTION.match(inside)
        if introduction and introduction["certain"]:
            named = inside[introduction.end() :]
            # A marker's words are hidden from the other checks, so one with a figure in it must stay in its sentence.
            is_statement = states_something(named) and any(map(str.isdecimal, named)) and not self.names.resolve(named)
            if not is_statement:
                return self.parse_named_sources(named)
        if match["inside"]:
            return self._parse_square(inside, is_link=bool(match["link"]))
        return self._parse_round(inside)

    def _parse_square(self, inside: str, is_link: bool) -> list[str]:
        """Parse the text in square brackets. If one part is a known source or a number, every part counts as a ref.

        In the text of a Markdown link, a part that only looks like an id does not count.
        """
        file_search = _FILE_SEARCH.fullmatch(inside)
        if file_search:
            return [self._parse_file_search(file_search)]
        whole = self._parse_name(inside)
        if whole:
            return whole
        described = [self.names.resolve(half) for half in _DESCRIPTION_MARK.split(inside, maxsplit=1)]
        if any(described) and not states_something(inside) and len(self.find_ids(inside)) < 2:
            return self.find_ids(inside) or [ref for ref in described if ref]
        parts = _split_parts(inside)
        recognised = [self._parse_name(part) for part in parts]
        is_citation = any(recognised)
        refs = []
        for part, part_refs in zip(parts, recognised, strict=True):
            if part_refs:
                refs += part_refs
            elif is_citation or self.names.resembles_id(part) or (not is_link and _looks_like_id(part)):
                refs.append(part)
        return refs

    def _parse_round(self, inside: str) -> list[str]:
        """Parse the text in round brackets, which mostly hold prose. Every part must be an id or a named position."""
        if not any(map(str.isdecimal, inside)):
            return []
        refs: list[str] = []
        for part in _split_parts(inside):
            bare = _remove_introduction(part)
            if self.names.resembles_id(bare):
                refs.append(self.names.resolve(bare) or bare)
            elif bare.startswith("#"):  # `(#1)` is as often a rank.
                return []
            elif _NAMED_POSITION.fullmatch(part) or _NAMED_POSITION.fullmatch(bare) or (refs and part.isdecimal()):
                refs += self._parse_name(part)
            else:
                return []
        return refs

    def _parse_name(self, name: str) -> list[str]:
        """Return the refs of a known source's name, a position or a range of positions, or else an empty list."""
        for candidate in dict.fromkeys((name, _remove_introduction(name))):
            ref = self.names.resolve(candidate)
            if ref:
                return [ref]
            position = _NAMED_POSITION.fullmatch(candidate)
            if position:  # Where the ids are `doc2` and `doc5`, `doc1` is an invented id and no position.
                return [candidate if self.names.resembles_id(candidate) else position[1]]
            positions = [candidate] if candidate.isdecimal() else _expand_range(candidate)
            if positions:
                return positions
        return []

    def _parse_file_search(self, match: re.Match[str]) -> str:
        name = match["name"].strip()
        if not _NO_FILE_NAME.fullmatch(name):
            return self.names.resolve(name) or name
        return match["position"] or str(int(match["result"]) + 1)

    def _is_control(self, match: re.Match[str], refs: list[str]) -> bool:
        """Return whether square brackets hold the name of a button, key or placeholder, as in `Click [Save]`."""
        inside = match["inside"]
        if not inside or refs[0].isdecimal() or len(refs) > 1:
            return False
        if self.names.is_id(inside) or self.names.resembles_id(inside) or _INTRODUCTION.match(inside):
            return False
        before = _BEFORE_CONTROL.search(match.string, max(0, match.start() - _LOOK_BACK), match.start())
        is_control = bool(before or _AFTER_CONTROL.match(match.string, match.end()))
        return is_control and not re.search(r"[-_]\d", inside)  # `[F5]` is a key, but `[DOC-5]` is an id.


def _split_parts(inside: str) -> list[str]:
    """Split the text in brackets at commas and "and", dropping places such as a page number."""
    parts = (part.strip("*") for part in _SEPARATOR.split(inside))
    return [part for part in parts if part and not _PLACE.fullmatch(part)]


def _remove_introduction(name: str) -> str:
    introduction = _INTRODUCTION.match(name)
    return name[introduction.end() :] if introduction else name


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

    A single word does, and so does `Memo 9`, but `60 days` does not.
    """
    word_count = len(part.split())
    if word_count == 1:
        return part.casefold() not in _NOT_IDS and any(character.isalnum() for character in part)
    return word_count <= _MAX_WORDS_IN_ID and not part[0].isdigit() and any(character.isdigit() for character in part)
