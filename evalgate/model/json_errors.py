"""Finds the position at which a text stops being standard JSON.

The position appears in stored findings ("it goes wrong at line 1, column 7"), so it must not depend on the version of
Python or of orjson. `json` says where the structure breaks, but points at the start of a broken string or number, and
accepts some values that the standard refuses, such as NaN. So the tokens up to that point are looked at here. A text
that is merely cut off goes wrong at its end.
"""

import json
import math
import re

_MAX_NESTING = 1024
"""Nesting past this many levels is a syntax error."""
_CLOSING_BRACKETS = {"[": "]", "{": "}"}
_WHITESPACE = " \t\n\r"

_HEX = "[0-9a-fA-F]"
_HIGH_SURROGATE = rf"\\u[dD][89abAB]{_HEX}{{2}}"
_LOW_SURROGATE = rf"\\u[dD][c-fC-F]{_HEX}{{2}}"
_VALID_ESCAPE = rf'\\["\\/bfnrt]|\\u(?![dD][89a-fA-F]){_HEX}{{4}}|{_HIGH_SURROGATE}{_LOW_SURROGATE}'
# One string, number, word or bracket, whether or not it is valid: `"cut`, `01`, `tru` and `[` all match.
_TOKEN = re.compile(
    rf"""
      (?P<string> " (?> [^"\\\x00-\x1f]+ | {_VALID_ESCAPE} )*+ (?P<closing_quote>")? )  # As far as it is valid.
    | (?P<number> -? [0-9]+ (?: \.[0-9]+ )? (?: [eE][-+]?[0-9]* ) | -? [0-9]+ (?: \.[0-9]* )? | - )  # Also `1.`, `1e+`.
    | (?P<word> true | false | null | [a-zA-Z]+ )
    | (?P<bracket> [\[\]{{}}] )
    """,
    re.VERBOSE,
)
# The beginning of an escape or of a surrogate pair, such as `\u00` or `\ud83d\ud`.
_CUT_OFF_ESCAPE = re.compile(rf"\\(u{_HEX}{{0,4}})?|\\u[dD]{_HEX}{{3}}\\(u([dD]([c-fC-F]{_HEX}?)?)?)?")
_UNESCAPED_SURROGATE = re.compile("[\ud800-\udfff]")
_LEADING_ZERO = re.compile(r"-?(0)[0-9]")
_WORDS = ("true", "false", "null")


def find_error_position(text: str) -> int | None:
    """Return the index of the first error in a text that is not standard JSON, or None if no token is wrong."""
    if _UNESCAPED_SURROGATE.search(text) or not text.strip(_WHITESPACE):
        return 0
    break_position, end = _find_broken_structure(text)
    open_brackets: list[str] = []
    for token in _TOKEN.finditer(text):
        if token.start() >= end:
            break
        if token[0] in _CLOSING_BRACKETS:
            open_brackets.append(token[0])
            if len(open_brackets) > _MAX_NESTING:
                return token.end()
        elif token["bracket"]:
            if token.start() != break_position and open_brackets:
                open_brackets.pop()
        else:
            position = _find_error_in_value(text, token)
            if position is not None:
                return position
    if break_position is None:
        return None
    return _move_to_trailing_comma(text, break_position, open_brackets)


def _find_broken_structure(text: str) -> tuple[int | None, int]:
    """Return the index at which `json` finds a syntax error, or None, and the end of the tokens to look at.

    Before that end, every token stands in a place where the grammar allows one of its kind.
    """
    try:
        json.JSONDecoder().decode(text)
    except json.JSONDecodeError as error:
        value_begins_at_error = error.msg.startswith(("Expecting value", "Unterminated string"))
        return error.pos, (error.pos + 1 if value_begins_at_error else error.pos)
    except (ValueError, RecursionError):
        pass  # An integer is too long, or the nesting too deep. The tokens show where.
    return None, len(text)


def _find_error_in_value(text: str, token: re.Match[str]) -> int | None:
    """Return the index at which a string, number or word goes wrong, or None if it is valid."""
    if token["number"]:
        return _find_error_in_number(token)
    if token["string"]:
        if token["closing_quote"]:
            return None
        return len(text) if _CUT_OFF_ESCAPE.fullmatch(text, token.end()) else token.end()
    if token[0] in _WORDS:
        return None
    is_cut_off = token.end() == len(text) and any(word.startswith(token[0]) for word in _WORDS)
    return len(text) if is_cut_off else token.start()


def _find_error_in_number(token: re.Match[str]) -> int | None:
    """Return the index of a leading zero, of a missing digit, or of a number too large for a float."""
    leading_zero = _LEADING_ZERO.match(token[0])
    if leading_zero:
        return token.start() + leading_zero.start(1)
    if not token[0][-1].isdigit():
        return token.end()
    return token.start() if math.isinf(float(token[0])) else None


def _move_to_trailing_comma(text: str, position: int, open_brackets: list[str]) -> int:
    """Return the index of the comma if the error is the bracket of `[1, ]`, or else `position` itself."""
    before = text[:position].rstrip(_WHITESPACE)
    if open_brackets and before.endswith(",") and text.startswith(_CLOSING_BRACKETS[open_brackets[-1]], position):
        return len(before) - 1
    return position
