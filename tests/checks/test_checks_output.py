"""`output.*`."""

import pytest

from answers import findings, status
from tables import table


@pytest.mark.parametrize("output", ['{"a": 1}', " [1]\n", '\ufeff{"a": "退款"}', "null", {"a": 1}, [], 0, False])
def test_json_passes(output):
    assert status("output.json", output) == "PASS"


@table(
    "output, cause",
    {
        "cut off": ('{"a": [1, ', "cut off"),
        "fenced": ('```json\n{"a": 1}\n```', "code fence"),
        "blank": (" ", "blank"),
        "null": (None, "blank"),
        "prose after it": ('{"a": 1} Hope this helps!', "line 1, column 10"),
        "single quotes": ("{'a': 1}", "line 1, column 2"),
        "NaN": ('{"a": NaN}', "line 1"),
        "trailing comma": ('{"a": 1,\n}', "has a syntax error"),
        "too deep": ("[" * 200 + "]" * 200, "nested"),
    },
)
def test_what_is_not_json_fails_with_its_cause(output, cause):
    (finding,) = findings("output.json", output)
    assert finding.status == "FAIL" and cause in finding.message


SCHEMA = {
    "type": "object",
    "required": ["text"],
    "properties": {"text": {"maxLength": 2}, "scenes": {"items": {"type": "integer"}}},
    "additionalProperties": False,
}


@table(
    "output, places",
    {
        "valid": ({"text": "退款", "scenes": [1.0]}, []),
        "valid as text": ('{"text": "ok"}', []),
        "missing": ({}, ["output"]),
        "extra": ({"text": "", "debug": 1}, ["output"]),
        "each fault": ({"text": "long", "scenes": [1, "2", True]}, ["scenes[1]", "scenes[2]", "text"]),
        "encoded twice": ('"{\\"text\\": \\"ok\\"}"', ["output"]),
    },
)
@pytest.mark.lowest
def test_a_schema_names_each_place_that_breaks_it(output, places):
    check = {"output.schema": {"schema": SCHEMA}}
    assert [finding.evidence["where"] for finding in findings(check, output)] == places
    assert status(check, output) == ("FAIL" if places else "PASS")


def test_a_schema_is_skipped_where_there_is_no_json():
    assert status({"output.schema": {"schema": True}}, "{") == "SKIPPED"


def test_a_schema_pattern_that_gives_up_does_not_pass():
    assert status({"output.schema": {"schema": {"pattern": r"^(a*)*\1b(?=c)"}}}, f'"{"a" * 60}"') == "FAIL"


@table(
    "options, output, expected",
    {
        "present": ({"required": ["a", "b.c"]}, {"a": 0, "b": {"c": False}}, "PASS"),
        "missing": ({"required": ["a", "b"]}, {"a": 1}, "FAIL"),
        "null": ({"required": "a"}, {"a": None}, "FAIL"),
        "Chinese key": ({"required": "镜头.时长"}, {"镜头": {"时长": 3}}, "PASS"),
        "key with a dot": ({"required": "a.b"}, {"a.b": 1}, "PASS"),
        "in every item": ({"required": "s[].shot"}, {"s": [{"shot": 1}, {"shot": 2}]}, "PASS"),
        "not in one item": ({"required": "s[].shot"}, {"s": [{"shot": 1}, {}]}, "FAIL"),
        "past the last item": ({"required": "s[1]"}, {"s": [1]}, "FAIL"),
        "required of a list": ({"required": "a"}, ["a"], "FAIL"),
        "forbidden and absent": ({"forbidden": ["a", "b.c", "d.e"]}, {"b": {}, "d": None}, "PASS"),
        "forbidden and null": ({"forbidden": "a"}, {"a": None}, "FAIL"),
        "forbidden in one item": ({"forbidden": "s[].cost"}, {"s": [{}, {"cost": 1}]}, "FAIL"),
        "forbidden, wrapped in a list": ({"forbidden": "a"}, [{"a": 1}], "SKIPPED"),
        "forbidden, encoded twice": ({"forbidden": "a"}, '"{\\"a\\": 1}"', "SKIPPED"),
        "forbidden, object for a list": ({"forbidden": "s[].cost"}, {"s": {"cost": 1}}, "SKIPPED"),
        "forbidden beside another shape": ({"forbidden": ["b.c", "a"]}, {"a": 1, "b": []}, "FAIL"),
        "no JSON": ({"forbidden": "a"}, "{", "SKIPPED"),
    },
)
@pytest.mark.lowest
def test_fields(options, output, expected):
    assert status({"output.fields": options}, output) == expected
