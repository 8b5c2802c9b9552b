"""The composite action's own scripts on checkouts like GitHub's, and the workflow that `init` writes for it."""

import os
import re
import shlex
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from harness import ENVIRONMENT, GRADED, ROOT, Project
from merges import branched, released, started

FOLDER = ROOT / ".github/actions/gate"
ACTION = YAML(typ="safe").load(FOLDER / "action.yml")
INSTALL, *STEPS = (step for step in ACTION["runs"]["steps"] if "run" in step)
SUBFOLDER = "it's $(evals)"


@pytest.fixture
def origin(project):
    return Project(started(project, Project(project.root / SUBFOLDER)).root / SUBFOLDER)


def pull_request(origin, branch):
    origin.git("switch", "--detach", "main")
    origin.git("merge", "--no-ff", "--message=Merge", branch)
    origin.git("update-ref", "refs/pull/1/merge", "HEAD")
    origin.git("switch", "main")
    return "refs/pull/1/merge"


def job(origin, tmp_path, ref, base="main", **inputs):
    """Runs the steps after the installation, which needs the network, on a checkout of one commit."""
    checkout, temp = Project(tmp_path / "checkout"), Project(tmp_path / "temp")
    checkout.git("init")
    checkout.git("remote", "add", "origin", origin.root.parent.as_uri())
    checkout.git("fetch", "--depth=1", "origin", ref)
    checkout.git("switch", "--detach", "FETCH_HEAD")
    temp.write("evalgate/bin/evalgate", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m evalgate "$@"').chmod(0o755)
    summary, output = temp.write("summary", ""), temp.write("output", "")
    given = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | {"workspace": SUBFOLDER} | inputs
    context = {f"inputs.{name}": value for name, value in given.items()} | {"github.base_ref": base}
    runner = {"RUNNER_TEMP": temp.root, "GITHUB_STEP_SUMMARY": summary, "GITHUB_OUTPUT": output}
    for step in STEPS:
        env = {
            name: next(filter(None, map(context.get, re.findall(r"[\w.-]+", expression))), "")
            for name, expression in step["env"].items()
        }
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=checkout.root,
            env=os.environ | ENVIRONMENT | runner | {"GITHUB_BASE_REF": base} | env,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            break
        for name, _, value in (line.partition("=") for line in output.read_text().splitlines()):
            context[f"steps.{step.get('id')}.outputs.{name}"] = value
    return done.returncode, done.stdout + done.stderr, summary.read_text()


def test_a_good_pull_request_passes_on_a_shallow_checkout(origin, tmp_path):
    branched(origin, "good", "fine too")
    status, said, summary = job(origin, tmp_path, pull_request(origin, "good"))
    assert status == 0 and summary.startswith("# evalgate: PASS") and "base origin/main" in said


def test_a_critical_run_that_the_pull_request_deleted_is_fetched_and_seen(origin, tmp_path):
    branched(origin, "bad", "critical")
    origin.git("switch", "bad")
    origin.git("rm", "-r", "runs/bad")
    origin.git("checkout", "main", "--", "runs/release.yaml")
    origin.git("commit", "--message=Delete")
    status, said, _ = job(origin, tmp_path, pull_request(origin, "bad"))
    assert status == 3 and "reruns (inconclusive)" in said


def test_a_bad_one_fails_on_the_line_of_its_case(origin, tmp_path):
    branched(origin, "bad", "critical")
    status, said, summary = job(origin, tmp_path, pull_request(origin, "bad"))
    assert status == 1 and summary.startswith("# evalgate: BLOCKED")
    assert f"\n::error file={SUBFOLDER}/cases/s.jsonl,line=2," in said


def test_a_checkout_of_the_branch_itself_is_not_graded_by_its_own_parent(origin, tmp_path):
    origin.git("switch", "--create", "loose")
    origin.write("rulesets/s.yaml", GRADED | {"gate": {"max_major_wrong": 0.5}})
    released(origin, "v2", "fine too")
    released(origin, "v3", "fine again")
    status, said, _ = job(origin, tmp_path, "loose")
    assert status == 3 and "policy (inconclusive)" in said


def test_a_target_that_has_moved_on_asks_for_a_merge(origin, tmp_path):
    branched(origin, "good", "fine too")
    ref = pull_request(origin, "good")
    released(origin, "v2", "fine again")
    status, _, summary = job(origin, tmp_path, ref)
    assert status == 2 and "git merge origin/main" in summary


def test_a_checkout_of_the_target_does_not_pass_for_the_pull_request(origin, tmp_path):
    status, said, _ = job(origin, tmp_path, "main")
    assert status == 2 and "not the pull request" in said


def test_a_push_is_judged_without_a_base(origin, tmp_path):
    origin.write("rulesets/s.yaml", GRADED | {"reviewers": {"owner@example.com": ["legal"]}})
    origin.git("commit", "--all", "--message=Name a reviewer, so that the stage is shown")
    status, said, _ = job(origin, tmp_path, "main", base="", stage="release")
    assert status == 0 and "stage release" in said and "base" not in said.splitlines()[1]


def test_no_input_is_pasted_into_a_script_and_evalgate_comes_from_the_checkout():
    assert not any("${{" in step["run"] for step in (INSTALL, *STEPS))
    assert (FOLDER / re.search(r'"\$GITHUB_ACTION_PATH/(.*?)"', INSTALL["run"])[1]).resolve() == ROOT


def test_init_adds_a_workflow_at_the_top_of_an_existing_repository(origin):
    before = origin.files()
    written = origin.json("init", "--github", "team/tools@v1.2")["files"]
    owners, workflow = (origin.root.parent / name for name in written)
    step = YAML(typ="safe").load(workflow)["jobs"]["gate"]["steps"][-1]
    events = YAML(typ="safe").load(workflow)["on"]["pull_request"]["types"]
    assert set(events) == {"opened", "synchronize", "reopened", "edited"}
    assert step["uses"] == f"team/tools/{FOLDER.relative_to(ROOT).as_posix()}@v1.2"
    assert step["with"]["workspace"] == SUBFOLDER and step["with"].keys() <= ACTION["inputs"].keys()
    assert "\n/it's\\ $(evals)/rulesets/ @" in owners.read_text() and origin.files() == before
    assert "exists already" in origin.refused("init", "--github", "team/tools@v2")


def test_init_writes_a_new_workspace_with_its_workflow(project):
    project.commit()
    for source in ("", "evalgate", "team/tools", "team/tools@v1\nrun: x", "./../up"):
        assert "OWNER/REPO@REF" in project.refused("init", "--github", source)
    assert "holds no" in project.refused("init", "--github", "./tools")
    project.write("tools/.github/actions/gate/action.yml", "")
    assert "`evalgate accept`" in project.cli("init", "--github", "./tools/").text
    project.cli("validate")
    assert "uses: ./tools/.github/actions/gate\n" in (project.root / ".github/workflows/evalgate.yml").read_text()
