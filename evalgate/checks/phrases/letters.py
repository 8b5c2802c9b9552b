"""Tells a letter that names something, such as a choice or a grade, from one that is a word or a part of a name.

>>> find_letter_presence("", "A", " better fit is C.").name
'ABSENT'
>>> find_letter_presence("", "A", " is the better fit.").name
'PRESENT'
"""

import re

from evalgate.checks.phrases.presence import Presence

CHINESE_NUMERALS = frozenset("零〇一二两三四五六七八九十百千万亿")

# What joins a letter to a longer name or word: "Q&A", "U.S.", "it's", "°C", "C++", "I'm", "e-mail".
_JOINED_BEFORE = r"(?:[^\W\d][&'.]|°|\bN/)$"
_JOINED_AFTER = r"[+#]|[&.][^\W\d]|'(?:m|d|ll|ve)\b|-[a-z]"
_SENTENCE_START = r"""(?:^|[.!?:;\n|])[\s"'(>#*-]*$"""
_NEXT_WORD = r""" ["'($€£]?([A-Za-z0-9]+)"""
# The words that cannot follow the article "a".
_NOT_AFTER_ARTICLE = "is was and or nor but because since has does would could should seems appears looks fits vs"
_NOT_AFTER_PRONOUN = ("is", "has", "does", "seems")


def find_letter_presence(before: str, found: str, after: str) -> Presence:
    """Return whether a whole word that was `found` counts as a mention. Only a single character may not."""
    if found in CHINESE_NUMERALS and not CHINESE_NUMERALS.isdisjoint(before[-1:] + after[:1]):  # 五 in 十五
        return Presence.ABSENT
    if len(found) > 1 or not found.isascii() or not found.isalpha():
        return Presence.PRESENT
    if re.search(_JOINED_BEFORE, before, re.ASCII | re.IGNORECASE) or re.match(_JOINED_AFTER, after, re.ASCII):
        return Presence.ABSENT
    next_word = re.match(_NEXT_WORD, after)
    if not next_word or found not in "AaI":
        return Presence.PRESENT
    if found == "I":
        if next_word[1] in _NOT_AFTER_PRONOUN:
            return Presence.PRESENT
        follows_name = re.search(r"[A-Z][a-z]+ $", before)  # "Phase I ended", but also "Sadly I failed"
        return Presence.UNSURE if follows_name else Presence.ABSENT
    if next_word[1] in _NOT_AFTER_ARTICLE.split() or (found == "A" and not re.search(_SENTENCE_START, before)):
        return Presence.PRESENT
    may_be_verb = found == "A" and re.search(r"[^su]s$|ed$", next_word[1])  # "A wins", but also "A limited offer"
    return Presence.UNSURE if may_be_verb else Presence.ABSENT
