"""A failed run of the same system is not ignored, whenever it was made and wherever it went. Git is real."""

import shutil

import pytest

from harness import Project
from merges import tried
from pulls import FINE, OPEN, RULES, holding, holding_either_way, incident, merge, released, sign, start, vote

BETTER = FINE | {"b": "better"}
CRITICAL = FINE | {"b": "critical"}
MAJOR = FINE | {"b": "major"}
UNWATCHED = RULES | {"watch": []}


def committed(p, run, outputs):
    p.run(run, outputs)
    p.commit()


def delete(p, run):
    for folder in ("runs", "reviews"):
        shutil.rmtree(p.root / folder / run, ignore_errors=True)
    p.commit()


def everyday_test(p, outputs):
    rows = [{"case": case, "output": text} for case, text in outputs.items()]
    return p.json("test", "--outputs", p.write("../outputs.jsonl", rows))["verdict"]


def fail_later(p):
    released(start(p), "v2", BETTER)
    p.run("v3", CRITICAL)


def fail_later_with_nothing_watched(p):
    start(p, UNWATCHED).run("v2", CRITICAL)


def delete_a_newer_run_with_nothing_watched(p):
    committed(start(p, UNWATCHED), "v2", CRITICAL)
    delete(p, "v2")


def delete_a_critical_run(p):
    committed(start(p), "v2", CRITICAL)
    delete(p, "v2")
    released(p, "v3", BETTER)


def replace_a_critical_run_under_its_name(p):
    committed(start(p), "v2", CRITICAL)
    shutil.rmtree(p.root / "runs/v2")
    released(p, "v2", BETTER)


def delete_a_run_with_its_critical_rejection(p):
    committed(start(p), "v2", BETTER)
    vote(p, "v2", "b", "fail", "safe")
    p.commit()
    delete(p, "v2")


def delete_a_run_with_its_critical_event(p):
    start(p).run("v2", BETTER)
    incident(p, "v2")
    p.commit()
    delete(p, "v2")


def delete_a_critical_run_that_came_in_a_merge_commit(p):
    start(p).git("checkout", "-qb", "side")
    p.commit()
    p.git("checkout", "-q", "change")
    p.git("merge", "--no-ff", "--no-commit", "side")
    committed(p, "v2", CRITICAL)
    delete(p, "v2")


def get_lucky_at_the_fourth_try(p):
    start(p).write("prompts/system.txt", "Be bold.")
    for run in ("v2", "v3", "v4"):
        committed(p, run, MAJOR)
    released(p, "v5", BETTER)


def get_lucky_at_the_first_try(p):
    released(start(p), "v2", BETTER)
    committed(p, "v3", MAJOR)


def get_lucky_and_delete_the_rest(p):
    committed(start(p), "v2", MAJOR)
    delete(p, "v2")
    released(p, "v3", BETTER)


def get_lucky_against_a_failed_baseline(p):
    committed(start(p), "v2", MAJOR)
    released(p, "v3", BETTER, baseline="v2")


def commit_two_failed_tests(p):
    start(p)
    for _ in range(2):
        everyday_test(p, MAJOR)
        p.commit()
    released(p, "v2", BETTER)


ASKED = {
    fail_later: "same watched files, v3 had a critical failure in b",
    fail_later_with_nothing_watched: "newer committed runs, v2 had a critical failure in b",
    delete_a_newer_run_with_nothing_watched: "v2 (deleted since commit",
    delete_a_critical_run: "v2 (deleted since commit",
    replace_a_critical_run_under_its_name: "v2 (deleted since commit",
    delete_a_run_with_its_critical_rejection: "had a critical failure in b",
    delete_a_run_with_its_critical_event: "had a critical event",
    delete_a_critical_run_that_came_in_a_merge_commit: "v2 (deleted since commit",
    get_lucky_at_the_fourth_try: "v4 had a new major failure in b",
    get_lucky_at_the_first_try: "v3 had a new major failure in b",
    get_lucky_and_delete_the_rest: "had a new major failure in b",
    get_lucky_against_a_failed_baseline: "v2 had a new major failure in b",
    commit_two_failed_tests: "had a new major failure in b",
}


@pytest.mark.parametrize("way", ASKED)
def test_a_failed_run_of_the_same_system_asks_for_a_sign_off(project, way):
    way(project)
    project.git("add", "--all")
    [release] = project.json("gate", "--base", "main")["releases"].values()
    [unmet] = [c for c in release["conditions"] if c["required"] and c["state"] != "PASS"]
    assert (release["verdict"], unmet["id"], unmet["state"]) == ("REVIEW_REQUIRED", "reruns", OPEN)
    assert ASKED[way] in unmet["detail"]


def fix_the_prompt_after_committing_failures(p):
    committed(start(p), "v2", MAJOR)
    p.write("prompts/system.txt", "Be bold.")
    committed(p, "v3", CRITICAL)
    delete(p, "v3")
    p.write("prompts/system.txt", "Be more careful.")
    released(p, "v4", BETTER)


def fail_some_tests_and_commit_one(p):
    start(p)
    assert [everyday_test(p, MAJOR) for _ in range(2)] == ["BLOCKED"] * 2
    p.commit()
    assert everyday_test(p, BETTER) == "PASS"
    p.cli("accept")


def mend_a_new_case(p):
    start(p).define(["a", "b", {"id": "c", "input": "A mistyped question?"}], RULES)
    committed(p, "v2", FINE | {"c": "major"})
    p.define("abc", RULES)
    released(p, "v3", FINE | {"c": "fine"})


def fail_within_the_limits(p):
    committed(start(p, RULES | {"gate": {"max_major_wrong": 0.5, "max_regressed": 1}}), "v2", MAJOR)
    released(p, "v3", BETTER)


def move_on_from_a_signed_release(p):
    committed(start(p), "v2", MAJOR)
    released(p, "v3", BETTER)
    sign(p, "v3", "reruns")
    p.git("add", "--all")
    assert holding(p) == {}
    merge(p)
    released(p, "v4", FINE)


def merge_beside_a_failed_nightly_run(p):
    start(p).run("nightly", MAJOR)
    merge(p)
    p.write("README.md", "Unrelated.")


def mend_a_critical_failure_with_nothing_watched(p):
    committed(start(p, UNWATCHED), "v2", CRITICAL)
    released(p, "v3", BETTER)
    p.run("v4", MAJOR)


@pytest.mark.parametrize(
    "change",
    [
        fix_the_prompt_after_committing_failures,
        fail_some_tests_and_commit_one,
        mend_a_new_case,
        fail_within_the_limits,
        move_on_from_a_signed_release,
        merge_beside_a_failed_nightly_run,
        mend_a_critical_failure_with_nothing_watched,
    ],
)
def test_work_on_a_fix_asks_nothing(project, change):
    change(project)
    project.git("add", "--all")
    assert holding(project) == {}


def test_a_sign_off_covers_only_the_runs_that_its_signer_could_see(project):
    delete_a_critical_run(project)
    sign(project, "v3", "reruns")
    assert holding_either_way(project) == {}
    project.run("v4", CRITICAL)
    assert "does not count: it was given without v4" in project.cli("gate", "--base", "main", "--record", status=3).text
    sign(project, "v3", "reruns")
    assert holding_either_way(project) == {}
    assert project.json("verify")["records"] == 1


def test_with_nothing_watched_a_critical_run_counts_once_it_is_committed(project):
    fail_later_with_nothing_watched(project)
    assert holding(project, "--stage", "merge") == {}
    assert holding_either_way(project) == holding(project, "--stage", "merge") == {"reruns": OPEN}


@pytest.mark.parametrize("options", [("--no-ff",), ("--squash", "--ff")])
def test_the_hook_sees_what_the_merged_branch_deleted(project, options):
    delete_a_critical_run(project)
    project.commit()
    project.git("checkout", "-q", "main")
    project.cli("hook", "install")
    moved, said = tried(project, "merge", *options, "change")
    if "--squash" in options:
        moved, said = tried(project, "commit", "--message=Squash")
    assert not moved and "v2 (deleted since" in " ".join(said.split())
    assert holding(project, "--staged") == {"reruns": OPEN}


def test_moving_the_workspace_hides_no_deleted_run(project):
    delete_a_critical_run(project)
    project.commit()
    inner = Project(project.root / "evals")
    project.git("mv", "cases", "rulesets", "runs", "prompts", "evals")
    assert holding(inner) == {"reruns": OPEN}


def test_a_run_that_another_workspace_deleted_does_not_count(project):
    other = Project(start(project).root / "other")
    other.define("ab", RULES)
    other.write("prompts/system.txt", "Be careful.")
    other.run("v2", CRITICAL)
    project.commit()
    shutil.rmtree(other.root / "runs/v2")
    assert holding(project) == {}
