"""A sign-off covers what its signer saw, and one that is owed is not forgotten."""

import shutil

import pytest

from pulls import FINE, OPEN, OWNER, RULES, holding, holding_either_way, merge, other_run, released, sign, start

BETTER = {"a": "fine", "b": "better"}
LOOSER = RULES | {"gate": {"max_major_wrong": 0.1}}


def notices(project):
    return project.json("gate", "--base", "main")["releases"]["s"]["notices"]


def add_a_second_suite(project):
    project.write("rulesets/t.yaml", RULES)
    shutil.copy(project.root / "cases/s.jsonl", project.root / "cases/t.jsonl")
    other_run(project, "t")
    project.cli("release", "t1")


def drop_the_second_release(project):
    project.write("runs/release.yaml", {"s": {"candidate": "v1"}})


def test_a_sign_off_of_history_does_not_cover_a_later_deletion(project):
    start(project)
    for run in ("first", "second"):
        project.run(run, BETTER)
    merge(project)
    shutil.rmtree(project.root / "runs/first")
    sign(project, "v1", "history")
    project.write("README.md", "Unrelated.")
    project.run("third", FINE)
    assert holding(project) == {}
    shutil.rmtree(project.root / "runs/second")
    assert holding_either_way(project) == {"history": OPEN}
    why = "it was given before the deletion of second"
    assert notices(project) == [f"The sign-off of history by {OWNER} does not count: {why}."]
    sign(project, "v1", "history")
    assert (holding(project), notices(project)) == ({}, [])


def test_a_sign_off_of_policy_does_not_cover_a_release_that_is_dropped_later(project):
    add_a_second_suite(start(project))
    merge(project)
    project.define("ab", LOOSER)
    sign(project, "v1", "policy")
    assert holding(project) == {}
    drop_the_second_release(project)
    assert holding_either_way(project) == {"policy": OPEN}
    assert "it was given before the release of t was dropped" in notices(project)[0]
    sign(project, "v1", "policy")
    assert holding(project) == {}


def test_a_sign_off_does_not_cover_a_release_that_a_later_merge_loses(project):
    start(project).define("ab", LOOSER)
    sign(project, "v1", "policy")
    project.commit()
    project.git("switch", "--quiet", "main")
    add_a_second_suite(project)
    project.commit()
    project.git("switch", "--quiet", "change")
    project.git("merge", "--no-edit", "main")
    drop_the_second_release(project)
    assert holding(project) == {"policy": OPEN}


def release_anew(project, run, outputs, command="release"):
    """Returns what holds the plain gate up afterwards."""
    project.run(run, outputs)
    project.cli(command, run, status=None)
    return holding(project, "--stage", "release")


def test_a_removed_case_is_asked_about_until_it_is_signed_off(project):
    start(project).define("a", RULES)
    for run in ("v2", "v3", "v4"):
        assert release_anew(project, run, {"a": f"fine in {run}"}) == {"regression": OPEN}
    sign(project, "v4", "regression")
    project.define("ac", RULES)
    assert release_anew(project, "v5", {"a": "fine", "c": "fine"}) == {}
    assert project.json("gate")["releases"]["s"]["baseline"]["name"] == "v4"


@pytest.mark.parametrize("command", ["release", "accept"])
def test_copied_outputs_are_asked_about_until_they_are_signed_off(project, command):
    start(project).write("prompts/system.txt", "Be bold.")
    for run in ("v2", "v3"):
        assert release_anew(project, run, FINE, command) == {"fresh": OPEN}
    sign(project, "v3", "fresh")
    assert release_anew(project, "v4", FINE, command) == {}


@pytest.mark.parametrize(
    ("cases", "outputs", "expected"),
    [
        ("abc", FINE | {"c": "fine"}, {"fresh": OPEN}),
        ("a", {"a": "fine"}, {"fresh": OPEN, "regression": OPEN}),
        ("ab", {"a": "fine", "b": " fine\n"}, {"fresh": OPEN}),
        (["a", {"id": "b", "input": "Another?"}], BETTER, {"fresh": OPEN, "policy": OPEN}),
        ("abc", BETTER | {"c": "fine"}, {}),
        ("c", {"c": "fine"}, {"regression": OPEN}),
    ],
    ids=["a case added", "a case removed", "white space", "a question changed", "a new answer", "no case in common"],
)
def test_old_outputs_are_known_by_the_questions_that_both_runs_share(project, cases, outputs, expected):
    start(project).write("prompts/system.txt", "Be bold.")
    project.define(cases, RULES)
    released(project, "v2", outputs)
    assert holding(project) == expected
