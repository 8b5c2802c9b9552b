"""Parses all the JSON that evalgate reads.

There is one function for each kind of author: evalgate itself, a user whose small slips are forgiven, and a system
under test or a browser, which must follow the standard. A surrogate is one half of a character such as an emoji, which
JSON may escape as a pair: `\\ud83d\\ude00`. A half on its own cannot be stored as UTF-8, so no function returns one.
"""

import json
import re
from typing import Any

import orjson

from evalgate.model import limits
from evalgate.model.json_errors import find_error_position

_TOO_DEEP = f"it is nested far more than the limit of {limits.NESTING} levels. Flatten it"

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# An escaped backslash and a whole pair are matched only to step over them. The group `lone` is a half on its own.
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>\\ud[89a-f]\w\w)", re.IGNORECASE)


def parse_json(text: str | bytes) -> Any:
    """Parse JSON that evalgate wrote itself, or raise ValueError if it is damaged."""
    if isinstance(text, bytes):
        text = text.decode()
    _refuse_lone_surrogates(text)
    try:
        return _PLAIN_DECODER.decode(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def parse_lenient_json(text: str) -> Any:
    """Parse JSON from a user's file or program, or raise a ValueError that says what to fix.

    A raw tab or line break in a string is accepted, and so are NaN and Infinity. Half an emoji, which a cut-off stream
    leaves, becomes U+FFFD. A repeated key is refused. A syntax error is a `json.JSONDecodeError`, with its position.
    """
    try:
        return _LENIENT_DECODER.decode(_replace_lone_surrogates(text))
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def parse_strict_json(text: str | bytes) -> Any:
    """Parse JSON exactly as the standard defines it, or raise ValueError.

    NaN, Infinity, a number too large for a float and half an emoji are refused. An integer past 64 bits becomes a
    float, and the last of two equal keys counts. The error is a `json.JSONDecodeError` with a position, unless the
    bytes are not UTF-8 or the only problem is very deep nesting.
    """
    if isinstance(text, bytes):
        text = text.decode()
    try:
        # orjson is given bytes, because it refuses a subclass of `str`, such as an enum's member.
        return orjson.loads(text.encode())
    except ValueError:
        position = find_error_position(text)
    if position is None:
        raise ValueError(_TOO_DEEP)
    raise json.JSONDecodeError("Invalid JSON", text, position)


def _refuse_lone_surrogates(text: str) -> None:
    if _replace_lone_surrogates(text) != text:
        raise ValueError("it holds half of a surrogate pair")


def _replace_lone_surrogates(text: str) -> str:
    """Replace each escaped surrogate that lacks its other half with U+FFFD's escape, which is just as long."""
    # One character is found many times faster than several, and most texts have no backslash.
    if "\\" not in text or not _SURROGATE_ESCAPE.search(text):
        return text
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape["lone"] else escape[0], text)


def _dict_with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        earlier_keys: set[str] = set()
        for key, _ in pairs:
            if key in earlier_keys:
                raise ValueError(f"the key `{key}` is written twice. Remove one")
            earlier_keys.add(key)
    return mapping


_PLAIN_DECODER = json.JSONDecoder()
_LENIENT_DECODER = json.JSONDecoder(object_pairs_hook=_dict_with_unique_keys, strict=False)
