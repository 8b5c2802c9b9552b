"""Finds the places where an answer has all the terms of one clause of a reference.

An answer need not repeat the question. So for "How long does a refund take?", the reference "A refund takes 5 days"
has one *required* term, "5 days", and "refund" is optional. A place may still deny the clause, which `doubts` tells.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from evalgate.checks.phrases.word_lists import word_set
from evalgate.checks.quantities.quantity import Bound
from evalgate.checks.reference.parsing import ParsedText, Sentence, Term
from evalgate.checks.reference.values import Agreement, compare_values, find_relation
from evalgate.checks.reference.words import list_forms

# A question that asks for a yes or a no, or for a choice. Its words are not taken for granted.
_CLOSED_QUESTION = re.compile(
    r"^\W*(?:is|are|was|were|do|does|did|can|could|will|would|should|may|must|has|have)\b(?! you (?:tell|know))"
    r"|\bor\b|吗|是否|能否|还是|(.)[不没]\1"
)
# A question whose answer is a least value.
_ASKS_FOR_MINIMUM = re.compile(r"\bminimum\b|\bat least\b|\bfrom what\b|\bhow old (?:must|do)\b|最低|最少|至少|满多少")
_DECIMAL = re.compile(r"\d+\.(\d+)")
# The words that say what a rate is per. The value holds that already.
_RATE_WORD = re.compile(r"(?:hour|day|dai|week|month|quarter|year)(?:ly)?|mo|yr|every|[每天日周月年]")
MAX_SHORT_LENGTH = 12
"""A reference with more terms than this is long. Some of them then turn up in any answer by chance."""
_DIRECTIONS = {"from": -1, "从": -1, "to": 1, "到": 1, "至": 1}
# An address says by itself how to use it, so an answer may leave these out.
_WAYS_TO_REACH = word_set("email mail write contact visit go see")
_PREPOSITIONS = word_set("via through with in on per")
_MAX_NAME_LENGTH = 5
_MAX_CHINESE_NAME_LENGTH = 4
_MAX_EXTRA_TERMS = 3
_MAX_PLACES = 20
_MAX_ORDERED_TERMS = 30


@dataclass(frozen=True)
class Clause:
    """One clause of a reference."""

    terms: list[Term]
    """Its content terms."""
    required: list[Term]
    negators: list[Term]

    @property
    def is_negative(self) -> bool:
        """Return whether the clause denies something."""
        return bool(self.negators)

    @property
    def text(self) -> str:
        """Return the clause as it is written, from its first term that is not a filler."""
        ordered = sorted([*self.terms, *self.negators], key=lambda term: term.index)
        return quote(ordered[0], ordered[-1])

    @property
    def is_name(self) -> bool:
        """Return whether the clause is only a name, such as "New York" or 上海."""
        if all(term.is_chinese for term in self.terms):
            return len(self.terms) <= _MAX_CHINESE_NAME_LENGTH
        return len(self.terms) <= _MAX_NAME_LENGTH and all(term.is_capitalised for term in self.terms)


@dataclass(frozen=True)
class Place:
    """The terms in one sentence of the answer that match a clause of the reference."""

    matches: dict[Term, Term]
    """The answer's term for each term of the clause that it has."""
    first: Term
    last: Term

    @property
    def sentence(self) -> Sentence:
        """Return the sentence that the place is in."""
        return self.first.sentence

    @property
    def surroundings(self) -> list[Term]:
        """Return all the terms of the clauses that the place touches."""
        numbers = range(self.first.clause, self.last.clause + 1)
        return [term for number in numbers for term in self.sentence.clauses.get(number, ())]


class Comparison:
    """A reference, an answer and their question, with the answer's matches for each term of the reference."""

    def __init__(self, reference: ParsedText, answer: ParsedText, question: ParsedText) -> None:
        self.reference = reference
        self.answer = answer
        self.question = question
        self.question_is_closed = any(_CLOSED_QUESTION.search(sentence.folded) for sentence in question.sentences)
        self.clauses = self._split_clauses()
        self.terms = [term for clause in self.clauses for term in clause.terms]
        self.is_long = len(self.terms) > MAX_SHORT_LENGTH
        self.matches = {term: self._find_matches(term) for term in self.terms}

    @cached_property
    def matched(self) -> set[Term]:
        """Return the answer's terms that match some term of the reference."""
        return {match for matches in self.matches.values() for match in matches}

    @cached_property
    def echoes(self) -> set[Term]:
        """Return the answer's terms that are in the question."""
        return {match for term in self.question.content for match in find_term(term, self.answer)}

    def is_new(self, term: Term) -> bool:
        """Return whether a term of the answer has content that is in neither the reference nor the question."""
        return term.is_content and term not in self.matched and term not in self.echoes

    def is_in_question(self, term: Term) -> bool:
        """Return whether the question has a term of the reference."""
        return bool(find_term(term, self.question))

    @cached_property
    def places(self) -> list[list[Place]]:
        """Return the places of each clause."""
        return [self._find_places(clause) for clause in self.clauses]

    def _find_places(self, clause: Clause) -> list[Place]:
        """Return each place where the answer has the clause's required terms close together, in order.

        It has none if it repeats them so often that they cannot all be read. That leaves the answer undecided.
        """
        rarest = min(clause.required, key=lambda term: len(self.matches[term]))
        anchors = sorted(set(self.matches[rarest]), key=lambda term: (term.sentence.number, term.index))
        if len(anchors) > _MAX_PLACES:
            return []
        by_sentence: dict[tuple[Term, Sentence], list[Term]] = {}
        for term in clause.terms if anchors else ():
            for match in self.matches[term]:
                by_sentence.setdefault((term, match.sentence), []).append(match)
        places = []
        for anchor in anchors:
            nearest: dict[Term, Term] = {}
            for term in clause.terms:
                candidates = by_sentence.get((term, anchor.sentence), [])
                if term not in clause.required and len(self.clauses) == 1:
                    candidates = [match for match in candidates if _is_near(match, anchor, len(clause.terms))]
                if candidates:
                    nearest[term] = _choose_nearest(candidates, anchor, term.index - rarest.index, nearest)
            if all(term in nearest for term in clause.required):
                ordered = sorted(nearest.values(), key=lambda match: match.index)
                place = Place(nearest, ordered[0], ordered[-1])
                if self._is_compact(place, clause) and _keeps_order(place, clause):
                    places.append(place)
        return places

    def _split_clauses(self) -> list[Clause]:
        clauses = []
        only_fillers = not self.reference.content  # "The Who"
        for sentence in self.reference.sentences:
            has_rate = any(term.value and term.value.rate_period for term in sentence.terms)
            for words in _join_labels(sentence):
                terms = [term for term in words if term.is_content or only_fillers]
                terms = [term for term in terms if not (has_rate and _RATE_WORD.fullmatch(term.word))]
                if terms:
                    negators = [term for term in words if term.is_negator and not only_fillers]
                    terms = [term for term in terms if not _is_middle_initial(term)]
                    own_terms = [term for term in terms if term.value or not self.is_in_question(term)]
                    if self._is_full_name(terms):
                        own_terms = [term for term in own_terms if term is not terms[1]]
                    if any(term.is_address for term in terms):
                        own_terms = [term for term in own_terms if term.word not in _WAYS_TO_REACH]
                    needs_all = self.question_is_closed or negators or not own_terms
                    clauses.append(Clause(terms, terms if needs_all else own_terms, negators))
        return clauses

    def _is_full_name(self, terms: list[Term]) -> bool:
        """Return whether the terms are a person's three names, of which an answer may leave out the middle one."""
        asks_for_person = self.question.has_any({"who", "whom"})
        return asks_for_person and len(terms) == len(self.reference.terms) == 3 and all(t.text.istitle() for t in terms)

    def _find_matches(self, term: Term) -> list[Term]:
        if not term.value:
            matches = self.answer.find_word(term)
            # One name is no form of another: "Williams" is not "William".
            return [match for match in matches if not _are_different_names(term, match)]
        return [match for match in self.answer.values if self._states_value(term, match)]

    @cached_property
    def _asked_bound(self) -> Bound | None:
        """Return the bound that the question asks for, if it asks for a minimum or a maximum."""
        if any(_ASKS_FOR_MINIMUM.search(sentence.folded) for sentence in self.question.sentences):
            return Bound.LOWER
        return Bound.UPPER if self.question.has_any({"maximum", "最高", "最多"}) else None

    def _states_value(self, term: Term, match: Term) -> bool:
        """Return whether the answer's value is the reference's, given the units that the question supplies."""
        expected, found = term.value, match.value
        assert expected
        assert found
        if expected.bound is Bound.EXACT and found.bound in (Bound.LOWER, Bound.UPPER) and self._asked_bound:
            if found.bound is not self._asked_bound or found.other_end is not None:
                return False
            found = replace(found, bound=Bound.EXACT)  # "At least 12" is the answer "12" to "What is the minimum?".
        agreement = compare_values(expected, found)
        if agreement is Agreement.CLOSE and expected.unit and not found.unit and found.bound is expected.bound:
            unit_words = set(list_forms(expected.unit.name.rpartition("_")[2])) | {term.word[-1:]}
            return expected.value == found.value and not found.noun and self.question.has_any(unit_words)
        if agreement is not Agreement.SAME or match.sentence.folded.startswith("one of ", match.start):
            return False
        if self._are_different_versions(term, match):
            return False
        if expected.rate_period and not found.rate_period:
            period = expected.rate_period
            return self.question.has_any({period, f"{period}ly"})
        relation = find_relation(match.sentence.folded, found)
        return relation in ("", find_relation(term.sentence.folded, expected)) or self.question.has_any({relation})

    def _are_different_versions(self, term: Term, match: Term) -> bool:
        """Return whether two equal decimals are version numbers that differ, as Python 3.1 and Python 3.10 do."""
        expected, found = (_DECIMAL.fullmatch(value.word) for value in (term, match))
        if not expected or not found or expected[1] == found[1]:
            return False
        words_before = [value.sentence.terms[value.index - 1] for value in (term, match) if value.index]
        follows_name = any(word.is_capitalised and word.is_content for word in words_before)
        return follows_name or self.question.has_any({"version", "release", "版本"})

    def _is_compact(self, place: Place, clause: Clause) -> bool:
        """Return whether little stands between the matches, and nothing that belongs to another clause."""
        own_matches = {match for term in clause.terms for match in self.matches[term]}
        between = place.sentence.terms[place.first.index : place.last.index + 1]
        extras = [term for term in between if term.is_content and term not in own_matches]
        if any(term in self.matched for term in extras):
            return False
        if clause.is_name and clause.required[0] is clause.terms[0] and clause.required[-1] is clause.terms[-1]:
            # Only a middle name may interrupt a name.
            has_conjunction = any(term.word in ("and", "or") for term in between)
            return all(term.is_capitalised for term in extras) and len(extras) <= 2 and not has_conjunction
        new_terms = [term for term in extras if term not in self.echoes]
        return len(new_terms) <= _MAX_EXTRA_TERMS + len(clause.terms) // 4


def find_term(term: Term, text: ParsedText) -> list[Term]:
    """Return the terms of a text that are the same word or value as a term of another."""
    if not term.value:
        return text.find_word(term)
    return [other for other in text.values if other.value and compare_values(term.value, other.value) is Agreement.SAME]


def quote(first: Term, last: Term) -> str:
    """Return the text from one term to a later one of the same sentence."""
    sentence = first.sentence
    pieces = []
    position = first.start
    for term in sentence.terms[first.index : last.index + 1]:
        if term.is_address:
            pieces += [sentence.text[position : term.start], term.text]
            position = term.end
    return "".join(pieces) + sentence.text[position : last.end]


def _join_labels(sentence: Sentence) -> list[list[Term]]:
    """Return a sentence's clauses, with each label joined to what it labels, as in "Basic: $10" and "Pro ($20)"."""
    clauses: list[list[Term]] = []
    for terms in sentence.clauses.values():
        label = clauses[-1] if clauses else []
        follows_colon = label and ":" in sentence.text[label[-1].end : terms[0].start]
        if label and (follows_colon or terms[0].value) and not any(term.value for term in label):
            clauses[-1] = label + terms
        else:
            clauses.append(terms)
    return clauses


def _are_different_names(term: Term, match: Term) -> bool:
    is_same_spelling = not {term.word, *term.pairs}.isdisjoint([match.word, *match.pairs])
    is_plural = f"{term.word}s" == match.word or (f"{match.word}s" == term.word and term.index == 0)
    return term.is_capitalised and match.is_name and not is_same_spelling and not is_plural


def _is_middle_initial(term: Term) -> bool:
    is_initial = len(term.text) == 1 and term.is_capitalised and term.sentence.text.startswith(".", term.end)
    return is_initial and sum(other.is_capitalised and len(other.text) > 1 for other in term.list_neighbours()) == 2


def _is_near(match: Term, anchor: Term, clause_length: int) -> bool:
    return match.clause == anchor.clause and abs(match.index - anchor.index) <= clause_length + _MAX_EXTRA_TERMS


def _choose_nearest(candidates: list[Term], anchor: Term, offset: int, taken: dict[Term, Term]) -> Term:
    """Return the match that stands nearest to where the reference has the term, if possible in the anchor's clause."""
    used = set(taken.values())
    return min(
        candidates,
        key=lambda match: (match in used, match.clause != anchor.clause, abs(match.index - anchor.index - offset)),
    )


def _find_direction(term: Term) -> int:
    """Return -1 for a term after "from", 1 for one after "to", and otherwise 0."""
    return _DIRECTIONS.get(term.sentence.terms[term.index - 1].word, 0) if term.index else 0


def _is_range_made_a_pair(term: Term, match: Term) -> bool:
    """Return whether the end of a range has become an item of a list: "Monday and Friday" for "Monday to Friday"."""
    if _find_direction(term) <= 0 or "between " in match.sentence.folded:
        return False
    return _find_word_before(match) in ("and", "和")


def _find_word_before(term: Term) -> str:
    """Return the word before a term in its sentence, not counting articles, or an empty string."""
    words = [other.word for other in term.sentence.terms[: term.index] if other.word not in ("a", "an", "the")]
    return words[-1] if words else ""


def _is_agent_of_passive(match: Term, place: Place) -> bool:
    """Return whether a match follows "by" and a verb of the place, as "buyer" does in "paid by the buyer"."""
    if match.value or _find_word_before(match) != "by":
        return False
    return any(0 < match.index - other.index <= 3 and not other.is_capitalised for other in place.matches.values())


def _keeps_order(place: Place, clause: Clause) -> bool:
    """Return whether no two terms have changed roles, as in "from Oslo to Rome" and "the seller pays the buyer"."""
    sentence = clause.terms[0].sentence
    if any(term.word in ("or", "或") for term in sentence.clauses[clause.terms[0].clause]):
        return True
    for term, match in place.matches.items():
        if _find_direction(term) * _find_direction(match) < 0 or _is_range_made_a_pair(term, match):
            return False
    if all(term.word != "by" for term in sentence.terms):
        for term, match in place.matches.items():
            if _is_agent_of_passive(match, place) and _find_word_before(term) not in _PREPOSITIONS:
                return term is clause.terms[0]  # "It is paid by the buyer" states "The buyer pays", and no other payer.
    names = [match.index for term, match in place.matches.items() if term.is_capitalised and match.is_capitalised]
    values = [match.index for match in place.matches.values() if match.value]
    if names != sorted(names) or values != sorted(values):
        return False
    indexes = [match.index for match in place.matches.values()][:_MAX_ORDERED_TERMS]
    return not any(first > second > third for first, second, third in combinations(indexes, 3))
