"""Builds a regular expression that matches any one of some literal words."""

import re
from collections.abc import Iterable


def any_of(words: Iterable[str]) -> str:
    """Return a non-capturing group that matches any of the words, and tries the longest first.

    >>> any_of(["six", "sixteen"])
    '(?:sixteen|six)'
    """
    longest_first = sorted(words, key=len, reverse=True)
    return "(?:" + "|".join(re.escape(word) for word in longest_first) + ")"
