"""`text.contains`, `text.equals`, `text.regex` and `text.length`."""

from answers import findings, status
from tables import table


@table(
    "check, options, output, expected",
    {
        "all there": ("contains", {"all": ["five", "days"]}, "In five days.", "PASS"),
        "one of all absent": ("contains", {"all": ["five", "weeks"]}, "In five days.", "FAIL"),
        "one of any there": ("contains", {"any": ["退款", "退货"]}, "可以退货。", "PASS"),
        "none of any there": ("contains", {"any": ["退款", "退货"]}, "可以换货。", "FAIL"),
        "all but not any": ("contains", {"all": "five", "any": "weeks"}, "In five days.", "FAIL"),
        "one of none there": ("contains", {"none": ["x", "five"]}, "In five days.", "FAIL"),
        "case counts": ("contains", {"all": "Five"}, "five", "FAIL"),
        "case ignored": ("contains", {"all": "STRASSE", "ignore_case": True}, "Straße", "PASS"),
        "accent in two parts": ("contains", {"all": "café"}, "cafe\u0301", "PASS"),
        "equal but for the ends": ("equals", {"value": "Yes"}, " Yes\n", "PASS"),
        "ends kept": ("equals", {"value": "Yes", "trim": False}, "Yes\n", "FAIL"),
        "only a part": ("equals", {"value": "Yes"}, "Yes, no", "FAIL"),
        "number": ("equals", {"value": 42}, "42", "PASS"),
        "JSON in another order": ("equals", {"value": {"a": 1, "b": [2]}}, '{"b": [2.0], "a": 1}', "PASS"),
        "true is not 1": ("equals", {"value": {"a": 1}}, '{"a": true}', "FAIL"),
        "match anywhere": ("regex", {"match": r"\d+ days"}, "Soon.\nIn 5 days.", "PASS"),
        "one match absent": ("regex", {"match": ["days", "weeks"]}, "In 5 days.", "FAIL"),
        "forbidden absent": ("regex", {"forbid": "绝对"}, "比较安全。", "PASS"),
        "forbidden there": ("regex", {"forbid": ["x", "绝对"]}, "绝对安全。", "FAIL"),
        "forbidden in any case": ("regex", {"forbid": "never", "ignore_case": True}, "NEVER", "FAIL"),
        "forbidden behind escapes": ("regex", {"forbid": "绝对", "raw": True}, '{"a": "\\u7edd\\u5bf9"}', "FAIL"),
        "at both limits": ("length", {"min": 4, "max": 4}, "退款五天", "PASS"),
        "one too many": ("length", {"max": 3}, "退款五天", "FAIL"),
        "one too few": ("length", {"min": 5}, "退款五天", "FAIL"),
        "limit of nothing": ("length", {"max": 0}, "a", "FAIL"),
        "emoji is one": ("length", {"max": 1}, "😀", "PASS"),
        "a megabyte": ("regex", {"forbid": "never"}, "a " * 500_000 + "never", "FAIL"),
    },
)
def test_plain_text(check, options, output, expected):
    assert status({f"text.{check}": options}, output) == expected


@table(
    "where, output, expected",
    {
        "the text": ({}, {"text": "five"}, "PASS"),
        "not another key": ({}, {"text": "six", "note": "five"}, "FAIL"),
        "an empty text is a text": ({}, {"text": "", "note": "five"}, "FAIL"),
        "the output where there is no text": ({}, {"note": "five"}, "PASS"),
        "text of another shape": ({}, {"text": ["five"]}, "SKIPPED"),
        "raw": ({"raw": True}, {"text": "six", "note": "five"}, "PASS"),
        "a field": ({"field": "a.b"}, {"text": "six", "a": {"b": "five"}}, "PASS"),
        "only the field": ({"field": "a"}, {"text": "five", "a": "six"}, "FAIL"),
        "a list of fields": ({"field": "s[].say"}, {"s": [{"say": "six"}, {"say": "five"}]}, "PASS"),
        "an absent field": ({"field": "a"}, {"text": "five"}, "SKIPPED"),
        "a field of prose": ({"field": "a"}, "five", "SKIPPED"),
    },
)
def test_where_a_check_reads(where, output, expected):
    assert status({"text.contains": {"all": "five"} | where}, output) == expected


def test_a_finding_says_what_was_found_and_where():
    (finding,) = findings({"text.regex": {"forbid": r"never \w+"}}, {"text": "It never breaks."})
    assert "never breaks" in finding.message
    assert (finding.evidence["where"], finding.evidence["found"]) == ("text, character 4", "It never breaks.")


def test_a_regex_that_runs_out_of_time_is_an_error(monkeypatch):
    monkeypatch.setattr("evalgate.model.limits.REGEX_SECONDS", 0.01)
    assert status({"text.regex": {"forbid": "^(a|aa)+$"}}, "a" * 80 + "!") == "ERROR"
