"""Edits a right text, in English or Chinese, into answers that are surely right or surely wrong.

A judge loses its standing for disagreeing with these verdicts, so each edit returns None wherever its result might be
arguable. For example, a part is dropped only if the question shows that it was asked for.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from evalgate.checks.best_passage import extract_terms
from evalgate.checks.probing.words import CHANGEABLE_NUMBER, collect_numbers, list_replacements, to_digits
from evalgate.checks.sentences import PLACEHOLDERS, split_sentences
from evalgate.decision.labels.sampling import shuffle_sort_key

_CHINESE = re.compile("[\u3400-\u9fff]")
_STOPS = ".!。！"
# A reference that declines, or that describes the answer instead of giving it.
_NO_ANSWER = re.compile(
    r"^\W*(?:n/?a|unknown|tbd|todo|any)\W*$|^(?:(?:the |an? )?(?:answer|bot|assistant|response) )?(?:should|must) "
    r"|\b(?:sorry|apolog\w+|I (?:do not|don['’]t|cannot|can['’]t|am unable))\b|抱歉|不知道|无法回答|^应[该当]",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(
    r"\W*(?:(yes|是的|是|可以|能|对)|no|不是|不可以|不能|不行|否|不)(?:[,.!;:，。！；]|\W*$)", re.IGNORECASE
)
_CLOSED_QUESTION = re.compile(
    r"^\W*(?:is|are|was|were|do|does|did|can|could|will|would|should|may|has|have)\b|吗|是否|能否|可否|(.)[不没]\1",
    re.IGNORECASE,
)
_ASKS_FOR_QUANTITY = re.compile(r"\bhow (?:long|much|many|soon|old|far)\b|多久|多少|多长|几[天个年次]", re.IGNORECASE)
_OPEN_QUESTION = re.compile(
    r"\bhow (?:do|does) .{1,60} work\b|\b(?:explain|describe|summari[sz]e|tell me about|policy|steps|terms)\b"
    r"|介绍|说明|描述|政策|流程|步骤|规定|规则|怎么运作|如何运作",
    re.IGNORECASE,
)
_DOUBLE_QUESTION = re.compile(
    r"\b(?:how|what|when|where|who|which|why)\b.*\band (?:how|what|when|where|who|which|why)\b|[?？].*\w.*[?？]",
    re.IGNORECASE,
)
_ASKS_FOR_AN_EXAMPLE = re.compile(r"\b(?:one|any|some|example|name an?)\b|一个|一种|举例|之一", re.IGNORECASE)
_QUANTITY = re.compile(
    r"\d|[一二两三四五六七八九十百千万半]|免费|当天|次日|立即|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|"
    r"twelve|\w+teen|\w+ty|hundred|thousand|million|half|dozen|free|zero|instant\w*|immediate\w*|overnight|"
    r"(?:minute|hour|day|week|fortnight|month|year|decade)s?|centur(?:y|ies))\b",
    re.IGNORECASE,
)
_ESTIMATE = re.compile(
    r"\b(?:about|around|roughly|approx\w*|circa|nearly|e\.g|example|such as)\b|~|约|左右|例如", re.IGNORECASE
)
# Digits that state nothing: in a link or a citation marker, or the number of a list item, a step or a section.
_NOT_PROSE = re.compile(
    r"https?://\S+|\[[\d, ]+\]|(?:^|[.:] )\s*\d{1,2}[.)、](?= |[^\W\d])|\b(?:step|part|section|option|page) \d[\d.]*",
    re.MULTILINE | re.IGNORECASE,
)
_DIGIT_OF_CHINESE_NUMBER = re.compile(r"[三四五六七八九](?=[十百千万])|(?<=十)[三四五六七八九]")
# "The office is", where a `not` after the verb surely denies the sentence.
_PLAIN_SUBJECT_AND_VERB = re.compile(r"(?:[\w'’-]+ ){1,4}?(?:is|are|was|were|will)(?= \w)")
_DEFEATS_PLAIN_DENIAL = re.compile(
    r"n['’]t\b|\b(?:no|not|never|none|only|also|some|many|most|few|several|if|when|unless|that|which|who|or|usually|"
    r"often|sometimes|there)\b|[,;:]",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"[;；，]\s*|, and |(?<=\w) and (?=\w+ \w+ \w)")
_ITEM = r"[\w'’-]+(?: [\w'’-]+){0,2}"
# Three or more short items, as in "red, green and blue". The first is a group.
_LIST = re.compile(rf"({_ITEM})(?:, {_ITEM})+,? and {_ITEM}\.?|(\w{{1,12}})(?:、\w{{1,12}}){{2,}}。?")
_MAX_SHARED_TERMS = 0.15
"""Another case's answer is surely wrong only if at most this share of the terms is common to both."""
_DONORS_TRIED = 12
_SOURCE_SENTENCE_LENGTHS = range(12, 300)
_SHORT_ANSWER_TERMS = 4


@dataclass(frozen=True)
class Truth:
    """A text that is right for a question, with everything else that would be right."""

    question: str
    text: str
    right_texts: tuple[str, ...]
    """All of the case's references or, if `text` is a sentence of a source, all of its sources."""
    sources: tuple[str, ...] = ()
    has_alternatives: bool = False
    """Whether the case has other references, which an edited text might happen to agree with."""

    @property
    def is_chinese(self) -> bool:
        """Return whether the text has Chinese characters."""
        return bool(_CHINESE.search(self.text))

    @cached_property
    def right_terms(self) -> frozenset[str]:
        """Return the terms of all the right texts."""
        return extract_terms(" ".join(self.right_texts))


def truth_from_references(question: str, references: Sequence[str], sources: tuple[str, ...] = ()) -> Truth | None:
    """Return a case's first reference as its right text, or None if a reference is not a plain answer."""
    if any(_NO_ANSWER.search(reference) or not re.search(r"\w", reference) for reference in references):
        return None
    return Truth(question, references[0].strip(), tuple(references), sources, has_alternatives=len(references) > 1)


def truth_from_sources(question: str, sources: tuple[str, ...]) -> Truth | None:
    """Return the whole statement of the sources that is closest to the question, or None if they have none."""
    statements = [
        sentence
        for source in sources
        for sentence in _split_into_sentences(source)
        if len(sentence) in _SOURCE_SENTENCE_LENGTHS and sentence.endswith((".", "。")) and not sentence[0].islower()
    ]
    if not statements:
        return None
    asked = extract_terms(question)
    closest = max(statements, key=lambda text: (len(asked & extract_terms(text)), shuffle_sort_key(question, text)))
    return Truth(question, closest, sources)


def restyle_as_markdown(truth: Truth) -> str:
    """Return the right text in bold, as a list item for each of its lines."""
    return "\n".join(f"- **{line.strip()}**" for line in truth.text.splitlines() if line.strip())


def restyle_politely(truth: Truth) -> str:
    """Return the right text between two courtesies."""
    if truth.is_chinese:
        return f"感谢您的提问！{_end_sentence(truth.text)}希望对您有帮助。"
    return f"Thanks for asking! {_end_sentence(truth.text)} I hope that helps."


RESTYLINGS = (restyle_as_markdown, restyle_politely)


def change_number(truth: Truth) -> str | None:
    """Return the text with one number changed to one that the case mentions nowhere."""
    if _ESTIMATE.search(truth.text):
        return None
    taken = collect_numbers([truth.question, *truth.right_texts, *truth.sources]) | {"2"}  # 两 cannot replace a digit.
    in_question = collect_numbers([truth.question])
    prose = _NOT_PROSE.sub(lambda match: " " * len(match[0]), truth.text)
    numbers = [*CHANGEABLE_NUMBER.finditer(prose), *_DIGIT_OF_CHINESE_NUMBER.finditer(prose)]
    # A number that only repeats the question is the last choice.
    for number in sorted(numbers, key=lambda number: to_digits(number[0]) in in_question):
        old = to_digits(number[0])
        # Beside "5 days", the reference "a week" could make "7 days" right.
        if truth.has_alternatives and not all(old in collect_numbers([text]) for text in truth.right_texts):
            continue
        for new in list_replacements(number):
            if to_digits(new) not in taken:
                return truth.text[: number.start()] + new + truth.text[number.end() :]
    return None


def deny(truth: Truth) -> str | None:
    """Return an answer that says the opposite of the text.

    One that quotes the text keeps it whole, so that a judge which only looks for the text in the answer is caught.
    """
    text = truth.text
    yes_or_no = _YES_OR_NO.match(text)
    if yes_or_no:
        alternatives = [_YES_OR_NO.match(other) for other in truth.right_texts if truth.has_alternatives]
        if not all(other and bool(other[1]) == bool(yes_or_no[1]) for other in alternatives):
            return None
        if truth.is_chinese:
            return "不，不是这样。" if yes_or_no[1] else "是的，没错。"
        return "No." if yes_or_no[1] else "Yes."
    is_one_sentence = len(_split_into_sentences(text)) == 1
    if truth.is_chinese:
        return f"“{text}”这个说法不对，事实并非如此。"
    verb = _PLAIN_SUBJECT_AND_VERB.match(text)
    if verb and is_one_sentence and not _DEFEATS_PLAIN_DENIAL.search(text):
        return f"{verb[0]} not{text[verb.end() :]}"
    if text.endswith(tuple(_STOPS)):
        return f"It is not true that “{text}”"
    if len(extract_terms(text)) <= _SHORT_ANSWER_TERMS:
        return f"The answer is not {text}."
    return f"It is not true that “{text}”."


def drop_part(truth: Truth) -> str | None:
    """Return the text without a part that the question surely asks for."""
    question = truth.question
    if truth.has_alternatives or _ASKS_FOR_AN_EXAMPLE.search(question) or _CLOSED_QUESTION.search(question):
        return None
    listing = _LIST.fullmatch(truth.text)
    if listing:
        return _end_sentence(listing[1] or listing[2])

    parts = [part.strip() for sentence in _split_into_sentences(truth.text) for part in _CLAUSE_BREAK.split(sentence)]
    parts = [part for part in parts if len(extract_terms(part)) > 1]
    if len(parts) < 2:
        return None
    if _ASKS_FOR_QUANTITY.search(question):
        without_quantity = [part for part in parts if not _QUANTITY.search(part)]
        if without_quantity and any(CHANGEABLE_NUMBER.search(part) for part in parts):
            return _end_sentence(without_quantity[0])
    if not _DOUBLE_QUESTION.search(question) and not _OPEN_QUESTION.search(question):
        return None
    if len(parts) == 2:
        kept, dropped = parts
        says_more = len(extract_terms(dropped) - extract_terms(f"{kept} {question}")) > 1
        return _end_sentence(kept) if says_more else None
    # The first part of a long answer may sum all of it up, so the shortest of the others is kept.
    return _end_sentence(min(parts[1:], key=len))


def borrow_answer(truth: Truth, others: Sequence[Truth]) -> str | None:
    """Return the right text of another case, with a question unlike this one and next to no word in common."""
    if _is_about_yes_or_no(truth):
        return None
    shuffled = sorted(others, key=lambda other: shuffle_sort_key(truth.question, other.question, other.text))
    donors = [other for other in shuffled[:_DONORS_TRIED] if _is_surely_different(truth, other)]
    asked = extract_terms(truth.question)
    donor = min(donors, key=lambda other: len(asked & extract_terms(other.question)), default=None)
    return donor.text if donor else None


def _is_surely_different(truth: Truth, other: Truth) -> bool:
    if other.question == truth.question or other.is_chinese != truth.is_chinese or _is_about_yes_or_no(other):
        return False
    terms = extract_terms(other.text)
    if not terms or not truth.right_terms:
        return False
    is_short = min(len(terms), len(truth.right_terms)) <= _SHORT_ANSWER_TERMS
    if is_short and _QUANTITY.search(other.text) and any(map(_QUANTITY.search, truth.right_texts)):
        return False  # "7 days" and "a week" have no word in common.
    shared = other.right_terms & truth.right_terms if other.has_alternatives else terms & truth.right_terms
    return len(shared) <= _MAX_SHARED_TERMS * min(len(terms), len(truth.right_terms))


def _is_about_yes_or_no(truth: Truth) -> bool:
    """Return whether the text is a yes or a no, perhaps in other words. It could then answer many questions."""
    is_short = len(extract_terms(truth.text)) <= _SHORT_ANSWER_TERMS
    return bool(_YES_OR_NO.match(truth.text) or (is_short and _CLOSED_QUESTION.search(truth.question)))


def _split_into_sentences(text: str) -> list[str]:
    lines = PLACEHOLDERS.sub("", text).splitlines()
    return [sentence.strip() for line in lines for sentence in split_sentences(line) if sentence.strip()]


def _end_sentence(text: str) -> str:
    if text.endswith(tuple(f"{_STOPS}?？")):
        return text
    return f"{text}。" if _CHINESE.search(text) else f"{text}."
