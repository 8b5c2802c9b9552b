"""Tells whether a place in an answer plainly states a clause of the reference, or only has its words.

For the reference "Canberra", each of these has the word and does not state it: "It is not Canberra", "Is it
Canberra?", "Sydney or Canberra", "Maybe Canberra", "It used to be Canberra" and "Canberra. Sorry, I mean Sydney".
"""

import re
from functools import cache

from evalgate.checks.phrases import chinese, english, forms, language
from evalgate.checks.phrases.quotation import QUOTATION_MARK
from evalgate.checks.phrases.stance import CONTEXT_LENGTH, Stance
from evalgate.checks.phrases.vocabulary import HEDGES
from evalgate.checks.phrases.word_lists import word_set
from evalgate.checks.reference.locating import Clause, Comparison, Place
from evalgate.checks.reference.parsing import Sentence, Term
from evalgate.checks.reference.subjects import find_other_subject
from evalgate.checks.reference.wording import compile_wording, find_new_wording

# Wording by which a statement is a guess, somebody else's opinion, out of date, or true only in part.
_RESERVATION = compile_wording(
    r"""
    (?:may|could)_be(?!_\w+(?:ed|en|nd|de|id)\b) likely unlikely unsure unclear doubt guess whether
    not_(?:know|confirm|say|tell|verify|find) no_(?:information|idea)
    (?:some|many|people|others|you|they)_(?:\w+_)?(?:say|said|think|thought|believe|claim|assume|asked|mentioned)
    mistaken(?:ly)? misconception myth rumou?r(?:s|ed)? wrong(?:ly)? incorrect(?:ly)? false untrue outdated a_lie
    used_to_(?:be|take|cost|have|offer) formerly previously until_(?:last|recently) no_longer any_?more discontinued
    rarely seldom hardly coming_soon not_yet (?:we|i)_(?:plan|hope|intend|wish|are_planning) in_the_future
    if_(?:\w+_){1,3}were unless except only_(?:if|when|for) other_than apart_from anything_but
    """,
    """
    不知道 不清楚 无法确[认定] 是否 有人[说认] 很多人 误?以为 据说 听说 错误
    以前 曾经 原[来先本] 过去 不再 除非 除了 仅限 很少 即将(?:支持|上线|推出|开通)
    """,
)
# Wording that takes back what came before it.
_RETRACTION = compile_wording(
    r"""
    actually,?_(?:no|not|it|they|the) (?:no|wait|sorry),_(?:wait|no|actually) (?<!^)(?:no|wait|sorry),_it(?:_is|'s)
    i_meant? correction i_(?:may|could|might)_be_wrong
    just_kidding scratch_that (?:that|this|which)(?:_is|_was|'s)_(?:wrong|false|incorrect|not_(?:true|right|correct|so))
    or_(?:maybe|perhaps|possibly) (?:could|might|may)_also_be (?:i_am|i'm)_not_(?:sure|certain)
    """,
    "不对 更正 说错 其实是 开玩笑 也可能是 也许是 不太?确定",
)
# Wording that may deny a statement without a negator.
_IMPLIED_DENIAL = compile_wording(
    r"""
    exclud\w+ prohibit\w+ forbid\w+ banned barred impossible ineligible exempt waived? refus\w+ den(?:y|ies|ied)
    reject\w+ stopped removed avoid disabled optional lacks? abolished scrapped dropped withdrawn (?:is|are)_planned
    """,
    "禁止 拒绝 谢绝 排除 除外 停止",
)
# Wording by which a name only comes after the answer.
_RUNNER_UP = compile_wording(
    r"close_(?:second|behind) runner.?up (?:right|just)_behind (?:came|comes)_(?:in_)?second", "紧随其后"
)
# Wording by which a statement that is not negative may mean the same as one that is: "sales are final".
_RESTRICTION = compile_wording("only final free", "仅 只 免 取消")
_DENIAL_IN_LEAD_IN = compile_wording(
    "not no never except exclud\\w+ options possibilities one_of", "[不没无] 除外 之一"
)
# A denial that follows a place in its clause: "(PayPal) is not accepted".
_NEGATORS_OF_VERB = word_set("not never non 不 没 无 未 非")
# "Or" just before a place, or after it and any further items of a list.
_OR_BEFORE = re.compile(r"(?:\bor(?: (?:in|on|at|by|to|from|the|an?|else|even|is|it))*|或者?是?|还是|\w ?/)\W{0,3}$")
_OR_AFTER = re.compile(
    r"\W{0,2}(?:[,、] ?[^,、.;]{1,25}){0,6}?,? ?(?:\bor\b(?! (?:so|less|more|fewer)\b)|或|还是)"
    r"| ?/ ?(?!mo|y|\d|user|seat|[年月周天日人次件个])\w"
)
_LIST_WORDS = word_set("and a an the 和 及")
# The end of a text after which a name or a value is only a point of comparison: "unlike", "far from", "tax-".
_COMPARED_WITH = re.compile(
    r"\b(?:unlike|near|outside(?: of)?|(?:moved|changed|switched|renamed|away|far|different|up|down) from|left|feel"
    r"|replace[sd]|succeed(?:s|ed)"
    r"|(?:minutes?|hours?|miles?|km|kilomet\w+) from|(?:close|next|similar|compared) (?:to|with)"
    r"|(?:north|south|east|west) of|than) (?:the )?$|(?:不同于|靠近|比|替|已经?从|距离?)$"
)
_OPPOSITES = {"on": ("off",), "in": ("out", "up"), "up": ("down", "out", "in")}
# Fillers that set a deadline, which "after" in their place turns round: "cancel up to the day of arrival".
_DEADLINE_WORDS = word_set("up by within")
# The words just before and just after an amount that make it a difference, a multiple or a part of the answer.
_MODIFIER_BEFORE = re.compile(
    r"\b(?:twice|double|half(?: of)?|extra|additional|another|further|saves?"
    r"|(?:increased?|reduced?|extended|delayed|raised|cut) by)(?= $)"
    r"|(?:额外|再加|另加|节省|优惠|延长|缩短|[多少]收)(?=了?$)"
)
_MODIFIER_AFTER = re.compile(
    r"(?<=^ )(?:longer|shorter|faster|slower|sooner|earlier|ago|more|less|cheaper|extra|off)\b"
)
_DISCOUNT_WORDS = word_set("off save saves less cheaper 节省 优惠")
_DISCOUNT_TOPICS = {"discount", "discounts", "save", "coupon", "code", "offer", "sale", "deal", "优惠", "折扣"}
_END_OF_COMPOUND = re.compile(r"[a-z]-$")


@cache
def _compile_hedges() -> re.Pattern[str]:
    return forms.compile_phrases(HEDGES)


def find_denial(place: Place, clause: Clause, comparison: Comparison) -> Stance:
    """Return `ASSERTED` if the place agrees with the clause on being negative or not, and `NEGATED` if not."""
    negators = [term for term in place.surroundings if term.is_negator]
    if clause.is_negative:
        if len(negators) == len(clause.negators):
            return Stance.ASSERTED if _reaches_place(negators[-1], place, comparison) else Stance.UNSURE
        may_be_denied = negators or may_imply_denial(place.sentence.folded) or _find_stance(place.last)
        return Stance.UNSURE if may_be_denied else Stance.NEGATED
    negators = [term for term in negators if term not in place.matches.values()]
    stances = {_find_stance(place.first), _find_stance(place.last)}
    if len(negators) < 2 and (Stance.NEGATED in stances or _follows_negator(place)):
        return Stance.NEGATED
    if _continues_denied_list(place):
        return Stance.UNSURE
    for negator in negators:
        is_inside = place.first.index < negator.index < place.last.index
        if is_inside or (negator.index > place.last.index and negator.word in _NEGATORS_OF_VERB):
            return Stance.UNSURE
    return Stance.UNSURE if any(stances) else Stance.ASSERTED


def may_imply_denial(folded: str) -> bool:
    """Return whether a text has wording that can say no without a negator, such as "excluded" or "final"."""
    return bool(_IMPLIED_DENIAL.search(folded) or _RESTRICTION.search(folded))


def _reaches_place(negator: Term, place: Place, comparison: Comparison) -> bool:
    """Return whether a negator is about the place: "we do not charge a fee", but not "no way to avoid the fee"."""
    if negator.word in ("no", "without") and negator.index > place.last.index:
        return False  # It is about what follows it: "instalments with no interest".
    start, end = min(negator.index, place.first.index), max(negator.index, place.last.index)
    own_words = [term for term in place.sentence.terms[start:end] if comparison.is_new(term)]
    return len(own_words) <= (0 if negator.word == "no" else 2 if negator.is_chinese else 1)


def _follows_negator(place: Place) -> bool:
    """Return whether only fillers stand between "not" and the place, as in "does not take 5 days"."""
    before = [term for term in place.surroundings if term.index < place.first.index and not term.is_filler]
    return bool(before) and before[-1].word in ("not", "never") and before[-1].is_negator


def _continues_denied_list(place: Place) -> bool:
    """Return whether the place is a bare item after a denial, as PayPal is in "We do not take cash and PayPal"."""
    others = [term for term in place.surroundings if term not in place.matches.values()]
    if not others or any(term.word not in _LIST_WORDS for term in others) or others[0].word in ("a", "an", "the"):
        return False
    return any(term.is_negator and term.index for term in place.sentence.terms[: place.first.index])


def _find_stance(term: Term) -> Stance | None:
    """Return the stance that the grammar of its clause gives a term, or None if it is simply asserted."""
    folded = term.sentence.folded
    before = QUOTATION_MARK.sub("", folded[max(term.start - CONTEXT_LENGTH, 0) : term.start])
    after = QUOTATION_MARK.sub("", folded[term.end : term.end + CONTEXT_LENGTH])
    grammar = chinese if language.CHINESE_CHARACTER.search(before[-2:] + term.word) else english
    stance = grammar.find_stance(before, term.word, after)
    is_only_wanted = stance is Stance.UNSURE and re.search(r"(?:\b(?:need|request|ask)\w*(?: \w+){0,2} |要求)$", before)
    has_negator = any(other.is_negator for other in term.sentence.clauses[term.clause])
    return None if stance is Stance.ASSERTED or (is_only_wanted and not has_negator) else stance


def find_doubt(place: Place, clause: Clause, comparison: Comparison, accepted: set[Term]) -> str | None:
    """Return why a place that does not deny the clause may still not state it, in words that follow "but".

    `accepted` holds the answer's terms that make up any of the case's references.
    """
    sentence = place.sentence
    if sentence.is_question and not clause.terms[0].sentence.is_question:
        return "only in a question"
    reservation = find_reservation(sentence, comparison)
    if reservation:
        return f"with the reservation “{reservation}”"
    if sentence.lead_in and find_new_wording(_DENIAL_IN_LEAD_IN, sentence.lead_in, comparison):
        return "in a list that may be of other things"
    if _is_an_alternative(place, comparison, accepted):
        return "as one of several alternatives"
    if not clause.is_negative and _denies_what_was_asked(place, comparison):
        return "also denies what the question asks about"
    return _find_doubt_in_clause(place, clause, comparison)


def _denies_what_was_asked(place: Place, comparison: Comparison) -> bool:
    """Return whether another clause only denies the question's subject: "There is no fee" for "What is the fee?"."""
    if comparison.question_is_closed or any(term.is_negator for term in comparison.reference.terms):
        return False
    for sentence in comparison.answer.sentences:
        for terms in sentence.clauses.values():
            content = [term for term in terms if term.is_content]
            has_most_of_question = len(content) * 2 > len(comparison.question.content)
            is_only_subject = has_most_of_question and comparison.echoes.issuperset(content)
            if is_only_subject and place.first not in terms and any(term.is_negator for term in terms):
                return not any(term.is_negator for term in comparison.question.terms)
    return False


def _find_doubt_in_clause(place: Place, clause: Clause, comparison: Comparison) -> str | None:
    """Return how the words next to a place change what it says, in words that follow "but"."""
    sentence = place.sentence
    surroundings = place.surroundings
    own_clause = sentence.folded[surroundings[0].start : surroundings[-1].end]
    implied_denial = find_new_wording(_IMPLIED_DENIAL, own_clause, comparison)
    if implied_denial:
        return f"with “{implied_denial}”, which may deny it"
    runner_up = find_new_wording(_RUNNER_UP, sentence.folded[place.last.end : surroundings[-1].end], comparison)
    if runner_up:
        return f"with “{runner_up}”"
    before = sentence.folded[max(place.first.start - CONTEXT_LENGTH, 0) : place.first.start]
    compared_with = find_new_wording(_COMPARED_WITH, before, comparison)
    if compared_with:
        return f"after “{compared_with.strip()}”"
    is_one_word = len(clause.terms) == 1 and not clause.is_negative and place.first.text.islower()
    if is_one_word and _END_OF_COMPOUND.search(before):
        return "as part of a longer word"
    is_obligation = any(term.word == "must" and term not in place.matches for term in clause.terms)
    if is_obligation and any(term.word in ("may", "can", "could") for term in surroundings):
        return "as a choice, and not as a requirement"
    opposite = _find_opposite(place, clause)
    if opposite:
        return f"with “{opposite}”"
    modifier = _find_modifier_of_value(place, comparison)
    if modifier:
        return f"with “{modifier.strip()}”, which may change the amount"
    if _is_in_other_language(place, comparison):
        return "in a language in which this check would miss a denial"
    return find_other_subject(place, clause, comparison)


def find_reservation(sentence: Sentence, comparison: Comparison) -> str | None:
    """Return the words by which a sentence is hedged or later taken back, unless the reference has them too."""
    for pattern in (_compile_hedges(), _RESERVATION):
        wording = find_new_wording(pattern, sentence.folded, comparison)
        if wording:
            return wording
    following = comparison.answer.sentences[sentence.number : sentence.number + 3]
    return find_new_wording(_RETRACTION, " ".join(later.folded for later in following), comparison)


def _is_an_alternative(place: Place, comparison: Comparison, accepted: set[Term]) -> bool:
    """Return whether "or" joins the place to something that is not a reference too."""
    if any(term.word in ("or", "或") for term in comparison.reference.terms):
        return False
    content = [term for term in place.sentence.terms if term.is_content or term.word in ("or", "或")]
    options = [content[max(n - 1, 0) : n + 2 : 2] for n, term in enumerate(content) if not term.is_content]
    if options and all(len(pair) == 2 and accepted.issuperset(pair) for pair in options):
        return False
    folded = place.sentence.folded
    before = folded[max(place.first.start - CONTEXT_LENGTH, 0) : place.first.start]
    inside = place.sentence.terms[place.first.index : place.last.index]
    has_either = any(term.word == "either" or "要么" in term.pairs for term in place.surroundings)
    has_or_inside = any(term.word in ("or", "或") for term in inside)
    return has_either or has_or_inside or bool(_OR_BEFORE.search(before) or _OR_AFTER.match(folded, place.last.end))


def _find_opposite(place: Place, clause: Clause) -> str | None:
    """Return a word of the place that stands against a filler of the clause, as "off" does in "turn it on"."""
    expected = {term.word for term in clause.terms[0].sentence.clauses[clause.terms[0].clause]}
    found = {term.word for term in place.sentence.terms[place.first.index : place.last.index + 3]}
    opposites = {opposite for word in expected - found for opposite in _OPPOSITES.get(word, ())}
    inside = {term.word for term in place.sentence.terms[place.first.index : place.last.index]}
    if "after" in inside and (_DEADLINE_WORDS & expected) - {term.word for term in place.sentence.terms}:
        opposites.add("after")
    return min(opposites & (found - expected), default=None)


def _find_modifier_of_value(place: Place, comparison: Comparison) -> str | None:
    """Return the words that make an amount a difference or a part, as in "5 days longer" and "save $20"."""
    folded = place.sentence.folded
    for match in place.matches.values():
        if match.value and match.value.unit:
            before = folded[max(match.start - CONTEXT_LENGTH, 0) : match.start]
            after = folded[match.end : match.end + CONTEXT_LENGTH]
            for pattern, text in ((_MODIFIER_BEFORE, before), (_MODIFIER_AFTER, after)):
                modifier = find_new_wording(pattern, text, comparison)
                is_discount = modifier in _DISCOUNT_WORDS and comparison.question.has_any(_DISCOUNT_TOPICS)
                if modifier and not is_discount:
                    return modifier
    return None


def _is_in_other_language(place: Place, comparison: Comparison) -> bool:
    own_words = [term.text for term in place.sentence.terms if term not in comparison.matched]
    if len(own_words) < 2 or any(term.is_chinese for term in place.sentence.terms):
        return any("\u3041" <= character <= "\u30fa" for character in "".join(own_words))  # Japanese kana
    return any(language.find_foreign_sentences(" ".join(own_words)))
