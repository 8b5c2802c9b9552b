"""Compares an answer with a case's references, of which any one will do.

>>> compare_with_references(["5 working days"], "It takes five business days.").status.name
'PASS'
>>> compare_with_references(["5 working days"], "It takes 15 working days.").reason
'says “15 working days”'
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from evalgate.checks.phrases.stance import Stance
from evalgate.checks.reference.absence import find_contradiction, judge_absence
from evalgate.checks.reference.doubts import find_denial, find_doubt
from evalgate.checks.reference.locating import Clause, Comparison, Place
from evalgate.checks.reference.outcome import ON_TOPIC, STATED, Outcome, undecided, wrong
from evalgate.checks.reference.parsing import ParsedText, Term
from evalgate.checks.reference.rivals import find_rival
from evalgate.checks.reference.yes_no import compare_yes_or_no, judge_without_yes_or_no, split_yes_or_no
from evalgate.model.result import Status

MAX_LENGTH = 20_000
"""A longer answer or reference is left to a reader, which bounds the time that a comparison takes."""
_MAX_TERM_PAIRS = 500_000
_MAX_VALUE_PAIRS = 5_000
_MAX_QUESTION_LENGTH = 2_000
_MIN_COMPLETE_LIST = 5
"""A list of this many references is taken to cover the paraphrases, so an answer with no trace of any fails."""
_WITH_ABBREVIATION = re.compile(r"(?P<name>[A-Za-z][A-Za-z -]{1,60}) \((?P<abbreviation>[A-Z]{1,6})\)")
# A word with the number of a footnote that is no longer raised: "Lisbon1."
_WITH_FOOTNOTE = re.compile(r"\b([A-Za-z][a-z]{2,30})\d{1,3}(?=[.,](?:\s|$))")
_BEST_FIRST = (Status.PASS, Status.UNKNOWN, Status.FAIL)

# Each trial of a case has the same question and references.
_parse_cached = lru_cache(maxsize=64)(ParsedText)


def compare_with_references(references: Sequence[str], answer: str, question: str = "") -> Outcome:
    """Return the best outcome that the answer has against any of the references."""
    if any(reference.strip().casefold() == answer.strip().casefold() for reference in references):
        return STATED
    if max(len(answer), *map(len, references)) > MAX_LENGTH:
        return undecided(f"cannot be compared with it automatically, since one has more than {MAX_LENGTH:,} characters")
    parsed_answer = ParsedText(_remove_footnotes(answer, references))
    parsed_question = _parse_cached(question[-_MAX_QUESTION_LENGTH:])
    comparisons = []
    for reference in _split_abbreviations(references):
        says_yes, rest = split_yes_or_no(reference)
        parsed_reference = _parse_cached(rest)
        term_pairs = len(parsed_reference.terms) * len(parsed_answer.terms)
        value_pairs = len(parsed_reference.values) * len(parsed_answer.values)
        if term_pairs > _MAX_TERM_PAIRS or value_pairs > _MAX_VALUE_PAIRS:
            return undecided("cannot be compared with it automatically, since both are so long")
        comparisons.append((says_yes, Comparison(parsed_reference, parsed_answer, parsed_question)))
    # If none passes, the reference that the answer comes nearest to gives the reason.
    comparisons.sort(key=lambda pair: -sum(map(bool, pair[1].matches.values())) / max(len(pair[1].terms), 1))
    accepted = {term for _, comparison in comparisons for term in _list_found_terms(comparison)}
    outcomes = []
    for says_yes, comparison in comparisons:
        outcome = (
            _compare(comparison, accepted) if says_yes is None else _compare_opening(says_yes, comparison, accepted)
        )
        if outcome is STATED:
            return STATED
        if outcome is ON_TOPIC and len(references) >= _MIN_COMPLETE_LIST:
            outcome = wrong("contains none of them")
        outcomes.append(outcome)
    return min(outcomes, key=lambda outcome: _BEST_FIRST.index(outcome.status))


def _remove_footnotes(answer: str, references: Sequence[str]) -> str:
    """Return the answer without numbers that are joined to the last word of a reference."""
    last_words = {reference.rstrip(" .").rpartition(" ")[2].lower() for reference in references}
    return _WITH_FOOTNOTE.sub(lambda match: match[1] if match[1].lower() in last_words else match[0], answer)


def _split_abbreviations(references: Sequence[str]) -> Iterator[str]:
    """Yield the references, with "Single sign-on (SSO)" as two of which either will do."""
    for reference in references:
        match = _WITH_ABBREVIATION.fullmatch(reference.strip())
        if match and match["name"][0].upper() == match["abbreviation"][0]:
            yield from (text for text in match.groups() if len(text) > 1)
        else:
            yield reference


def _list_found_terms(comparison: Comparison) -> list[Term]:
    """Return the answer's terms that make up the reference, or none if a clause of it is missing."""
    if not all(comparison.places):
        return []
    return [term for places in comparison.places for place in places for term in place.matches.values()]


def _compare_opening(says_yes: bool, comparison: Comparison, accepted: set[Term]) -> Outcome:
    """Compare an answer with a reference that opens with a yes or a no. The comparison is with the rest of it."""
    opening = compare_yes_or_no(says_yes, comparison)
    if not comparison.reference.content:
        return opening or judge_without_yes_or_no(comparison)
    if opening and opening is not STATED:
        return opening
    rest = _compare(comparison, accepted)
    if rest.status is not Status.FAIL or any(comparison.places):
        return rest
    if any(find_contradiction(clause, comparison) for clause in comparison.clauses):
        return rest
    if opening:
        return undecided(f"says {'yes' if says_yes else 'no'}, but not the rest of it")
    return rest if comparison.is_long else judge_without_yes_or_no(comparison)


def _compare(comparison: Comparison, accepted: set[Term]) -> Outcome:
    """Compare an answer with one reference, clause by clause. The worst clause decides."""
    if not comparison.clauses:  # The reference is only symbols.
        has_it = comparison.reference.text.strip() in comparison.answer.text
        return undecided("contains it among other things") if has_it else wrong("does not contain it")
    if _have_same_words(comparison.reference, comparison.answer):
        return STATED
    missing = []
    doubts = []
    for clause, places in zip(comparison.clauses, comparison.places, strict=True):
        outcome = (
            _judge_places(places, clause, comparison, accepted) if places else find_contradiction(clause, comparison)
        )
        if outcome is None:
            missing.append(clause)
        elif outcome.status is Status.FAIL:
            return outcome
        elif outcome is not STATED:
            doubts.append(outcome)
    if doubts:
        return doubts[0]
    if not missing:
        return STATED
    absence = judge_absence(missing, comparison)
    if absence.status is Status.FAIL and _says_no_like_reference(comparison):
        return undecided("says no, but in other words")
    return absence


def _says_no_like_reference(comparison: Comparison) -> bool:
    """Return whether the answer opens with a no, where the reference says no to the question without that word."""
    is_negative = any(clause.is_negative for clause in comparison.clauses)
    return comparison.question_is_closed and is_negative and split_yes_or_no(comparison.answer.text)[0] is False


def _have_same_words(reference: ParsedText, answer: ParsedText) -> bool:
    """Return whether two texts differ only in letter case, accents, markup and the marks at their ends."""
    first, second = ([sentence.folded.strip(" .!。|") for sentence in text.sentences] for text in (reference, answer))
    return first == second and all(
        one.word == other.word for one, other in zip(reference.terms, answer.terms, strict=False)
    )


def _judge_places(places: list[Place], clause: Clause, comparison: Comparison, accepted: set[Term]) -> Outcome:
    """Return whether an answer that has the clause's terms at these places states the clause."""
    subject = "it" if len(comparison.clauses) == 1 else f"“{clause.text}”"
    stances = [find_denial(place, clause, comparison) for place in places]
    if Stance.NEGATED in stances:
        place = places[stances.index(Stance.NEGATED)]
        is_plain = set(stances) == {Stance.NEGATED} and not find_doubt(place, clause, comparison, accepted)
        if is_plain and _denies_same_thing(place, clause, comparison):
            return wrong(f"says the opposite of {subject}" if clause.is_negative else f"denies {subject}")
        if Stance.ASSERTED not in stances or _denies_same_thing(place, clause, comparison):
            return undecided(f"contains {subject}, but may deny it")
    doubts = []
    for place, stance in zip(places, stances, strict=True):
        doubt = find_doubt(place, clause, comparison, accepted) if stance is Stance.ASSERTED else "may deny it"
        if not doubt and _only_repeats_question(place, clause, comparison):
            doubt = "only in repeating the question"
        if not doubt:
            rival = find_rival(place, clause, comparison, accepted)
            return undecided(f"contains {subject}, but also “{rival.text}”") if rival else STATED
        doubts.append(doubt)
    return undecided(f"contains {subject}, but {doubts[0]}")


def _denies_same_thing(place: Place, clause: Clause, comparison: Comparison) -> bool:
    """Return whether a denial is about the clause itself, and not about a word or two that it shares with it."""
    is_fragment = len(comparison.clauses) > 1 and len(clause.terms) < 2
    has_own_words = any(comparison.is_new(term) for term in place.surroundings)
    return not is_fragment and not has_own_words


def _only_repeats_question(place: Place, clause: Clause, comparison: Comparison) -> bool:
    """Return whether the place has only words of the question, and the answer copies that or has a name of its own."""
    asked = [term.word for term in comparison.question.terms]
    if len(asked) <= len(clause.terms) + 1 or not comparison.echoes.issuperset(place.matches.values()):
        return False
    has_own_name = any(term.is_name and comparison.is_new(term) for term in place.sentence.terms)
    if has_own_name and not comparison.question_is_closed and len(comparison.clauses) <= 2:
        return True
    return " ".join(asked) in " ".join(term.word for term in place.sentence.terms)
