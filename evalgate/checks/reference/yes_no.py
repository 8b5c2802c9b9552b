"""Reads the yes or no of a reference and of an answer.

An answer says it outright ("No, they are final"), or by restating the question ("You cannot return sale items"). The
"no" of "No receipt is needed" and of "No problem" is neither.

>>> split_yes_or_no("No, sale items are final.")
(False, 'sale items are final.')
"""

import re

from evalgate.checks.phrases.word_lists import any_pattern, word_set
from evalgate.checks.quantities.quantity import Bound
from evalgate.checks.reference.absence import are_in_different_languages, is_on_topic
from evalgate.checks.reference.doubts import find_reservation, may_imply_denial
from evalgate.checks.reference.locating import Comparison, find_term, quote
from evalgate.checks.reference.outcome import STATED, Outcome, undecided, wrong
from evalgate.checks.reference.parsing import Sentence, Term

_CHINESE_VERB = any_pattern("可以 支持 需要 能 行 会 有 要 是 对 用 包含 允许")
_YES = rf"yes|yeah|yep|true|correct|当然(?:{_CHINESE_VERB})?|没错|正确|{_CHINESE_VERB}"
_NO = rf"no|nope|false|incorrect|否|没有|无需|错误?|不(?:{_CHINESE_VERB})?"
_END = r"[的了]?[哦呢啊呀哈]?[*_\s]*(?:$|[,.!;:，。！；：、—–(（~]|- )"
_OPENING = re.compile(rf"[\s*_\"“]*(?:(?P<yes>{_YES})|{_NO}){_END}(?!\s*\d+\W*$)[\s*_]*", re.IGNORECASE)
# A yes or no that makes up a clause of a folded answer.
_OUTRIGHT = re.compile(
    r"(?:^|[,:;|—!] ?|- |答案是"
    r"|\b(?:answer is|unfortunately|sadly|afraid|but|so|actually|and|or|maybe|probably) )\W{0,2}"
    rf"(?:(?P<yes>{_YES}|(?:you|we|it|they) (?:certainly )?(?:can|do|does|is|are|will))"
    rf"|{_NO}|(?:you|we|it|they) (?:can|do|does|is|are|will) not|(?:(?<=afraid )|(?<=unfortunately )|(?<=sadly ))not"
    rf"|(?:absolutely|certainly|of course) not)(?={_END}| (?:and|or) (?:yes|no)\b)"
    r"|^(?:(?P<also_yes>yes)|no)(?= (?:you|we|it|they|i|there) )"
)
# Wording of a reply that may mean yes or no: politeness, or a pronoun for something in the question.
_MAY_REPLY = re.compile(
    r"\b(?:sure|of course|absolutely|certainly|definitely|indeed|ok|okay|sorry|you|we|it|they|them|that|all)\b"
    r"|好的|没问题|抱歉|可以|[您你我都]"
)
# These characters restate the "can" of a question: 支持 (support), 无法 (cannot), 允许 (allow), 暂 (for now).
_CHINESE_MODALS = frozenset("支持法允许暂")
_PRONOUNS = word_set("it that this them those there")
_CONDITION = re.compile(r"\b(?:if|only|depends?|provided|as long as|sometimes)\b|如果|只有|取决于|视情况|仅")
_CHINESE_QUESTION_WORD = re.compile(r"是否|能否|(.)[不没]\1")


def split_yes_or_no(reference: str) -> tuple[bool | None, str]:
    """Return whether a reference opens with a yes, with a no or (None) with neither, and the rest of it."""
    opening = _OPENING.match(reference)
    if not opening:
        return None, reference
    return bool(opening["yes"]), reference[opening.end() :]


def compare_yes_or_no(expected: bool, comparison: Comparison) -> Outcome | None:
    """Return whether the answer says the expected yes or no, or None if it says neither."""
    statements = [sentence for sentence in comparison.answer.sentences if not sentence.is_question]
    outright = [(sentence, says_yes) for sentence in statements for says_yes in _find_outright(sentence)]
    restated = [(sentence, says_yes) for sentence in statements for says_yes in _find_restated(sentence, comparison)]
    findings = outright + restated
    if not findings:
        return None
    if len({says_yes for _, says_yes in findings}) > 1:
        return undecided("may say both yes and no")
    sentence, says_yes = findings[0]
    word = "yes" if says_yes else "no"
    reservation = find_reservation(sentence, comparison)
    if reservation and not says_yes and re.fullmatch(_NO, reservation):
        reservation = None  # "False" is the answer itself.
    condition = _CONDITION.search(sentence.folded)
    if not reservation and condition and not any(condition[0] in own.folded for own in comparison.reference.sentences):
        reservation = condition[0] if says_yes or not outright else None
    if says_yes and not reservation:
        reservation = _find_denial_of_question(statements, comparison)
    if reservation:
        return undecided(f"says {word}, but with the reservation “{reservation}”")
    return STATED if says_yes == expected else wrong(f"says {word}")


def judge_without_yes_or_no(comparison: Comparison) -> Outcome:
    """Return the outcome of an answer that says neither yes nor no, where the reference is nothing else."""
    answer = comparison.answer
    folded = " ".join(sentence.folded for sentence in answer.sentences)
    may_imply_it = (
        any(term.is_negator for term in answer.terms) or _MAY_REPLY.search(folded) or may_imply_denial(folded)
    )
    if may_imply_it or not comparison.question.content or comparison.echoes or is_on_topic(comparison):
        return undecided("says neither yes nor no outright")
    if are_in_different_languages(comparison):
        return undecided("is in another language")
    return wrong("says neither yes nor no, and has nothing in common with the question")


def _find_denial_of_question(statements: list[Sentence], comparison: Comparison) -> str | None:
    """Return a negative clause that may take back a yes: "Yes, we ship to Mexico, but not to Canada"."""
    if any(term.is_negator for term in comparison.reference.terms):
        return None
    for sentence in statements:
        for terms in sentence.clauses.values():
            if not any(term.is_negator and term.word not in ("no", "without", "无") for term in terms):
                continue
            echo_count = sum(term in comparison.echoes for term in terms)
            new_count = sum(_is_own_word(term, comparison) for term in terms)
            refers_back = any(term.word in _PRONOUNS for term in terms[1:])
            has_asked_name = any(term.is_name and term in comparison.echoes for term in terms)
            if has_asked_name or new_count <= echo_count + refers_back:
                return quote(terms[0], terms[-1])
    return None


def _find_outright(sentence: Sentence) -> list[bool]:
    return [bool(match["yes"] or match["also_yes"]) for match in _OUTRIGHT.finditer(sentence.folded)]


def _is_own_word(term: Term, comparison: Comparison) -> bool:
    """Return whether a term makes a clause say something other than the question. A deadline does not."""
    is_deadline = term.value is not None and term.value.bound is Bound.WITHIN
    return comparison.is_new(term) and not is_deadline and term.word not in _CHINESE_MODALS


def _find_restated(sentence: Sentence, comparison: Comparison) -> list[bool]:
    """Return a yes or a no for each clause that has all the words of the question, and none of its own."""
    question = comparison.question
    text = "".join(asking.folded for asking in question.sentences)
    is_negative = any(term.is_negator for term in question.terms) and not _CHINESE_QUESTION_WORD.search(text)
    asked = [term for term in question.content if term.word != "否"]
    if is_negative or not asked or not comparison.question_is_closed or comparison.echoes.isdisjoint(sentence.terms):
        return []
    matches = [set(find_term(term, comparison.answer)) for term in asked]
    findings = []
    for terms in sentence.clauses.values():
        if all(not found.isdisjoint(terms) for found in matches):
            negator_count = sum(term.is_negator for term in terms)
            is_echo = [term.word for term in terms] == [term.word for term in question.terms]
            has_own_words = any(_is_own_word(term, comparison) for term in terms)
            # A denial with words of its own still contradicts an outright yes: "Yes, sale items never can be returned".
            is_plain = not has_own_words or (negator_count == 1 and True in _find_outright(sentence))
            if is_plain and negator_count < 2 and not is_echo:
                findings.append(negator_count == 0)
    return findings
