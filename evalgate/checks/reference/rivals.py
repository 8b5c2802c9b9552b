"""Finds a rival: something that an answer gives in the role that the reference should have.

"Refunds take 10 days. Exchanges take 5 days." has the reference "5 days", but "10 days" is what it says about
refunds. A rival is a value or a name of the same sort as the reference's, in a statement that is as close to the
question.
"""

import re
from collections.abc import Iterator

from evalgate.checks.phrases.word_lists import word_set
from evalgate.checks.quantities.quantity import Kind
from evalgate.checks.reference.locating import Clause, Comparison, Place
from evalgate.checks.reference.parsing import Term
from evalgate.checks.reference.values import Agreement, compare_values

# The words that set one statement against another within a sentence.
_CONTRASTS = word_set("but while whereas although though however 但 而")
_NEW_STATEMENT = re.compile(r"(?<=, )and (?:the|our|your) ")
# The end of a text after which a name is what a statement gives: "is", "is located in", "written by".
_BEFORE_ANSWER = re.compile(r"\b(?:(?:is|are|was|were)(?: \w+ed)?(?: (?:in|at|on|by|as))?|called|named) \W?$")
# A name as the subject of "is the", in the sentence's own letter case.
_SUBJECT = re.compile(r"(?:[A-Z]\w* ){1,3}(?:is|was) (?:the|our|your) ")
# A sentence's opening after which a name is the answer itself: "That would be", "Easy, it's", "The answer is".
_POINTS_TO_ANSWER = re.compile(
    r"(?:^|[,:;!] )(?:it|that|this|the answer|the winner)(?:'s| is| was|(?: would|'d| must| has to) be)(?: in| the)? $"
)
# Wording by which a second name is another name for the first, or says where or what that is.
_DESCRIBES_NAME = re.compile(r"\b(?:known as|called|named|aka|a\.k\.a|played|portrayed|voiced|born|part of)\b")
# The end of a text after which a value comes on top of another: "5 days to approve, and another 10 days to arrive".
_ADDED = re.compile(r"(?:\b(?:another|plus|then|additional|further|extra) (?:an? )?|再[加等需]要?|另[加需收])$")
_EXTREME_TIMES = word_set("forever indefinitely permanently instant instantly immediate immediately overnight")
_MIN_OTHER_ITEMS = 2
_MAX_RIVALS = 50


def find_rival(place: Place, clause: Clause, comparison: Comparison, accepted: set[Term]) -> Term | None:
    """Return a term of the answer that competes with the place, or None.

    `accepted` holds the answer's terms that make up any of the case's references. Those are no rivals.
    """
    rivals = [
        *_find_rival_values(place, clause, comparison),
        *_find_rival_extremes(place, clause, comparison),
        *_find_rival_choices(clause, comparison),
        *_find_successors(place, comparison),
        *_find_rival_names(place, clause, comparison, accepted),
        *_find_names_given_first(place, clause, comparison, accepted),
    ]
    return next((rival for rival in rivals if rival not in accepted and not is_denied(rival)), None)


def list_different_values(term: Term, comparison: Comparison) -> list[Term]:
    """Return the answer's own values that are of the same sort as a value of the reference, and differ from it."""
    assert term.value
    return [
        other
        for other in comparison.answer.values
        if other.value and comparison.is_new(other) and compare_values(term.value, other.value) is Agreement.DIFFERENT
    ]


def is_denied(term: Term) -> bool:
    """Return whether a negator comes before a term in its clause."""
    return any(other.is_negator and other.index < term.index for other in term.sentence.clauses[term.clause])


def _find_rival_values(place: Place, clause: Clause, comparison: Comparison) -> Iterator[Term]:
    """Yield each different value whose clause is closer to the question, or has no subject of its own."""
    for term, match in place.matches.items():
        if not term.value or not match.value or term.value.is_weak:
            continue
        own_score = _score(_get_statement(match), clause, comparison)
        for rival in list_different_values(term, comparison)[:_MAX_RIVALS]:
            assert rival.value
            words = rival.sentence.clauses[rival.clause]
            has_other_unit = rival.sentence is match.sentence and rival.value.unit != match.value.unit
            is_conversion = has_other_unit and (rival.clause == match.clause or comparison.echoes.isdisjoint(words))
            if is_conversion or not _counts_same_thing(rival, match, clause, comparison):
                continue
            has_own_subject = any(comparison.is_new(word) and not word.value for word in words)
            score = _score(_get_statement(rival), clause, comparison)
            if _position(rival) < _position(match):
                is_closer = score >= own_score
            elif _has_new_words(match, comparison):
                is_closer = score > own_score
            else:
                is_closer = score > own_score + 1  # A bare "5 days" answers the question without repeating it.
            is_added = _ADDED.search(rival.sentence.folded, 0, rival.start) and rival.sentence is match.sentence
            if is_closer or is_added or not has_own_subject:
                yield rival


def _find_rival_extremes(place: Place, clause: Clause, comparison: Comparison) -> Iterator[Term]:
    """Yield each word such as "forever" or "free" that gives the amount in a statement closer to the question."""
    for match in place.matches.values():
        if match.value and match.value.unit and _has_new_words(match, comparison):
            extremes = _EXTREME_TIMES if match.value.dimension.endswith("time") else {"free"}
            own_score = _score(_get_statement(match), clause, comparison)
            for term in comparison.answer.content:
                is_extreme = term.word in extremes and comparison.is_new(term)
                if is_extreme and _score(_get_statement(term), clause, comparison) > own_score:
                    yield term


def _counts_same_thing(rival: Term, match: Term, clause: Clause, comparison: Comparison) -> bool:
    """Return whether two values have the same sort of unit or noun, or the rival counts what was asked for."""
    assert rival.value
    assert match.value
    if rival.value.dimension.removeprefix("working ") != match.value.dimension.removeprefix("working "):
        return False
    if rival.value.unit or rival.value.kind is Kind.DATE_TIME or rival.value.noun == match.value.noun:
        return True
    if rival.value.noun_is_certain:
        return not comparison.echoes.isdisjoint(rival.sentence.terms[rival.index + 1 : rival.index + 2])
    return len(clause.required) == 1  # In "50 Main Street", the number is part of a name.


def _find_rival_choices(clause: Clause, comparison: Comparison) -> Iterator[Term]:
    """Yield the answer's mentions of the other options of a question such as "Is it Canberra or Sydney?"."""
    if not all(comparison.is_in_question(term) for term in clause.required):
        return
    for term in comparison.question.terms:
        if term.word == "or" or (term.word == "是" and "还是" in term.pairs):
            content = [other for other in term.sentence.terms if other.is_content]
            options = [other for other in content if other.index < term.index][-1:]
            options += [other for other in content if other.index > term.index][:1]
            for option in options:
                mentions = comparison.answer.find_word(option)
                yield from (mention for mention in mentions if not mention.sentence.is_question)


def _find_successors(place: Place, comparison: Comparison) -> Iterator[Term]:
    """Yield the names or values that the answer says hold now: "It was in Lisbon, but now it is in Porto"."""
    for word in comparison.answer.terms:
        if (word.word == "now" or "现在" in word.pairs) and _position(word) > _position(place.last):
            own_terms = [term for term in word.sentence.clauses[word.clause] if comparison.is_new(term)]
            if word not in place.surroundings:
                yield from (term for term in own_terms if (term.value if place.first.value else _may_be_name(term)))


def _may_be_name(term: Term) -> bool:
    return term.is_name or (term.is_chinese and _may_answer(term))


def _find_rival_names(place: Place, clause: Clause, comparison: Comparison, accepted: set[Term]) -> Iterator[Term]:
    """Yield the names that the answer puts in a bare list with a name, or in a statement closer to the question."""
    if not clause.is_name or len(comparison.clauses) > 1:
        return
    others = [term for term in place.sentence.terms if comparison.is_new(term)]
    is_bare_list = all(term.is_capitalised or term.is_chinese for term in others) and accepted.isdisjoint(others)
    is_bare_item = not any(comparison.is_new(term) or term in comparison.echoes for term in place.surroundings)
    if is_bare_list and is_bare_item and len({term.clause for term in others}) >= _MIN_OTHER_ITEMS:
        yield from others

    own_statement = _get_statement(place.first)
    if not _has_new_words(place.first, comparison):
        return
    own_score = _score(own_statement, clause, comparison)
    candidates = [term for term in comparison.answer.content if comparison.is_new(term) and _may_answer(term)]
    for name in candidates[:_MAX_RIVALS]:
        statement = _get_statement(name)
        is_other_statement = name not in own_statement and accepted.isdisjoint(statement)
        is_earlier = _position(name) < _position(place.first)
        is_closer = _score(statement, clause, comparison) > own_score and (is_earlier or not own_score)
        if is_other_statement and is_closer and not name.sentence.is_question:
            yield name


def _find_names_given_first(
    place: Place, clause: Clause, comparison: Comparison, accepted: set[Term]
) -> Iterator[Term]:
    """Yield a name that the answer gives outright, if the reference only comes up in a later remark.

    "That would be Mercury, with Venus a close second" gives Mercury.
    """
    remark = place.surroundings
    is_aside = any(comparison.is_new(term) and not term.is_name for term in remark)
    remark_text = place.sentence.folded[remark[0].start : place.first.start]
    if not clause.is_name or len(comparison.clauses) > 1 or not is_aside or _DESCRIBES_NAME.search(remark_text):
        return
    for name in comparison.answer.content:
        if _position(name) >= _position(place.first):
            return
        if not name.is_capitalised or not comparison.is_new(name):
            continue
        own_clause = name.sentence.clauses[name.clause]
        if _POINTS_TO_ANSWER.search(name.sentence.folded[: name.start]) and accepted.isdisjoint(own_clause):
            yield name


def _may_answer(term: Term) -> bool:
    """Return whether a term begins a name that a statement is there to give: "it is in Oslo", "Oslo is the capital"."""
    if term.is_chinese:
        return term.sentence.folded[: term.start].endswith(("在", "是", "为"))
    if not term.is_capitalised:
        return False
    folded = term.sentence.folded
    is_subject = term.index == 0 and _SUBJECT.match(term.sentence.text)
    return bool(is_subject or _BEFORE_ANSWER.search(folded[max(term.start - 30, 0) : term.start]))


def _get_statement(term: Term) -> list[Term]:
    """Return the terms of a term's sentence, or of its side of a contrast such as "but".

    For a value, a statement also ends with the clause of each value: "Basic is $10, Pro is $20" is two.
    """
    statement: list[Term] = []
    is_complete = False
    for other in term.sentence.terms:
        if statement and other.clause != statement[-1].clause:
            gap = term.sentence.text[statement[-1].end : other.start]
            opens_statement = other.word in _CONTRASTS or _NEW_STATEMENT.match(term.sentence.folded, other.start)
            if is_complete or opens_statement or ";" in gap or other.is_chinese:
                if other.index > term.index:
                    break
                statement = []
                is_complete = False
        statement.append(other)
        is_complete = is_complete or bool(term.value and other.value and other.value.kind is term.value.kind)
    return statement


def _score(statement: list[Term], clause: Clause, comparison: Comparison) -> int:
    """Return how many different words of the question and of the clause a statement has."""
    of_clause = {match for term in clause.terms if not term.value for match in comparison.matches[term]}
    if clause.is_name:
        of_clause = set()
    return len({term.word for term in statement if term in comparison.echoes or term in of_clause})


def _has_new_words(term: Term, comparison: Comparison) -> bool:
    return any(comparison.is_new(other) for other in _get_statement(term))


def _position(term: Term) -> tuple[int, int]:
    return term.sentence.number, term.index
