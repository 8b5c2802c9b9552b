"""A sign-off covers what its signer saw, and one that is owed is not forgotten."""

import shutil

from pulls import FINE, OPEN, OWNER, RULES, holding, holding_either_way, merge, other_run, sign, start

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
