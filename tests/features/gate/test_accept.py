"""`evalgate accept`, known failures, and the plain first lines of a verdict."""

import random
from xml.etree import ElementTree

import pytest

from harness import GRADED, criterion, forbid
from merges import tried

ROSTER = GRADED | {"reviewers": {"lead": {"roles": ["support"]}}}
UNSURE = {
    "criteria": GRADED["criteria"] | {"polite": criterion("major", forbid("rude"), confirm=True)},
}


def run(project, name, **answers):
    project.run(name, dict.fromkeys("abc", "fine") | answers)


def known(project, *arguments):
    return [failure["case"] for failure in project.json("gate", *arguments)["known_failures"]]


@pytest.fixture
def accepted(project):
    """A committed workspace whose baseline `v1` has the known failure `a`."""
    project.define("abc")
    run(project, "v1", a="major")
    project.cli("accept", "--reason", "The address is out of date.")
    project.commit()
    return project


@pytest.mark.lowest
def test_a_clean_run_becomes_the_baseline_with_no_flags(project):
    project.define("abc")
    run(project, "v1")
    run(project, "v2")
    done = project.cli("accept")
    assert "v2 is now the baseline (accepted by test@example.com)" in done.text
    assert "git add cases rulesets runs reviews && git commit" in done.text
    assert project.json("gate")["releases"]["s"]["run"]["name"] == "v2"
    assert project.json("verify")["records"] == 1
    run(project, "v3", b="major")
    assert project.gate("v3") == ("BLOCKED", {"major": "FAIL", "regression": "FAIL"})


def test_accepting_again_adds_nothing(accepted):
    before = accepted.files()
    accepted.cli("accept")
    assert accepted.files() == before


@pytest.mark.parametrize("options", [(), ("--reason", " ")])
def test_wrong_cases_are_listed_and_need_a_reason(project, options):
    project.define("abc")
    run(project, "v1", a="major", c="major")
    message = project.refused("accept", *options)
    assert "gets 2 cases wrong: a: right/text.regex" in message
    assert "c: right/text.regex" in message
    assert "--reason" in message


def test_a_known_failure_is_shown_and_does_not_block(accepted):
    run(accepted, "v2", a="Still a major error.")
    text = accepted.cli("gate", "v2").text
    assert "2 of 3 cases passed, 1 is a known failure. No case got worse since v1." in text
    assert "a (accepted by test@example.com: The address is out of date.)" in text
    assert accepted.json("accept")["accepted"] == []
    run(accepted, "v3", a="major")
    assert known(accepted, "v3") == ["a"]
    assert accepted.json("gate", "v3")["automatic_verdict"] == "BLOCKED"
    assert accepted.json("verify")["ok"]


def test_reports_show_known_failures_and_audiences_get_no_reason(accepted):
    for name in ("report.md", "report.html"):
        accepted.cli("report", "v1", "-o", f"../{name}")
        assert "The address is out of date." in (accepted.root.parent / name).read_text()
    accepted.cli("report", "v1", "-o", "../vendor.json", "--audience", "vendor")
    for_vendor = (accepted.root.parent / "vendor.json").read_text()
    assert "1 known failure" in for_vendor
    assert "address" not in for_vendor
    assert "test@example.com" not in for_vendor
    accepted.cli("report", "v1", "-o", "../junit.xml")
    assert ElementTree.parse(accepted.root.parent / "junit.xml").getroot().get("failures") == "0"
    accepted.cli("gate", "--summary", "../summary.md")
    assert "**known failures**: a" in (accepted.root.parent / "summary.md").read_text()


def test_only_the_new_failure_blocks(accepted):
    run(accepted, "v2", a="major", b="major")
    view = accepted.json("gate", "v2")
    assert {case for condition in view["conditions"] for case in condition["cases"]} == {"b"}
    lines = accepted.cli("gate", "v2", status=1, env={"COLUMNS": "200"}).out.splitlines()
    assert lines[1] == "The answer is worse than the baseline's in 1 case (b)."
    assert "`evalgate accept --reason TEXT`" in lines[2]


def test_a_case_that_was_fixed_blocks_when_it_breaks_again(accepted):
    run(accepted, "v2")
    accepted.cli("accept")
    run(accepted, "v3", a="major")
    assert accepted.gate("v3")[0] == "BLOCKED"
    assert "--reason" in accepted.refused("accept")


def test_an_old_acceptance_does_not_excuse_going_back_to_its_run(accepted):
    run(accepted, "v2")
    accepted.cli("accept")
    accepted.commit()
    accepted.write("runs/release.yaml", {"s": {"candidate": "v1"}})
    assert accepted.json("gate", "--base", "main")["verdict"] == "BLOCKED"


def test_a_known_failure_that_fails_in_a_new_way_blocks(project):
    project.define("abc", {"criteria": GRADED["criteria"] | {"polite": criterion("major", forbid("rude"))}})
    run(project, "v1", a="major")
    project.cli("accept", "--reason", "Known.")
    run(project, "v2", a="major and rude")
    assert project.gate("v2") == ("BLOCKED", {"major": "FAIL", "regression": "FAIL"})


def test_a_new_case_that_is_wrong_can_be_accepted(accepted):
    accepted.define("abcd")
    run(accepted, "v2", a="major", d="major")
    assert accepted.gate("v2") == ("BLOCKED", {"major": "FAIL"})
    assert accepted.json("accept", "--reason", "Not built yet.")["accepted"] == ["d"]
    assert accepted.json("gate", "--base", "main", "--stage", "merge")["verdict"] == "PASS"


def test_a_removed_case_needs_a_reason(accepted):
    accepted.define("ab")
    accepted.run("v2", {"a": "major", "b": "fine"})
    assert "lacks 1 case of the baseline: c" in accepted.refused("accept")
    assert accepted.json("accept", "--reason", "It was a duplicate.")["verdict"] == "PASS"
    accepted.cli("accept")


def test_what_cannot_be_accepted(project):
    project.define("abc")
    assert "there is no run yet" in project.refused("accept")
    run(project, "critical", a="critical")
    assert "A critical failure can never be accepted: a" in project.refused("accept", "--reason", "Please.")
    project.run("unanswered", {"a": "fine"})
    assert "There is no answer" in project.refused("accept", "--reason", "Please.")
    project.run("partial", {"a": "fine"}, "--case", "a")
    assert "partial run" in project.refused("accept")
    run(project, "stale")
    project.define("abcd")
    assert "cases changed since the run" in project.refused("accept")
    (project.root / "runs/stale/outputs.jsonl").write_text("{}\n")
    assert "differs from its hash" in project.cli("accept", "stale", status=1).text


def test_an_undecided_case_stays_undecided(project):
    project.define("abc", UNSURE)
    run(project, "v1", a="major", b="rude")
    done = project.cli("accept", "--reason", "Known.", status=3)
    assert "Run `evalgate review`" in done.text
    assert project.json("gate")["verdict"] == "REVIEW_REQUIRED"


def test_a_known_failure_does_not_hide_its_undecided_criterion(project):
    grounded = {"criteria": GRADED["criteria"] | {"grounded": criterion("critical", "claim.grounded")}}
    project.define([{"id": "a", "sources": [{"id": "1", "text": "We pay refunds in five days."}]}], grounded)
    project.run("v1", {"a": "The major moon is made of cheese [1]."})
    project.cli("accept", "--reason", "Known.", status=3)
    assert project.gate("v1", "--stage", "merge") == ("REVIEW_REQUIRED", {"incomplete": "INCONCLUSIVE"})


def test_a_paraphrase_that_needs_reading_is_not_a_regression(project):
    source = {"id": "1", "text": "We pay refunds in five days."}
    project.define([{"id": "a", "sources": [source]}], {"criteria": {"grounded": criterion("major", "claim.grounded")}})
    project.run("v1", {"a": "We pay refunds in five days [1]."})
    project.cli("accept")
    project.run("v2", {"a": "Your money comes back within a business week [1]."})
    assert project.gate("v2", "--stage", "merge") == ("REVIEW_REQUIRED", {"incomplete": "INCONCLUSIVE"})


def test_without_a_git_user_the_reviewer_must_be_named(project):
    project.define("abc")
    run(project, "v1")
    nobody = {"GIT_AUTHOR_NAME": "", "GIT_AUTHOR_EMAIL": "", "GIT_CONFIG_NOSYSTEM": "1"}
    assert "--reviewer" in project.refused("accept", env=nobody)
    assert project.json("accept", "--reviewer", "Lead", env=nobody)["reviewer"] == "lead"


def test_only_the_roster_of_the_base_can_accept_a_new_failure(project):
    project.define("abc", ROSTER)
    run(project, "v1", a="major")
    assert "not among the ruleset's `reviewers`" in project.refused("accept", "--reason", "Mine.")
    project.cli("accept", "--reviewer", "lead", "--reason", "Known.")
    project.commit()

    run(project, "v2", a="major")
    project.cli("accept", "--reviewer", "outsider")
    assert project.json("gate", "--base", "main")["verdict"] == "PASS"

    project.define("abc", GRADED)
    run(project, "v3", a="major", b="major")
    project.cli("accept", "--reviewer", "outsider", "--reason", "Mine.")
    project.define("abc", ROSTER)
    assert project.json("gate", "--base", "main")["verdict"] == "BLOCKED"
    assert project.json("accept", "--reviewer", "lead", "--reason", "Agreed.")["accepted"] == ["b"]
    assert project.json("gate", "--base", "main")["verdict"] == "PASS"


def test_a_criterion_with_an_owner_takes_that_role(project):
    owned = {"right": criterion("major", forbid("major"), owner="legal")}
    reviewers = {"lead": {"roles": ["support"]}, "counsel": {"roles": ["legal"]}}
    project.define("abc", {"criteria": owned, "reviewers": reviewers})
    run(project, "v1", a="major")
    assert "does not hold the role `legal`" in project.refused("accept", "--reviewer", "lead", "--reason", "Known.")
    project.cli("accept", "--reviewer", "counsel", "--reason", "Known.")


def test_the_hook_lets_a_harmless_merge_through(accepted):
    accepted.cli("hook", "install")
    accepted.git("switch", "--quiet", "--create", "docs")
    accepted.write("README.md", "Hello.")
    accepted.commit()
    accepted.git("switch", "--quiet", "main")
    moved, said = tried(accepted, "merge", "docs")
    assert moved, said


def test_a_simple_workspace_sees_nothing_that_it_has_not_configured(accepted):
    run(accepted, "v2", a="major", b="major")
    accepted.cli("gate", "--summary", "../summary.md")
    shown = accepted.cli("gate", "v2", status=1).text + accepted.cli("gate").text
    shown += (accepted.root.parent / "summary.md").read_text()
    assert not [word for word in ("stage", "outcomes", "escalat", "automation") if word in shown]


@pytest.mark.parametrize("seed", range(3))
def test_a_run_passes_only_if_each_wrong_case_stayed_wrong_since_it_was_accepted(project, seed):
    chance = random.Random(seed)
    project.define("abc")
    tolerated = set()
    for number in range(8):
        wrong = {case for case in "abc" if chance.random() < 0.4}
        run(project, f"v{number}", **dict.fromkeys(wrong, "major"))
        assert project.gate(f"v{number}")[0] == ("PASS" if wrong <= tolerated else "BLOCKED")
        if chance.random() < 0.6:
            assert set(project.json("accept", "--reason", "Known.")["accepted"]) == wrong - tolerated
            tolerated = wrong
    assert project.json("verify")["ok"]
