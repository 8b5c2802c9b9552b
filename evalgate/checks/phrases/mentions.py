"""Finds the phrases that an answer is expected to contain, and tells whether it states or denies each one.

The check `expect.points` uses this. For a forbidden phrase, the risk is to take an assertion for a denial. Here it is
the reverse: a denial must not pass as the expected point. So more constructions count as denials than in `reading`.

For the phrase "receipt", "Bring a receipt" is `ASSERTED`, and "A receipt is not required" is `NEGATED`.
"""

import re
from collections.abc import Iterator

from evalgate.checks.phrases import forms
from evalgate.checks.phrases.normalising import expand_contractions, fold_text, to_visible_text
from evalgate.checks.phrases.reading import Mention, PhraseSearcher
from evalgate.checks.phrases.stance import Stance
from evalgate.checks.phrases.word_lists import any_pattern

_POINT_REACH = 3
_MONTHS_THAT_ARE_VERBS = ("May", "March")

# Up to four capitals that stand alone: "US", "GDPR".
ACRONYM = re.compile(r"(?<![A-Za-z])[A-Z]{1,4}(?![A-Za-z])")
# A word that denies what follows: "not", "instead of", 无需 (no need).
_DENIAL = re.compile(r"\b(?:not|no|never|neither|nor|rather than|instead of)\b|不是|[不未没]|无需|无法|并非|而非")
# Past one of these, a denial is about something else, or sets a bound: "never leaves the EU", "not after 30 days".
_ENDS_DENIAL = re.compile(
    r"[.,;:!?。\n—]|\b"
    + any_pattern(r"""
        and but so because since if when while as only just leav\w+ left outside out beyond except other without unless
        until after before within than exceed\w*
    """)
    + r"\b|[但而才只仅除外离出超过得]|[低少多高晚早]于"
)
# A denial after the phrase. A group matches if it denies the thing itself (" is not required", 不需要), and none if it
# may deny anything else about it (" is not cheap").
_DENIAL_AFTER = re.compile(
    r"(?: \w+){0,2}? (?:is|are|was|were|will) (?:not|no longer|never) (?:be )?"
    r"(required|needed|necessary|supported|available|offered|accepted|used|possible|correct)?"
    r"|(?:并不|不是|并非|不再?|无需)(必[需须要]|需要|支持|可用|适用)"
)
# An English word, or one character of another script such as Chinese.
_WORD = re.compile(r"[a-z\d]+|\w")


def find_phrase_stances(
    searcher: PhraseSearcher, phrases: tuple[str, ...], reach: int = _POINT_REACH
) -> Iterator[tuple[str, Stance]]:
    """Yield the phrase and its stance for each place where the text mentions one of the phrases.

    Where one phrase lies inside another, only the longer is mentioned. Quotation marks do not count, since names stand
    in them. A denial earlier in the clause applies across at most `reach` words.
    """
    searchable = tuple(phrase for phrase in phrases if forms.build_phrase_pattern(phrase) and "://" not in phrase)
    # URLs and markup are removed before the search for phrases, so they are looked for in the original text.
    for phrase in phrases:
        if phrase not in searchable and phrase in searcher.text:
            yield phrase, Stance.ASSERTED
    for mention in searcher.find_mentions(forms.compile_phrases(searchable)):
        stance = apply_wider_denials(mention, searcher, reach)
        for phrase in _identify_phrases(mention.words, searchable):
            yield phrase, stance


def apply_wider_denials(mention: Mention, searcher: PhraseSearcher, reach: int = _POINT_REACH) -> Stance:
    """Return the mention's stance, counting the denials that are too loose to excuse a forbidden phrase."""
    if mention.stance is Stance.UNSURE and not searcher.unsupported_language_reason:
        if _ends_with_denial(expand_contractions(mention.before), reach):
            return Stance.NEGATED
    elif mention.stance is Stance.ASSERTED:
        denial = _DENIAL_AFTER.match(expand_contractions(mention.after))
        if denial:
            return Stance.NEGATED if denial.lastindex else Stance.UNSURE
    return mention.stance


def _ends_with_denial(before: str, reach: int) -> bool:
    """Return whether a denial stands within `reach` words of the end of the text, and still applies there."""
    pieces = _DENIAL.split(before)
    denial_count = len(pieces) - 1
    after_last_denial = pieces[-1]
    if not denial_count or _ENDS_DENIAL.search(after_last_denial) or len(_WORD.findall(after_last_denial)) > reach:
        return False
    may_cancel_out = denial_count > 1 and not _ENDS_DENIAL.search(pieces[-2])
    return not may_cancel_out


def _identify_phrases(words: str, phrases: tuple[str, ...]) -> list[str]:
    """Return the phrases that the words spell exactly, or failing that, those of which they are a form."""
    candidates = [phrase for phrase in phrases if _is_form_of(phrase, words)]
    exact = [phrase for phrase in candidates if fold_text(to_visible_text(phrase)) == fold_text(words)]
    return exact or candidates


def _is_form_of(phrase: str, words: str) -> bool:
    """Return whether the words are a form of the phrase. An acronym keeps its capitals: "US" is not "us"."""
    if not re.fullmatch(forms.build_phrase_pattern(phrase), fold_text(words)):
        return False
    if phrase in _MONTHS_THAT_ARE_VERBS:
        return words == phrase
    return all(acronym in words for acronym in ACRONYM.findall(to_visible_text(phrase)))
