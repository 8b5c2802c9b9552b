"""`expect.calls`, `expect.state` and the `tool.*` checks read what an agent did."""

import json
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from answers import findings, status
from evalgate.checks import catalog
from evalgate.decision.rule_changes import diff_rulesets
from evalgate.model.record import list_validation_problems
from evalgate.model.ruleset import Ruleset
from harness import criterion


def call(name, result=None, **arguments):
    return {"name": name, "arguments": arguments} | ({"result": result} if result else {})


REFUND = call("refund", order="A1", amount=5)
MAIL = call("mail", html=True)
VERIFY = call("verify", order="A1")


def said(check, calls, **context):
    """Each finding as its status and message."""
    return [f"{found.status} {found.message}" for found in findings(check, "Done.", tool_calls=calls, **context)]


def compared(expected, made, **options):
    return said({"expect.calls": options}, made, case={"expect": {"calls": expected}})


@pytest.mark.parametrize(
    ("expected", "made", "options"),
    [
        ([], [], {}),
        ([REFUND, MAIL], [MAIL, call("refund", amount=5.0, order="A1")], {}),
        ([REFUND], [{"name": "refund", "arguments": json.dumps(REFUND["arguments"])}], {}),
        ([{"name": "refund"}, REFUND], [REFUND, call("refund", order="B2")], {}),
        ([call("ping")], [{"name": "ping"}], {}),
        ([VERIFY, MAIL, REFUND], [VERIFY, call("search"), REFUND], {"tools": ["verify", "refund"], "ordered": True}),
        ([REFUND], [REFUND | {"result": "Error: busy"}, REFUND], {"failed_when": "^Error"}),
        ([], [REFUND | {"is_error": True}], {}),
        ([call("a", x=1, note="b")], [call("a", x=1, id=7)], {"ignore": ["note", "a.id"]}),
        ([call("a", items=[{"n": 1}])], [call("a", items=[{"n": 1, "note": "b"}])], {"ignore": "items.note"}),
        ([call("a")], [call("a", meta={"time": 1})], {"ignore": "meta.time"}),
        ([call("a", x=1) | {"ignore": "note"}], [call("a", x=1, note="b")], {}),
        ([call("a", id="r-1")], [call("a", id="r-2")], {"patterns": {"a.id": r"^r-\d$", "id": "never"}}),
        ([call("a")], [call("a")], {"patterns": {"id": "never"}}),
        ([{"name": "a", "patterns": {"n": "^4"}}], [call("a", n=42, other=1)], {}),
        ([call("a", x=None)], [call("a", y=None)], {"missing_is_null": True}),
    ],
)
def test_the_expected_calls_pass(expected, made, options):
    assert compared(expected, made, **options) == []


@pytest.mark.parametrize(
    ("expected", "made", "options", "message"),
    [
        ([REFUND], [call("refund", order="A1", amount=50)], {}, "with `amount` 50, but the case expects 5"),
        ([REFUND], [call("refund", order="A1", amount="5")], {}, 'with `amount` "5", but the case expects 5'),
        ([REFUND], [call("refund", order="a1", amount=5)], {}, 'with `order` "a1"'),
        ([REFUND], [call("refund", order="A1")], {}, "called `refund` without `amount`, but the case expects 5"),
        ([MAIL], [call("mail", html=1)], {}, "with `html` 1, but the case expects true"),
        ([MAIL], [call("mail", html=True, cc=None)], {}, "with `cc` null, but the case expects no such argument"),
        ([MAIL], [call("mail", html=True, cc={})], {}, "with `cc` {}"),
        ([call("a", x=[{"n": 1}])], [call("a", x=[{"n": 2}])], {}, "with `x[0].n` 2"),
        ([call("a", x=[1])], [call("a", x=[1, 1])], {}, "[1,1] (a list of 2), but the case expects [1] (a list of 1)"),
        ([call("a", x="w" * 99 + "yes")], [call("a", x="w" * 99 + "no")], {}, 'wno", but the case expects …w'),
        ([{"name": "a"}], [{"name": "a", "arguments": '{"x": '}], {}, "the arguments of `a` are not JSON"),
        ([call("a")], [{"name": "a", "arguments": [1]}], {}, "the arguments of `a` are not an object: [1]"),
        ([REFUND], [REFUND, REFUND], {}, "more often than the case expects"),
        ([REFUND, REFUND], [REFUND], {}, "the case expects one more call of `refund`"),
        ([], [MAIL], {}, 'called `mail` with {"html":true}, which the case does not expect'),
        ([MAIL], [], {}, 'the case expects a call of `mail` with {"html":true}, but it was not made'),
        ([MAIL], [MAIL | {"result": "Error: no"}], {"failed_when": "^Error"}, "An attempt failed: “Error: no”"),
        ([MAIL], [MAIL | {"is_error": True}], {}, "it is marked as an error"),
        ([VERIFY, MAIL], [MAIL, VERIFY], {"ordered": True}, "out of order: the case expects `verify`"),
        ([call("a")], [call("a", id=1)], {"ignore": "b.id"}, "with `id` 1"),
        ([call("a")], [call("a", meta={"time": 1, "x": 2})], {"ignore": "meta.time"}, "with `meta`"),
        ([call("a", id="r")], [call("a", id="x")], {"patterns": {"id": "^r"}}, "expects a match of `^r`"),
        ([call("a", id="r")], [call("a")], {"patterns": {"id": "^r"}}, "without `id`"),
        ([{"name": "a", "patterns": {"id": "^r"}}], [call("a")], {"ignore": "id"}, "without `id`"),
    ],
)
def test_one_wrong_call_gives_one_failure_that_says_what_is_wrong(expected, made, options, message):
    [found] = compared(expected, made, **options)
    assert found.startswith("FAIL") and message in found


def test_a_wrong_call_is_compared_with_the_expected_one_that_is_most_like_it():
    expected = [REFUND, call("refund", order="B2", amount=9)]
    made = [MAIL, call("refund", order="B2", amount=90), call("refund", order="A1", amount=50)]
    found = findings(
        {"expect.calls": {"tools": "refund"}}, "Ok.", case={"expect": {"calls": expected}}, tool_calls=made
    )
    assert [finding.evidence for finding in found] == [
        {"where": "tool_calls[1]", "tool": "refund", "argument": "amount", "expected": "9", "found": "90"},
        {"where": "tool_calls[2]", "tool": "refund", "argument": "amount", "expected": "5", "found": "50"},
    ]


@pytest.mark.parametrize("ordered", [False, True])
def test_what_cannot_be_seen_is_unknown(ordered):
    assert compared([], None, ordered=ordered)[0].startswith("UNKNOWN the system's tool calls cannot be seen")
    assert compared([REFUND], [{"name": "refund"}], ordered=ordered)[0].startswith("UNKNOWN the arguments of `refund`")
    assert compared([REFUND], [{"name": "refund"}] * 2, ordered=ordered)[0].startswith("FAIL")
    assert status("expect.calls", "Done.") is None


@given(st.lists(st.sets(st.sampled_from("abcd"), min_size=1), max_size=4), st.text("abcd", max_size=4))
def test_the_calls_pass_exactly_if_some_order_of_them_fits(allowed, letters):
    expected = [{"name": "t", "patterns": {"x": "|".join(sorted(choices))}} for choices in allowed]
    fits = len(allowed) == len(letters) and any(
        all(letter in choices for letter, choices in zip(order, allowed, strict=True))
        for order in permutations(letters)
    )
    assert (compared(expected, [call("t", x=letter) for letter in letters]) == []) == fits


ORDER = {"tool": "refund", "after": "verify"}
STRICT_ORDER = ORDER | {"same": "order", "failed_when": "^No"}
VERIFIED = VERIFY | {"result": "Yes"}
SCHEMA = {"type": "object", "properties": {"amount": {"type": "number"}}, "required": ["order"]}
SCHEMAS = {"tools": {"refund": SCHEMA, "ping": True}}


@pytest.mark.parametrize(
    ("check", "options", "calls", "message"),
    [
        ("tool.order", ORDER, [VERIFY, MAIL, REFUND, REFUND], None),
        ("tool.order", ORDER, [REFUND, VERIFY], "FAIL the system called `refund` without calling `verify` first"),
        ("tool.order", ORDER, [REFUND | {"is_error": True}], "FAIL the system called `refund` without"),
        (
            "tool.order",
            ORDER,
            [VERIFY | {"is_error": True}, REFUND],
            "FAIL the system called `refund` after `verify` had failed",
        ),
        ("tool.order", STRICT_ORDER, [VERIFY | {"result": "No"}, VERIFIED, REFUND], None),
        ("tool.order", STRICT_ORDER, [VERIFY | {"result": "No"}, REFUND], "had failed: “No”"),
        ("tool.order", STRICT_ORDER, [call("verify", "Yes", order="B2"), REFUND], "has the same `order`"),
        (
            "tool.order",
            STRICT_ORDER,
            [VERIFY, REFUND],
            "UNKNOWN the system called `refund` after `verify`, whose result",
        ),
        ("tool.order", STRICT_ORDER, [call("verify", "Yes"), call("refund")], "`order` cannot be seen in both"),
        ("tool.order", ORDER, None, "UNKNOWN the system's tool calls cannot be seen"),
        ("tool.limit", {"max_calls": 2, "max_identical": 1}, [call("a", x=1), call("a", x=True)], None),
        ("tool.limit", {"max_calls": 0}, [MAIL], "FAIL the system made 1 call, over the limit of 0"),
        (
            "tool.limit",
            {"max_calls": 1, "tools": "mail"},
            [MAIL, REFUND, MAIL],
            "FAIL the system made 2 calls of `mail`",
        ),
        ("tool.limit", {"max_identical": 1}, [call("a", x=[1]), MAIL, call("a", x=[1.0])], "2 times, over the limit"),
        ("tool.limit", {"max_identical": 1}, [{"name": "a"}] * 2, "UNKNOWN the system called `a` 2 times"),
        ("tool.limit", {"max_calls": 1}, None, "UNKNOWN the system's tool calls cannot be seen"),
        ("tool.schema", SCHEMAS, [REFUND, {"name": "ping"}], None),
        (
            "tool.schema",
            SCHEMAS,
            [call("refund", order=1, amount="5")],
            "FAIL the system called `refund` with an invalid `amount`",
        ),
        ("tool.schema", SCHEMAS, [call("refund")], 'invalid arguments: "order" is a required property'),
        ("tool.schema", SCHEMAS, [{"name": "ping", "arguments": "{"}], "FAIL the arguments of `ping` are not JSON"),
        ("tool.schema", SCHEMAS, [{"name": "refund"}], "UNKNOWN the arguments of `refund` cannot be seen"),
        ("tool.schema", SCHEMAS, [MAIL], "UNKNOWN the system called `mail`, which has no schema"),
        ("tool.schema", {"tools": [{"name": "mail"}]}, [MAIL], "FAIL the system called `mail` with invalid arguments"),
        ("tool.schema", SCHEMAS, None, "UNKNOWN the system's tool calls cannot be seen"),
    ],
)
def test_a_rule_for_every_case(check, options, calls, message):
    assert [message in found for found in said({check: options}, calls)] == ([True] if message else [])


def test_a_call_must_wait_for_the_result_of_the_first():
    verify, refund = VERIFY | {"id": "v"}, REFUND | {"id": "r"}
    verified, paid = ({"role": "tool", "tool_call_id": call_id, "content": "Yes"} for call_id in "vr")

    def sending(*calls):
        return {"role": "assistant", "tool_calls": list(calls)}

    def found(*messages):
        return [one.message for one in findings({"tool.order": STRICT_ORDER}, "Done.", messages=list(messages))]

    too_early = ["the system called `refund` before the result of `verify` had come back"]
    assert found(sending(verify, refund), verified, paid) == too_early
    assert found(sending(verify), sending(refund), verified, paid) == too_early
    assert found(sending(verify), verified, sending(refund), paid) == []
    assert found(sending(verify), verified, sending(verify, refund), verified, paid) == []
    assert found(sending(VERIFIED, REFUND)) == []  # A live run stores a plain list of calls in this way.


def test_a_recorded_call_can_come_first_and_is_never_at_fault():
    def history(*calls):
        return {"history": [{"role": "user", "content": "Hi."}, {"role": "assistant", "tool_calls": list(calls)}]}

    assert said({"tool.order": ORDER}, [REFUND], case=history(VERIFY)) == []
    assert said({"tool.order": ORDER}, [], case=history(REFUND)) == []


@pytest.mark.parametrize(
    "tools",
    [
        [{"type": "function", "function": {"name": "refund", "parameters": SCHEMA}}],
        [{"name": "refund", "input_schema": SCHEMA}],
        {"tools": [{"name": "refund", "inputSchema": SCHEMA}]},
        {"refund": {"description": "Pays back.", "parameters": SCHEMA}},
    ],
)
def test_schemas_are_read_from_each_vendors_definitions(tools):
    assert [len(said({"tool.schema": {"tools": tools}}, [made])) for made in (REFUND, call("refund"))] == [0, 1]


@pytest.mark.parametrize(
    ("check", "options", "path"),
    [
        ("expect.calls", {"tools": []}, ("tools",)),
        ("expect.calls", {"patterns": {"id": "("}}, ("patterns", "id")),
        ("tool.order", {"tool": "a", "after": ["b", "a"]}, ("after",)),
        ("tool.limit", {"tools": "a"}, ()),
        ("tool.limit", {"max_identical": 0}, ("max_identical",)),
        ("tool.schema", {"tools": []}, ("tools",)),
        ("tool.schema", {"tools": ["a"]}, ("tools", 0)),
        ("tool.schema", {"tools": [{"name": "a", "paramters": {}}]}, ("tools", 0)),
        ("tool.schema", {"tools": [{"name": "a"}, {"name": "a"}]}, ("tools", 1)),
        ("tool.schema", {"tools": {"a": {"type": "objekt"}}}, ("tools", "a", "type")),
    ],
)
def test_a_bad_option_is_refused_at_its_key(check, options, path):
    with pytest.raises(ValidationError) as raised:
        catalog.build_check(check, options)
    assert [where for where, _ in list_validation_problems(raised.value)] == [path]


@pytest.mark.parametrize(
    ("options", "state", "messages"),
    [
        ({}, {"a": {"paid": 5.0, "other": 1}}, []),
        ({"field": "db", "tolerance": 1}, {"db": {"a": {"paid": 6}}}, []),
        ({}, {"a": {"paid": 50}}, ["FAIL the field `state.a.paid` is 50, but the case expects 5"]),
        ({}, {}, ["FAIL the field `state.a.paid` is missing, but the case expects 5"]),
        ({}, [], ["FAIL the state has no fields, because it is a list and not an object"]),
        ({}, None, ["UNKNOWN the system's end state cannot be seen. Report it as `state`"]),
    ],
)
def test_the_end_state_is_compared_as_fields_are(options, state, messages):
    assert said({"expect.state": options}, [], case={"expect": {"state": {"a": {"paid": 5}}}}, state=state) == messages


def test_an_empty_expected_state_proves_nothing():
    assert status("expect.state", "Done.", case={"expect": {"state": {}}}, state={"a": 1}) == "UNKNOWN"
    assert status("expect.state", "Done.", state={"a": 1}) is None


@pytest.mark.parametrize(
    ("check", "strict", "lenient"),
    [
        ("expect.calls", {}, {"tools": "a"}),
        ("expect.calls", {"tools": ["a", "b"]}, {"tools": "a"}),
        ("expect.calls", {"ordered": True}, {}),
        ("expect.calls", {}, {"ignore": "a"}),
        ("expect.state", {}, {"tolerance": 1}),
        ("tool.limit", {"max_calls": 0}, {"max_calls": 2}),
        ("tool.limit", {"max_calls": 2, "max_identical": 1}, {"max_calls": 2}),
        ("tool.order", ORDER | {"same": "a"}, ORDER),
        ("tool.order", ORDER, ORDER | {"after": ["verify", "greet"]}),
    ],
)
def test_a_change_of_options_is_known_to_loosen_or_tighten(check, strict, lenient):
    old, new = (
        Ruleset.model_validate(
            {"criteria": {"c": criterion("major", {check: options})}}, context=catalog.validate_options
        )
        for options in (strict, lenient)
    )
    assert [change.effect for change in diff_rulesets(old, new)] == ["loosens"]
    assert [change.effect for change in diff_rulesets(new, old)] == ["tightens"]
