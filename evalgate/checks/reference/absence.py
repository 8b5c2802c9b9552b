"""Decides between FAIL and UNKNOWN for an answer that lacks some of the reference's terms.

A name or a number can hardly be paraphrased, so an answer without any trace of it fails. A description can be, so an
answer fails only if it changes a value or a name in it, or is about something else altogether.
"""

import re

from evalgate.checks.phrases import language
from evalgate.checks.quantities.quantity import Kind
from evalgate.checks.quantities.unit_table import UNITS
from evalgate.checks.reference.locating import MAX_SHORT_LENGTH, Clause, Comparison, quote
from evalgate.checks.reference.outcome import ON_TOPIC, Outcome, undecided, wrong
from evalgate.checks.reference.parsing import ParsedText, Term
from evalgate.checks.reference.rivals import is_denied, list_different_values
from evalgate.checks.reference.values import Agreement, compare_values
from evalgate.checks.reference.words import are_similar, list_related_words

# The share of a long reference's terms, and of its question's, that an answer on the same subject has at least.
_MIN_SHARE_OF_REFERENCE = 0.15
_MIN_SHARE_OF_QUESTION = 0.5
# The share of a clause's words that a sentence must have to be about the same fact.
_MIN_SHARE_OF_CLAUSE = 0.7
_DOES_NOT_KNOW = re.compile(
    r"\b(?:i|we) (?:(?:do|could|can) not (?:know|find|answer|have (?:\w+ ){0,2}information)|have no information)\b"
    r"|不知道|不清楚|无法回答|没有?找到"
)
# A question that asks what something is called. A few words that answer it are a name, with or without capitals.
_ASKS_FOR_NAME = re.compile(
    r"\b(?:who|whom|which|name|called|known as|term|termed|word|(?:kind|type) of)\b|叫什么|名[字称]"
)
_MAX_LABEL_LENGTH = 3
_MAX_ITEM_NUMBER = 20
_MAX_COMPARED_WORDS = 2000
_TIME_WORDS = {name + ending for name, unit in UNITS.items() if "time" in unit.dimension for ending in ("", "s")}
_TIME_WORDS = {word for word in _TIME_WORDS if len(word) > 2} | {
    "tomorrow",
    "overnight",
    "today",
    "次日",
    "当天",
    "明天",
}


def find_contradiction(clause: Clause, comparison: Comparison) -> Outcome | None:
    """Return a failure if the answer has another value, address or name where the clause has its own."""
    for term in clause.required:
        if comparison.matches[term]:
            continue
        if term.value:
            replacements = _list_replacing_values(term, comparison)
        else:
            replacements = _list_replacing_names(term, clause, comparison)
        for other in replacements:
            if not clause.is_negative and not is_denied(other) and _is_about_clause(other, clause, comparison):
                expected = "" if len(comparison.terms) == 1 else f" in place of “{term.text}”"
                return wrong(f"says “{other.text}”{expected}")
    return None


def judge_absence(missing: list[Clause], comparison: Comparison) -> Outcome:
    """Return the outcome of an answer that does not state the `missing` clauses, and contradicts none of them."""
    own_terms = [term for term in comparison.terms if not comparison.is_in_question(term)] or comparison.terms
    if len(own_terms) > MAX_SHORT_LENGTH:
        has_trace = _share_found(comparison.terms, comparison) >= _MIN_SHARE_OF_REFERENCE
    else:
        has_trace = any(_has_trace(term, comparison) for term in own_terms) or _has_acronym(comparison)
    if has_trace:
        return undecided(_describe_gap(missing, comparison))
    is_exact = _is_name_or_value(own_terms) or (len(own_terms) <= _MAX_LABEL_LENGTH and _asks_for_name(comparison))
    if not all(term.value or term.is_address for term in own_terms) and are_in_different_languages(comparison):
        return undecided("is in another language")
    if not is_exact and _gives_no_answer(comparison):
        return wrong("says that it does not know")
    if not is_exact and is_on_topic(comparison):
        return ON_TOPIC
    return wrong("does not contain it" if is_exact else "has nothing in common with it")


def _gives_no_answer(comparison: Comparison) -> bool:
    """Return whether the answer opens by saying that it does not know, where the reference denies nothing."""
    opening = " ".join(sentence.folded for sentence in comparison.answer.sentences[:1])
    return bool(_DOES_NOT_KNOW.search(opening)) and not any(term.is_negator for term in comparison.reference.terms)


def is_on_topic(comparison: Comparison) -> bool:
    """Return whether the answer takes up the question, and adds something to it."""
    asked = comparison.question.content
    if not asked or not any(comparison.is_new(term) for term in comparison.answer.content):
        return False
    found = sum(bool(comparison.answer.find_word(term)) or _has_related_word(term, comparison.answer) for term in asked)
    return found >= _MIN_SHARE_OF_QUESTION * len(asked) if comparison.is_long else found > 0


def are_in_different_languages(comparison: Comparison) -> bool:
    """Return whether the answer may be a translation of the reference."""
    reference = comparison.reference if comparison.terms else comparison.question
    answer = comparison.answer
    if bool(language.CHINESE_CHARACTER.search(reference.text)) != bool(language.CHINESE_CHARACTER.search(answer.text)):
        return bool(language.CHINESE_CHARACTER.search(reference.text)) or _is_mostly_chinese(answer)
    foreign_length = sum(map(len, language.find_foreign_sentences(answer.text)))
    return len(answer.terms) > 3 and foreign_length * 2 > len(answer.text)


def _is_mostly_chinese(text: ParsedText) -> bool:
    return sum(term.is_chinese for term in text.terms) * 2 >= len(text.terms)


def _list_replacing_values(term: Term, comparison: Comparison) -> list[Term]:
    assert term.value
    is_mere_word = term.value.is_weak and len(comparison.terms) > 1
    is_bare_number = term.value.kind is Kind.AMOUNT and not (term.value.unit or term.value.noun_is_certain)
    may_number_an_item = comparison.is_long and is_bare_number and term.value.value <= _MAX_ITEM_NUMBER
    if is_mere_word or may_number_an_item or _has_close_value(term, comparison):
        return []
    return list_different_values(term, comparison)


def _list_replacing_names(term: Term, clause: Clause, comparison: Comparison) -> list[Term]:
    """Return the answer's own addresses, or its names that have the same neighbours as a name of the reference."""
    if term.is_address:
        others = [other for other in comparison.answer.content if other.is_address and comparison.is_new(other)]
        if any(term.word in other.word or other.word in term.word for other in others):
            return []
        return [other for other in others if ("@" in other.word) == ("@" in term.word)]
    neighbours = term.list_neighbours()
    if not term.is_name or clause.is_name or any(other.is_name for other in neighbours):
        return []
    if comparison.is_long or _has_trace(term, comparison) or _has_acronym(comparison):
        return []
    words = {other.word for other in neighbours}
    names = [other for other in comparison.answer.content if other.is_name and comparison.is_new(other)]
    return [name for name in names if words <= {other.word for other in name.list_neighbours()}]


def _is_about_clause(other: Term, clause: Clause, comparison: Comparison) -> bool:
    """Return whether a term of the answer stands in a sentence about the same fact as the clause."""
    words = [term for term in clause.required if not term.value and not term.is_address]
    if not comparison.is_long and other.value and len(comparison.reference.values) == 1:
        return len(comparison.clauses) == 1 or not words or _count_in_sentence(words, other, comparison) > 0
    if comparison.is_long:
        words = [term for term in clause.terms if not term.value]
        if len(words) < 2:
            return False
    words = [term for term in words if not term.is_name or other.value]
    share = _MIN_SHARE_OF_CLAUSE if other.value else 1
    return _count_in_sentence(words, other, comparison) >= share * len(words)


def _count_in_sentence(terms: list[Term], other: Term, comparison: Comparison) -> int:
    return sum(any(match.sentence is other.sentence for match in comparison.matches[term]) for term in terms)


def _share_found(terms: list[Term], comparison: Comparison) -> float:
    found = {term.word for term in terms if comparison.matches[term]}
    return len(found) / len({term.word for term in terms})


def _has_trace(term: Term, comparison: Comparison) -> bool:
    """Return whether the answer has a term of the reference, or something that may stand for it."""
    answer = comparison.answer
    if comparison.matches[term]:
        return True
    if term.value:
        is_duration = term.value.dimension.endswith("time") or term.value.kind is Kind.CODE
        is_zero = term.value.kind is Kind.AMOUNT and term.value.value == 0
        return (
            _has_close_value(term, comparison)
            or (is_duration and answer.has_any(_TIME_WORDS))
            or (is_zero and answer.has_any({"free", "no", "none", "nothing", "免费", "不", "没"}))
        )
    if term.is_negator:  # The whole reference is "None".
        return any(other.is_negator for other in answer.terms) or answer.has_any({"free", "zero", "0", "免费"})
    if term.is_address:
        return any(other.is_address for other in answer.content)
    words = {other.word for other in answer.content[:_MAX_COMPARED_WORDS] if other not in comparison.echoes}
    return _has_related_word(term, answer) or any(are_similar(term.word, word) for word in words)


def _has_related_word(term: Term, answer: ParsedText) -> bool:
    return not term.value and answer.has_any(list_related_words(term.list_keys()))


def _has_close_value(term: Term, comparison: Comparison) -> bool:
    assert term.value
    others = [other.value for other in comparison.answer.values if other.value and comparison.is_new(other)]
    return any(compare_values(term.value, other) in (Agreement.SAME, Agreement.CLOSE) for other in others)


def _has_acronym(comparison: Comparison) -> bool:
    """Return whether either text has an acronym of names in the other, as "NYC" is of "New York"."""
    for short, long in ((comparison.reference, comparison.answer), (comparison.answer, comparison.reference)):
        initials = "".join(term.word[0] if term.is_capitalised else " " for term in long.content)
        for term in short.content:
            is_acronym = len(term.text) > 1 and term.text.isupper() and term.text.isalpha()
            if is_acronym and term.word[: max(2, len(term.word) - 1)] in initials:
                return True
    return False


def _asks_for_name(comparison: Comparison) -> bool:
    return any(_ASKS_FOR_NAME.search(sentence.folded) for sentence in comparison.question.sentences)


def _is_name_or_value(terms: list[Term]) -> bool:
    """Return whether the terms have no paraphrase: they are names, values and addresses, or a single word."""
    if all(term.is_chinese for term in terms):
        return len(terms) <= 3
    plain_words = [term for term in terms if not (term.value or term.is_address or term.is_capitalised)]
    return len(plain_words) <= (0 if len(plain_words) < len(terms) and terms[0].is_capitalised else 1)


def _describe_gap(missing: list[Clause], comparison: Comparison) -> str:
    for clause in missing:
        for term in clause.required:
            if term.value and not comparison.matches[term]:
                for other in comparison.answer.values:
                    if other.value and compare_values(term.value, other.value) is Agreement.CLOSE:
                        return f"says “{other.text}”, which may or may not mean “{term.text}”"
    if len(missing) < len(comparison.clauses):
        return f"states part of it, but not “{missing[0].text}” in those words"
    lacking = [term for term in missing[0].required if not comparison.matches[term]]
    if not lacking:
        return "has the same words, but in another order or far apart"
    if len(lacking) < len(missing[0].required) and len(missing) == 1:
        return f"has part of it, but not “{quote(lacking[0], lacking[-1])}”"
    return "may say it in other words"
