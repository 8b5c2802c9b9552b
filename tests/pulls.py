"""A real repository whose main branch releases the synthetic suite `s`, and the steps of a change to it."""

import hashlib
import json

from evalgate.model.outcomes import Event
from evalgate.shared.evaluating import reference_to_run
from evalgate.store import evidence
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace
from harness import GRADED, Project

OWNER, FRIEND = "owner@example.com", "friend@example.com"
RULES = GRADED | {"reviewers": {OWNER: ["legal"]}, "watch": ["prompts/*.txt"]}
FINE = {"a": "fine", "b": "fine"}
OPEN, INVALID = "INCONCLUSIVE", "INVALID"


def start(project, rules=RULES, cases="ab", sources=None, outputs=FINE):
    """Leaves the branch `change` checked out."""
    project.define(cases, rules, sources)
    project.write("prompts/system.txt", "Be careful.")
    released(project, "v1", outputs)
    project.commit()
    project.git("checkout", "-qb", "change")
    return project


def released(project, run, outputs, baseline=None):
    project.run(run, outputs)
    name(project, run, baseline)


def name(project, run, baseline=None):
    project.write("runs/release.yaml", {"s": {"candidate": run, "baseline": baseline}})


def merge(project):
    """Merges the change unchecked, and begins the next."""
    project.commit()
    project.git("branch", "--force", "main")


def sign(project, run, condition, reviewer=OWNER):
    project.cli("review", "signoff", run, condition, "--reviewer", reviewer, "--reason", "Intended.")


def vote(project, run, case, verdict, criterion="right", reviewer=OWNER):
    line = {"case": case, "criterion": criterion, "reviewer": reviewer, "verdict": verdict, "reason": "Synthetic."}
    project.cli("review", "import", run, project.write("../labels.jsonl", [line]))


def incident(project, run):
    """Records a critical event in real work."""
    place, when = Workspace(project.root), "2026-01-01T00:00:00Z"
    keys = {"format": 1, "suite": "s", "kind": "event", "at": when, "happened": when, "document": "d"}
    evidence.add(place, run, [Event(run=reference_to_run(open_run(place, run)), action="critical", **keys)])


def holding(project, *options):
    """The conditions that hold up any release."""
    view = project.json("gate", *(options or ("--base", "main")))
    conditions = [condition for release in view["releases"].values() for condition in release["conditions"]]
    found = {c["id"]: c["state"] for c in conditions if c["state"] != "PASS" and c["required"]}
    assert (view["verdict"] == "PASS") == (not found)
    return found


def holding_either_way(project):
    """The index against HEAD must give what the work tree against the branch gives."""
    project.git("add", "--all")
    found = holding(project)
    assert holding(project, "--staged") == found
    return found


def clone(project, folder, *options):
    project.git("clone", "--quiet", *options, project.root.as_uri(), project.root.parent / folder)
    return Project(project.root.parent / folder)


def forge(project, run, like):
    """Gives a run the results of another, and seals it again."""
    results = project.root / "runs" / run / "results.jsonl"
    old, forged = results.read_bytes(), (project.root / "runs" / like / "results.jsonl").read_bytes()
    sums = (results.parent / "SHA256SUMS").read_text()
    project.write(results, forged)
    project.write(f"runs/{run}/SHA256SUMS", sums.replace(*(hashlib.sha256(b).hexdigest() for b in (old, forged))))


def rename(project, old, new):
    """Renames the suite, and releases a new run of it."""
    for file in ("cases/{}.jsonl", "rulesets/{}.yaml"):
        (project.root / file.format(old)).rename(project.root / file.format(new))
    other_run(project, new)
    project.write("runs/release.yaml", json.dumps({new: {"candidate": f"{new}1"}}))


def other_run(project, suite):
    outputs = project.write("../outputs.jsonl", [{"case": case, "output": text} for case, text in FINE.items()])
    project.cli("run", suite, "--name", f"{suite}1", "--outputs", outputs)
