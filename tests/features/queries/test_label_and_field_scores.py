"""Scores by label and by field: what the commands and reports show, and the gate's minimums. All data is synthetic."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, precision_recall_fscore_support

import pulls
from evalgate.checks.engine import Engine
from evalgate.decision.figures.prediction_scores import score_fields, score_labels
from evalgate.decision.rule_changes import diff_rulesets
from evalgate.decision.run_results import build_run_results
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry
from harness import criterion

RULES = {"criteria": {"right": criterion("major", "expect.label", "expect.fields")}}
LABELS = {"b1": "billing", "b2": "billing", "b3": "Billing", "s1": "sales", "s2": "sales"}
FIELDS = {"total": 12.5, "buyer": {"city": "Köln"}}
CASES = [
    *({"id": case, "expect": {"label": label}} for case, label in LABELS.items()),
    *({"id": case, "expect": {"fields": FIELDS}} for case in ("f1", "f2")),
]
RIGHT = LABELS | {"f1": FIELDS, "f2": FIELDS}
MIXED = RIGHT | {"b2": "Sales.", "s2": "No idea", "f2": FIELDS | {"total": 13}}


def grade(expectations, outputs_by_case):
    """The results of cases with these `expect`s. Each has an output for every trial, and None for a failed call."""
    ruleset = Ruleset.model_validate(RULES)
    engine = Engine(ruleset, Registry([]), date(2026, 7, 1))
    graded = []
    for number, (expect, values) in enumerate(zip(expectations, outputs_by_case, strict=True)):
        case = Case.model_validate({"id": f"c{number}", "input": "?", "expect": expect})
        lines = [{"error": "down"} if value is None else {"output": value} for value in values]
        outputs = [Output.model_validate({"case": case.id, "trial": n} | line) for n, line in enumerate(lines, 1)]
        graded.append((case, b"", engine.check_case(case, outputs)))
    return build_run_results(ruleset, graded)


def with_gate(**gate):
    return RULES | {"gate": {"max_major_wrong": 1} | gate}


def condition(project, name, run="r"):
    return next(found for found in project.json("gate", run)["conditions"] if found["id"] == name)


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from([*"abcdx", None])), min_size=1, max_size=25))
def test_the_scores_by_label_are_those_of_scikit_learn(pairs):
    expected = [label for label, _ in pairs]
    given_labels = [label or "none" for _, label in pairs]
    scores = score_labels(grade([{"label": label} for label in expected], [[label] for _, label in pairs]))
    labels = sorted(set(expected))
    oracle = precision_recall_fscore_support(expected, given_labels, labels=labels, zero_division=0)
    matrix = confusion_matrix(
        expected,
        [label if label in (*labels, "none") else "other" for label in given_labels],
        labels=[*labels, "other", "none"],
    )

    assert [score.label for score in scores.by_label] == labels
    for index, score in enumerate(scores.by_label):
        ours = (
            score.precision.n / (score.precision.of or 1),
            score.recall.n / score.recall.of,
            score.f1,
            score.recall.of,
        )
        assert ours == pytest.approx([column[index] for column in oracle])
        assert [*score.confusion, score.other, score.unanswered] == list(matrix[index])
    assert scores.macro_f1 == pytest.approx(f1_score(expected, given_labels, labels=labels, average="macro"))
    assert scores.accuracy.n / scores.accuracy.of == pytest.approx(accuracy_score(expected, given_labels))


RECORDS = st.fixed_dictionaries({"a": st.integers(0, 1), "b": st.integers(0, 1)})


@given(st.lists(st.tuples(RECORDS, st.none() | RECORDS), min_size=1, max_size=15))
def test_the_accuracy_by_field_is_that_of_scikit_learn(pairs):
    scores = score_fields(grade([{"fields": fields} for fields, _ in pairs], [[output] for _, output in pairs]))
    for score in scores.by_field:
        found = [output[score.field] if output else -1 for _, output in pairs]
        oracle = accuracy_score([fields[score.field] for fields, _ in pairs], found, normalize=False)
        assert (score.accuracy.n, score.accuracy.of, score.unanswered) == (oracle, len(pairs), found.count(-1))
    assert scores.accuracy.n == sum(fields == output for fields, output in pairs)


def test_a_case_is_right_only_if_every_trial_is():
    scores = score_labels(
        grade([{"label": "a"}, {"label": "a"}, {"label": "b"}], [["a", None, "b"], ["a", None], ["b"]])
    )
    assert (scores.by_label[0].confusion, scores.by_label[0].unanswered) == ((0, 1), 1)
    scores = score_fields(grade([{"fields": {"a": 1, "b": 1}}], [[{"a": 1, "b": 0}, {"a": 1, "b": 1}]]))
    assert [score.accuracy.n for score in scores.by_field] == [1, 0]


def test_check_and_compare_show_the_scores(project):
    project.define(CASES, RULES)
    project.run("old", RIGHT)
    project.run("r", [{"case": case, "output": output} for case, output in MIXED.items() if case != "b3"])
    shown = project.cli("check", "r", status=1).text
    assert "No label could be read in 1 case, counted as missed. Left out: 2 cases with no label to check." in shown
    assert "Label Precision Recall F1 Billing 100% (1/1) 33.3% (1/3) 50% sales 50% (1/2) 50% (1/2) 50%" in shown
    assert "Expected Billing sales (other) (none) Billing 1 1 0 1 sales 0 1 1 0" in shown
    assert "Field Accuracy total 50% (1/2) buyer.city 100% (2/2)" in shown
    compared = project.cli("compare", "old", "r", status=1).text
    assert "sales 100% (2/2) → 50% (1/2)" in compared
    assert "total 100% (2/2) → 50% (1/2) buyer.city 100% (2/2)" in compared


def test_compare_sets_the_scores_of_many_runs_side_by_side(project):
    project.define(CASES, RULES)
    project.run("a", RIGHT)
    project.run("b", MIXED)
    project.run("c", RIGHT | {"f1": "No JSON."})
    shown = project.cli("compare", "a", "b", "c", status=1).text
    assert "Label a b c (macro) 100% 65% 100% billing 100% 80% 100% sales 100% 50% 100%" in shown
    assert "Accuracy by field. Unanswered cases count as missed: 1 in c." in shown
    for ending in ("md", "html"):
        project.cli("compare", "a", "b", "c", "-o", f"../compared.{ending}", status=1)
        assert "F1 by label." in (project.root.parent / f"compared.{ending}").read_text(encoding="utf-8")


def test_a_matrix_that_is_too_wide_becomes_a_list_and_long_tables_are_cut(project):
    labels = [f"label-{number}" for number in range(32)]
    project.define([{"id": label, "expect": {"label": label}} for label in labels], RULES)
    project.run("r", dict(zip(labels, labels, strict=True)) | {"label-1": "label-2"})
    shown = project.cli("check", "r", status=1).text
    assert "and 2 more" in shown
    assert "Expected Given Cases label-1 label-2 1" in shown


def report(project, ending, *options):
    project.cli("report", "r", "--output", f"../report.{ending}", *options, status=None)
    return (project.root.parent / f"report.{ending}").read_text(encoding="utf-8")


def test_the_reports_show_the_scores_to_those_who_may_see_them(project):
    cases = [*CASES, {"id": "t", "tenant": "acme", "expect": {"label": "<b>acme</b>"}}]
    project.define(cases, with_gate(labels={"sales": {"min_recall": 1}}))
    project.run("old", RIGHT | {"t": "x"})
    project.run("r", MIXED | {"t": "x"})
    assert "| sales | 100% (2/2) → 50% (1/2) |" in report(project, "md", "--baseline", "old")
    page = report(project, "html", "--baseline", "old")
    assert "100% (2/2) → 50% (1/2)" in page
    assert 'id="fields"' in page
    assert "<b>acme" not in page

    aggregate = report(project, "json", "--audience", "aggregate")
    assert json.loads(aggregate)["measures"]["labels"]["accuracy"] == {"n": 3, "of": 6, "unit": "case"}
    assert "acme" not in aggregate
    for audience in ("tenant:acme", "vendor"):
        outside = report(project, "json", "--audience", audience)
        assert "sales" not in outside
        assert "12.5" not in outside.replace('\\"total\\":12.5', "")


def test_a_suite_without_these_checks_is_shown_nothing_and_stores_nothing(project):
    project.define(CASES)
    project.run("r", RIGHT)
    view = project.json("gate", "r")
    assert (view["measures"]["labels"], view["measures"]["fields"]) == (None, None)
    assert not {"labels", "fields"} & {found["id"] for found in view["conditions"]}
    assert "Precision" not in project.cli("check", "r").text + report(project, "md") + report(project, "html")
    assert b"label" not in project.files()["runs/r/results.jsonl"]
    assert "nothing checks `expect.label` of the case `b1`" in project.cli("validate").text


@pytest.mark.parametrize(
    ("gate", "state", "cases", "detail"),
    [
        ({"labels": {"BILLING": {"min_precision": 1, "min_f1": 0.8}}}, "PASS", [], "an F1 of 80%, and needs 80%"),
        (
            {"labels": {"billing": {"min_recall": "70%"}}},
            "FAIL",
            ["b2"],
            "recall of 2 of 3 cases (66.7%), and needs 70%",
        ),
        ({"labels": {"sales": {"min_precision": 0.6}}}, "FAIL", ["b2"], "a precision of 1 of 2 cases"),
        ({"labels": {"sales": {"min_f1": 0.6}}}, "FAIL", ["s2", "b2"], "an F1 of 50%"),
        ({"labels": {"biling": {"min_recall": 0}}}, "NOT_MEASURED", [], "label `biling`. Did you mean `billing`?"),
        ({"labels": {"no idea": {"min_precision": 0}}}, "NOT_MEASURED", [], "no case is checked for the label"),
        ({"fields": {"total": {"min_accuracy": 0.5}}}, "PASS", [], "`total` is right in 1 of 2 cases (50%)"),
        ({"fields": {"total": {"min_accuracy": 0.51}}}, "FAIL", ["f2"], "needs 51%"),
        ({"fields": {"buyer": {"min_accuracy": 0}}}, "NOT_MEASURED", [], "Did you mean `buyer.city`?"),
    ],
)
def test_the_gate_holds_each_minimum(project, gate, state, cases, detail):
    project.define(CASES, with_gate(**gate))
    project.run("r", MIXED)
    [name] = gate
    found = condition(project, name)
    assert (found["state"], found["cases"], found["required"]) == (state, cases, True)
    assert detail in found["detail"]
    assert ("no case expects this" in project.cli("validate").text) == (state == "NOT_MEASURED")


def test_unanswered_cases_count_against_a_minimum(project):
    project.define(CASES, with_gate(labels={"sales": {"min_precision": 0}}, fields={"total": {"min_accuracy": 1}}))
    project.run("r", {case: output for case, output in RIGHT.items() if case not in ("s1", "s2", "f2")})
    labels = condition(project, "labels")
    assert labels["state"] == "NOT_MEASURED"
    assert labels["detail"].endswith("no answer gave that label; 2 unanswered cases counted as missed")
    fields = condition(project, "fields")
    assert (fields["state"], fields["cases"]) == ("FAIL", ["f2"])


def test_a_minimum_without_its_check_does_not_pass(project):
    rules = {"criteria": {"short": criterion("major", {"text.length": {"max": 99}})}}
    project.define(CASES, rules | {"gate": {"labels": {"sales": {"min_recall": 0}}}})
    project.run("r", RIGHT)
    assert project.gate("r") == ("REVIEW_REQUIRED", {"labels": "NOT_MEASURED"})


def test_a_label_needs_a_minimum(project):
    project.define(CASES, with_gate(labels={"sales": {}}))
    assert "could never fail as it is" in project.refused("validate")


@pytest.mark.parametrize(
    ("strict", "lenient"),
    [
        ({"labels": {"a": {"min_recall": 0.9}}}, {"labels": {"a": {"min_recall": 0.8}}}),
        ({"labels": {"a": {"min_recall": 0.9, "min_f1": 0.5}}}, {"labels": {"a": {"min_recall": 0.9}}}),
        ({"labels": {"a/b": {"min_recall": 0.9}}}, {}),
        ({"fields": {"a.b": {"min_accuracy": 1}}}, {"fields": {"a.b": {"min_accuracy": 0.9}}}),
        ({"fields": {"a": {"min_accuracy": 1}}}, {}),
    ],
)
def test_lowering_or_removing_a_minimum_loosens_the_rules(strict, lenient):
    old, new = (Ruleset.model_validate({"gate": gate}) for gate in (strict, lenient))
    assert [change.effect for change in diff_rulesets(old, new)] == ["loosens"]
    assert [change.effect for change in diff_rulesets(new, old)] == ["tightens"]


def test_a_change_cannot_lower_its_own_minimum_or_retype_a_field(project):
    cases = [*CASES, {"id": "paid", "expect": {"fields": {"paid": True}}}]
    outputs = MIXED | {"paid": {"paid": 1}}
    pulls.start(project, with_gate(labels={"sales": {"min_recall": 0.5}}), cases, outputs=outputs)
    assert pulls.holding(project) == {}
    project.define(cases, with_gate(labels={"sales": {"min_recall": 0.1}}))
    assert pulls.holding(project)["policy"] == "INCONCLUSIVE"
    assert "gate.labels.sales.min_recall" in project.cli("gate", "--base", "main", status=None).text

    project.define(
        [*CASES, {"id": "paid", "expect": {"fields": {"paid": 1}}}], with_gate(labels={"sales": {"min_recall": 0.5}})
    )
    assert "`expect` changed: paid" in project.cli("gate", "--base", "main", status=None).text


def test_a_sheet_gives_labels_and_fields(project):
    header = "id,input,expect.label,expect.fields,expect.fields.buyer.zipCode,expect.fields.paid,expect.fields.tags"
    rows = ['a,?,007,,01234,TRUE,"[1, 2]"', 'b,?,,"{""total"": 1}","""50667""",12.5,new']
    project.write("cases/s.csv", "\n".join([header, *rows]))
    project.write("rulesets/s.yaml", RULES)
    first = {"label": "007", "buyer": {"zipCode": "01234"}, "paid": True, "tags": [1, 2]}
    project.run("r", {"a": first, "b": {"total": 1, "buyer": {"zipCode": "50667"}, "paid": 12.5, "tags": "new"}})
    assert project.findings("r") == {"a": [], "b": []}
    assert len(project.json("check", "r")["measures"]["fields"]["by_field"]) == 4


@pytest.mark.parametrize(
    ("column", "right", "wrong"), [("Expected label", "billing", "sales"), ("expect.fields.n", '{"n": 1}', '{"n": 2}')]
)
def test_init_checks_the_labels_and_fields_of_a_sheet(project, column, right, wrong):
    cell = right if column == "Expected label" else "1"
    project.write("s.csv", f"ID,Question,{column}\na,First?,{cell}\nb,Second?,{cell}\n")
    project.cli("init", "--from", "s.csv")
    project.run("r", {"a": right, "b": wrong})
    assert project.terminals("r") == {"a": "ACCEPTABLE", "b": "MAJOR_WRONG"}
