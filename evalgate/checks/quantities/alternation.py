"""Builds a regular expression that matches any one of some literal words."""

import re
from collections import defaultdict
from collections.abc import Iterable


def any_of(words: Iterable[str]) -> str:
    """Return a non-capturing group that matches any of the words, and tries the longest first.

    >>> any_of(["six", "sixteen"])
    '(?:sixteen|six)'
    """
    longest_first = sorted(words, key=len, reverse=True)
    return "(?:" + "|".join(re.escape(word) for word in longest_first) + ")"


def any_of_many(words: Iterable[str]) -> str:
    """Return a group like that of `any_of`, in which the words are sorted by their first letter.

    It matches the same where letter case counts. For a long list it is faster, as one comparison rules out most words.

    >>> any_of_many(["six", "ten", "sixteen"])
    '(?:s(?:ixteen|ix)|t(?:en))'
    """
    endings_by_letter = defaultdict(list)
    for word in words:
        endings_by_letter[word[0]].append(word[1:])
    return "(?:" + "|".join(re.escape(letter) + any_of(endings) for letter, endings in endings_by_letter.items()) + ")"
