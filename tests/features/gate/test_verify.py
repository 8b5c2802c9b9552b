"""Evidence that was changed is found out, and evidence that was not is never accused."""

import hashlib
import json
import shutil
import subprocess

import pytest

from evalgate.checks import catalog
from evalgate.checks.answer import Answer
from evalgate.checks.library.text import Regex
from evalgate.features.review.context import _remembered_subjects
from harness import GRADED, Project, criterion, forbid
from pulls import vote
from tables import table


@pytest.fixture
def recorded(project):
    """A blocked run, its baseline, and the verdict on them."""
    project.define("ab")
    project.run("old", {"a": "fine", "b": "fine"})
    project.run("new", {"a": "fine", "b": "major"})
    project.cli("gate", "new", "--baseline", "old", "--record", status=1)
    return project


def replace(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def reseal(folder):
    names = [line.split()[1] for line in (folder / "SHA256SUMS").read_text().splitlines()]
    sums = (f"{hashlib.sha256((folder / name).read_bytes()).hexdigest()}  {name}\n" for name in names)
    (folder / "SHA256SUMS").write_text("".join(sums))


def rename_by_hash(path):
    path.rename(path.with_stem(hashlib.sha256(path.read_bytes()).hexdigest()))


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_sha256sum_accepts_a_run(recorded):
    done = subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=recorded.root / "runs/new", capture_output=True)
    assert done.returncode == 0 and b"outputs.jsonl: OK" in done.stdout


def test_a_run_is_never_overwritten(recorded):
    assert "new" in recorded.refused("run", "s", "--name", "new", "--outputs", "../outputs.jsonl")


@table(
    "pattern, change, said",
    {
        "an output": ("runs/new/outputs.jsonl", lambda p: replace(p, b"major", b"fine"), "differs from its hash"),
        "a result": ("runs/new/results.jsonl", lambda p: replace(p, b"FAIL", b"PASS"), "differs from its hash"),
        "the origin": ("runs/new/run.json", lambda p: replace(p, b"captured", b"live"), "differs from its hash"),
        "the baseline": ("runs/old/outputs.jsonl", lambda p: p.write_bytes(b""), "differs from its hash"),
        "a pinned input": ("runs/_inputs/*", lambda p: p.unlink(), "is missing"),
        "no seal": ("runs/new/SHA256SUMS", lambda p: p.unlink(), "not sealed"),
        "an empty seal": ("runs/new/SHA256SUMS", lambda p: p.write_bytes(b""), "runs/new/"),
        "a stray file": ("runs/new", lambda p: (p / "more.jsonl").touch(), "not part of the run"),
        "a verdict": ("reviews/new/*", lambda p: replace(p, b"BLOCKED", b"PASS"), "differs from its hash"),
        "line endings": ("runs/new/outputs.jsonl", lambda p: replace(p, b"\n", b"\r\n"), "line endings"),
        "those of the seal": ("runs/new/SHA256SUMS", lambda p: replace(p, b"\n", b"\r\n"), "line endings"),
    },
)
def test_damage_is_named_and_invalidates_the_gate(recorded, pattern, change, said):
    change(min(recorded.root.glob(pattern)))
    assert said in recorded.cli("verify", status=1).text
    verdict, states = recorded.gate("new", "--baseline", "old")
    assert (verdict, states["evidence"]) == ("BLOCKED", "INVALID")


def test_forged_results_under_a_new_seal_are_found(recorded):
    shutil.rmtree(recorded.root / "reviews")
    shutil.copy(recorded.root / "runs/old/results.jsonl", recorded.root / "runs/new")
    reseal(recorded.root / "runs/new")
    assert "other findings for b" in recorded.cli("verify", status=1).text


def test_a_run_that_is_forged_throughout_no_longer_fits_its_verdict(recorded):
    for name in ("outputs.jsonl", "results.jsonl"):
        shutil.copy(recorded.root / "runs/old" / name, recorded.root / "runs/new")
    reseal(recorded.root / "runs/new")
    assert "another run" in recorded.cli("verify", status=1).text


def test_a_forged_verdict_under_its_new_hash_is_found(recorded):
    (path,) = recorded.root.glob("reviews/new/*")
    replace(path, b"BLOCKED", b"PASS")
    rename_by_hash(path)
    assert "another result" in recorded.cli("verify", status=1).text


@pytest.mark.parametrize("run, said", [("old", "baseline `old` is gone"), ("new", "a run that is not here")])
def test_a_verdict_needs_its_runs(recorded, run, said):
    shutil.rmtree(recorded.root / "runs" / run)
    assert said in recorded.cli("verify", status=1).text


def test_a_copy_under_another_name_is_no_run(recorded):
    shutil.copytree(recorded.root / "runs/old", recorded.root / "runs/newer")
    assert recorded.gate("newer")[1]["evidence"] == "INVALID"


@pytest.mark.parametrize("pattern", ["runs/new/run.json", "reviews/new/*"])
def test_a_newer_format_is_refused(recorded, pattern):
    (path,) = recorded.root.glob(pattern)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 2}))
    for command in ("verify", "gate"):
        assert "newer evalgate" in recorded.refused(command, "new")


def test_another_revision_is_reported_as_that_and_its_results_are_not_reused(recorded, monkeypatch):
    monkeypatch.setattr(Regex, "revision", Regex.revision + 1)
    monkeypatch.setattr(Regex, "read", lambda self, answer: ("critical", "text"))
    assert "another revision" in recorded.cli("verify").text
    assert set(recorded.terminals("old").values()) == {"CRITICAL_WRONG"}


def correct_the_check(monkeypatch):
    """From now on the check finds nothing, as if each of its failures had been a false alarm."""
    monkeypatch.setattr(Regex, "revision", Regex.revision + 1)
    monkeypatch.setattr(Regex, "read", lambda self, answer: ("fine", "text"))


def rewrite(project, run, **keys):
    """Changes keys of the run's one recorded result, and gives the file its new hash."""
    [path] = [path for path in project.root.glob(f"reviews/{run}/*") if b'"revisions"' in path.read_bytes()]
    record = json.loads(path.read_bytes())
    for key, value in keys.items():
        record[key] = record[key] | value if value and isinstance(value, dict) else value
    path.write_text(json.dumps(record) + "\n")
    rename_by_hash(path)


AS_A_PASS = {
    "verdict": "PASS",
    "automatic_verdict": "PASS",
    "conditions": {"major": "PASS", "regression": "PASS"},
    "terminals": {"MAJOR_WRONG": 0, "ACCEPTABLE": 2},
}
STRICTER = {"criteria": GRADED["criteria"] | {"right": criterion("major", forbid("major|poor"))}}


@pytest.mark.parametrize("gate_revision", ["1", "2"])
@pytest.mark.parametrize("ruleset", [GRADED, GRADED | {"gate": {"max_flaky": 0.5}}], ids=["same", "other limits"])
def test_a_verdict_from_before_a_correction_is_decided_again(project, monkeypatch, gate_revision, ruleset):
    project.define("ab")
    project.run("old", {"a": "fine", "b": "fine"})
    project.run("new", {"a": "fine", "b": "major"})
    project.define("ab", ruleset)
    project.cli("gate", "new", "--baseline", "old", "--record", status=1)
    rewrite(project, "new", revisions={"gate": gate_revision})
    correct_the_check(monkeypatch)
    view = project.json("verify")
    assert (view["ok"], view["records"], view["not_recomputed"]) == (True, 1, ["runs/new/results.jsonl"])
    assert "Verified in part" in project.cli("verify").text

    # It is a forgery even though the corrected check agrees with it.
    assert project.gate("new", "--baseline", "old") == ("PASS", {})
    rewrite(project, "new", **AS_A_PASS)
    assert "another result" in project.cli("verify", status=1).text


@pytest.mark.parametrize("command", ["gate", "check"])
def test_findings_under_other_rules_are_kept_with_the_record(project, monkeypatch, command):
    project.define("ab")
    project.run("new", {"a": "fine", "b": "poor"})
    project.define("ab", STRICTER)
    project.cli(command, "new", "--record", status=None)
    [record] = map(json.loads, project.files("reviews").values())
    [digest] = record["findings"].values()
    correct_the_check(monkeypatch)
    view = project.json("verify")
    assert (view["ok"], view["records"], view["not_recomputed"]) == (True, 1, [])
    assert "with the findings of that time" in view["notices"][0]

    rewrite(project, "new", terminals=AS_A_PASS["terminals"])
    assert "another result: terminals" in project.cli("verify", status=1).text
    (project.root / f"runs/_inputs/{digest.removeprefix('sha256:')}.jsonl").unlink()
    assert "is missing" in project.cli("verify", status=1).text


@pytest.mark.parametrize(
    ("rules_change_after", "forgery"),
    [("new", {"verdict": "PASS"}), ("new", {"terminals": {"CRITICAL_WRONG": 1}}), ("old", AS_A_PASS)],
)
def test_a_first_revision_verdict_whose_findings_are_lost_is_named(project, monkeypatch, rules_change_after, forgery):
    project.define("ab")
    for run in ("old", "new"):
        project.run(run, {"a": "fine", "b": "poor"})
        if run == rules_change_after:
            project.define("ab", STRICTER)
    project.cli("gate", "new", "--baseline", "old", "--record", status=1)
    rewrite(project, "new", revisions={"gate": "1"}, findings={})
    correct_the_check(monkeypatch)
    view = project.json("verify")
    assert (view["ok"], view["records"]) == (True, 0)
    assert view["not_recomputed"][-1].startswith("reviews/new/") and "did not store the findings" in view["notices"][-1]
    rewrite(project, "new", **forgery)
    assert "another result" in project.cli("verify", status=1).text


def test_a_review_that_lapsed_with_a_new_reading_of_citations_still_held_then(project, monkeypatch):
    rules = {"criteria": {"right": {"severity": "major", "grader": "expert", "rubric": "Is it right?"}}}
    project.define("a", rules, [{"id": "S", "text": "A fact."}])
    for run in ("old", "new"):
        project.run(run, {"a": "A fact [S]."})
    vote(project, "old", "a", "pass")
    project.cli("gate", "new", "--baseline", "old", "--record")
    monkeypatch.setattr(catalog, "READER_REVISION", catalog.READER_REVISION + 1)
    monkeypatch.setattr(Answer, "citations", lambda self: [])
    monkeypatch.setattr(Answer, "sources_by_ref", {})
    _remembered_subjects.cache_clear()  # An upgraded evalgate runs in a new process.
    assert project.gate("new")[0] == "REVIEW_REQUIRED"
    view = project.json("verify")
    assert (view["ok"], view["records"]) == (True, 1)


@pytest.mark.parametrize(
    ("revision", "status", "said"), [("0", 1, "another result"), ("x", 1, "no revision"), ("99", 2, "newer evalgate")]
)
def test_no_revision_that_a_forgery_claims_lets_it_pass(recorded, revision, status, said):
    rewrite(recorded, "new", revisions={"gate": revision, "text.regex": "0"}, **AS_A_PASS)
    assert said in recorded.cli("verify", status=status).text


def test_a_regex_that_runs_out_of_time_here_is_not_damage(project, monkeypatch):
    project.define("a", {"criteria": {"slow": criterion("major", forbid("^(a|aa)+$"))}})
    project.run("r", {"a": "a" * 24 + "!"})
    assert project.terminals("r") == {"a": "ACCEPTABLE"}
    monkeypatch.setattr("evalgate.model.limits.REGEX_SECONDS", 1e-6)
    assert "no sign of damage" in project.cli("verify", status=4).text


def test_a_shallow_clone_with_crlf_verifies_after_the_rules_moved_on(recorded, tmp_path):
    recorded.commit()
    recorded.define("z", {"criteria": {"other": criterion("major", forbid("fine"))}})
    recorded.commit()
    recorded.git("clone", "--depth=1", "--config=core.autocrlf=true", recorded.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert b"\r\n" in clone.files()["rulesets/s.yaml"]
    view = clone.json("verify")
    assert (view["ok"], view["records"], view["notices"]) == (True, 1, [])
    assert clone.git("status", "--porcelain") == ""
