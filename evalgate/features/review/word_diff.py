"""Compares two answers word by word, and marks the changes that most often alter the meaning.

>>> [(span.change.value, span.text) for span in diff_words("It takes 5 days.", "It takes 7 days.")]
[('same', 'It takes '), ('removed', '5 '), ('added', '7 '), ('same', 'days.')]
"""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from evalgate.features.review.views.earlier import Alert, Change, Span

_CITATION = r"\[[^\[\]\n]{1,80}\]|【[^】\n]{1,80}】|https?://[^\s<>)\]]*[^\s<>)\].,;]"
_NUMBER = r"(?:(?<!\w)[-−+])?[$€£¥]?\d+(?:[.,:/-]\d+)*%?"
_CHINESE = r"\u3040-\u9fff"
_WORD = rf"[^\W\d_{_CHINESE}](?:[^\W_{_CHINESE}]|['’-](?=[^\W_]))*"
# A token, and the space after it. Indentation is a token too, since in code it changes the meaning.
_TOKEN = re.compile(rf"(^[ \t]+(?=\S)|{_CITATION}|{_NUMBER}|{_WORD}|~~|\*\*|\S)([^\S\n]*(?:\s*\n)?)", re.MULTILINE)
_TOKEN_OR_SPACE = re.compile(r"(\s|\S+)()")
_VISIBLE_SPACES = str.maketrans({" ": "·", "\t": "→", "\n": "↵\n"})
_IS_CITATION = re.compile(_CITATION)
_IS_NUMBER = re.compile(
    r".*\d.*|[$€£¥%≤≥零一二两三四五六七八九十百千万亿半]|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve|\w{3,5}teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?|hundred|thousand|[mb]illion|half|dozen"
    r"|twice|double",
    re.IGNORECASE,
)
_IS_UNIT = re.compile(
    r"(?:second|minute|hour|day|week|month|year|euro|dollar|cent|percent)s?|working|business|calendar|[kmgt]b|[km]?g"
    r"|ml|[kcm]m|eur|usd|gbp|[ap]m|[-−+<>秒分时天日周月年元]",
    re.IGNORECASE,
)
_IS_DENIAL = re.compile(
    r"no|not|never|none|nothing|nobody|neither|nor|cannot|without|unless|except|unable|\w+n['’]t|non-.+|~~"
    r"|[不没无未非别勿否禁]",
    re.IGNORECASE,
)
_DENYING_PREFIX = re.compile(r"^(?:un|in|im|il|ir|dis|non)(?=\w{4})")
_UNIT_REACH = 2
"""A unit counts as part of a number that is at most this many words away, as in "5 working days"."""
_MAX_EXACT_TOKENS = 2000
"""Longer texts are compared by their rarer words, since an exact comparison can take quadratic time."""


class _Token(NamedTuple):
    text: str
    space: str


def diff_words(old: str, new: str, source_ids: Collection[str] = ()) -> tuple[Span, ...]:
    """Return the new text in spans, with those of the old one that were removed. A source's id counts as a citation.

    If the texts differ only in white space, the white space that changed is made visible.
    """
    spans = tuple(_compare(_split(old, _TOKEN), _split(new, _TOKEN), source_ids))
    if old.strip() != new.strip() and all(span.change is Change.SAME for span in spans):
        return tuple(_compare(_split(old, _TOKEN_OR_SPACE), _split(new, _TOKEN_OR_SPACE), source_ids))
    return spans


def _split(text: str, pattern: re.Pattern[str]) -> list[_Token]:
    return [_Token(*match.groups()) for match in pattern.finditer(text.strip())]


def _compare(old: list[_Token], new: list[_Token], source_ids: Collection[str]) -> Iterator[Span]:
    old_words = [token.text for token in old]
    new_words = [token.text for token in new]
    old_alerts = _find_alerts(old_words, new_words, source_ids)
    new_alerts = _find_alerts(new_words, old_words, source_ids)
    matcher = SequenceMatcher(None, old_words, new_words, autojunk=len(new_words) > _MAX_EXACT_TOKENS)
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation == "equal":
            yield Span(Change.SAME, "".join(token.text + token.space for token in new[new_start:new_end]))
        else:
            yield from _to_spans(Change.REMOVED, old[old_start:old_end], old_alerts[old_start:old_end])
            yield from _to_spans(Change.ADDED, new[new_start:new_end], new_alerts[new_start:new_end])


def _to_spans(change: Change, tokens: Sequence[_Token], alerts: Sequence[Alert | None]) -> Iterator[Span]:
    for alert, group in groupby(zip(tokens, alerts, strict=True), key=lambda pair: pair[1]):
        text = ""
        for token, _ in group:
            text += token.text.translate(_VISIBLE_SPACES) if token.text.isspace() else token.text
            text += token.space
        yield Span(change, text, alert)


def _find_alerts(words: list[str], other_words: list[str], source_ids: Collection[str]) -> list[Alert | None]:
    """Return for each word what kind of change it would be to lose or gain it."""
    others = {word.casefold() for word in other_words}
    alerts: list[Alert | None] = []
    for position, word in enumerate(words):
        neighbours = words[max(position - _UNIT_REACH, 0) : position + _UNIT_REACH]
        stem = _DENYING_PREFIX.sub("", word.casefold())
        if _IS_CITATION.fullmatch(word) or word in source_ids:
            alerts.append(Alert.CITATION)
        elif _IS_DENIAL.fullmatch(word) or (stem != word.casefold() and stem in others):
            alerts.append(Alert.DENIAL)
        elif _IS_NUMBER.fullmatch(word) or (_IS_UNIT.fullmatch(word) and any(map(_IS_NUMBER.fullmatch, neighbours))):
            alerts.append(Alert.NUMBER)
        else:
            alerts.append(None)
    return alerts
