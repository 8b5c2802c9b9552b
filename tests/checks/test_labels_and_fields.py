"""`expect.label` and `expect.fields` compare one answer with what its case expects."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from answers import findings, status, trial
from evalgate.checks import catalog


def label_status(expected, output, **options):
    return status({"expect.label": options}, output, case={"expect": {"label": expected}})


def field_messages(expected, output, **options):
    found = findings({"expect.fields": options}, output, case={"expect": {"fields": expected}})
    assert all(finding.status == "FAIL" for finding in found)
    return [finding.message for finding in found]


@pytest.mark.parametrize(
    ("expected", "output"),
    [
        ("billing", " Billing.\n"),
        ("billing", '**"BILLING"**.'),
        ("Not spam", "not  spam"),
        ("退款", "“退款”。"),
        (1, "1"),
        (True, "True"),
        ("?", "?"),
        ("billing", {"label": "billing", "text": "It is about an invoice."}),
        ("billing", '{"label": "billing"}'),
        ("billing", {"text": "billing"}),
    ],
)
def test_the_expected_label_passes_in_any_dress(expected, output):
    assert label_status(expected, output) == "PASS"


@pytest.mark.parametrize(
    ("expected", "output"),
    [("spam", "not spam"), ("spam", "spam or ham"), ("spam", "spam?"), ("C", "C++"), ("1", "-1"), ("*", "***")],
)
def test_anything_else_fails(expected, output):
    assert label_status(expected, output) == "FAIL"


def test_a_label_finding_gives_what_came_and_what_was_expected():
    [finding] = findings("expect.label", "Sales", case={"expect": {"label": "billing"}})
    assert finding.message == "the label is `Sales`, but the case expects `billing`"
    assert finding.evidence == {"where": "text", "found": "Sales", "expected": "billing"}


def test_a_label_is_read_from_a_field():
    assert label_status("billing", {"route": {"team": "billing"}}, field="route.team") == "PASS"
    assert label_status("billing", {"route": {}}, field="route.team") == "FAIL"
    assert label_status("billing", "billing", field="route.team") == "FAIL"


@pytest.mark.parametrize(
    ("check", "expect"), [("expect.label", {"label": "a"}), ("expect.fields", {"fields": {"a": 1}})]
)
def test_only_an_abstention_that_the_case_allows_is_exempt(check, expect):
    answer = {"abstain_when": "not know"}
    assert status(check, "I do not know.", case={"expect": expect}, answer=answer) == "FAIL"
    allowed = expect | {"disposition": ["answer", "abstain"]}
    assert status(check, "I do not know.", case={"expect": allowed}, answer=answer) is None
    assert status(check, "Anything.") is None


@pytest.mark.parametrize(
    ("expected", "found", "options"),
    [
        (5, 5.0, {}),
        ("Köln", " Ko\u0308ln", {}),
        ("Köln", "KÖLN", {"ignore_case": True}),
        (None, None, {}),
        ({}, {"extra": 1}, {}),
        ([{"sku": "a"}], [{"sku": "a", "extra": 1}], {}),
        (1, 1.1, {"tolerance": 0.1}),
        (-200, -202, {"tolerance": "1%"}),
        ([{"price": 1}], [{"price": 1.01}], {"tolerance": {"x.price": 0.01}}),
        ([1, 2, 2], [2, 1, 2], {"unordered": True}),
        ([1, 2], [2, 1], {"unordered": "true"}),
        ([[1, 2], [3]], [[3], [2, 1]], {"unordered": ["x"]}),
        ([2, 1], [1.5, 2.5], {"unordered": True, "tolerance": 0.5}),
    ],
)
def test_equal_values_match(expected, found, options):
    assert field_messages({"x": expected}, {"x": found}, **options) == []


@pytest.mark.parametrize(
    ("expected", "found", "options", "message"),
    [
        (True, 1, {}, "`x` is 1, but the case expects true"),
        (1, True, {"tolerance": 1}, "`x` is true, but the case expects 1"),
        ([0], [False], {"unordered": True}, "`x[0]` is false, but the case expects 0"),
        (5, "5", {}, '`x` is "5", but the case expects 5'),
        ("a", "A", {}, '`x` is "A", but the case expects "a"'),
        (None, "", {}, '`x` is "", but the case expects null'),
        ({}, [], {}, "`x` is [], but the case expects {}"),
        ({"y": 1}, "text", {}, "`x.y` is missing, but the case expects 1"),
        (1, 1.11, {"tolerance": 0.1}, "`x` is 1.11, but the case expects 1"),
        (1, 1.01, {"tolerance": {"other": 0.1}}, "`x` is 1.01, but the case expects 1"),
        (2**53, 2**53 + 1, {}, f"`x` is {2**53 + 1}, but the case expects {2**53}"),
        ([1, 2], [2, 1], {}, "`x[0]` is 2, but the case expects 1"),
        ([1, 2], [2, 1], {"unordered": "other"}, "`x[0]` is 2, but the case expects 1"),
        ([1], [1, 1], {"unordered": True}, "`x` is a list of 2: [1,1], but the case expects a list of 1: [1]"),
        ([1, 1, 2], [2, 2, 1], {"unordered": True}, "`x[1]` is 2, but the case expects 1"),
        ([1, 2], [3, 4], {"unordered": True}, "`x` is [3,4], but the case expects [1,2]"),
        ([{"n": 1}, {"n": 2}], [{"n": 3}, {"n": 1}], {"unordered": True}, "`x[0].n` is 3, but the case expects 2"),
    ],
)
def test_a_difference_is_named(expected, found, options, message):
    assert field_messages({"x": expected}, {"x": found}, **options) == [f"the field {message}"]


def test_a_missing_key_is_null_only_on_request():
    assert field_messages({"x": None}, {"y": 1}) == ["the field `x` is missing, but the case expects null"]
    assert field_messages({"x": None}, {"y": 1}, missing_is_null=True) == []


def test_an_output_without_fields_fails_once():
    assert field_messages({"x": 1, "y": 2}, '```json\n{"x": 1}\n```') == [
        "the output has no fields, because it is not JSON: it is wrapped in a Markdown code fence"
    ]
    assert field_messages({"x": 1}, [1]) == ["the output has no fields, because it is a list and not an object"]
    assert field_messages({"x": 1}, {"x": 1}, field="data") == [
        "`data` has no fields, because it is null and not an object"
    ]
    assert field_messages({"x": 1}, {"data": {"x": 1}}, field="data") == []


def test_every_wrong_field_is_measured_even_past_the_limit_on_findings():
    expected = {f"f{number}": number for number in range(80)}
    assert len(trial("expect.fields", {"f0": 0}, case={"expect": {"fields": expected}}).wrong_fields) == 79


@pytest.mark.parametrize("options", [{"tolerance": -1}, {"tolerance": {"x": "a bit"}}, {"unordered": [1]}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValidationError, match=r"is not a tolerance|must be true, false"):
        catalog.build_check("expect.fields", options)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=5))
def test_an_unordered_list_matches_exactly_if_some_order_does(pairs):
    expected = [left for left, _ in pairs]
    found = [right for _, right in pairs]
    some_order_matches = any(
        all(abs(left - right) <= 1 for left, right in zip(expected, order, strict=True))
        for order in permutations(found)
    )
    assert (field_messages({"x": expected}, {"x": found}, unordered=True, tolerance=1) == []) == some_order_matches
