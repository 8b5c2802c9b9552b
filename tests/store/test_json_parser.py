"""What each JSON parser accepts. For strict JSON, orjson is the oracle of positions, and `json` that of values."""

import gc
import json
import math

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.model.json_parser import parse_json, parse_lenient_json, parse_strict_json
from evalgate.model.values import NumberAsTyped

PIECES = [
    *'[]{},:"\\ \n\t\x00-+.019eEux好\ufeff\ud83d',
    *[
        "true",
        "false",
        "null",
        "tru",
        "n",
        "NaN",
        "Infinity",
        "-Infinity",
        "1e999",
        "1e-999",
        "-0",
        "1.5",
        '"a"',
        '"a":',
    ],
    *["\\ud83d", "\\uDE00", "\\ud83d\\ude00", "\\u00e9", "\\u12", "\\ud", "\\\\", "\\n"],
    *map(str, [2**63, 2**64 - 1, 2**64, -(2**63), -(2**63) - 1, 10**308, 10**309]),
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("aé😀\ud83d\n\\", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=1), inner, max_size=3),
    max_leaves=6,
)
JUMBLES = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@st.composite
def edited_documents(draw):
    text = json.dumps(draw(VALUES), indent=draw(st.sampled_from([None, 1])))
    start = draw(st.integers(0, len(text)))
    end = draw(st.sampled_from([start, start + 1, len(text)]))
    return text[:start] + draw(JUMBLES) + text[end:]


def to_integer_of_64_bits(literal):
    return int(literal) if -(2**63) <= int(literal) < 2**64 else float(literal)


def outcome(parse, text):
    """The value with its types, or the position of the error."""
    try:
        return repr(parse(text))
    except json.JSONDecodeError as error:
        return error.pos


@settings(max_examples=500, derandomize=True, deadline=None)
@given(JUMBLES | edited_documents())
def test_strict_json_gives_the_positions_of_orjson_and_the_values_of_the_standard_library(text):
    expected = outcome(orjson.loads, text)
    if isinstance(expected, str):
        expected = repr(json.loads(text, parse_int=to_integer_of_64_bits))
    assert outcome(parse_strict_json, text) == expected


def test_strict_json_takes_any_kind_of_string():
    assert parse_strict_json(NumberAsTyped("1.10")) == 1.1


def test_invalid_json_leaves_no_reference_cycle():
    """Through its traceback, one would keep a whole batch of answers in memory."""
    gc.collect()
    gc.disable()
    try:
        assert outcome(parse_strict_json, "Three days.") == 0
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("[NaN]", 1),
        ("[-Infinity]", 2),
        ("[1e999]", 1),
        ("[" + "9" * 5000 + "]", 1),
        ('["\\ud83d"] x', 2),
        ("[1, ]", 2),
        ("[01]", 1),
        ('{"a": "cut', 10),
        ('["\\ud83d\\u', 10),
        ("[tru", 4),
        ("[" * 100_000, 1025),
    ],
    ids=lambda value: str(value)[:12],
)
def test_strict_json_says_where_a_text_goes_wrong(text, position):
    assert outcome(parse_strict_json, text) == position


def test_lenient_json_forgives_slips_but_not_a_repeated_key():
    assert parse_lenient_json('["a\tb", "\\ud83d", "\\\\ud83d", Infinity]') == ["a\tb", "\ufffd", "\\ud83d", math.inf]
    with pytest.raises(ValueError, match="the key `a` is written twice"):
        parse_lenient_json('{"a": 1, "a": 2}')


@pytest.mark.parametrize("parse", [parse_json, parse_strict_json])
@pytest.mark.parametrize("content", [b'"\xff"', "1".encode("utf-16"), b'"\\ud83d"', b'"\t"', b"[" * 100_000], ids=len)
def test_damaged_bytes_are_a_value_error(parse, content):
    with pytest.raises(ValueError):
        parse(content)
