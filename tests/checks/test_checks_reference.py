"""The check `expect.reference`: what it reads, what its findings say, and how a list of references is stored."""

import pytest
from pydantic import ValidationError

from answers import findings, status, trial
from evalgate.checks.answer import Answer
from evalgate.checks.lookup import SourceLookup
from evalgate.features.judge.build_input import build_judge_input
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import AnswerShape
from evalgate.model.source import Registry
from harness import criterion
from tables import table

CHECK = "expect.reference"


def expecting(reference, **keys):
    return {"expect": {"reference": reference}, **keys}


@table(
    "reference, output, expected",
    {
        "no reference": (None, "Anything.", None),
        "a blank reference": (" ", "Anything.", None),
        "a number": (42, "It is forty-two.", "PASS"),
        "a boolean": (False, "No.", "PASS"),
        "any of a list": (["NYC", "New York"], "In New York.", "PASS"),
        "a list in a cell": ('["NYC", "New York"]', "In New York.", "PASS"),
        "no list after all": ('["NYC", "New', "In Boston.", "FAIL"),
        "only in a marker": ("Lisbon", "In Porto [LISBON-1].", "FAIL"),
        "a number only in a marker": ("2", "Many [2].", "FAIL"),
        "brackets as the reference": ("[none]", "[none]", "PASS"),
        "the text of a JSON answer": ("Lisbon", {"text": "In Porto.", "note": "Lisbon"}, "FAIL"),
        "claims without a text": ("Lisbon", {"claims": [{"text": "We are in Lisbon."}]}, "PASS"),
        "only in a quote": ("Lisbon", {"claims": [{"citations": [{"source": "A", "quote": "Lisbon"}]}]}, "FAIL"),
        "a JSON list, whole": ('["a1", "b2"]', '["a1","b2"]', "PASS"),
        "a JSON list, in part": ('["a1", "b2"]', '["a1"]', "UNKNOWN"),
        "an escalation": ("Lisbon", {"disposition": "escalate", "text": "Wait."}, None),
    },
)
def test_what_is_compared(reference, output, expected):
    assert status(CHECK, output, case=expecting(reference)) == expected


def test_an_unexpected_abstention_is_no_pass():
    result = trial(CHECK, "I cannot say.", case=expecting("Lisbon"), answer={"abstain_when": "cannot say"})
    assert [(finding.criterion, finding.status) for finding in result.findings] == [("disposition", "UNKNOWN")]


def test_one_field_can_be_compared():
    output = {"thoughts": "Lisbon", "final": "Porto"}
    assert status({CHECK: {"field": "final"}}, output, case=expecting("Lisbon")) == "FAIL"


@pytest.mark.parametrize(
    "question",
    [
        {"question": "Can I return sale items?", "user": "u7"},
        {"asked": "Can I return sale items?"},
        [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Can I return sale items?"}],
    ],
)
def test_the_question_is_found_in_a_structured_input(question):
    assert status(CHECK, "You cannot return sale items.", case=expecting("No", input=question)) == "PASS"


@pytest.mark.parametrize(
    ("reference", "output", "message"),
    [
        ("5 days", "In 15 days.", "the expected answer is “5 days”, and this answer says “15 days”"),
        (
            "Oslo",
            "Oslo or Rome.",
            "the expected answer is “Oslo”, and this answer contains it, but as one of several alternatives",
        ),
        (
            ["A1", "B", "C", "D", "E"],
            "Rome.",
            "the expected answer is “A1” or “B” or “C” or 2 more, and this answer does not contain it",
        ),
    ],
)
def test_a_finding_says_what_was_expected_and_what_came(reference, output, message):
    [finding] = findings(CHECK, output, case=expecting(reference))
    assert (finding.message, finding.evidence) == (message, {"where": "text", "found": output})


@pytest.mark.parametrize("reference", [" Lisbon ", '["NYC", "New York"]', ["NYC"], ["NYC", "New York"]])
def test_a_reference_is_stored_as_it_was_written(reference):
    written = {"id": "a", "input": "Where?", **expecting(reference)}
    assert Case.model_validate(written).dump_written_keys() == written


@pytest.mark.parametrize(
    ("reference", "message"),
    [([], "is an empty list"), (["a", " "], "has a blank item"), ([["a"]], "a list of texts"), ({"a": 1}, "a text")],
)
def test_a_reference_of_another_shape_is_refused_once(reference, message):
    with pytest.raises(ValidationError, match=message) as refusal:
        Case.model_validate({"id": "a", "input": "Where?", **expecting(reference)})
    assert refusal.value.error_count() == 1


@pytest.mark.parametrize(
    ("reference", "shown"),
    [("NYC", "NYC"), (["NYC"], "NYC"), (["NYC", "New York"], "Any one of these will do:\n- NYC\n- New York")],
)
def test_a_judge_is_shown_every_reference(reference, shown):
    case = Case.model_validate({"id": "a", "input": "Where?", **expecting(reference)})
    sources = SourceLookup(Registry([]), case, None, None)
    answer = Answer(case, Output.model_validate({"case": "a", "output": "Here."}), AnswerShape(), sources)
    assert build_judge_input(answer).reference == shown


def test_a_reviewer_is_shown_every_reference(project):
    case = {"id": "a", "input": "Where?", **expecting(["NYC", "New York"])}
    project.define([case], {"criteria": {"correct": criterion("major", CHECK)}})
    project.run("r", {"a": "Maybe New York."})
    project.cli("review", "export", "r", "-o", "sheet.csv")
    assert "will do:\n- NYC\n- New York" in (project.root / "sheet.csv").read_text(encoding="utf-8")
