"""Finds the claims of a plain text, sentence by sentence, and what each one cites."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import Literal

from sentencex import segment

from evalgate.checks.claims import Citation, Claim

_CHINESE = re.compile("[\u3400-\u9fff]")
_LIST_MARK = re.compile(
    r"^[\s>]*(?:[-*+•·]\s+|\**\d{1,3}(?:[.)]\**\s+|[、）]|[.．](?=[\u3400-\u9fff]))|[(（]\d{1,3}[)）])*\s*"
)
_HEADING = re.compile(r"#{1,6}\s")
_TABLE_RULE = re.compile(r"\s*\|[\s:]*-[\s:|-]*")
_FENCE = re.compile(r"\s*+(?:`{3,}+|~{3,}+) ?[a-zA-Z0-9+#._-]{0,20}(?: \w+=\S+)*\s*")
# An address begins in ASCII. Chinese in round brackets has no spaces either, but is prose.
_LINK = r'\((?=[!-~]{3})(?:[^()\s]|\([^()\s]{0,200}+\)){0,2000}+(?: "[^"]{0,200}")?\)'
_BRACKETS = re.compile(r"`[^`\n]{1,500}`|\\?[\[【［]\^?([^\[\]【】［］\n]{1,200}?)\\?[\]】］]" + f"({_LINK})?")
_PAGE = re.compile(r"pp?\. ?\d+(?:[-–]\d+)?")
_SEPARATOR = re.compile(r"\s*[,;，；、]\s*")
_RANGE = re.compile(r"(\d{1,3})\s*[-–]\s*(\d{1,3})")
_NOT_IDS = frozenset({"sic", "x"})
# A marker stands in the sentence as one private-use character while the text is split.
_STAND_IN = "\ue000"
_LEADING = re.compile(rf"^(?:[\s,，(（]*{_STAND_IN}[)）]?)+")
_STAND_INS = re.compile(rf" ?{_STAND_IN}(?:[ ,，]*{_STAND_IN})*")
_SPARE_SPACE = re.compile(r" (?=[\s,;:!?。，；：！？]|\.(?!\d))")
_STOP = r"[.!?。！？][\"'”’*_)）」]{0,4}+"
_MARKERS = rf"(?:[ ,]{{0,2}}{_STAND_IN})++"
# A marker beside a full stop ends a sentence even where the splitter would run on: after `etc.`, or inside quotes.
_SURE_END = re.compile(
    rf"{_STOP}{_MARKERS}(?![ ,;]*+[a-z])|{_STAND_IN}{_STOP}(?= ++[A-Z])|[.!?。！？]\*++(?= ++[A-Z*])"
    # So does a capital after an abbreviation that closes a phrase, or after a whole sentence in round brackets.
    r"|(?:\b(?:etc|no|Inc|Ltd|Corp)|\d ?(?:min|sec|hr))\.(?= ++[A-Z][a-z])|(?<=[a-z\d]{2})\.\)(?= ++[A-Z][a-z])"
    # And one after a letter that names something, which the splitter takes for an initial.
    r"|\b(?i:plan|option|tier|type|grade|class|zone|group|appendix|annex|exhibit|schedule) [A-Z]\.(?= ++[A-Z][a-z])"
)
# The splitter's time grows with the square of its input, so it is given a long line in parts.
_PART = re.compile(r".{1,2000}$|.{1,2000}(?:[.!?] |[。！？])|.{1,2000}\s|.{1,2000}")
# The splitter takes all that lies between two inch marks for one quotation.
_INCH, _QUOTED_OR_INCH = "\ue001", re.compile(r'(?<!\d)"[^"]*"|(")')
# It also ends a sentence at the point of `.50`.
_POINT, _BARE_POINT = "\ue002", re.compile(r"(?<![^\s(（$€£¥+±<>=~−为是约-])\.(?=\d)")
# And at the point of an item's name, which is kept because it could be a figure.
_ITEM_NAME = re.compile(r"^(\**(?i:step \d{1,2}|\d{1,2}(?:\.\d{1,2}){1,3}|[ivx]{1,4}|[a-z]))\.(?=\** +\w)")
_NUMERAL = re.compile(r"(?<![0-9A-Za-z.,$/-])\*{0,2}([1-9]\d?)[.．](?:\*{0,2} +(?=\S)|(?=[\u3400-\u9fff]))")
_ENDS_ITEM = re.compile(r"(?:[\n。；！？】]|[.;!?\]][\"”*)]{0,3} )[ \t>]*$")
_OPENS_LIST = re.compile(r"[:：]\** *$")
_HTML_BREAK = re.compile(r"</?(?:p|li|ul|ol|div)>|<br ?/?>", re.IGNORECASE)
_NAMED = re.compile(r"^(?:(?:sources?|refs?|see|doc)(?:: ?| )|(?:来源|参见)[:： ]?)", re.IGNORECASE)
_RESERVED = re.compile(f"[{_STAND_IN}{_INCH}{_POINT}]")
_MARKED_NUMBERING = re.compile(rf"^\d{{1,3}}((?: ?{_STAND_IN})+)(?:[.)]\s+|[、）])(?=[^\s{_STAND_IN}])")
# Words in brackets that open a line, as in 【重要提示】 or `[Note] …`, head it.
_LABEL = re.compile(r"[\s#*>+•·-]*+[\[【［]([\u3400-\u9fff]{1,20}|[A-Z][a-z]{1,20}(?=.[*:\s]*+\w))[\]】］][*:：\s]*")


def from_text(text: str, is_id: Callable[[str], bool]) -> list[Claim]:
    """Each sentence is a claim. Code belongs to the claim before it, and so does a marker that stands alone."""
    found: list[tuple[list[str], list[str]]] = []
    waiting: list[str] = []
    references = cache(partial(_references, is_id=is_id))
    for line, kind in _lines(_without_numerals(_RESERVED.sub(" ", text))):
        if kind == "code" and found:
            found[-1][0].append(line)
            continue
        line = _LIST_MARK.sub("", line, count=1)
        label = _label_end(line, is_id)
        marked, markers = _mark(line[label:], references)
        # A label is read with the words that it heads. Alone on its line, it is a heading.
        marked = _MARKED_NUMBERING.sub(r"\1", line[:label] + marked) if marked else ""
        if not markers and (kind == "header" or _HEADING.match(marked)) and not _asserts(marked):
            continue
        for sentence, refs in _sentences(marked, iter(markers)):
            if any(character.isalnum() for character in sentence):
                found.append(([sentence], refs if found else waiting + refs))
            else:
                (found[-1][1] if found else waiting).extend(refs)
    return [
        Claim(n, f"sentence {n + 1}", "\n".join(lines), [Citation(ref) for ref in dict.fromkeys(refs)])
        for n, (lines, refs) in enumerate(found)
    ]


def markers_in(text: str, is_id: Callable[[str], bool]) -> Iterator[re.Match[str]]:
    """Each citation marker, where it stands."""
    for line in re.finditer(r".+", text):
        for found in _BRACKETS.finditer(text, line.start() + _label_end(line[0], is_id), line.end()):
            if found[1] and _references(found[1].strip(), bool(found[2]), is_id):
                yield found


def _label_end(line: str, is_id: Callable[[str], bool]) -> int:
    return label.end() if (label := _LABEL.match(line)) and not is_id(label[1]) else 0


def _asserts(heading: str) -> bool:
    """A heading is a claim if it counts, or is written as a statement."""
    words = _LIST_MARK.sub("", heading.lstrip("# "))
    return bool(re.search(r"\d", words)) or words.rstrip("*# ").endswith((".", "!", "。", "！"))


def _without_numerals(text: str) -> str:
    """Takes the numerals out of a list that runs on within a line. Only their sequence tells them from figures."""
    lists: list[list[re.Match[str]]] = []
    loose = set()
    for item in _NUMERAL.finditer(text):
        before = ("\n" + text[: item.start()]) if item.start() < 12 else text[item.start() - 12 : item.start()]
        if item[1] == "1" and (_ENDS_ITEM.search(before) or _OPENS_LIST.search(before)):
            lists.append([item])
        elif lists and int(item[1]) == len(lists[-1]) + 1:
            if _ENDS_ITEM.search(before):
                lists[-1].append(item)
                loose.discard(len(lists))
            else:
                loose.add(len(lists))  # It may go on without stops, and half a sequence would pass for figures.
    sure = {item.start() for n, items in enumerate(lists, 1) if len(items) > 1 and n not in loose for item in items}
    # The numeral is replaced by what it holds of a bold span that goes on after it.
    return _NUMERAL.sub(lambda item: "*" * (item[0].count("*") % 4) if item.start() in sure else item[0], text)


def _lines(text: str) -> Iterator[tuple[str, Literal["prose", "code", "header"]]]:
    """A header is the first row of a table."""
    lines = text.splitlines()
    fences = [n for n, line in enumerate(lines) if _FENCE.fullmatch(line)]
    # A fence that is never closed, or that opens the answer, hides nothing from the checks.
    blocks = [range(start, end) for start, end in zip(fences[::2], fences[1::2], strict=False) if start]
    code, fence = {n for block in blocks for n in block}, set(fences)
    for n, (line, below) in enumerate(pairwise([*lines, ""])):
        if not line.strip() or n in fence:
            continue
        if n in code:
            yield line, "code"
        elif "|" in line:
            yield line, "header" if _TABLE_RULE.fullmatch(below) else "prose"
        else:
            yield from ((part, "prose") for part in _HTML_BREAK.split(line))


def _mark(line: str, references: Callable[[str, bool], list[str]]) -> tuple[str, list[list[str]]]:
    """The line with a stand-in for each citation marker, and the references of each."""
    markers = []

    def replace(found: re.Match[str]) -> str:
        if not (refs := references(found[1].strip(), bool(found[2])) if found[1] else None):
            return found[0]
        markers.append(refs)
        return _STAND_IN

    return _BRACKETS.sub(replace, line), markers


def _references(inside: str, link: bool, is_id: Callable[[str], bool]) -> list[str]:
    if is_id(inside):
        return [inside]
    parts = [part for part in _SEPARATOR.split(inside) if part and (is_id(part) or not _PAGE.fullmatch(part))]
    parts = [bare if not is_id(part) and is_id(bare := _NAMED.sub("", part)) else part for part in parts]
    refs: list[str] = []
    cites = any(is_id(part) or part.isdecimal() for part in parts)
    for part in parts:
        if not is_id(part) and (span := _RANGE.fullmatch(part)) and 0 < int(span[2]) - int(span[1]) <= 50:
            refs += map(str, range(int(span[1]), int(span[2]) + 1))
        elif cites or (not link and _looks_like_id(part)):
            refs.append(part)
    return refs


def _looks_like_id(part: str) -> bool:
    """An invented source must not pass for prose: one word counts, and so does `Source 9`, but not `60 days`."""
    words = len(part.split())
    if words == 1:
        return part.casefold() not in _NOT_IDS and any(character.isalnum() for character in part)
    return words <= 3 and not part[0].isdigit() and any(character.isdigit() for character in part)


def _sentences(marked: str, markers: Iterator[list[str]]) -> Iterator[tuple[str, list[str]]]:
    for n, sentence in enumerate(_split(marked)):
        # A marker after the full stop belongs to the sentence before it.
        cut = leading.end() if n and (leading := _LEADING.match(sentence)) else 0
        for part in filter(None, (sentence[:cut], sentence[cut:])):
            refs = [ref for _ in range(part.count(_STAND_IN)) for ref in next(markers)]
            # A space keeps `3[1]5` from becoming 35.
            yield _SPARE_SPACE.sub("", _STAND_INS.sub(" ", part)).strip(), refs


def _split(line: str) -> Iterator[str]:
    line = _ITEM_NAME.sub(rf"\1{_POINT}", line)
    line = _QUOTED_OR_INCH.sub(lambda found: _INCH if found[1] else found[0], _BARE_POINT.sub(_POINT, line))
    language = "zh" if _CHINESE.search(line) else "en"
    for stretch in _SURE_END.sub("\\g<0>\n", line).split("\n"):
        for part in _PART.findall(stretch):
            yield from (sentence.replace(_INCH, '"').replace(_POINT, ".") for sentence in segment(language, part))
