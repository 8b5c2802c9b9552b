"""Finds the passage of a source text that best matches a claim, by the words and numbers that they share.

A claim is one statement in an answer. A source is split into windows of about one sentence, and both are reduced to
terms: their meaningful words, cut short so that inflections match. `show`, the reports, the reviewer's packet and the
local judge all find their passages here. The check `claim.grounded` takes its terms and windows from here too, so raise
its `revision` after a change to them. The local judge is a model on this machine that tells whether a passage supports
a claim.

The local judge's verdicts depend on `split_windows` and `extract_terms` with `english_only`, on `extract_numbers` and
on `cover_terms`. After a change to what those return, raise `REVISION` in `features/judge/entailment/model.py`.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

MAX_WINDOW_LENGTH = 300
"""A window has at most this many characters."""

_STOP_WORDS = """
    a about after also an and any are as at be been before between by can does during each for from has have his how
    if in into is it its may more must not of on only or other our please s she should some such than that the their
    there these they this those through to was were what when which who with within would yes you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
"""These English words are too common to be terms. The `s` is what remains of a possessive."""

_STEM_LENGTH = 5
_NUMBER_BONUS = 2
"""A shared number adds this many times its weight to a score, on top of what it counts as a term."""
_MAX_COVERING_WINDOWS = 4

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Japanese kana and Chinese characters, which have no spaces between words.
_WORD = re.compile(r"[^\W_]+")
# A word, or each overlapping pair of unspaced characters: "SLA退款期" gives "SLA", "退款" and "款期".
_WORD_OR_PAIR = re.compile(rf"([^\W_{_UNSPACED}]+)|(?=([{_UNSPACED}]{{2}}))")
# A whole number in digits, such as "5", "1,200" or "2.5".
_NUMBER = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)*")


@dataclass(frozen=True, slots=True)
class Window:
    """A verbatim piece of a source, as a rule one sentence, with the terms and numbers that it contains."""

    text: str
    start: int
    """The offset of the text in its source."""
    terms: frozenset[str]
    numbers: frozenset[str]

    @property
    def end(self) -> int:
        """Return the offset in the source just after the text."""
        return self.start + len(self.text)


def extract_terms(text: str, *, english_only: bool = False) -> frozenset[str]:
    """Return the words of a text without stop words, each in lower case and cut to a stem.

    In Chinese and Japanese each pair of neighbouring characters stands for a word, unless `english_only` is set.
    """
    folded = text.casefold()
    words = _WORD.findall(folded) if english_only else [word or pair for word, pair in _WORD_OR_PAIR.findall(folded)]
    return frozenset(_stem(word) for word in set(words) - STOP_WORDS)


def _stem(word: str) -> str:
    """Cut a word short, so that "refunds" and "refunded" are equal. A word with digits stays whole."""
    return word.removesuffix("s")[:_STEM_LENGTH] if word.isalpha() else word


def extract_numbers(text: str) -> frozenset[str]:
    """Return the numbers that a text writes in digits, without their thousands separators."""
    return frozenset(number.replace(",", "") for number in _NUMBER.findall(text))


@lru_cache(maxsize=64)
def split_windows(source: str, *, min_length: int = 1, english_only: bool = False) -> tuple[Window, ...]:
    """Split a source into windows, losing only the white space between them.

    A window ends with the first sentence or line that makes it longer than `min_length` characters. With
    `english_only`, Chinese and Japanese are split into neither sentences nor words.
    """
    sentence_end = r"[.!?](?=\s)|\n" if english_only else r"[.!?](?=\s)|[\n。！？；]"
    up_to_sentence_end = rf".{{{min_length},{MAX_WINDOW_LENGTH - 1}}}?(?:{sentence_end})"
    up_to_last_space = rf".{{1,{MAX_WINDOW_LENGTH}}}(?!\S)"
    up_to_limit = rf".{{{MAX_WINDOW_LENGTH}}}"
    windows = []
    for match in re.finditer(rf"(?=\S)(?:{up_to_sentence_end}|{up_to_last_space}|{up_to_limit})", source, re.DOTALL):
        text = match[0].rstrip()
        terms = extract_terms(text, english_only=english_only)
        windows.append(Window(text=text, start=match.start(), terms=terms, numbers=extract_numbers(text)))
    return tuple(windows)


def score_windows(claim: str, windows: Sequence[Window]) -> list[float]:
    """Return how well each window matches the claim. Zero means that they share no term.

    Each shared term adds its weight, which is higher the fewer windows contain it. A shared number adds a bonus, so
    that "5 days" finds "5 days" before "30 days". A window that shares no word gets no bonus, since its number is
    likely to be a coincidence, such as an item's number in a list.
    """
    claim_terms = extract_terms(claim)
    claim_numbers = extract_numbers(claim)
    shared_terms = [claim_terms & window.terms for window in windows]
    shared_numbers = [claim_numbers & window.numbers for window in windows]
    term_weights = _weights_by_rarity(shared_terms)
    number_weights = _weights_by_rarity(shared_numbers)
    scores = []
    for terms, numbers in zip(shared_terms, shared_numbers, strict=True):
        score = _total_weight(terms, term_weights) if terms else 0.0
        if numbers and not all(term.isdigit() for term in terms):
            score += _NUMBER_BONUS * _total_weight(numbers, number_weights)
        scores.append(score)
    return scores


def find_best_window(claim: str, windows: Sequence[Window]) -> Window | None:
    """Return the window that best matches the claim, the first among equals, or None if none shares a term with it."""
    scores = score_windows(claim, windows)
    return windows[scores.index(max(scores))] if any(scores) else None


def find_excerpt(claim: str, source: str, max_length: int) -> str:
    """Return the source's best window for the claim, with as many neighbours as fit in `max_length` characters.

    A source that fits is returned whole. Otherwise `…` marks each side on which something is left out.
    """
    if len(source) <= max_length:
        return source.strip()
    windows = split_windows(source)
    if not windows:
        return ""
    scores = score_windows(claim, windows)
    first = last = scores.index(max(scores))
    while True:
        next_fits = last + 1 < len(windows) and windows[last + 1].end - windows[first].start <= max_length
        previous_fits = first > 0 and windows[last].end - windows[first - 1].start <= max_length
        if previous_fits and (not next_fits or scores[first - 1] > scores[last + 1]):
            first -= 1
        elif next_fits:
            last += 1
        else:
            break
    opening = "… " if first > 0 else ""
    closing = " …" if last + 1 < len(windows) else ""
    return opening + source[windows[first].start : windows[last].end] + closing


def cover_terms(terms: frozenset[str], windows: Sequence[Window], max_length: int) -> list[int]:
    """Return the indexes of a few windows that together contain as many of the terms as possible, rare ones first.

    Unlike an excerpt, they can be far apart. Their neighbours are added while all fit in `max_length` characters,
    since a neighbour can limit what a sentence says. `windows` must not be empty.
    """
    chosen: list[int] = []

    def choose_if_it_fits(index: int) -> None:
        if index not in chosen and sum(len(windows[n].text) for n in [*chosen, index]) <= max_length:
            chosen.append(index)

    shared_terms = [terms & window.terms for window in windows]
    weights = _weights_by_rarity(shared_terms)
    uncovered = terms
    for _ in range(_MAX_COVERING_WINDOWS):
        gains = [_total_weight(shared & uncovered, weights) for shared in shared_terms]
        best = gains.index(max(gains))
        if chosen and not gains[best]:
            break
        choose_if_it_fits(best)
        uncovered -= shared_terms[best]

    covering = list(chosen)
    for distance in (-1, 1, -2, 2):
        for index in covering:
            if 0 <= index + distance < len(windows):
                choose_if_it_fits(index + distance)
    return chosen


def _weights_by_rarity(terms_by_window: Sequence[frozenset[str]]) -> dict[str, float]:
    """Give each term the weight 1 / √n, where n is the number of windows that contain it."""
    window_counts = Counter(term for terms in terms_by_window for term in terms)
    return {term: count**-0.5 for term, count in window_counts.items()}


def _total_weight(terms: frozenset[str], weights: dict[str, float]) -> float:
    # The order is fixed, so that rounding cannot break a tie differently from one process to the next.
    return sum(weights[term] for term in sorted(terms))
