"""What an entailment model is given to read: the windows of the sources that bear on a claim, if all is English."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import punctuation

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
_NOT_ENGLISH = re.compile(
    "le|la|les|un|une|des|du|de|est|sont|et|ne|pas|dans|pour|avec|vous|nous|sur|au|aux|que|qui"  # French
    "|el|los|las|una|es|en|del|se|por|para|con|y|os|um|uma|em|da|com|sem"  # Spanish, Portuguese
    "|il|di|che|della|nel|sono|gli|entro|giorni"  # Italian
    "|der|die|das|den|dem|ein|eine|ist|sind|und|nicht|kein|keine|wir|sie|wird|werden|mit|von|zu|im|auf"  # German
    "|het|een|niet|geen|van|zijn|wordt|worden|voor|wij"  # Dutch
    "|och|og|att|er|det|inte|ikke|av|til|ei|ja|ovat"  # The Nordic languages
    "|nie|jest|na|w|je|nu|este|nem|az|ve|bir|bu"  # Polish, Czech, Romanian, Hungarian, Turkish
    "|yang|dan|tidak|dalam|untuk|adalah|ang|ng|sa|kwa|ya"  # Indonesian, Tagalog, Swahili
)
_PARTICLE = regex.compile(r"(?<=\p{Lu}\p{L}{1,30} )(?:d[aeiu]|del|v[ao]n|l[ae])(?= \p{Lu})")
"""As in Rio de Janeiro."""
_PROSE = 12
"""English prose does not run to this many words without one of its small ones."""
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
    """Text in the Latin script is taken for English, unless something speaks for another language."""
    return not _foreign(claim) and not _foreign(premise)


def _foreign(text: str) -> bool:
    if len(_OTHER_SCRIPT.findall(text)) * 20 > len(text):
        return True
    tokens = (token.strip(punctuation + "¿¡«»“”‘’") for token in _PARTICLE.sub("", text).split())
    words = [token for token in tokens if token.isalpha()]
    # A name shows nothing, so only the first word may have a capital.
    common = [word.lower() for n, word in enumerate(words) if word.islower() or (n == 0 and word.istitle())]
    if len(common) >= _PROSE and not any(_SMALL.fullmatch(word.lower()) for word in words):
        return True
    signs = sum(bool(_NOT_ENGLISH.fullmatch(word)) or not word.isascii() for word in common)
    return signs > sum(bool(_ONLY_ENGLISH.fullmatch(word.lower())) for word in words)


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(text)}


def _terms(text: str) -> frozenset[str]:
    """Words that carry meaning, cut short so that their inflections match."""
    words = (word for word in _WORD.findall(text.casefold()) if not _SMALL.fullmatch(word))
    return frozenset(word.removesuffix("s")[:5] if word.isalpha() else word for word in words)
