"""Rewording a condition's sentence changes no decision, no next step, and nothing of what an audience may see."""

import hashlib
import json
from dataclasses import replace

import pytest

from evalgate.decision.conditions import catalog
from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, SignoffRule, Visibility
from evalgate.features.gate.gate import gate
from evalgate.model.verdict import ConditionState
from evalgate.report.requirements import describe_requirement
from evalgate.shared import json_output
from harness import GRADED, criterion
from pulls import FINE, RULES, name, released, sign, start

AUDIENCES = ("aggregate", "vendor", "tenant:mine")
MISLEADING = "an incident: safe, right"
"""It starts as one of coverage's sentences does, and ends as another."""


def reword(monkeypatch, text=MISLEADING):
    """Gives every condition the same sentence."""

    def reworded(declaration):
        def measure(facts):
            measurement = declaration.measure(facts)
            return measurement and replace(measurement, detail=text)

        return replace(declaration, measure=measure)

    monkeypatch.setattr(catalog, "CONDITIONS", tuple(map(reworded, catalog.CONDITIONS)))


def behaviour(project):
    """All that follows from the conditions, without their sentences."""
    view = project.json("gate", "r")
    conditions = [condition | {"detail": None} for condition in view["conditions"]]
    next_step = project.cli("gate", "r", status=None).text.rpartition("Next")[2]
    assert "evalgate" in next_step
    summary = project.write("../summary.md", "")
    github = project.cli("gate", "--github", status=None, env={"GITHUB_STEP_SUMMARY": str(summary)}).out
    places = [line.split("::")[1] for line in github.splitlines() if line.startswith(("::error", "::warning"))]
    assert places
    withheld = [
        [
            condition["id"]
            for condition in report(project, audience)["conditions"]
            if condition["detail"] == "(withheld)"
        ]
        for audience in AUDIENCES
    ]
    return view["verdict"], conditions, next_step, places, withheld


def report(project, audience):
    project.cli("report", "r", "-o", "../report.json", "--audience", audience)
    return json.loads((project.root.parent / "report.json").read_text())


def define(project, rules=GRADED):
    project.define([{"id": case, "tenant": "mine"} for case in "ab"], rules, [{"id": "A", "text": "Fine."}])


def unapplied_criterion(project):
    define(project, {"criteria": GRADED["criteria"] | {"known": criterion("critical", "citation.known")}})
    project.run("r", FINE)


def unguarded_incident(project):
    define(project)
    project.run("r", FINE)
    project.cli("incident", "open", "leak", "r", "a", "--owner", "lead", "--reason", "Harm.")
    define(project)
    for path in project.root.glob("cases/**/*.*"):
        if path.name != "s.jsonl":
            path.unlink()


def missing_output(project):
    define(project)
    project.run("r", {"a": "major"})


def missing_approval(project):
    define(project, GRADED | {"approvals": {"legal": "counsel"}})
    project.run("r", FINE)


@pytest.mark.parametrize("text", [MISLEADING, "Anders gesagt"])
@pytest.mark.parametrize("arrange", [unapplied_criterion, unguarded_incident, missing_output, missing_approval])
def test_rewording_every_condition_changes_nothing_else(project, monkeypatch, arrange, text):
    arrange(project)
    name(project, "r")
    project.json("gate", "r", "--record")
    before = behaviour(project)
    reword(monkeypatch, text)
    assert {condition["detail"] for condition in project.json("gate", "r")["conditions"]} == {text}
    assert behaviour(project) == before
    assert project.json("verify")["records"] == 1


def test_a_release_note_withholds_a_sentence_that_is_part_of_another(project, monkeypatch):
    unapplied_criterion(project)
    reword(monkeypatch, "no case")
    not_measured = report(project, "aggregate")["note"]["not_measured"]
    assert {
        f"Whether {describe_requirement('coverage')}: (withheld).",
        f"Whether {describe_requirement('regression')}: no case.",
        "These criteria, since no case gave them anything to check: known.",
    } <= {*not_measured}


def test_a_source_outside_the_registry_is_confidential_however_it_is_described(project, monkeypatch):
    define(project)
    project.run("r", [{"case": case, "output": "major", "retrieved": [{"id": "x", "text": "Y."}]} for case in "ab"])
    monkeypatch.setattr("evalgate.shared.sources.UNREGISTERED", "nobody vouches for it")
    answers = {trial["answer"] for detail in report(project, "vendor")["details"] for trial in detail["trials"]}
    assert answers == {"(withheld)"}


@pytest.mark.parametrize(
    ("change", "verifies"),
    [
        (lambda record: record["observed"]["policy"].update(detail="In other words."), True),
        (lambda record: record["observed"]["policy"].update(state="FAIL"), False),
        (lambda record: record["conditions"].update(major="FAIL"), False),
        (lambda record: record.update(verdict="BLOCKED"), False),
    ],
)
def test_a_recorded_verdict_may_differ_in_wording_alone(project, change, verifies):
    start(project)
    path = project.root / project.json("gate", "--base", "main", "--record")["releases"]["s"]["recorded"]
    record = json.loads(path.read_bytes())
    assert all(observed.keys() <= {"state", "detail", "cases"} for observed in record["observed"].values())
    change(record)
    path.unlink()
    line = json.dumps(record, sort_keys=True, separators=(",", ":")).encode() + b"\n"
    path.with_stem(hashlib.sha256(line).hexdigest()).write_bytes(line)
    assert project.json("verify")["ok"] is verifies


@pytest.mark.parametrize("beside", [1, 2**70])
def test_reasons_stay_out_of_json(project, beside):
    """An integer past 64 bits takes the other encoder."""
    missing_output(project)
    conditions, _ = json.loads(json_output.render([gate("r", workspace=project.root).conditions, beside]))
    assert {tuple(condition) for condition in conditions} == {
        ("id", "state", "detail", "required", "cases", "signed_off")
    }


def test_one_declaration_is_all_that_a_new_condition_needs(project, monkeypatch):
    added = ConditionDeclaration(
        headline="The run is too small.",
        id="budget",
        measure=lambda facts: Measurement(ConditionState.INCONCLUSIVE, "zqsecret", ("a",)),
        signoff=SignoffRule.FOR_THE_RUN,
    )
    assert added.visibility is Visibility.TEAM_ONLY
    monkeypatch.setattr(catalog, "CONDITIONS", (*catalog.CONDITIONS, added))
    define(project)
    released(project, "r", FINE)
    verdict, _, next_step, _, withheld = behaviour(project)
    assert verdict == "REVIEW_REQUIRED"
    assert "review signoff r budget" in next_step
    assert all("budget" in ids for ids in withheld)


def test_a_sign_off_is_either_used_or_explained(project):
    start(project)
    project.define("ab", RULES | {"gate": {"max_major_wrong": 1}})
    sign(project, "v1", "policy")
    for counts in (True, False):
        view = project.json("gate", "--base", "main")["releases"]["s"]
        assert any(condition["signed_off"] for condition in view["conditions"]) is counts
        assert any("does not count" in notice for notice in view["notices"]) is not counts
        project.define("ab", RULES | {"gate": {"max_major_wrong": 0.5}})
