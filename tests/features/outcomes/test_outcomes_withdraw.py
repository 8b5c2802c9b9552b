"""`outcomes withdraw`: a mistyped event is corrected in the open, and nothing is erased."""

import subprocess
import zipfile

import pytest

from harness import GRADED, Project

ACCEPT = {"document": "d", "answer": "a", "action": "accept", "reviewer": "r", "minutes": 2, "at": "2026-07-01T09:00Z"}
CRITICAL = ACCEPT | {"action": "critical"}
BLOCKED = ("BLOCKED", {"outcomes": "FAIL"})


def shadow(project, rows, **keys):
    project.define("a", GRADED | {key: value for key, value in keys.items() if value is not None})
    project.run("r", {"a": "fine"})
    take(project, rows)


def take(project, rows):
    return project.json("outcomes", "import", "r", project.write("../events.jsonl", rows))


def withdrawing(project, rows, reviewer="lead", reason="A slip."):
    return (
        "outcomes",
        "withdraw",
        "r",
        project.write("../wrong.jsonl", rows),
        "--reviewer",
        reviewer,
        "--reason",
        reason,
    )


def test_minutes_are_lowered_and_the_old_file_does_not_bring_them_back(project):
    shadow(project, [wrong := ACCEPT | {"minutes": 600}])
    before = project.files()
    assert project.json(*withdrawing(project, [wrong]), "--dry-run")["withdrawn"] and project.files() == before
    project.cli(*withdrawing(project, [wrong]))
    assert project.json(*withdrawing(project, [wrong]))["stored"] is None
    assert take(project, [ACCEPT | {"minutes": 6}])["added"] == 1
    again = take(project, [wrong])
    assert (again["withdrawn"], again["stored"]) == (1, None)
    assert project.json("outcomes", "summary", "r")["expert_hours"] == 0.1
    assert before.items() <= project.files().items()


def test_a_withdrawn_critical_event_stays_in_sight(project, tmp_path):
    shadow(project, [CRITICAL], reviewers={"lead": ["legal"]}, outcomes={})
    project.cli(*withdrawing(project, [CRITICAL]))
    assert project.gate("r") == ("REVIEW_REQUIRED", {"outcomes": "NOT_MEASURED"})
    take(project, [ACCEPT])
    gate = project.json("gate", "r", "--record")
    assert (gate["verdict"], gate["automatic_verdict"]) == ("PASS", "BLOCKED")
    assert "1 event withdrawn (1 critical)" in project.cli("gate", "r").text
    for command in (("outcomes", "summary", "r"), ("show", "r", "a")):
        assert "critical, withdrawn by lead: A slip." in project.cli(*command).text
    for name, *options in (("r.html",), ("r.md", "--note")):
        project.cli("report", "r", "-o", tmp_path / name, *options)
        assert "A slip." in (tmp_path / name).read_text(encoding="utf-8")
    assert project.json("cause", "list", "r")["failing"] == 0
    project.cli("report", "r", "-o", tmp_path / "pack.zip")
    zipfile.ZipFile(tmp_path / "pack.zip").extractall(tmp_path / "pack")
    Project(tmp_path / "pack").cli("verify")
    take(project, [CRITICAL | {"reason": "It was no slip."}])
    assert project.gate("r") == BLOCKED


@pytest.mark.parametrize(
    ("reviewers", "rows", "reason", "message"),
    [
        (None, [CRITICAL], "A slip.", "wrong.jsonl:1: only one of the ruleset's `reviewers`"),
        ({"other": ["legal"]}, [CRITICAL], "A slip.", "not among"),
        ({"lead": {"roles": ["legal"], "conflicts": {"document": "d"}}}, [CRITICAL], "A slip.", "conflict of interest"),
        ({"lead": {"roles": ["legal"], "conflicts": {"tenant": "t"}}}, [CRITICAL], "A slip.", "conflict of interest"),
        ({"lead": ["legal"]}, [CRITICAL], " ", "--reason"),
        ({"lead": ["legal"]}, [CRITICAL, ACCEPT], "A slip.", "wrong.jsonl:2: matches no stored event"),
        ({"lead": ["legal"]}, [], "A slip.", "holds no events"),
    ],
)
def test_a_withdrawal_is_refused(project, reviewers, rows, reason, message):
    shadow(project, [CRITICAL], reviewers=reviewers)
    assert message in project.refused(*withdrawing(project, rows, reason=reason))


def test_a_withdrawal_counts_only_while_the_roster_backs_it(project, tmp_path):
    shadow(project, [CRITICAL], reviewers={"lead": ["legal"]})
    project.cli(*withdrawing(project, [CRITICAL]))
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    keyed = {"lead": {"roles": ["legal"], "keys": [(tmp_path / "key.pub").read_text().strip()]}}
    for roster in ({}, {"reviewers": {"other": ["legal"]}}, {"reviewers": keyed}):
        project.define("a", GRADED | roster)
        assert project.gate("r") == BLOCKED
        assert project.json("outcomes", "summary", "r")["state"] == "FAIL"
    project.cli(*withdrawing(project, [CRITICAL]), env={"EVALGATE_SIGNING_KEY": str(tmp_path / "key")})
    assert project.gate("r", "--record") == ("PASS", {})
    project.cli("verify")


def test_a_change_cannot_name_its_own_author_a_reviewer(project):
    shadow(project, [CRITICAL], reviewers={"other": ["legal"]})
    project.commit()
    project.define("a", GRADED | {"reviewers": {"lead": ["legal"]}})
    project.cli(*withdrawing(project, [CRITICAL]))
    assert project.gate("r", "--base", "main")[1]["outcomes"] == "FAIL"


def test_a_rerun_of_the_same_system_is_told_of_it(project):
    project.write("prompt.txt", "Answer.")
    shadow(project, [CRITICAL], reviewers={"lead": ["legal"]}, watch=["prompt.txt"])
    project.run("s", {"a": "fine"})
    assert project.gate("s") == ("REVIEW_REQUIRED", {"reruns": "INCONCLUSIVE"})
    project.cli(*withdrawing(project, [CRITICAL]))
    reruns = next(c for c in project.json("gate", "s")["conditions"] if c["id"] == "reruns")
    assert reruns["state"] == "PASS" and reruns["detail"].endswith("a critical event was withdrawn in r")
