"""Tells whether a place in an answer has the reference's words, but says them of something else.

For "How much is the Pro plan?" and the reference "$20", both "The Basic plan is $20" and "Support costs $20" have the
reference and do not answer the question. A *place* is where an answer has the terms of a clause: see `locating`.
"""

import re
from functools import cache
from itertools import pairwise

from evalgate.checks.phrases.word_lists import word_set
from evalgate.checks.reference.locating import Clause, Comparison, Place
from evalgate.checks.reference.wording import compile_wording
from evalgate.checks.reference.words import list_related_words

# A clause that gives the time or price of something that it names: "shipping takes". The group is that subject.
_MEASURED_SUBJECT = re.compile(
    r"(?:the |our )?((?:\w+ ){1,2}?)(?:usually )?(?:takes?|costs?|lasts?|ships? in|get|pay|save) "
)
# Subjects that fit any question: "Processing takes 5 days", "Customers get 30 days".
_GENERAL_SUBJECTS = word_set("process processing order all customers users everyone")
# What follows a name that only leads to somebody else: "José's daughter".
_RELATIVE = re.compile(r"'s (?:son|daughter|wife|husband|father|mother|brother|sister|assistant|deputy|successor)\b")
# Words that make another name of a name: "New York", "iPhone 15 Pro", "South Sudan".
_NAME_CHANGERS = word_set("""
    new north south east west northern southern eastern western plus pro max mini lite ultra premium
""")
# Each row holds things that exclude each other. Each of those is given by its English and its Chinese wordings.
_COUNTERPARTS = (
    (("(?:start|begin)(?:s|ed|ing)? began", "开始"), ("end(?:s|ed|ing)? expires?", "结束 截止")),
    (("open(?:s|ing)?", "开门 营业"), ("clos(?:es?|ed|ing)", "关门 休息")),
    (("minimum", "最[低少小]"), ("maximum", "最[高多大]")),
    (("check.?in", "入住"), ("check.?out", "退房")),
    (("uploads?", "上传"), ("downloads?", "下载")),
    (("deposits?", "充值"), ("withdraw\\w*", "提现")),
    (("weekdays?", "平日"), ("weekends?", "周末")),
    (("domestic", "国内"), ("international", "国际 海外")),
    (("standard", "普通 标准"), ("express", "加急")),
    (("adults?", "成人"), ("child(?:ren)?", "儿童")),
    (("refunds?", "退款"), ("exchanges?", "换货")),
)


def find_other_subject(place: Place, clause: Clause, comparison: Comparison) -> str | None:
    """Return why the place may be about something other than what was asked, in words that follow "but"."""
    if _is_part_of_other_name(place, comparison):
        return "as part of a longer name"
    other = _find_counterpart(place, comparison) or _find_other_variant(place, comparison)
    other = other or _find_replaced_name(place, clause, comparison)
    if other:
        return f"perhaps about “{other}”"
    if _measures_other_thing(place, comparison) or _has_other_subject(place, clause, comparison):
        return "perhaps about something else"
    if _has_other_actor(place, clause, comparison) or _has_other_title(place, clause, comparison):
        return "perhaps in another role"
    return None


def _is_part_of_other_name(place: Place, comparison: Comparison) -> bool:
    for end in (place.first, place.last):
        for term in end.list_neighbours() if end.is_capitalised or end.value else ():
            if term.word in _NAME_CHANGERS and term.is_capitalised and comparison.is_new(term):
                return True
    return False


@cache
def _compile_counterparts() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    """Return each pair of counterparts as patterns, in both orders."""
    pairs = [(compile_wording(*first), compile_wording(*second)) for first, second in _COUNTERPARTS]
    return pairs + [(second, first) for first, second in pairs]


def _find_counterpart(place: Place, comparison: Comparison) -> str | None:
    """Return a word of the place's clause that stands against one of the question, as "starts" does against "end"."""
    surroundings = place.surroundings
    found = place.sentence.folded[surroundings[0].start : surroundings[-1].end]
    given = " ".join(sentence.folded for sentence in (*comparison.question.sentences, *comparison.reference.sentences))
    for asked, other in _compile_counterparts():
        counterpart = other.search(found)
        if counterpart and asked.search(given) and not other.search(given) and not asked.search(found):
            return counterpart[0]
    return None


def _find_other_variant(place: Place, comparison: Comparison) -> str | None:
    """Return what the place names in place of the question's subject, as "Basic plan" for "the Pro plan"."""
    for name, noun in pairwise(comparison.question.terms):
        if not name.is_name or not noun.is_content or noun.is_capitalised or noun.value:
            continue
        if any(match.sentence is place.sentence for match in comparison.answer.find_word(name)):
            continue
        for before, match in pairwise(place.surroundings):
            if match.word == noun.word and before.is_name and comparison.is_new(before):
                return f"{before.text} {match.text}"
    return None


def _find_replaced_name(place: Place, clause: Clause, comparison: Comparison) -> str | None:
    """Return a name that stands where the reference has one from the question: "click Upgrade" for "click Cancel"."""
    for before, name in pairwise(clause.terms):
        if name.is_name and name not in place.matches and before in place.matches and name.index == before.index + 1:
            match = place.matches[before]
            for other in match.list_neighbours():
                if other.index > match.index and other.is_name and comparison.is_new(other):
                    return other.text
    return None


def _measures_other_thing(place: Place, comparison: Comparison) -> bool:
    """Return whether the place gives the time or price of something that the question does not mention."""
    if not comparison.question.content or not comparison.echoes.isdisjoint(place.sentence.terms):
        return False
    surroundings = place.surroundings
    subject = _MEASURED_SUBJECT.match(place.sentence.folded, surroundings[0].start)
    words = [term for term in surroundings if subject and term.end <= subject.end(1) and comparison.is_new(term)]
    if all(term.word in _GENERAL_SUBJECTS for term in words):
        return False
    related = list_related_words(frozenset().union(*(term.list_keys() for term in words)))
    return not comparison.question.has_any(related)


def _has_other_subject(place: Place, clause: Clause, comparison: Comparison) -> bool:
    """Return whether the place has a word of its own where the reference has the question's subject.

    "Exchanges take 5 days" does not state "Refunds take 5 days", although "It takes 5 days" does. A related word will
    do for the subject: "It arrives in 5 days" states "Delivery takes 5 days".
    """
    subject = clause.terms[0]
    if subject in place.matches or clause.is_name or place.first.is_address:
        return False
    own_words = {term.word for term in place.surroundings if term.index < place.first.index and comparison.is_new(term)}
    return bool(own_words - _GENERAL_SUBJECTS - list_related_words(subject.list_keys()))


def _has_other_actor(place: Place, clause: Clause, comparison: Comparison) -> bool:
    """Return whether somebody else does what the reference's subject does.

    "We pay for the customer" does not state "The customer pays", although "It is paid by the customer" does.
    """
    if len(clause.terms) < 2 or clause.is_name or not comparison.question.has_any({"who"}):
        return False
    actor = place.matches.get(clause.terms[0])
    if actor is None or clause.terms[0] not in clause.required or not comparison.is_in_question(clause.terms[1]):
        return False
    verbs = [verb for verb in comparison.matches[clause.terms[1]] if verb.sentence is place.sentence]
    if not verbs or any(verb.index > actor.index for verb in verbs):
        return False
    between = place.sentence.terms[verbs[-1].index : actor.index]
    return not any(term.word in ("by", "is", "was") for term in between)


def _has_other_title(place: Place, clause: Clause, comparison: Comparison) -> bool:
    """Return whether a person is named as something else than the question asks: "José is the CFO" for the CEO."""
    if not clause.is_name or not comparison.question.has_any({"who"}):
        return False
    if _RELATIVE.match(place.sentence.folded, place.last.end):
        return True
    surroundings = place.surroundings
    if comparison.question.has_any({"is"}) and any(term.word == "former" for term in surroundings):
        return not comparison.question.has_any({"former"})
    following = [term for term in surroundings if term.index > place.last.index]
    is_given_title = [term.word for term in following[:2]] in (["is", "the"], ["is", "our"])
    return is_given_title and comparison.echoes.isdisjoint(surroundings) and any(term.is_name for term in following)
