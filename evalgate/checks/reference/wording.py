"""Finds wording, such as a hedge, that an answer has added to what the reference and the question say."""

import re

from evalgate.checks.phrases.word_lists import any_pattern
from evalgate.checks.reference.locating import Comparison


def compile_wording(english_wording: str, chinese_wording: str) -> re.Pattern[str]:
    """Compile two lists of regular expressions, in which `_` stands for a space, the English ones as whole words."""
    return re.compile(rf"\b{any_pattern(english_wording)}\b|{any_pattern(chinese_wording)}".replace("_", " "))


def find_new_wording(pattern: re.Pattern[str], folded: str, comparison: Comparison) -> str | None:
    """Return the first match of the pattern that the answer did not take from the reference or from the question."""
    given = [*comparison.reference.sentences, *comparison.question.sentences]
    for match in pattern.finditer(folded):
        if not any(match[0] in sentence.folded for sentence in given):
            return match[0]
    return None
