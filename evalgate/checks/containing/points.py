"""Finds the wordings of an expected point in an answer, and tells whether the answer states or denies each.

A wording that holds a quantity is found by its value, and any other by its words. For the point "30 days", "There is a
30-day window" is `ASSERTED`, "It is not thirty days" is `NEGATED`, and "It takes 20-30 days" is `UNSURE`.
"""

import re

from evalgate.checks.containing.replies import find_reply_presence, is_yes_or_no
from evalgate.checks.containing.search import may_hold_number
from evalgate.checks.phrases.mentions import ACRONYM, apply_wider_denials, find_phrase_stances
from evalgate.checks.phrases.presence import Presence
from evalgate.checks.phrases.reading import PhraseSearcher
from evalgate.checks.phrases.stance import Stance
from evalgate.model.plain_text import to_plain_text


def find_point_stances(searcher: PhraseSearcher, wordings: tuple[str, ...]) -> set[Stance]:
    """Return the stances with which the text mentions any of a point's wordings."""
    stances = set()
    without_quantity = []
    for wording in wordings:
        presence = find_reply_presence(wording, searcher.text) if is_yes_or_no(wording) else Presence.PRESENT
        if presence is Presence.UNSURE:
            stances.add(Stance.UNSURE)
        if presence is not Presence.PRESENT:
            continue
        by_value = _find_stances_by_value(searcher, wording) if may_hold_number(to_plain_text(wording)) else None
        if by_value is None:
            without_quantity.append(wording)
        else:
            stances |= by_value
    return stances | {stance for _, stance in find_phrase_stances(searcher, tuple(without_quantity))}


def _find_stances_by_value(searcher: PhraseSearcher, wording: str) -> set[Stance] | None:
    """Return the stances of a wording that holds a quantity, and None for any other wording."""
    from evalgate.checks.containing.numbers import read_number_phrase, search_lines

    phrase = read_number_phrase(wording)
    if not phrase:
        return None
    stances = set()
    for place in search_lines(searcher.text).find(phrase):
        if _keeps_acronyms(wording, place.words):
            before, after = (side.replace("|", "\n") for side in (place.before, place.after))
            stance = apply_wider_denials(searcher.read_mention(before, place.words, after), searcher)
            is_clear = place.presence is Presence.PRESENT or stance is Stance.NEGATED
            stances.add(stance if is_clear else Stance.UNSURE)
    return stances


def _keeps_acronyms(wording: str, found: str) -> bool:
    """Return whether each of the wording's acronyms that was found has its capitals. "PM" may be "pm"."""
    lowered = set(re.findall("[a-z]+", found.lower())) - {"am", "pm"}
    return all(acronym in found for acronym in ACRONYM.findall(wording) if acronym.lower() in lowered)
