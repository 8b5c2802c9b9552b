"""Finds the claims of an answer, and what each one cites."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sentencex import segment

_CHINESE = re.compile("[\u3400-\u9fff]")
_LIST_MARK = re.compile(
    r"^[\s>]*(?:[-*+•·]\s+|\d{1,3}(?:[.)]\s+|[、）]|[.．](?=[\u3400-\u9fff]))|[(（]\d{1,3}[)）])*\s*"
)
_BRACKETS = re.compile(r"`[^`\n]{1,500}`|\\?[\[【［]\^?([^\[\]【】［］\n]{1,200}?)\\?[\]】］](\([^()\s]{0,2000}\))?")
_SEPARATOR = re.compile(r"\s*[,;，；、]\s*")
_RANGE = re.compile(r"(\d{1,3})\s*[-–]\s*(\d{1,3})")
_NOT_IDS = frozenset({"sic", "x"})
# A marker stands in the sentence as one private-use character while the text is split.
_STAND_IN = "\ue000"
_LEADING = re.compile(rf"^(?:[\s,，(（]*{_STAND_IN}[)）]?)+")
_STAND_INS = re.compile(rf" ?{_STAND_IN}(?:[ ,，]*{_STAND_IN})*")
_AFTER_STOP = re.compile(rf"([.!?。！？][\"'”’*]*)((?:[ ,]{{0,2}}{_STAND_IN})+)")


class Unreadable(Exception):
    """The output lacks the shape that a check needs. The check is SKIPPED, with this as its message."""


@dataclass(slots=True)
class Citation:
    ref: str
    """An id or a position, as the answer wrote it."""
    quote: str | None = None


@dataclass(slots=True)
class Claim:
    index: int
    where: str
    text: str
    """Without citation markers or list numbering."""
    citations: list[Citation]
    type: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    """Every key of a JSON claim."""


def from_json(value: Any) -> list[Claim]:
    claims = []
    for n, claim in enumerate(_shaped(value, list, "claims") or ()):
        where = f"claims[{n}]"
        fields = _shaped(claim, dict, where) or {}
        citations = []
        for item in _shaped(fields.get("citations"), list, where, ".citations") or ():
            cited = _shaped(item, dict, where, ".citations[]") or {}
            source = cited.get("source")
            ref = str(source) if type(source) is int else _shaped(source, str, where, ".citations[].source")
            if ref and (ref := ref.strip()):
                citations.append(Citation(ref, _shaped(cited.get("quote"), str, where, ".citations[].quote")))
        text, kind = _shaped(fields.get("text"), str, where, ".text"), _shaped(fields.get("type"), str, where, ".type")
        claims.append(Claim(n, where, text or "", citations, kind, fields))
    return claims


def from_text(text: str, is_id: Callable[[str], bool]) -> list[Claim]:
    """Each sentence is a claim. A heading is one only if it cites or counts, and code belongs to the claim before."""
    claims: list[Claim] = []
    for line, is_code in _lines(text.replace(_STAND_IN, " ")):
        if is_code and claims:
            claims[-1].text += f"\n{line}"
            continue
        marked, markers = _mark(_LIST_MARK.sub("", line, count=1), is_id)
        if marked.startswith("#") and not markers and not re.search(r"\d", _LIST_MARK.sub("", marked.lstrip("# "))):
            continue
        for sentence, refs in _sentences(marked, iter(markers)):
            citations = [Citation(ref) for ref in refs]
            if any(character.isalnum() for character in sentence):
                claims.append(Claim(len(claims), f"sentence {len(claims) + 1}", sentence, citations))
            elif claims:
                claims[-1].citations += citations
    return claims


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    lines = text.splitlines()
    fences = [n for n, line in enumerate(lines) if line.lstrip().startswith("```") and line.count("```") == 1]
    # A fence that is never closed, or that opens the answer, hides nothing from the checks.
    blocks = [range(start, end) for start, end in zip(fences[::2], fences[1::2], strict=False) if start]
    code, fence = {n for block in blocks for n in block}, set(fences)
    return ((line, n in code) for n, line in enumerate(lines) if n not in fence and line.strip())


def _mark(line: str, is_id: Callable[[str], bool]) -> tuple[str, list[list[str]]]:
    """The line with a stand-in for each citation marker, and the references of each."""
    markers = []

    def replace(found: re.Match[str]) -> str:
        if not (refs := _references(found[1].strip(), is_id, link=bool(found[2])) if found[1] else None):
            return found[0]
        markers.append(refs)
        return _STAND_IN

    return _BRACKETS.sub(replace, line), markers


def _references(inside: str, is_id: Callable[[str], bool], link: bool) -> list[str]:
    if is_id(inside):
        return [inside]
    parts, refs = list(filter(None, _SEPARATOR.split(inside))), list[str]()
    cites = any(is_id(part) or part.isdecimal() for part in parts)
    for part in parts:
        if not is_id(part) and (span := _RANGE.fullmatch(part)) and 0 < int(span[2]) - int(span[1]) <= 50:
            refs += map(str, range(int(span[1]), int(span[2]) + 1))
        elif cites or (not link and _looks_like_id(part)):
            refs.append(part)
    return refs


def _looks_like_id(part: str) -> bool:
    """An invented source must not pass for prose: one word counts, and so do a few with a digit among them."""
    words = len(part.split())
    if words == 1:
        return part.casefold() not in _NOT_IDS and any(character.isalnum() for character in part)
    return words <= 3 and any(character.isdigit() for character in part)


def _sentences(marked: str, markers: Iterator[list[str]]) -> Iterator[tuple[str, list[str]]]:
    # A marker after the full stop belongs to the sentence before it.
    marked = _AFTER_STOP.sub(r"\2\1 ", marked)
    for n, sentence in enumerate(segment("zh" if _CHINESE.search(marked) else "en", marked)):
        cut = leading.end() if n and (leading := _LEADING.match(sentence)) else 0
        for part in filter(None, (sentence[:cut], sentence[cut:])):
            refs = [ref for _ in range(part.count(_STAND_IN)) for ref in next(markers)]
            # A space keeps `3[1]5` from becoming 35.
            yield re.sub(r" (?=[\s.,;:!?。，；：！？])", "", _STAND_INS.sub(" ", part)).strip(), refs


def _shaped(value: Any, kind: type, where: str, key: str = "") -> Any:
    if value is not None and type(value) is not kind:
        raise Unreadable(f"`{where}{key}` is {kind_of(value)}, not {kind_of(kind())}")
    return value


def kind_of(value: Any) -> str:
    names = {dict: "an object", list: "a list", str: "text", bool: "true or false", type(None): "null"}
    return names.get(type(value), "a number")
