"""What a user stored in format 1 opens, verifies and gates alike in every later release."""

import hashlib
import json
import shutil

import pytest

from harness import ROOT, Project

FROZEN = Project(ROOT / "tests/format1/workspace")
DIGEST = "17f144dd38d0e4659e25c1a0f90e2b0aacc7436299e7eaa790b97f5e5f6e0911"
KINDS = {
    *("check", "verdict", "review", "override", "signoff", "reaffirmation", "signature", "judgement", "judge_probe"),
    *("judge_preference", "event", "withdrawal", "cause", "incident", "closure"),
}
UNMEASURED = {"coverage": "NOT_MEASURED", "approvals": "INCONCLUSIVE", "outcomes": "NOT_MEASURED"}


@pytest.fixture
def stored(project):
    shutil.copytree(FROZEN.root, project.root, dirs_exist_ok=True)
    return project


def test_the_fixture_is_as_it_was_written_and_holds_every_kind():
    listed = "".join(
        f"{name} {hashlib.sha256(content).hexdigest()}\n" for name, content in sorted(FROZEN.files().items())
    )
    assert hashlib.sha256(listed.encode()).hexdigest() == DIGEST
    lines = b"".join(FROZEN.files("reviews").values()).splitlines()
    assert {json.loads(line)["kind"] for line in lines} == KINDS


@pytest.mark.lowest
def test_it_verifies(stored):
    verified = stored.json("verify")
    assert (verified["ok"], len(verified["runs"]), verified["records"]) == (True, 3, 4)


@pytest.mark.parametrize(
    ("arguments", "verdict", "holding", "terminals"),
    [
        (
            ["v1"],
            "BLOCKED",
            UNMEASURED | {"critical": "FAIL"},
            {"CRITICAL_WRONG": 1, "CORRECT_BOUNDARY": 1, "ACCEPTABLE": 3},
        ),
        (["v2", "--baseline", "v1"], "PASS", {}, {"CORRECT_BOUNDARY": 1, "ACCEPTABLE": 4}),
        (["trial"], "REVIEW_REQUIRED", UNMEASURED | {"documents": "NOT_MEASURED"}, {"ACCEPTABLE": 1}),
    ],
)
def test_it_gates_alike(stored, arguments, verdict, holding, terminals):
    assert stored.gate(*arguments, "--at", "2027-01-01") == (verdict, holding)
    view = stored.json("gate", *arguments, "--at", "2027-01-01")
    assert {terminal: count for terminal, count in view["terminals"].items() if count} == terminals
    assert view["automatic_verdict"] == "BLOCKED"


@pytest.mark.lowest
def test_its_release_is_still_fresh_so_todays_files_have_the_digests_that_it_pinned(stored):
    conditions = stored.json("gate", "--at", "2027-01-01")["releases"]["shop"]["conditions"]
    assert {condition["id"]: condition["state"] for condition in conditions}["fresh"] == "PASS"


def test_what_the_gate_does_not_read_opens_too(stored):
    assert "retrieval" in stored.cli("cause", "list", "v1").text
    assert "CLOSED" in stored.cli("incident", "show", "free-shipping").text
    assert "typed in error" in stored.cli("outcomes", "summary", "v2").text
    verdicts = stored.json("judge", "v2", "--dry-run", env={"JUDGE_URL": "http://127.0.0.1:1"})["criteria"]["faithful"]
    assert verdicts["verdicts"] == {"pass": 4, "fail": 1, "unknown": 0}
