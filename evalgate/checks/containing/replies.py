"""Tells a "yes" or "no" that answers the question from one that is only a word in the answer.

>>> [find_reply_presence("No", text).name for text in ("No, sorry.", "No fee applies.", "No problem, yes.")]
['PRESENT', 'UNSURE', 'ABSENT']
"""

import re

from evalgate.checks.phrases.presence import Presence
from evalgate.model.plain_text import to_plain_text

_OPPOSITES = {"yes": "no", "no": "yes"}
# The word in a set phrase or a compound, where it replies to nothing: "no problem", "no-show", "No. 5".
_IDIOM = re.compile(
    r"\bno (?:problems?|worries|doubt|wonder|matter|trouble)\b|\b(?:yes|no)-(?=[a-z])|(?<=[a-z] )no\. ?(?=\d)"
)
_REPLY = {
    "yes": re.compile(r"\byes\b"),
    # Before any other word, "no" may only deny that word, as in "no fee".
    "no": re.compile(r"\bno\b(?! +(?!(?:you|we|it|they|i|he|she|there|and|or|but|because|since)\b)[\w$€£])"),
}


def is_yes_or_no(phrase: str) -> bool:
    """Return whether a phrase is just the word "yes" or "no"."""
    return phrase.lower() in _OPPOSITES


def has_word_outside_idioms(word: str, text: str) -> bool:
    """Return whether a text has "yes" or "no" anywhere but in a set phrase, such as "no problem"."""
    return re.search(rf"(?<![a-z]){word.lower()}(?![a-z])", _remove_idioms(text)) is not None


def find_reply_presence(word: str, text: str) -> Presence:
    """Return whether a text gives "yes" or "no" as its reply. It is UNSURE if the text gives both."""
    if not has_word_outside_idioms(word, text):
        return Presence.ABSENT
    plain = _remove_idioms(text)
    is_reply = _REPLY[word.lower()].search(plain)
    says_opposite = _REPLY[_OPPOSITES[word.lower()]].search(plain)
    return Presence.PRESENT if is_reply and not says_opposite else Presence.UNSURE


def _remove_idioms(text: str) -> str:
    return _IDIOM.sub(" ", to_plain_text(text).lower())
