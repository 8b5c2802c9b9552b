"""A case's own rubric: the judge and the reviewer are shown it, and their verdicts are bound to its words."""

import pytest

from harness import criterion
from judges import define, judging, says, shown

RULE = criterion("major", "expect.rubric", undecided="judge", rubric="It meets the case's rubric.")


def case(name, rubric):
    return {"id": name, "input": "Hello", "expect": {"rubric": rubric}}


def label(project, name, verdict, criterion="c"):
    row = {"case": name, "criterion": criterion, "reviewer": "ann", "verdict": verdict, "reason": "Read it."}
    project.cli("review", "import", "r", project.write("../labels.jsonl", [row]))


def open_cases(project, run):
    return [case["id"] for case in project.json("gate", run)["cases"]]


def instructions(server):
    return {shown(request)["answer"]: request.body["messages"][0]["content"] for request in server.requests}


def test_the_judge_reads_each_cases_rubric_and_clears_it_once_qualified(project):
    cases = [case("a", ["Is polite", "Is short"]), case("b", "Rhymes"), {"id": "none", "input": "Hello"}]
    with judging(lambda material: says("pass" if material["answer"] == "Thanks" else "fail", "Thanks")) as server:
        define(
            project, server, [*cases[:2], cases[2] | {"checks": [{"text.length": {"max": 9}}]}], RULE, min_failures=1
        )
        project.run("r", {"a": "Thanks", "b": "Thanks, no", "none": "Fine"})
        project.cli("judge", "r")
    sent = instructions(server)
    assert sent.keys() == {"Thanks", "Thanks, no"}
    assert "(1) Is polite (2) Is short" in sent["Thanks"] and "Rhymes" not in sent["Thanks"]
    assert open_cases(project, "r") == ["a", "b"]
    label(project, "b", "fail")
    assert open_cases(project, "r") == ["b"]


@pytest.mark.parametrize(("criteria", "name"), [({"c": RULE}, "c"), ({}, "case")])
def test_a_reviewer_sees_the_rubric_and_a_pass_lapses_when_it_changes(project, criteria, name):
    project.define([case("a", "Is polite")], {"criteria": criteria})
    project.run("r", {"a": "Thanks"})
    assert open_cases(project, "r") == ["a"]
    project.cli("review", "export", "r", "-o", "../sheet.csv", "--reviewer", "ann")
    assert "(1) Is polite" in (project.root.parent / "sheet.csv").read_text(encoding="utf-8")
    label(project, "a", "pass", name)
    project.run("same", {"a": "Thanks"})
    assert open_cases(project, "same") == []
    project.define([case("a", "Is rude")], {"criteria": criteria})
    project.run("changed", {"a": "Thanks"})
    assert open_cases(project, "changed") == ["a"]


def test_each_turn_is_judged_by_its_own_rubric_and_the_last_by_the_cases_too(project):
    turns = [
        {"input": "A", "expect": {"rubric": "Greets"}},
        {"input": "B"},
        {"input": "C", "expect": {"rubric": "Ends"}},
    ]
    texts = zip(["user", "assistant"] * 3, ["A", "One", "B", "Two", "C", "Three"], strict=True)
    output = {"case": "a", "messages": [{"role": role, "content": text} for role, text in texts]}
    with judging(lambda _: says("pass")) as server:
        define(project, server, ["a"], RULE)
        project.write("cases/s.jsonl", [{"id": "a", "turns": turns, "expect": {"rubric": "Is kind"}}])
        project.cli("run", "s", "--name", "r", "--outputs", project.write("../o.jsonl", [output]))
        project.cli("judge", "r")
    sent = instructions(server)
    assert sent.keys() == {"One", "Three"}
    assert "(1) Greets" in sent["One"] and "(1) Is kind (2) Ends" in sent["Three"]


def test_a_rubric_cannot_be_judged_claim_by_claim(project):
    project.define([case("a", "Is polite")], {"criteria": {"c": RULE | {"rubric": "support"}}})
    assert "claim by claim" in project.refused("validate")
