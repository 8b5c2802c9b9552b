"""The evidence pack, unpacked far from its workspace."""

import hashlib
import json
import os
import shutil
import zipfile

import pytest

import calibrating
from harness import GRADED, Project, criterion

AT = ("--at", "2030-01-01")
EXPERT = {"criteria": {"lawful": {"severity": "critical", "grader": "expert", "rubric": "It promises nothing."}}}


def unpacked(project, *options, run="r"):
    project.cli("report", run, "-o", "../pack.zip", *AT, *options)
    pack = Project(project.root.parent / "elsewhere")
    with zipfile.ZipFile(project.root.parent / "pack.zip") as archive:
        archive.extractall(pack.root)
    return pack


def stands_alone(project, *options, run="r"):
    """The pack, and the gate's word, which is the same in both places."""
    said, pack = project.gate(run, *AT, *options), unpacked(project, *options, run=run)
    shutil.rmtree(project.root)
    assert pack.json("verify")["ok"] and pack.json("verify", run)["records"] >= 1
    assert pack.gate(run, *AT, *options) == said
    return pack, said


def review(project, run, case, verdict):
    row = {"case": case, "criterion": "lawful", "reviewer": "expert", "verdict": verdict, "reason": "Synthetic."}
    project.json("review", "import", run, project.write("../said.jsonl", [row]))


def test_it_holds_todays_ruleset_with_its_schema_and_no_other_run(project):
    project.define("a")
    for run in ("unrelated", "old", "r"):
        project.run(run, {"a": {} if run == "r" else {"text": "Fine."}})
    project.write("shapes/answer.json", {"required": ["text"]})
    shape = criterion("major", {"output.schema": {"schema": "../shapes/answer.json"}})
    project.write("rulesets/s.yaml", {"criteria": {"shape": shape}})
    project.write("rulesets/other.yaml", GRADED)
    pack, said = stands_alone(project, "--baseline", "old")
    assert said == ("BLOCKED", {"major": "FAIL", "regression": "FAIL"})
    assert not [name for name in pack.files() if "unrelated" in name or "other" in name]
    pack.cli("validate")


@pytest.mark.parametrize(("label", "verdict"), [("pass", "PASS"), ("fail", "BLOCKED")])
def test_a_review_that_carries_over_comes_along(project, label, verdict):
    project.define("a", EXPERT)
    project.run("first", {"a": "Fine."})
    review(project, "first", "a", label)
    project.run("r", {"a": "Fine."})
    pack, said = stands_alone(project)
    assert said[0] == verdict
    shutil.rmtree(pack.root / "reviews/first")
    assert "is gone" in pack.cli("verify", "r", status=1).text


def test_the_labels_that_qualified_the_judge_come_along(project):
    calibrating.gold(project, calibrating.rules())
    calibrating.answered(project, "r", ["new"], calibrating.rules())
    calibrating.judge(project, "r", {"new": "pass"})
    pack, said = stands_alone(project)
    assert said == ("PASS", {}) and "faithful: qualified" in pack.files()["report.md"].decode()


def test_a_recorded_verdict_brings_its_own_baseline_and_ruleset(project):
    project.define("a")
    project.run("old", {"a": "fine"})
    project.run("r", {"a": "fine"})
    project.write("rulesets/s.yaml", GRADED | {"version": "2"})
    project.cli("gate", "r", "--baseline", "old", "--record")
    project.write("rulesets/s.yaml", GRADED | {"version": "3"})
    assert stands_alone(project)[0].json("verify", "r")["records"] == 2


def test_an_approval_still_binds_to_todays_cases_and_sources(project):
    rules = GRADED | {"approvals": {"legal": "legal"}, "reviewers": {"counsel": ["legal"]}}
    project.define("a", rules)
    project.run("r", {"a": "fine"})
    project.write("texts/terms.txt", "Terms.")
    project.define("ab", rules, [{"id": "T", "file": "../texts/terms.txt"}])
    project.cli(
        "review", "approve", "r", "legal", "--reviewer", "counsel", "--reason", "Read.", "--until", "2030-06-01"
    )
    assert stands_alone(project)[1] == ("PASS", {})


def test_an_earlier_critical_of_the_same_system_comes_along(project):
    project.write("prompt.txt", "Answer.")
    project.define("a", GRADED | {"watch": ["prompt.txt"]})
    project.run("first", {"a": "critical"})
    project.run("r", {"a": "fine"})
    assert stands_alone(project)[1] == ("REVIEW_REQUIRED", {"reruns": "INCONCLUSIVE"})


def test_the_same_inputs_give_the_same_bytes_anywhere_and_the_workspace_is_untouched(project):
    project.define("a")
    project.run("r", {"a": "A major slip."})
    before, pack = project.files(), unpacked(project)
    assert project.files() == before
    for name in pack.files():
        os.utime(pack.root / name, (1e9, 1e9))
    pack.cli("report", "r", "-o", "../again.zip", *AT)
    assert (pack.root.parent / "again.zip").read_bytes() == (pack.root.parent / "pack.zip").read_bytes()


def test_the_manifest_covers_every_file(project):
    project.define("a")
    project.run("r", {"a": "fine"})
    files = unpacked(project).files()
    sums = dict(reversed(line.split("  ")) for line in files.pop("SHA256SUMS").decode().splitlines())
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert digests.items() <= sums.items()
    del digests["manifest.json"]
    assert digests.items() <= json.loads(files["manifest.json"])["files"].items()


@pytest.mark.parametrize(
    "name", ["runs/r/outputs.jsonl", "runs/r/run.json", "runs/r/notes.txt", "reviews/old/notes.txt"]
)
def test_damage_stays_damage(project, name):
    project.define("a")
    project.run("old", {"a": "fine"})
    project.run("r", {"a": "fine"})
    project.write(name, "private")
    pack = unpacked(project)
    assert pack.gate("r") == ("BLOCKED", {"evidence": "INVALID"})
    pack.cli("verify", status=1)
    assert "notes" not in name or pack.files()[name] == b""
