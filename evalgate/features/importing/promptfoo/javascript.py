"""Reproduces JavaScript's regular expressions and string conversions in Python.

promptfoo is written in JavaScript, so an imported assertion keeps its meaning only if these agree. Where they cannot,
the functions raise Untranslatable, and the assertion is reported as not imported.
"""

import json
import re
from typing import Any

from evalgate.features.importing.untranslatable import Untranslatable

# The characters that JavaScript's `\s` matches, and all the others, as ranges to go between brackets.
_SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_NOT_SPACE = (
    r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e\u2060-\u2fff"
    r"\u3001-\ufefe\uff00-\U0010ffff"
)
_SHORTHANDS_IN_BRACKETS = {r"\s": _SPACE, r"\S": _NOT_SPACE, r"\d": r"\d", r"\D": r"\D", r"\w": r"\w", r"\W": r"\W"}
"""Python's spelling of each shorthand for a class of characters, between brackets."""
_TOKEN_REPLACEMENTS = {
    ".": r"[^\n\r\u2028\u2029]",
    "$": r"\Z",
    "{": r"\{",
    "[]": "(?!)",
    "[^]": "(?s:.)",
    r"[\s\S]": "(?s:.)",
    r"\s": f"[{_SPACE}]",
    r"\S": f"[^{_SPACE}]",
}
"""Python's spelling of each whole token that needs another."""

_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)"  # Such as \x41, \u00e9 or \n.
_QUANTIFIER = r"(?:[*+?]|\{\d+(?:,\d*)?\})\??"  # Such as *, +? or {2,5}.
_BRACKETS = r"\[(?:\\.|[^\]\\])*\]"  # Such as [^a-z\]].
_SPECIAL_GROUP_START = r"\(\?(?:[:=!]|<[=!]|<\w+>)"  # Such as (?:, (?<! or (?<name>.
_TOKEN = re.compile(rf"(?P<quantifier>{_QUANTIFIER})|{_BRACKETS}|{_SPECIAL_GROUP_START}|{_ESCAPE}|.", re.DOTALL)
# One character or one range between brackets, such as "a", "\d" or "a-z".
_BRACKET_MEMBER = re.compile(rf"({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.DOTALL)
# An escape that both languages read alike, such as \d, \x41 or \. but not \1, \p or half of a surrogate pair.
_PORTABLE_ESCAPE = re.compile(r"\\(?:[dDwWbBtnrfv]|x..|u(?![dD][89a-fA-F])....|[^a-zA-Z0-9])")
# A token that no quantifier may follow.
_NOT_REPEATABLE = re.compile(
    r"|"  # No token at all, at the start of the pattern.
    r"[|^$]|"  # The bar between alternatives, or an anchor.
    r"\\[bB]|"  # A word boundary.
    r"\(.*"  # The start of a group.
)
# An escape that JavaScript applies to ASCII alone, and Python to all of Unicode unless it is told otherwise.
_ASCII_ONLY_ESCAPE = re.compile(r"\\[dDwWbB]")

_MAX_CODE_UNIT = 0xFFFF
# Outside this range the two languages may print a number differently.
_MIN_PLAIN_NUMBER = 1e-4
_MAX_EXACT_INTEGER = 2**53


def translate_regex(source: str) -> str:
    """Return the Python pattern that matches what `new RegExp(source)` matches.

    Raises Untranslatable if no such pattern can be made.
    """
    parts = []
    previous_token = ""
    previous_was_quantifier = False
    for match in _TOKEN.finditer(source):
        token = match[0]
        is_quantifier = bool(match["quantifier"])
        is_unclosed_bracket = token == "["
        repeats_nothing = is_quantifier and (previous_was_quantifier or _NOT_REPEATABLE.fullmatch(previous_token))
        if is_unclosed_bracket or repeats_nothing:
            raise Untranslatable("its regex has an inline flag, or is not valid in JavaScript")
        if is_quantifier and len(previous_token) == 1:
            _require_single_code_unit(previous_token)
        parts.append(_translate_token(token))
        previous_token = token
        previous_was_quantifier = is_quantifier
    pattern = "".join(parts)
    return "(?a)" + pattern if _ASCII_ONLY_ESCAPE.search(pattern) else pattern


def to_string(value: Any) -> str:
    """Return what `String(value)` gives, for a text, a boolean or a number that both languages print alike.

    Raises Untranslatable for any other value.
    """
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float) and (value == 0 or _MIN_PLAIN_NUMBER <= abs(value) < _MAX_EXACT_INTEGER):
        return str(value).removesuffix(".0")
    raise Untranslatable("its value is not plain text or a plain number")


def stringify(value: Any) -> str:
    """Return a value as promptfoo's assertions see it: text as it is, and anything else as compact JSON.

    The keys of an object keep their order.
    """
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _translate_token(token: str) -> str:
    if token in _TOKEN_REPLACEMENTS:
        return _TOKEN_REPLACEMENTS[token]
    if token.startswith("["):
        opening = "[^" if token.startswith("[^") else "["
        members = token.removeprefix(opening).removesuffix("]")
        return opening + _BRACKET_MEMBER.sub(_translate_bracket_member, members) + "]"
    if token.startswith("\\"):
        _require_portable_escape(token)
    return token


def _translate_bracket_member(match: re.Match[str]) -> str:
    """Translate one character, or the two ends of a range, between brackets."""
    ends = [end for end in match.groups() if end]
    if r"\B" in ends:
        raise Untranslatable(r"`\B` in brackets means something else in JavaScript's regexes")
    # Beside a shorthand, as in `[\w-x]`, JavaScript reads the hyphen as itself and not as a range.
    hyphen = r"\-" if any(end in _SHORTHANDS_IN_BRACKETS for end in ends) else "-"
    return hyphen.join(_translate_bracket_character(end) for end in ends)


def _translate_bracket_character(character: str) -> str:
    if character in _SHORTHANDS_IN_BRACKETS:
        return _SHORTHANDS_IN_BRACKETS[character]
    is_escape = len(character) > 1
    if is_escape:
        _require_portable_escape(character)
        return character
    _require_single_code_unit(character)
    return re.escape(character)


def _require_portable_escape(escape: str) -> None:
    if not _PORTABLE_ESCAPE.fullmatch(escape):
        raise Untranslatable(f"`{escape}` means something else in JavaScript's regexes")


def _require_single_code_unit(character: str) -> None:
    """Raise for a character, such as an emoji, that JavaScript stores as two UTF-16 code units."""
    if ord(character) > _MAX_CODE_UNIT:
        raise Untranslatable(f"JavaScript's regexes read {character} as two characters")
