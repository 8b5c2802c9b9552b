"""What `evalgate test` deletes of earlier tests, and what it must keep."""

import shutil
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import judges
from evalgate.store import scratch_runs
from evalgate.store.workspace import Workspace
from harness import GRADED, Project

WATCHED = GRADED | {"watch": ["prompt.txt"]}


@pytest.fixture
def suite(project):
    project.define("ab", WATCHED)
    project.write("prompt.txt", "one")
    return project


def run_test(project, *options, a="Fine.", b="Fine."):
    """Returns the name of the new run."""
    outputs = project.write("../outputs.jsonl", [{"case": "a", "output": a}, {"case": "b", "output": b}])
    return project.json("test", "s", "--outputs", outputs, *options)["run"]["name"]


def runs(project):
    return set(Workspace(project.root).run_names())


def count_files(project):
    return sum(path.is_file() for folder in ("runs", "reviews") for path in (project.root / folder).rglob("*"))


def test_nothing_piles_up_although_the_cases_keep_changing(suite):
    counts = []
    for number in range(4):
        suite.define([{"id": "a", "input": f"Question {number}?"}, "b"], WATCHED)
        newest = run_test(suite)
        counts.append(count_files(suite))
    assert runs(suite) == {newest} and len(set(counts)) == 1
    suite.cli("verify")


def label(project, run):
    row = {"case": "a", "criterion": "tidy", "reviewer": "me", "verdict": "pass", "reason": "It is fine."}
    project.cli("review", "import", run, project.write("../labels.jsonl", [row]))


def stage(project, run):
    project.git("init", "--quiet")
    project.git("add", f"runs/{run}/run.json")


def commit_and_unstage(project, run):
    project.commit()
    project.git("rm", "-r", "--cached", "--quiet", "runs")


def record_as_baseline(project, run):
    project.run("mine", {"a": "Fine.", "b": "Fine."})
    project.json("gate", "mine", "--baseline", run, "--record")


def replace_by_own_run(project, run):
    shutil.rmtree(project.root / "runs" / run)
    project.run(run, {"a": "Mine.", "b": "Mine."})


REASONS_TO_KEEP = {
    "it is staged": stage,
    "it is in HEAD": commit_and_unstage,
    "it is released": lambda project, run: project.cli("release", run),
    "its verdict is recorded": lambda project, run: project.json("gate", run, "--record"),
    "a recorded verdict leans on it": record_as_baseline,
    "a person reviewed it": label,
    "its sheet is out for review": lambda project, run: project.cli("review", "export", run, "-o", "sheet.csv"),
    "the user has given its name to another run": replace_by_own_run,
    "git cannot be asked": lambda project, run: project.write(".git", "gitdir: gone"),
}


@pytest.mark.parametrize("reason", REASONS_TO_KEEP)
def test_a_run_that_something_needs_is_kept(suite, reason):
    first = run_test(suite, a="warning")
    REASONS_TO_KEEP[reason](suite, first)
    suite.define(["a", "b", "c"], WATCHED | {"version": "2"})
    run_test(suite)
    run_test(suite)
    assert first in runs(suite)
    suite.cli("verify")


def test_named_runs_the_baseline_and_other_suites_are_kept(suite):
    named = run_test(suite, "--name", "test-2345678")
    baseline = run_test(suite)
    suite.write("cases/t.jsonl", [{"id": "a", "input": "?"}])
    suite.write("rulesets/t.yaml", GRADED)
    other = suite.json("test", "t", "--outputs", suite.write("../t.jsonl", [{"case": "a", "output": "Fine."}]))
    newest = run_test(suite, "--baseline", baseline)
    assert runs(suite) == {named, baseline, other["run"]["name"], newest}


def test_a_partial_test_keeps_the_last_whole_run(suite):
    whole = run_test(suite)
    run_test(suite, "--case", "a")
    partial = run_test(suite, "--case", "b")
    assert runs(suite) == {whole, partial}


def test_a_damaged_run_is_not_cleared_away(suite):
    first = run_test(suite)
    suite.write(f"runs/{first}/outputs.jsonl", "")
    assert suite.gate(run_test(suite)) == ("REVIEW_REQUIRED", {"reruns": "INCONCLUSIVE"})
    assert first in runs(suite)


def test_one_run_is_kept_for_each_critical_failure_of_a_system(suite):
    of_a = run_test(suite, "--case", "a", a="critical")
    run_test(suite, a="critical")
    of_b = run_test(suite, b="critical")
    run_test(suite, a="critical", b="critical")
    lucky = run_test(suite)
    assert runs(suite) == {of_a, of_b, lucky}
    assert suite.gate(lucky) == ("REVIEW_REQUIRED", {"reruns": "INCONCLUSIVE"})


def test_loosening_a_rule_for_one_test_does_not_lose_a_critical_failure(suite):
    run_test(suite, a="critical")
    suite.define("ab", WATCHED | {"criteria": {"right": GRADED["criteria"]["right"]}})
    run_test(suite)
    suite.define("ab", WATCHED)
    assert suite.gate(run_test(suite)) == ("REVIEW_REQUIRED", {"reruns": "INCONCLUSIVE"})


def test_a_critical_failure_that_reruns_cannot_see_is_not_kept(project):
    project.define("ab")
    run_test(project, a="critical")
    newest = run_test(project)
    assert runs(project) == {newest}


@settings(max_examples=3)
@given(st.lists(st.tuples(st.sampled_from(["one", "two"]), st.sampled_from(["Fine.", "critical"])), max_size=5))
def test_deleting_never_changes_a_verdict(tmp_path_factory, steps):
    project = Project(tmp_path_factory.mktemp("pruning") / "workspace")
    project.define("ab", WATCHED)
    failed_prompts = set()
    for prompt, answer in [("one", "critical"), *steps, ("two", "Fine."), ("one", "Fine.")]:
        project.write("prompt.txt", prompt)
        verdict, _ = project.gate(run_test(project, a=answer))
        if answer == "critical":
            failed_prompts.add(prompt)
        assert (verdict == "PASS") == (prompt not in failed_prompts)
        assert len(runs(project)) <= len(failed_prompts) + 1


def test_the_judges_records_outlive_their_runs_in_one_file(project):
    with judges.judging(lambda shown: judges.says("fail", "Answer")) as server:
        judges.define(project, server, "ab")
        stored = []
        for number in range(4):
            newest = run_test(project, a=f"Answer {number}.", b="Answer.")
            assert all(record in judges.records(project) for record in stored)
            stored = judges.records(project)
    assert len(stored) == len(server.requests) == 5
    assert runs(project) == {newest} and len(project.files("reviews")) == 2
    project.cli("verify")


@pytest.mark.parametrize("step", ["shutil.rmtree", "rename_durably", "_select_unused"])
def test_an_interrupted_deletion_loses_nothing_and_is_finished_later(project, step):
    with judges.judging(lambda shown: judges.says("fail", "Answer")) as server:
        judges.define(project, server, "ab")
        run_test(project, a="Answer.", b="Answer.")
        stored = judges.records(project)
        judges.define(project, server, "ab", min_recall=1)
        target = "evalgate.store.deleting." + step.partition(".")[0]
        with mock.patch(target, side_effect=KeyboardInterrupt, **{"rmtree.side_effect": KeyboardInterrupt}):
            project.cli("test", "--outputs", "../outputs.jsonl", status=130)
        project.cli("verify")
        newest = run_test(project, a="Answer.", b="Answer.")
    assert runs(project) == {newest} and judges.records(project) == stored
    assert len(project.files("runs/_inputs")) == 3
    project.cli("verify")


def test_nothing_is_deleted_under_a_test_in_progress(suite):
    first = run_test(suite)
    with scratch_runs.test_in_progress(Workspace(suite.root), "other", is_scratch=False):
        second = run_test(suite)
        assert runs(suite) == {first, second}
        assert "another process" in suite.refused("test", "--name", "other", "--outputs", "../outputs.jsonl")
    suite.write("runs/_unfinished/.testing/killed", "")
    newest = run_test(suite)
    assert runs(suite) == {newest}


def test_tests_that_run_at_once_all_pass(suite):
    run_test(suite)
    processes = [suite.spawn("test", "--outputs", "../outputs.jsonl") for _ in range(2)]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 2
    suite.cli("verify")
