"""Finds the part of a long source that bears on a claim. It only chooses what is shown first, and decides nothing."""

import re
from collections import Counter
from functools import lru_cache

_SENTENCE = re.compile(r".{1,300}?(?:[.!?;]\s+|[。！？；\n]\s*|\Z)|.{1,300}\s|.{1,300}", re.DOTALL)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TERM = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W{_UNSPACED}]+)")


def terms(text: str) -> set[str]:
    """Words, and pairs of characters where a script has no spaces."""
    return {pair or word for pair, word in _TERM.findall(text.casefold())}


def stretch(source: str, claim: str, size: int) -> str:
    """Whole sentences around the one most like the claim, with `…` where something is left out."""
    if len(source) <= size:
        return source.strip()
    sentences, held, spread = _read(source)
    wanted = terms(claim)
    scores = [sum(1 / spread[term] for term in sorted(wanted & own)) for own in held]
    start = scores.index(max(scores))
    end, room = start + 1, size - len(sentences[start])
    while fitting := [n for n in (end, start - 1) if 0 <= n < len(sentences) and len(sentences[n]) <= room]:
        chosen = max(fitting, key=lambda n: scores[n])
        start, end, room = min(start, chosen), max(end, chosen + 1), room - len(sentences[chosen])
    return "… " * (start > 0) + "".join(sentences[start:end]).strip() + " …" * (end < len(sentences))


@lru_cache(maxsize=64)
def _read(source: str) -> tuple[list[str], list[set[str]], Counter[str]]:
    sentences = _SENTENCE.findall(source)
    held = [terms(sentence) for sentence in sentences]
    return sentences, held, Counter(term for own in held for term in own)
