"""What an entailment model is given to read: the windows of the sources that bear on a claim, if all is English."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

WINDOW, PREMISE = 300, 560
"""The most characters in one window, and in all the windows that are read for one claim."""

# A window ends with the first sentence or line that makes it 50 characters long, or else at a space.
_WINDOW = re.compile(
    rf"(?=\S)(?:.{{50,{WINDOW - 1}}}?(?:[.!?](?=\s)|\n)|.{{1,{WINDOW}}}(?!\S)|.{{{WINDOW}}})", re.DOTALL
)
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)*")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}\p{Common}]")
_ONLY_ENGLISH = re.compile(
    "the|and|are|were|be|been|that|this|these|those|it|its|with|from|by|or|not|you|your|our|they|their|can|would|should"
    "|may|must|have|has|does|which|what|when|how|there|if|than|about|into|more|any|each|she|his|who|after|before|within"
    "|only|yes|please|such|some|other|between|through|during"
)
_ALSO_ENGLISH = frozenset({"is", "to", "for", "of", "on"})
"""These are common in other languages too, so one of them alone shows nothing."""
_SMALL = re.compile(f"{_ONLY_ENGLISH.pattern}|is|to|for|of|on|a|an|in|as|at|was|also|s")


@dataclass(frozen=True, slots=True)
class Window:
    text: str
    """Verbatim from its source."""
    terms: frozenset[str]


@dataclass(frozen=True, slots=True)
class Evidence:
    premise: str
    """The chosen windows, in the order of the sources."""
    passage: str
    """The one that shares most with the claim."""
    overlap: float
    """The share of the claim's terms that the premise holds."""
    new_number: bool
    """The claim has digits that the premise lacks."""


def windows(source: str) -> list[Window]:
    return [Window(text.rstrip(), _terms(text)) for text in _WINDOW.findall(source)]


def evidence(claim: str, among: Sequence[Window]) -> Evidence:
    """Takes the windows that cover the claim's terms, rare ones first, then their neighbours while there is room."""
    wanted = _terms(claim)
    chosen: list[int] = []
    room = PREMISE
    for n in _candidates(wanted, among, chosen):
        if n not in chosen and len(among[n].text) <= room:
            chosen.append(n)
            room -= len(among[n].text)
    found = wanted & frozenset().union(*(among[n].terms for n in chosen))
    premise = " ".join(word for n in sorted(chosen) for word in among[n].text.split())
    new_number = not _numbers(claim) <= _numbers(premise)
    return Evidence(premise, among[chosen[0]].text, len(found) / max(len(wanted), 1), new_number)


def _candidates(wanted: frozenset[str], among: Sequence[Window], chosen: list[int]) -> Iterator[int]:
    """Windows in order of use. The caller adds those that it takes to `chosen`."""
    shared = [wanted & window.terms for window in among]
    spread = Counter(term for terms in shared for term in terms)
    missing = wanted
    for _ in range(4):
        gains = [sum(spread[term] ** -0.5 for term in sorted(terms & missing)) for terms in shared]
        best = gains.index(max(gains))
        if chosen and not gains[best]:
            break
        yield best
        missing -= shared[best]
    yield from [near for step in (-1, 1, -2, 2) for n in chosen if 0 <= (near := n + step) < len(among)]


def in_english(claim: str, premise: str) -> bool:
    """One of the two is plainly English. So is the other, or it is a fragment made of much the same words."""
    if any(len(_OTHER_SCRIPT.findall(text)) * 20 > len(text) for text in (claim, premise)):
        return False
    plain = [_plainly_english(text) for text in (claim, premise)]
    if all(plain) or not any(plain):
        return all(plain)
    english, other = (claim, premise) if plain[0] else (premise, claim)
    words = {term for term in _terms(other) if term.isalpha()}
    return len(words & _terms(english)) * 2 >= len(words)


def _plainly_english(text: str) -> bool:
    words = _WORD.findall(text.casefold())
    signs = sum(bool(_ONLY_ENGLISH.fullmatch(word)) for word in words) + len(_ALSO_ENGLISH.intersection(words)) // 2
    return signs * 40 > len(words)


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(text)}


def _terms(text: str) -> frozenset[str]:
    """Words that carry meaning, cut short so that their inflections match."""
    words = (word for word in _WORD.findall(text.casefold()) if not _SMALL.fullmatch(word))
    return frozenset(word.removesuffix("s")[:5] if word.isalpha() else word for word in words)
