"""Which of some phrases a text states. Here a phrase is wanted, so it is a denial that must not slip through."""

import re
from collections.abc import Iterator

from evalgate.checks.phrases import forms
from evalgate.checks.phrases.folding import comparable, either, expanded, visible
from evalgate.checks.phrases.reading import Reading
from evalgate.checks.phrases.stance import Stance

_ACRONYM = re.compile(r"(?<![A-Za-z])[A-Z]{1,4}(?![A-Za-z])")
_DENIAL = re.compile(r"\b(?:not|no|never|neither|nor|rather than|instead of)\b|不是|[不未没]|无需|无法|并非|而非")
# Past one of these, a denial is about something else, or sets a bound: "never leaves the EU", "not after 30 days".
_OUT_OF_REACH = re.compile(
    r"[.,;:!?。\n—]|\b"
    + either("""
        and but so because since if when while as only just leav\\w+ left outside out beyond except other without unless
        until after before within than exceed\\w*
    """)
    + r"\b|[但而才只仅除外离出超过得]|[低少多高晚早]于"
)
_DENIED_AFTER = re.compile(
    r"(?: \w+){0,2}? (?:is|are|was|were|will) (?:not|no longer|never) (?:be )?"
    r"(required|needed|necessary|supported|available|offered|accepted|used|possible|correct)?"
    r"|(?:并不|不是|并非|不再?|无需)(必[需须要]|需要|支持|可用|适用)"
)
_TOKEN = re.compile(r"[a-z\d]+|\w")


def stances(reading: Reading, phrases: tuple[str, ...], reach: int = 3) -> Iterator[tuple[str, Stance]]:
    """Each mention of a phrase. Where one phrase lies inside another, only the longer is mentioned.

    Quotation marks do not count, since names stand in them. A denial in the clause carries over `reach` words.
    """
    worded = tuple(phrase for phrase in phrases if forms.pattern(phrase) and "://" not in phrase)
    # Addresses and markup are no part of the words that a reading holds.
    yield from ((phrase, Stance.ASSERTED) for phrase in phrases if phrase not in worded and phrase in reading.text)
    for before, words, after, stance in reading.mentions(forms.compiled(worded)):
        meant = [phrase for phrase in worded if _is_form(phrase, words)]
        exact = [phrase for phrase in meant if comparable(visible(phrase)) == comparable(words)]
        if stance is Stance.UNSURE and not reading.uncovered and _denied(expanded(before), reach):
            stance = Stance.NEGATED
        elif stance is Stance.ASSERTED and (denial := _DENIED_AFTER.match(expanded(after))):
            stance = Stance.NEGATED if denial.lastindex else Stance.UNSURE
        yield from ((phrase, stance) for phrase in exact or meant)


def _denied(before: str, reach: int) -> bool:
    *earlier, between = _DENIAL.split(before)
    if not earlier or _OUT_OF_REACH.search(between) or len(_TOKEN.findall(between)) > reach:
        return False
    return len(earlier) == 1 or bool(_OUT_OF_REACH.search(earlier[-1]))  # Two denials may cancel out.


def _is_form(phrase: str, words: str) -> bool:
    """An acronym keeps its capitals: "US" is not "us"."""
    matches = re.fullmatch(forms.pattern(phrase), comparable(words))
    return bool(matches) and all(acronym in words for acronym in _ACRONYM.findall(visible(phrase)))
