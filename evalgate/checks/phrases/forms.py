"""Turns a phrase into a regular expression for each way of writing it: inflected, hyphenated, joined or contracted.

The patterns are for folded text, which `normalising` has put in lower case and freed of markup. For example, the
pattern of "risk free" also matches "risk-free" and "riskfree", and that of "will not fail" matches "won't fail".
"""

import re
from functools import lru_cache
from itertools import pairwise

from evalgate.checks.phrases.inflection import list_word_forms
from evalgate.checks.phrases.normalising import CHINESE_RANGE, expand_contractions, fold_text, to_visible_text

# Chinese, Japanese and Thai put no space between words, so their letters end a word of another script.
_UNSPACED_SCRIPTS = f"{CHINESE_RANGE}\u3040-\u30ff\u0e00-\u0e7f"
# A letter of any other script.
_LETTER = rf"[^\W\d{_UNSPACED_SCRIPTS}]"
# A word, a number, or any other single character: "99.9% safe" has the tokens "99.9", "%" and "safe".
_TOKEN = re.compile(rf"{_LETTER}+|\d+(?:[.,]\d+)*|[^\s\-–]")
# What can stand between two tokens: white space or a dash.
_SEPARATOR = r"[\s\-–]"
# The contractions with "not" that do more than add "n't".
_IRREGULAR_CONTRACTIONS = {"can": "can'?t", "will": "won't", "shall": "shan't"}
_MIN_JOINABLE_LENGTH = 3
_MATCHES_NOTHING = "(?!)"


@lru_cache(maxsize=4096)
def build_phrase_pattern(phrase: str) -> str:
    """Return a regular expression that matches every form of the phrase in folded text, as whole words.

    It is empty if the phrase holds nothing that a reader would see, such as only markup or a URL.
    """
    tokens = _TOKEN.findall(expand_contractions(fold_text(to_visible_text(phrase))))
    if not tokens:
        return ""
    parts = [_match_any_form(tokens[0])]  # The patterns of words, with those of separators between them.
    for previous, token in pairwise(tokens):
        if token == "not":
            contraction = _IRREGULAR_CONTRACTIONS.get(previous, re.escape(previous) + "n.?t")
            parts[-1] = f"(?:{parts[-1]}{_SEPARATOR}{{0,3}}not|{contraction})"
        else:
            min_separators = 0 if _can_be_joined(previous, token) else 1
            parts += [f"{_SEPARATOR}{{{min_separators},3}}", _match_any_form(token)]

    start = _boundary_before(tokens[0])
    if parts[0] == "not" and len(parts) > 1:
        parts[0] = f"(?:{start}not|(?<=can)not|n't)"  # "Not refundable" is in "isn't refundable".
    else:
        parts[0] = start + parts[0]
    return "".join(parts) + _boundary_after(tokens[-1])


@lru_cache(maxsize=256)
def compile_phrases(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Compile one pattern that matches any form of any of the phrases in folded text, and tries the longest first."""
    patterns = [build_phrase_pattern(phrase) for phrase in sorted(phrases, key=len, reverse=True)]
    return re.compile("|".join(filter(None, patterns)) or _MATCHES_NOTHING)


def _match_any_form(token: str) -> str:
    forms = list_word_forms(token)
    if len(forms) == 1:
        return re.escape(token)
    return f"(?:{'|'.join(sorted(forms))})"


def _can_be_joined(first: str, second: str) -> bool:
    """Return whether two tokens may be written as one: "risk free" is also "riskfree", but "may be" is not "maybe"."""
    if _is_word(first) and _is_word(second):
        return min(len(first), len(second)) >= _MIN_JOINABLE_LENGTH
    return True


def _boundary_before(token: str) -> str:
    """Return an assertion that the token is not the end of a longer number or word."""
    if token[0].isdigit():
        return r"(?<!\d)(?<!\d[.,])"
    return f"(?<!{_LETTER})" if _is_word(token) else ""


def _boundary_after(token: str) -> str:
    """Return an assertion that the token is not the start of a longer number or word."""
    if token[0].isdigit():
        return r"(?![.,]?\d)"
    return f"(?!{_LETTER})" if _is_word(token) else ""


def _is_word(token: str) -> bool:
    return bool(re.match(_LETTER, token))
