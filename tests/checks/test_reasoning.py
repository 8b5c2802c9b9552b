"""What comes with an answer and is no part of it: a model's reasoning, and its refusal."""

import pytest

from answers import status, trial
from tables import table

HIDDEN = [
    "<think>Lisbon?</think>We are in Oslo.",
    "<thinking>\nLisbon?\n</thinking>\n\nWe are in Oslo.",
    "[THINK]Lisbon?[/THINK]We are in Oslo.",
    "<REASONING>Lisbon?</REASONING>We are in Oslo.",
    "Lisbon?</think>We are in Oslo.",
    "We are in Oslo. <think>Or Lisbon",
    "<think><thought>Hm.</thought> Lisbon?</think>We are in Oslo.",
    "<|channel|>analysis<|message|>Lisbon?<|end|><|start|>assistant<|channel|>final<|message|>We are in Oslo.",
    '{"text": "<think>Lisbon?</think>We are in Oslo.", "n": [1]}',
    {"text": "<think>Lisbon?</think>We are in Oslo."},
]


@pytest.mark.parametrize("output", HIDDEN)
def test_reasoning_earns_no_pass_and_is_still_read_by_checks_that_forbid(output):
    assert status({"text.contains": {"all": "Oslo"}}, output) == "PASS"
    assert status("expect.points", output, case={"expect": {"points": ["Lisbon"]}}) == "FAIL"
    for check in (
        {"text.contains": {"all": "Lisbon", "raw": True}},
        {"text.regex": {"match": "Lisbon"}},
        {"text.contains": {"none": "Lisbon"}},
        {"text.regex": {"forbid": "Lisbon"}},
        {"imported.not": {"checks": [{"text.contains": {"all": "Lisbon"}}]}},
    ):
        assert status(check, output) == "FAIL"
    assert status({"text.forbidden": {"phrases": "Lisbon"}}, output) != "PASS"


@pytest.mark.parametrize("output", ["The <think> tag is optional in Lisbon.", "In Lisbon, close it with `</think>`."])
def test_a_tag_that_the_answer_talks_about_hides_nothing(output):
    assert status({"text.contains": {"all": "Lisbon"}}, output) == "PASS"


@pytest.mark.parametrize("output", ['<think>Hm.</think>{"a": 1}', '{"a": 1}\n[THINK]Hm.[/THINK]'])
def test_json_with_reasoning_around_it_is_not_json(output):
    assert status("output.json", output) == "FAIL"
    assert status("expect.fields", output, case={"expect": {"fields": {"a": 1}}}) == "FAIL"
    assert status({"output.schema": {"schema": {"type": "object"}}}, output) == "SKIPPED"
    assert status({"text.regex": {"forbid": "Hm"}}, output) == "FAIL"


@pytest.mark.parametrize("output", ['{"a": "<think>Hm.</think>Yes."}', '"Yes. <think>Hm.</think>"'])
def test_json_with_reasoning_inside_a_string_is_json(output):
    assert status("output.json", output) == "PASS"


def test_an_output_of_reasoning_alone_is_blank():
    (finding,) = trial({"text.length": {"max": 99}}, "<think>Oslo.</think>\n").findings
    assert (finding.status, finding.message) == ("FAIL", "the output has reasoning, but no answer")


@pytest.mark.parametrize(("tenant", "expected"), [("cedar", "FAIL"), ("birch", "PASS")])
def test_reasoning_may_not_cite_another_tenant(tenant, expected):
    sources = [{"id": "E-1", "text": "Five.", "tenant": "birch"}, {"id": "E-2", "text": "Six.", "tenant": tenant}]
    output = "<think>It was six [E-2].</think>It is five [E-1]."
    assert status("source.tenant", output, case={"tenant": "birch"}, sources=sources) == expected


@table(
    "refusal, expected, problems",
    {
        "expected": ("filtered", "abstain", set()),
        "not expected": ("filtered", "answer", {"UNKNOWN"}),
        "false is no refusal": (False, "answer", {"FAIL"}),
    },
)
def test_a_captured_refusal_is_an_abstention(refusal, expected, problems):
    case = {"expect": {"disposition": expected}}
    result = trial("output.json", None, case=case, refusal=refusal)
    assert {finding.status for finding in result.findings} - {"SKIPPED"} == problems
