"""`gate --base` and `--staged` on repositories of every shape. A refusal names the command that mends it."""

import re
import shlex
import shutil
from subprocess import CalledProcessError

import pytest

from harness import Project
from pulls import (
    FINE,
    FRIEND,
    INVALID,
    OPEN,
    RULES,
    clone,
    holding,
    holding_either_way,
    merge,
    name,
    released,
    sign,
    start,
    vote,
)

CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> change\n"


def mend(project, message):
    project.git(*shlex.split(re.search(r"`git ([^`]+)`", message)[1]))


def advance_main(project):
    project.git("checkout", "-q", "main")
    project.run("later", FINE)
    project.commit()
    project.git("checkout", "-q", "change")


def test_an_unknown_branch_is_refused(project):
    assert "git fetch origin" in start(project).refused("gate", "--base=nowhere")


def test_a_shallow_clone_is_told_how_to_fetch_the_base(project):
    start(project).commit()
    project.commit()
    shallow = clone(project, "shallow", "--depth=1")
    mend(shallow, shallow.refused("gate", "--base", "origin/main"))
    assert holding(shallow, "--base", "origin/main") == {}


def test_a_clone_that_is_too_shallow_is_not_called_behind(project):
    start(project).commit()
    project.commit()
    shallow = clone(project, "shallow", "--depth=1", "--no-single-branch")
    message = shallow.refused("gate", "--base", "origin/main")
    assert "too shallow" in message
    mend(shallow, message)
    assert holding(shallow, "--base", "origin/main") == {}


def test_a_branch_that_is_behind_is_told_to_merge(project):
    start(project).commit()
    advance_main(project)
    message = project.refused("gate", "--base", "main")
    assert "is behind main" in message
    mend(project, message)
    assert holding(project) == {}


def test_a_merge_of_the_base_counts_before_it_is_committed(project):
    start(project).commit()
    advance_main(project)
    project.git("merge", "--no-commit", "main")
    assert holding(project) == {}


@pytest.mark.parametrize(
    "file",
    ["runs/release.yaml", "rulesets/s.yaml", "cases/s.jsonl", "cases/t.csv", "sources/té xt.md", "prompts/system.txt"],
)
def test_conflict_markers_are_refused(project, file):
    start(project).write(file, CONFLICT)
    project.git("add", "--all")
    for options in (("--base", "main"), ("--staged",)):
        message = project.refused("gate", *options)
        assert (
            f"{file}:1: contains the markers of a merge conflict" in message
            and f"git add {shlex.quote(file)}" in message
        )


def test_markers_that_are_meant_can_be_allowed(project):
    start(project).write("sources/text.md", CONFLICT)
    project.write(".gitattributes", "sources/text.md conflict-marker-size=32\n")
    assert holding_either_way(project) == {}


def test_conflict_markers_in_evidence_block(project):
    start(project).write("runs/v1/outputs.jsonl", CONFLICT)
    assert holding_either_way(project) == {"evidence": INVALID, "history": INVALID}
    assert "git checkout main -- FILE" in project.cli("gate", "--base", "main", status=1).text


def test_an_unresolved_merge_is_refused(project):
    start(project)
    for branch in ("main", "change"):
        project.git("checkout", "-q", branch)
        project.write("prompts/system.txt", branch)
        project.commit()
    with pytest.raises(CalledProcessError):
        project.git("merge", "main")
    assert "conflicts in prompts/system.txt" in project.refused("gate", "--staged")


def test_without_a_repository_or_a_commit_there_is_no_base(project):
    project.define("ab")
    assert "git status" in project.refused("gate", "--staged")
    project.git("init", "--quiet")
    assert "git commit" in project.refused("gate", "--staged")


def test_staged_needs_nothing_of_the_work_tree(project):
    schema = {
        "answer": {"format": "json"},
        "criteria": {"shape": {"severity": "major", "checks": [{"output.schema": {"schema": "../shape.json"}}]}},
    }
    project.write("shape.json", {"required": ["text"]})
    start(project, RULES | schema, outputs={"a": {"text": "x"}, "b": {"text": "x"}})
    released(project, "v2", {"a": {"text": "x"}, "b": {"other": "x"}})
    project.git("add", "--all")
    for folder in ("cases", "rulesets", "runs", "prompts"):
        shutil.rmtree(project.root / folder)
    (project.root / "shape.json").unlink()
    index = (project.root / ".git/index").read_bytes()
    assert holding(project, "--staged") == {"major": "FAIL", "regression": "FAIL"}
    assert (project.files(), (project.root / ".git/index").read_bytes()) == ({}, index)


def test_staged_does_not_see_what_is_not_staged(project):
    start(project).write("prompts/system.txt", CONFLICT)
    assert holding(project, "--staged") == {}
    project.git("rm", "-rq", "--cached", "cases")
    assert "git add" in project.refused("gate", "--staged")


def moved(project, folder):
    inner = Project(project.root / folder)
    project.git("mv", "cases", "rulesets", "runs", "prompts", folder)
    return inner


@pytest.mark.parametrize("folder", ["evals", "apps/a b/évals"])
def test_a_workspace_may_be_a_subfolder(project, folder):
    inner = moved(start(project), folder)
    assert holding_either_way(inner) == {}
    merge(project)
    assert holding(Project(inner.root / "cases"), "--staged") == {}
    inner.write("runs/v1/SHA256SUMS", "")
    assert holding_either_way(inner) == {"evidence": INVALID, "history": INVALID}


def test_moving_a_workspace_sheds_neither_reviewers_nor_evidence(project):
    vote(start(project), "v1", "a", "fail")
    merge(project)
    inner = moved(project, "evals")
    inner.define("ab", RULES | {"reviewers": {FRIEND: ["legal"]}})
    sign(inner, "v1", "policy", FRIEND)
    assert holding_either_way(inner) == {"history": INVALID, "policy": OPEN}


def test_a_base_that_lacks_its_own_candidate_is_named_as_the_cause(project):
    name(start(project), "uncommitted")
    merge(project)
    name(project, "v1")
    assert "main releases `uncommitted`, and lacks that run" in project.refused("gate", "--base", "main")


def test_the_captured_answers_of_the_examples_are_no_evidence(project):
    example = project.write("runs/_examples/s/answers.jsonl", "{}")
    start(project)
    example.write_text("[]")
    assert holding_either_way(project) == {}
    example.unlink()
    assert holding_either_way(project) == {}


@pytest.mark.parametrize("folder", ["reviews", "reviews/v1", "runs/v1"])
def test_evidence_cannot_move_behind_a_link_where_history_would_not_guard_it(project, folder):
    vote(start(project), "v1", "a", "pass")
    merge(project)
    (project.root / folder).rename(project.root / "archive")
    (project.root / folder).symlink_to("../" * folder.count("/") + "archive")
    assert f"{folder}: is a link" in project.refused("gate", "--base", "main")
    project.git("add", "--all")
    assert f"{folder}: is a link" in project.refused("gate", "--staged")


def test_reviews_in_a_submodule_are_not_taken_for_none(project):
    vote(start(project), "v1", "a", "fail")
    Project(project.root / "reviews").commit()
    project.git("add", "--all")
    for options in (["--staged"], ["--base", "main"]):
        assert "reviews: is a link or a submodule" in project.refused("gate", *options)


def test_a_run_of_a_prompt_with_conflict_markers_does_not_pass_without_a_base_either(project):
    start(project)
    for branch in ("change", "main"):
        project.git("switch", branch)
        project.write("prompts/system.txt", f"As on {branch}.\n")
        project.commit()
    with pytest.raises(CalledProcessError):
        project.git("merge", "change")
    released(project, "v2", FINE)
    assert "`git add prompts/system.txt`" in project.refused("gate")


@pytest.mark.parametrize("ref", ["", "HEAD~7", "--all", "main:cases", "0" * 40])
def test_what_is_no_name_of_a_branch_is_not_to_be_fetched_as_one(project, ref):
    message = start(project).refused("gate", f"--base={ref}")
    assert "`git branch --all`" in message
    assert "fetch" not in message
