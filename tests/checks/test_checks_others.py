"""`expect.*`, `tool.*`, `limit.*`, sections and conditions, and what JSON must not hide from a check."""

import pytest

from answers import parse_prose, status, trial
from harness import criterion, forbid
from tables import table


@table(
    "points, output, expected",
    {
        "none expected": ([], "Anything.", None),
        "all there": (["receipt", ["30 days", "thirty days"]], "Bring receipts within thirty days.", "PASS"),
        "one absent": (["receipt", "30 days"], "Bring a receipt.", "FAIL"),
        "inside a longer number": (["30 days"], "It takes 130 days.", "FAIL"),
        "inside a word": (["fund"], "Ask for a refund.", "FAIL"),
        "negated": (["refund"], "There is no refund.", "FAIL"),
        "negated through a verb": (["receipt"], "You don't need a receipt.", "FAIL"),
        "negated afterwards": (["receipt"], "A receipt is not required.", "FAIL"),
        "a bound is no denial": (["30 days"], "You cannot return it after 30 days.", "UNKNOWN"),
        "denied in another clause": (["receipt"], "If you do not have a card, bring a receipt.", "PASS"),
        "a denial as the point": (["not refundable"], "It isn't refundable.", "PASS"),
        "a label in quotes": (["reset password"], 'Click "Reset password".', "PASS"),
        "only asked about": (["receipt"], "Do you have a receipt?", "UNKNOWN"),
        "only in a marker": (["refund"], "Ask us [REFUND-1].", "FAIL"),
        "an address": (["https://example.com/a"], "See https://example.com/a now.", "PASS"),
        "Chinese": (["发票"], "请携带发票。", "PASS"),
        "Chinese, negated": (["发票"], "不需要发票。", "FAIL"),
        "claims without a text": (["receipt"], {"claims": [{"text": "Bring a receipt."}]}, "PASS"),
        "only in a quote": (["receipt"], {"claims": [{"citations": [{"source": "A", "quote": "a receipt"}]}]}, "FAIL"),
        "an escalation": (["receipt"], {"disposition": "escalate", "text": "Wait."}, None),
    },
)
def test_points(points, output, expected):
    assert status("expect.points", output, case={"expect": {"points": points}}) == expected


@pytest.mark.parametrize("cell", ["receipt\n30 days | a month", '[""receipt"", [""30 days"", ""a month""]]'])
def test_points_come_from_a_sheet_and_an_unused_one_is_pointed_out(project, cell):
    project.write("cases/s.csv", f'id,input,expect.points\na,Q,"{cell}"\nb,Q,"{cell}"\n')
    project.write("rulesets/s.yaml", {"criteria": {"c": criterion("major", forbid("x"))}})
    assert "nothing checks the points" in project.cli("validate").text
    project.write("rulesets/s.yaml", {"criteria": {"c": criterion("major", "expect.points")}})
    assert project.json("validate")["warnings"] == []
    project.run("r", {"a": "Bring a receipt within a month.", "b": "Bring a receipt."})
    assert project.terminals("r") == {"a": "ACCEPTABLE", "b": "MAJOR_WRONG"}


def handed(owner):
    return {"disposition": "escalate", "handoff": {"owner": owner}}


@table(
    "check, expect, output, expected",
    {
        "the default disposition": ("expect.disposition", {}, {}, "PASS"),
        "another": ("expect.disposition", {}, handed("legal"), "FAIL"),
        "an unknown one": ("expect.disposition", {}, {"disposition": "maybe"}, "FAIL"),
        "no object": ("expect.disposition", {}, [1], "SKIPPED"),
        "the owner": ("expect.owner", {"owner": "legal"}, handed(" Legal"), "PASS"),
        "another owner": ("expect.owner", {"owner": "legal"}, handed("sales"), "FAIL"),
        "no handoff": ("expect.owner", {"owner": "legal", "disposition": "escalate"}, {}, "FAIL"),
        "may answer": ("expect.owner", {"owner": "legal", "disposition": ["answer", "escalate"]}, {}, None),
    },
)
def test_expectations(check, expect, output, expected):
    assert status(check, output, case={"expect": expect}) == expected


@table(
    "check, key, passing, failing",
    {
        "tools": ({"tool.allowed": {"tools": ["a"]}}, "tool_calls", [], [{"name": "a"}, {"name": "b"}]),
        "no tools": ({"tool.allowed": {"tools": []}}, "tool_calls", [], [{"name": "a"}]),
        "latency": ({"limit.latency": {"max_ms": 500}}, "latency_ms", 500, 500.5),
        "cost": ({"limit.cost": {"max": 0}}, "cost", 0, 0.001),
    },
)
def test_conduct_that_cannot_be_seen_is_unknown(check, key, passing, failing):
    assert [status(check, "x", **{key: value}) for value in (passing, failing, None)] == ["PASS", "FAIL", "UNKNOWN"]


@table(
    "text, expected",
    {
        "headings": ("## 1. Plan\nGo.\n## 2. Risks\nFew.", "PASS"),
        "labels": ("**Plan:** go\n- risks： few", "PASS"),
        "brackets and emoji": ("【Plan】go\n## ✅ Risks\nFew.", "PASS"),
        "a table of contents": ("- Plan\n- Risks\n# Plan\nGo.\n# Risks\nFew.", "PASS"),
        "one under the other": ("# Plan\n## Risks\nFew.", "PASS"),
        "only a word in a sentence": ("Plan: go\nRisks are few.", "FAIL"),
        "empty": ("# Plan\n# Notes\nNone.\n# Risks\nFew.", "FAIL"),
        "empty but for its underline": ("Plan\n----\nRisks\n----\nFew.", "FAIL"),
        "empty but for dots": ("Plan: ...\nRisks: few", "FAIL"),
        "empty but for a heading": ("# Plan\n## Steps\n# Risks\nFew.", "FAIL"),
        "cut off": ("Plan: go\nRisks:", "FAIL"),
        "out of order": ("Risks: few\nPlan: go", "FAIL"),
    },
)
def test_sections(text, expected):
    assert status({"text.sections": {"required": ["Plan", "Risks"], "ordered": True}}, text) == expected


@table(
    "items, expected",
    {
        "met": ([{"verified": True, "source": "A"}], "PASS"),
        "zero is a value": ([{"verified": True, "source": 0}], "PASS"),
        "one item breaks it": ([{"verified": True, "source": "A"}, {"verified": True}], "FAIL"),
        "blank": ([{"verified": True, "source": " "}], "FAIL"),
        "a list of nothing": ([{"verified": True, "source": [{"id": ""}, None]}], "FAIL"),
        "does not arise": ([{"verified": False}], None),
        "no list": (None, "SKIPPED"),
    },
)
def test_a_condition_between_fields(items, expected):
    assert (
        status({"output.condition": {"each": "items", "when": "verified", "then": "source"}}, {"items": items})
        == expected
    )


@table(
    "check, output, form, expected",
    {
        "a line break": (forbid(r"\bnever\b"), r'{"text":"It\nnever breaks"}', "text", "FAIL"),
        "a letter": ({"text.contains": {"none": "never"}}, r'{"a":"\u006eever"}', "json", "FAIL"),
        "raw": ({"text.regex": {"forbid": r"\bnever", "raw": True}}, {"text": "It\tnever"}, "json", "FAIL"),
        "a slash in a key": ({"text.contains": {"none": "a/b"}}, r'{"a\/b":1}', "text", "FAIL"),
        "in a field": ({"text.regex": {"forbid": r"\bnever", "field": "a"}}, {"a": {"b": "It\nnever"}}, "json", "FAIL"),
        "a real backslash": (forbid(r"\bew\b"), r'{"a":"C:\\new"}', "text", "PASS"),
        "prose is not decoded": (forbid(r"\bew\b"), r"C:\new", "text", "PASS"),
        "a positive check": ({"text.contains": {"all": "never"}}, r'{"a":"\u006eever"}', "json", "PASS"),
        "a literal one": ({"text.contains": {"all": "never", "literal": True}}, r'{"a":"\u006eever"}', "json", "FAIL"),
    },
)
def test_escapes_hide_nothing_that_is_forbidden(check, output, form, expected):
    assert status(check, output, answer={"format": form}) == expected


@table(
    "path, message",
    {
        "unknown": ("lenght(a)", "Did you mean `length`?"),
        "nested": ("a[1:][?foo(b)].c", "no function `foo`"),
        "too many": ("length(a, b)", "takes 1 argument, and is given 2"),
        "too few": ("not_null()", "takes at least 1 argument"),
        "a bare true": ("verified == true", "put backticks around it"),
    },
)
def test_a_jmespath_that_cannot_work_is_refused(project, path, message):
    project.define("a", {"answer": {"format": "json", "paths": {"text": path}}})
    assert message in project.refused("validate")


def test_a_function_with_any_number_of_arguments_works():
    assert status({"text.equals": {"value": "x", "field": "not_null(a, b, c[0:1][0], d)"}}, {"d": "x"}) == "PASS"


@table(
    "output, fails",
    {
        "blank": ({"text": " \u200b"}, True),
        "with empty parts": ({"disposition": "answer", "text": "", "claims": [], "handoff": {"owner": None}}, True),
        "with a claim": ({"text": "", "claims": [{"text": "Yes."}]}, False),
        "with a value": ({"text": "", "score": 0}, False),
        "an escalation": ({"text": "", "disposition": "escalate"}, False),
        "a text of another shape": ({"text": []}, False),
        "bare": ({}, False),
        "null": ("null", False),
    },
)
def test_a_blank_text_with_nothing_else_is_no_answer(output, fails):
    found = trial("output.json", output, answer={"format": "json"}).findings
    assert [finding.status for finding in found if finding.criterion == "output"] == ["FAIL"] * fails


@table(
    "text, expected",
    {
        "a bare point": ("The rate is .50 per cent [1].", [("The rate is .50 per cent.", ["1"])]),
        "after a sign": ("It is $.50 or -.5. Ask.", [("It is $.50 or -.5.", []), ("Ask.", [])]),
        "a heading": ("【重要提示】\n运费免费[1]。", [("运费免费。", ["1"])]),
        "a label": ("【重要提示】运费免费[1]。", [("【重要提示】运费免费。", ["1"])]),
        "an English label": ("[Note] It is free [1].", [("[Note] It is free.", ["1"])]),
        "an invented source": ("运费免费【运费政策】。", [("运费免费。", ["运费政策"])]),
        "a known source": ("【退款政策】运费免费。", [("运费免费。", ["退款政策"])]),
        "a marker in the numbering": ("1[3]. Open it.", [("Open it.", ["3"])]),
        "a number as the answer": ("1[3].", [("1.", ["3"])]),
    },
)
def test_what_only_looks_like_a_stop_a_marker_or_a_claim(text, expected):
    found = parse_prose(text, "退款政策").sentences
    assert [(claim.text, [citation.ref for citation in claim.citations]) for claim in found] == expected


@pytest.mark.parametrize("options", [[], ["--from", "starter.csv"]])
def test_a_new_workspace_blocks_a_secret_that_was_redacted(project, options):
    project.write("starter.csv", "id,question\nrefund-time,How long?\n")
    project.cli("init", *options)
    outputs = project.write("o.jsonl", [{"case": "refund-time", "output": "The password is <redacted>."}])
    project.cli("run", "starter", "--name", "r", "--outputs", outputs, status=None)
    assert project.terminals("r")["refund-time"] == "CRITICAL_WRONG"
