"""Finds the place in a rendering of each sentence of an answer.

Most sentences are there word for word. Each of the others goes to the remaining passage that has most of its words.
Several sentences can share a passage, as when an interface runs a list together or takes a table apart.
"""

from collections import Counter, defaultdict, deque
from typing import NamedTuple

from evalgate.checks.rendering.reading import Sentence, join_sentences

_MIN_SHARE_FOUND = 0.5
"""The least share of a sentence's words that a passage must have, unless it stands where the sentence should."""
_MIN_SIMILARITY_OF_CLAIM = 0.6
"""How like a passage must be to a claim, which the interface need not show, to count as that claim."""
_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？")


class Pair(NamedTuple):
    """What the answer says, and what the interface showed in its place."""

    written: list[Sentence]
    shown: Sentence | None
    following: Sentence | None = None
    """What the interface added right after it, which may name its source."""


def align(required: list[Sentence], optional: list[Sentence], rendering: list[Sentence]) -> list[Pair]:
    """Return the pairs in the answer's order. An `optional` sentence that the rendering lacks is left out."""
    positions_by_tokens: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for position, shown in enumerate(rendering):
        positions_by_tokens[shown.tokens].append(position)
    places = {}
    for sentence in (*required, *optional):
        if positions_by_tokens.get(sentence.tokens):
            places[sentence] = positions_by_tokens[sentence.tokens].popleft()

    passages = _join_remaining(rendering, set(places.values()))
    counts = {start: Counter(passage.tokens) for start, passage in passages.items()}
    previous = -1
    for sentence in required:
        place = places[sentence] if sentence in places else _find_passage(sentence, counts, previous)
        if place is not None:
            places[sentence] = previous = place
    for taken in places.values():
        counts.pop(taken, None)
    for sentence in optional:
        place = None if sentence in places else _find_similar_passage(sentence, counts)
        if place is not None:
            places[sentence] = place
            del counts[place]

    pairs: dict[int | Sentence, Pair] = {}
    for sentence in (*required, *optional):
        if sentence in places:
            place = places[sentence]
            following = passages[place + 1] if place + 1 in counts else None
            pair = pairs.setdefault(place, Pair([], passages.get(place, rendering[place]), following))
            pair.written.append(sentence)
        elif sentence not in optional:
            pairs[sentence] = Pair([sentence], None)
    return list(pairs.values())


def _join_remaining(rendering: list[Sentence], taken: set[int]) -> dict[int, Sentence]:
    """Return the untaken passages by their first position. A line without a full stop runs on into the next."""
    runs: dict[int, list[Sentence]] = {}
    run: list[Sentence] = []
    for position, sentence in enumerate(rendering):
        if position in taken:
            run = []
        elif run and not run[-1].text.endswith(_SENTENCE_ENDS) and run[-1].is_entry == sentence.is_entry:
            run.append(sentence)
        else:
            run = runs[position] = [sentence]
    return {start: join_sentences(sentences) for start, sentences in runs.items()}


def _find_passage(sentence: Sentence, passages: dict[int, Counter[str]], previous: int) -> int | None:
    """Return the passage with most of a sentence's words, or else the one after the previous sentence's, or None."""
    words = Counter(sentence.tokens)
    shared = {start: (words & passage).total() for start, passage in passages.items()}
    if not shared:
        return None
    best = max(shared, key=lambda start: (shared[start], start > previous, -abs(start - previous)))
    # A passage that the previous sentence has only begun to fill comes before an equally good later one.
    if shared.get(previous) == shared[best] and passages[previous].total() > 1.5 * words.total():
        best = previous
    if shared[best] >= _MIN_SHARE_FOUND * words.total():
        return best
    return next((start for start in (previous + 1, previous) if shared.get(start)), None)


def _find_similar_passage(sentence: Sentence, passages: dict[int, Counter[str]]) -> int | None:
    candidates = [start for start, passage in passages.items() if _may_be_similar(sentence, passage)]
    if not candidates:
        return None
    words = Counter(sentence.tokens)
    similarity = {
        start: 2 * (words & passages[start]).total() / (words.total() + passages[start].total() or 1)
        for start in candidates
    }
    best = max(similarity, key=similarity.__getitem__)
    return best if similarity[best] >= _MIN_SIMILARITY_OF_CLAIM else None


def _may_be_similar(sentence: Sentence, passage: Counter[str]) -> bool:
    """Return whether the two would be similar enough if the passage had each shared word as often as the sentence."""
    most_shared = sum(map(passage.__contains__, sentence.tokens))
    return 2 * most_shared / (len(sentence.tokens) + passage.total() or 1) >= _MIN_SIMILARITY_OF_CLAIM
