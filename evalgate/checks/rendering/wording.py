"""Finds the numbers and qualifiers of a sentence that are not in what the interface showed for it.

A *qualifier* is a word that limits what a sentence says, such as "planned", "up to", "may" or "not".
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache

from evalgate.checks.phrases.vocabulary import CLAIM_TYPE_WORDING, HEDGES
from evalgate.checks.quantities.quantity import Kind, Quantity
from evalgate.checks.quantities.scanner import extract_quantities

_NEGATIONS = "not, no, never, none, neither, nor, without, 不, 未, 没, 无, 非"
_OTHER_QUALIFIERS = """
    beta, alpha, preview, pilot, experimental, draft, proposed, pending, provisional, preliminary, tentative,
    tentatively, deprecated, discontinued, unsupported, unavailable, unconfirmed, unverified, coming soon, soon, yet,
    in development, future, scheduled, expected, estimated, estimate, projected, forecast, will, currently, temporarily,
    may, could, should, likely, unlikely, typically, usually, generally, normally, often, sometimes, on average,
    about, around, approximately, approx, roughly, nearly, almost, up to, at least, at most, more than, less than,
    fewer than, maximum, minimum, only, some, most, partly, partially, limited, optional, non-binding, non-refundable,
    if, unless, until, except, excluding, subject to, provided that, depending on, on request, where available,
    best effort, 预计, 预览, 测试版, 试点, 草案, 暂定, 暂时, 目前, 通常, 一般, 大约, 约, 左右, 最多, 至少, 最高, 最低,
    仅, 只, 部分, 如果, 除非, 除外
"""
_SPELLINGS = (
    (re.compile(r"\bcan(?:not|'t)\b"), "can not"),
    (re.compile(r"\bwon't\b"), "will not"),
    (re.compile(r"n't\b"), " not"),
    (re.compile(r"\bmay(?= \d)|(?<=\d )may\b"), ""),  # The month.
    (re.compile(r"\bapprox\b\.?|[≈~](?= ?\W?\d)"), "approximately "),
    (re.compile(r"≤|<="), " at most "),
    (re.compile(r"≥|>="), " at least "),
    (re.compile(r"<(?= ?\W?\d)"), " less than "),
    (re.compile(r">(?= ?\W?\d)"), " more than "),
)
# A number with a decimal comma, as in `99,9` and `1.200,50`.
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])(\d{1,3}(?:\.\d{3})+|\d+),(\d\d?)(?![\d,])")


def find_lost_numbers(written: str, shown: str) -> Iterator[tuple[str, str | None]]:
    """Yield each number of `written` that `shown` lacks, with the one that stands in its place, if any.

    Numbers are compared by what they mean, and in their order, so two that have changed places are found.
    """
    before = _read_quantities(written)
    after = _read_quantities(shown) if before else []
    matcher = SequenceMatcher(None, list(map(_meaning, before)), list(map(_meaning, after)), autojunk=False)
    for operation, start, end, shown_start, shown_end in matcher.get_opcodes():
        if operation in ("replace", "delete"):
            replacements = (quantity.excerpt for quantity in after[shown_start:shown_end])
            for quantity in before[start:end]:
                yield quantity.excerpt, next(replacements, None)


def find_lost_qualifiers(written: str, shown: str, further: Sequence[str]) -> list[str]:
    """Return the qualifiers that `written` has more often than `shown`. `further` adds to the built-in ones."""
    pattern = _compile_qualifiers(tuple(further))
    return list(_count(pattern, written) - _count(pattern, shown))


def find_added_negations(written: str, shown: str) -> list[str]:
    """Return the negations that `shown` puts between words of `written`. Words around it are the interface's own."""
    before, after = (re.findall(r"[a-z]+|\w", _respell(text)) for text in (written, shown))
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()[1:-1]
    added = [after[start] for operation, _, _, start, end in edits if operation == "insert" and end == start + 1]
    return [word for word in added if word in _NEGATIONS.split(", ")]


def _read_quantities(text: str) -> list[Quantity]:
    text = _DECIMAL_COMMA.sub(lambda number: f"{number[1].replace('.', '')}.{number[2]}", text)
    # A word such as "one" is seldom a count. The digits of "section 3" count nothing either, but must stay.
    return [
        quantity
        for quantity in extract_quantities(text.replace("|", " "))
        if not quantity.is_weak or any(map(str.isdecimal, quantity.excerpt))
    ]


def _meaning(quantity: Quantity) -> tuple[object, ...]:
    """Return what must stay the same of a quantity, however it is written."""
    if quantity.kind is Kind.DATE_TIME:
        return quantity.dates
    if quantity.kind in (Kind.CODE, Kind.UNREADABLE):
        return (quantity.spelling,)
    return quantity.value < 0, quantity.size, quantity.dimension, quantity.rate_period


@cache
def _compile_qualifiers(further: tuple[str, ...]) -> re.Pattern[str]:
    listed = [*_NEGATIONS.split(","), *_OTHER_QUALIFIERS.split(","), *HEDGES, *further]
    phrases = sorted({_respell(phrase) for phrase in listed}, key=lambda phrase: (-len(phrase), phrase))
    patterns = [
        rf"(?<![a-z]){re.escape(phrase)}(?![a-z])" if phrase.isascii() else re.escape(phrase) for phrase in phrases
    ]
    return re.compile("|".join([*(wording.pattern for wording in CLAIM_TYPE_WORDING.values()), *patterns]))


def _respell(text: str) -> str:
    """Return a text in lower case, with one spelling for each qualifier that has several."""
    text = text.casefold()
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    return " ".join(text.split())


def _count(pattern: re.Pattern[str], text: str) -> Counter[str]:
    return Counter(match[0] for match in pattern.finditer(_respell(text)))
