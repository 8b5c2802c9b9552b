"""The merge hook, under real git."""

import os
import shlex
import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from harness import EVALGATE, GRADED, ROOT, Project
from merges import branched, started, tried


@pytest.fixture
def repo(project):
    return started(project)


def script(project, name, text):
    project.write(name, text).chmod(0o755)


def state(project, folder=".git/hooks"):
    hooks = {path.name: (path.read_bytes(), path.stat().st_mode) for path in (project.root / folder).iterdir()}
    return hooks, sorted(project.git("config", "--local", "--list").splitlines())


def test_a_merge_that_could_fast_forward_is_gated_and_no_commit_finishes_it(repo):
    branched(repo, "bad", "critical")
    branched(repo, "good", "fine too")
    assert "branch.main.mergeOptions = --no-ff" in repo.cli("hook", "install").text
    moved, said = tried(repo, "merge", "bad")
    assert not moved and "BLOCKED" in said and "the merge into main is refused" in said
    assert not tried(repo, "commit", "--all", "--no-edit")[0]
    repo.git("reset", "--merge")
    assert tried(repo, "merge", "good")[0]


@pytest.mark.parametrize("manager", [False, True], ids=["our script", "a hook manager"])
def test_a_merge_is_still_gated_after_git_was_killed_in_a_pipe(repo, manager):
    branched(repo, "bad", "critical")
    if manager:
        for hook in ("pre-merge-commit", "pre-commit"):
            script(repo, f".git/hooks/{hook}", f"#!/bin/sh\nexec {shlex.join(EVALGATE)} hook run {hook}\n")
    else:
        repo.cli("hook", "install")
    repo.git("-c", "alias.piped=!git merge --no-ff bad 2>&1 | head -n 1", "piped")
    moved, said = tried(repo, "commit", "--message=Finish")
    assert not moved and "BLOCKED" in said
    repo.git("merge", "--abort")
    repo.write("rulesets/s.yaml", "not: [a ruleset")
    assert tried(repo, "commit", "--all", "--message=An ordinary commit")[0]


def test_a_merge_that_an_earlier_hook_refused_in_a_pipe_is_finished_as_a_merge(repo):
    branched(repo, "good", "fine too")
    script(repo, ".git/hooks/pre-merge-commit", "#!/bin/sh\nyes refused\nexit 1\n")
    repo.cli("hook", "install")
    repo.git("-c", "alias.piped=!git merge good 2>&1 | head -n 1", "piped")
    moved, said = tried(repo, "commit", "--message=Finish")
    assert moved and "PASS" in said
    assert repo.git("rev-parse", "HEAD^2") == repo.git("rev-parse", "good")


def test_a_squash_is_gated(repo):
    branched(repo, "bad", "critical")
    repo.cli("hook", "install")
    repo.git("merge", "--squash", "--ff", "bad")
    moved, said = tried(repo, "commit", "--message=Squash")
    assert not moved and "BLOCKED" in said


def test_a_conflicted_merge_is_gated_as_it_was_resolved(repo):
    branched(repo, "bad", "critical")
    branched(repo, "good", "fine too")
    repo.git("merge", "good")
    repo.cli("hook", "install")
    assert "CONFLICT" in tried(repo, "merge", "bad")[1]
    repo.git("checkout", "bad", "--", "runs/release.yaml")
    moved, said = tried(repo, "merge", "--continue")
    assert not moved and "BLOCKED" in said
    repo.write("runs/release.yaml", {"s": {"candidate": "good"}})
    assert tried(repo, "commit", "--all", "--no-edit")[0]


def test_review_required_does_not_merge_and_a_renamed_branch_stays_gated(repo):
    repo.git("switch", "--create", "loose")
    repo.write("rulesets/s.yaml", GRADED | {"reviewers": {"owner@example.com": ["legal"]}})
    repo.commit()
    repo.cli("hook", "install", "--branch", "main", "--stage", "shadow")
    repo.git("branch", "--move", "main", "trunk")
    repo.git("switch", "trunk")
    moved, said = tried(repo, "merge", "loose")
    assert not moved and "REVIEW_REQUIRED" in said and "stage shadow" in said


def test_ordinary_commits_and_merges_into_other_branches_are_left_alone(repo):
    branched(repo, "bad", "critical")
    repo.cli("hook", "install")
    repo.write("rulesets/s.yaml", "not: [a ruleset")
    assert tried(repo, "commit", "--all", "--quiet", "--message=Break") == (True, "")
    repo.git("switch", "bad")
    assert tried(repo, "merge", "--quiet", "main") == (True, "")


@pytest.mark.parametrize("folder", [".git/hooks", "our hooks"])
@pytest.mark.parametrize("options", [None, "--log", "--ff-only", "--no-ff"])
def test_installing_twice_and_uninstalling_changes_nothing(repo, folder, options):
    if folder != ".git/hooks":
        repo.git("config", "core.hooksPath", folder)
    if options:
        repo.git("config", "branch.main.mergeOptions", options)
    script(repo, f"{folder}/pre-commit", "#!/bin/sh\nexit 0\n")
    before = state(repo, folder)
    repo.cli("hook", "install")
    once = state(repo, folder)
    assert once != before and repo.git("config", "branch.main.mergeOptions").split()[-1] == "--no-ff"
    assert repo.json("hook", "install")["config"] == {} and state(repo, folder) == once
    repo.cli("hook", "uninstall")
    assert state(repo, folder) == before


@pytest.mark.parametrize(
    "text",
    [
        '#!/usr/bin/env sh\n[ "${0##*/}" = pre-commit ] || exit 0\necho earlier; exit 1\n',
        '#!/usr/bin/env bash\n[ "${BASH_SOURCE[0]}" = "$0" ] || exit 0\necho earlier; exit 1\n',
        "#!/usr/bin/env python3\nraise SystemExit('earlier')\n",
    ],
    ids=["by its name", "only as a program", "python"],
)
def test_an_earlier_hook_still_runs_and_can_refuse(repo, text):
    script(repo, ".git/hooks/pre-commit", text)
    repo.cli("hook", "install")
    assert tried(repo, "commit", "--allow-empty", "--message=Step") == (False, "earlier\n")


def test_a_hook_that_replaced_ours_is_not_lost(repo):
    script(repo, ".git/hooks/pre-commit", "#!/bin/sh\necho first\n")
    repo.cli("hook", "install")
    script(repo, ".git/hooks/pre-commit", "#!/bin/sh\necho second\n")
    before = state(repo)
    assert "Remove one of the two" in repo.refused("hook", "install")
    assert state(repo) == before


def test_hooks_outside_the_repository_stay_for_other_repositories(repo, tmp_path):
    repo.git("config", "core.hooksPath", tmp_path / "shared")
    branched(repo, "bad", "critical")
    repo.cli("hook", "install")
    assert "other repositories may use it" in repo.cli("hook", "uninstall").text
    assert (tmp_path / "shared/pre-commit").is_file() and tried(repo, "merge", "--no-ff", "bad")[0]


@pytest.mark.parametrize("hooks_path", [None, ".hooks"])
def test_a_merge_in_another_worktree_is_gated(repo, tmp_path, hooks_path):
    branched(repo, "bad", "critical")
    repo.git("switch", "bad")
    repo.git("worktree", "add", tmp_path / "other", "main")
    if hooks_path:
        repo.git("config", "core.hooksPath", hooks_path)
    repo.cli("hook", "install", "--branch", "main")
    moved, said = tried(Project(tmp_path / "other"), "merge", "bad")
    assert not moved and "BLOCKED" in said


def test_each_workspace_of_a_repository_is_gated_whatever_its_name(project):
    plain, odd = Project(project.root / "plain"), Project(project.root / '-it\'s "a" $(touch ran) `b` é\\n')
    started(project, plain, odd)
    branched(odd, "bad", "critical")
    plain.cli("hook", "install")
    odd.cli("hook", "install")
    moved, said = tried(project, "merge", "bad")
    assert not moved and "BLOCKED" in said and "\nPASS" in said and not (project.root / "ran").exists()
    assert "The hooks stay" in odd.cli("hook", "uninstall").text
    moved, said = tried(project, "commit", "--no-edit")
    assert moved and "PASS" in said


def test_a_merge_that_removes_the_workspace_is_refused(repo):
    repo.cli("hook", "install")
    repo.git("switch", "--create", "gone")
    repo.git("rm", "-r", "cases")
    repo.commit()
    repo.git("switch", "main")
    moved, said = tried(repo, "merge", "gone")
    assert not moved and "no longer a workspace" in said


def test_evalgate_is_found_off_the_path_and_its_absence_refuses_the_merge(repo, tmp_path):
    (tools := tmp_path / "tools").mkdir()
    for name in ("git", "dirname"):
        (tools / name).symlink_to(shutil.which(name))
    branched(repo, "good", "fine too")
    repo.write("evalgate/__init__.py", "raise SystemExit('the work tree was imported')")
    repo.cli("hook", "install")
    python = repo.git("config", "evalgate.python").strip()
    repo.git("config", "evalgate.python", tmp_path / "gone/python")
    moved, said = tried(repo, "merge", "good", env={"PATH": str(tools)})
    assert not moved and "evalgate cannot be found" in said
    repo.git("config", "evalgate.python", python)
    assert tried(repo, "commit", "--no-edit", env={"PATH": str(tools)})[0]


def test_install_refuses_what_would_gate_nothing(project):
    project.define("ab")
    assert "not in a git repository" in project.refused("hook", "install")
    project.commit()
    assert "Did you mean `main`?" in project.refused("hook", "install", "--branch", "mian")
    project.git("config", "core.hooksPath", os.devnull)
    assert "git runs no hook" in project.refused("hook", "install")
    project.git("switch", "--detach")
    assert "--branch" in project.refused("hook", "install")


def test_the_entries_for_pre_commit_gate_only_a_merge_into_the_branch(repo):
    hooks = YAML(typ="safe").load(Path(ROOT, ".pre-commit-hooks.yaml"))
    entries = {hook["stages"][0]: shlex.split(hook["entry"])[1:] for hook in hooks}
    branched(repo, "bad", "critical")
    assert repo.cli(*entries["pre-commit"]).out == ""
    repo.git("merge", "--no-ff", "--no-commit", "bad")
    assert entries.keys() == {"pre-commit", "pre-merge-commit"}
    for entry in entries.values():
        assert "BLOCKED" in repo.cli(*entry, "--branch", "main", status=1).out
        assert repo.cli(*entry, "--branch", "bad").out == ""
        assert "no branch `master`" in repo.refused(*entry, "--branch", "master")
