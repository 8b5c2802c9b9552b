"""JavaScript's regexes and spellings, in Python's terms."""

import json
import re
from typing import Any

from evalgate.features.importing.batch import Untranslatable

_SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_NOT_SPACE = (
    r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e\u2060-\u2fff"
    r"\u3001-\ufefe\uff00-\U0010ffff"
)
_SETS = {r"\s": _SPACE, r"\S": _NOT_SPACE, r"\d": r"\d", r"\D": r"\D", r"\w": r"\w", r"\W": r"\W"}
_OUTSIDE = {
    ".": r"[^\n\r\u2028\u2029]",
    "$": r"\Z",
    "{": r"\{",
    "[]": "(?!)",
    "[^]": "(?s:.)",
    r"[\s\S]": "(?s:.)",
    r"\s": f"[{_SPACE}]",
    r"\S": f"[^{_SPACE}]",
}
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)"
_TOKEN = re.compile(
    rf"(?P<repeat>(?:[*+?]|\{{\d+(?:,\d*)?\}})\??)|\[(?:\\.|[^\]\\])*\]|\(\?(?:[:=!]|<[=!]|<\w+>)|{_ESCAPE}|.", re.S
)
_MEMBER = re.compile(rf"({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.S)
_SHARED_ESCAPE = re.compile(r"\\(?:[dDwWbBtnrfv]|x..|u(?![dD][89a-fA-F])....|[^a-zA-Z0-9])")
_NOT_REPEATABLE = re.compile(r"|[|^$]|\\[bB]|\(.*")


def regex(source: str) -> str:
    """The pattern that matches what `new RegExp(source)` does."""
    parts, before, repeated = [], "", False
    for found in _TOKEN.finditer(source):
        token = found[0]
        if token == "[" or (found["repeat"] and (repeated or _NOT_REPEATABLE.fullmatch(before))):
            raise Untranslatable("its regex has an inline flag, or is not valid in JavaScript")
        if found["repeat"] and len(before) == 1:
            _whole(before)
        if token in _OUTSIDE:
            parts.append(_OUTSIDE[token])
        elif token.startswith("["):
            negated = token.startswith("[^")
            parts.append(f"[{'^' * negated}{_MEMBER.sub(_member, token[1 + negated : -1])}]")
        else:
            parts.append(_escape(token))
        before, repeated = token, bool(found["repeat"])
    pattern = "".join(parts)
    return "(?a)" + pattern if re.search(r"\\[dDwWbB]", pattern) else pattern


def _member(found: re.Match[str]) -> str:
    ends = [end for end in found.groups() if end]
    if r"\B" in ends:
        raise Untranslatable(r"`\B` in brackets means something else in JavaScript's regexes")
    written = [_SETS.get(end) or (_escape(end) if len(end) > 1 else re.escape(_whole(end))) for end in ends]
    return (r"\-" if _SETS.keys() & ends else "-").join(written)


def _escape(token: str) -> str:
    if token.startswith("\\") and not _SHARED_ESCAPE.fullmatch(token):
        raise Untranslatable(f"`{token}` means something else in JavaScript's regexes")
    return token


def _whole(character: str) -> str:
    if ord(character) > 0xFFFF:
        raise Untranslatable(f"JavaScript's regexes read {character} as two characters")
    return character


def string(value: Any) -> str:
    """As `String(value)` spells it, for the values on which the two languages can agree."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float) and (value == 0 or 1e-4 <= abs(value) < 2**53):
        return str(value).removesuffix(".0")
    raise Untranslatable("its value is not plain text or a plain number")


def stringify(value: Any) -> str:
    """An answer as promptfoo's assertions see it. The keys of an object keep their order."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
