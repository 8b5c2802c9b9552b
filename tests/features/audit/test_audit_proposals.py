"""What the audit proposes, and the evidence without which it does not."""

import shutil

import pytest

from auditing import Past, event, names, proposed, withheld
from harness import Project, criterion, forbid

LAWFUL = {"severity": "major", "grader": "expert", "rubric": "It promises nothing."}
RIGHT = criterion("major", forbid("wrong"))
SAMPLED = {"criteria": {"right": RIGHT}, "review": {"sample": 0.2}}
CASES = names(21)
TODAY = "2025-07-10"


@pytest.fixture
def past(project):
    return Past(project)


@pytest.mark.parametrize(
    ("flagged", "failed", "reason"),
    [
        (21, 20, None),
        (19, 19, "experts failed 19 cases and passed 26, and it takes 20 of each"),
        (19, 20, "reliable checks find only 19 of the experts' 20 failures"),
        (45, 20, "reliable checks find only 0 of the experts' 20 failures"),
    ],
)
def test_a_criterion_moves_to_rules_only_if_a_check_finds_what_experts_do(past, project, flagged, failed, reason):
    cases = names(45)
    project.define(cases, {"criteria": {"lawful": LAWFUL, "words": criterion("info", forbid("promise"))}})
    past.run("2025-07-01", "v1", dict.fromkeys(cases, "Fine.") | dict.fromkeys(cases[:flagged], "We promise."))
    past.label("2025-07-02", "v1", "lawful", dict.fromkeys(cases, "pass") | dict.fromkeys(cases[:failed], "fail"))
    audit = past.audit(TODAY)
    assert withheld(audit, "move_to_rules").get("lawful") == reason
    assert [one["checks"] for one in proposed(audit, "move_to_rules")] == ([] if reason else [["words/text.regex"]])


def test_disagreement_must_last_and_ends_with_a_new_rubric(past, project):
    cases = [{"id": case, "scope": {"region": "us" if n < 4 else "eu"}} for n, case in enumerate(names(12))]
    ruleset = {"criteria": {"lawful": LAWFUL}, "review": {"raters": 2}}
    project.define(cases, ruleset)
    for day in ("2025-05-05", "2025-06-05"):
        past.run(day, day, dict.fromkeys(names(12), day))
        past.label(day, day, "lawful", dict.fromkeys(names(12), "pass"))
        past.label(day, day, "lawful", dict.fromkeys(names(12), "pass") | dict.fromkeys(names(4), "fail"), "second")
    past.label(day, day, "lawful", {"c000": "pass"}, "chair", adjudication=True, cause="rubric")

    assert "one month may not last" in withheld(past.audit("2025-05-31"), "clarify_rubric")["lawful"]
    [proposal] = proposed(past.audit(TODAY), "clarify_rubric")
    assert {month: rate["n"] for month, rate in proposal["figures"].items()} == {"2025-05": 4, "2025-06": 4}
    assert "`region=us`" in proposal["summary"] and "rubric 1" in proposal["evidence"]
    project.define(cases, ruleset | {"criteria": {"lawful": LAWFUL | {"rubric": "It names no date."}}})
    assert proposed(past.audit(TODAY), "clarify_rubric") == []


def test_checks_that_never_fire_or_are_always_cleared_need_a_look(past, project):
    cases = names(100)
    criteria = {"right": RIGHT, "safe": criterion("critical", forbid("secret"), "citation.known")}
    project.define(cases, {"criteria": criteria})
    past.run("2025-07-01", "v1", dict.fromkeys(cases, "Fine.") | dict.fromkeys(cases[:6], "wrong"))
    past.label("2025-07-02", "v1", "right", dict.fromkeys(cases[:4], "pass"))
    past.override("2025-07-03", "v1", cases[4], "right")
    past.label("2025-07-04", "v1", "right", {cases[5]: "fail"})

    audit = past.audit("2025-07-03")
    assert [one["checks"] for one in proposed(audit, "never_fires")] == [["text.regex"], ["citation.known"]]
    [overridden] = proposed(audit, "always_overridden")
    assert (overridden["criterion"], overridden["figures"]["cleared"]["n"]) == ("right", 5)
    for day in ("2025-07-02", "2025-07-04"):  # First there are too few, and then one is upheld.
        assert proposed(past.audit(day), "always_overridden") == []


@pytest.fixture(scope="module")
def quiet_original(tmp_path_factory):
    """A suite that is older than six months, in three of which people passed 21 new answers."""
    past = Past(Project(tmp_path_factory.mktemp("quiet") / "workspace"))
    past.project.define(CASES, SAMPLED)
    past.run("2025-01-10", "first", dict.fromkeys(CASES, "Fine."))
    for month in "246":
        past.run(f"2025-0{month}-15", f"v{month}", dict.fromkeys(CASES, f"Fine {month}."))
        past.label(f"2025-0{month}-16", f"v{month}", "right", dict.fromkeys(CASES, "pass"))
    return past.project.root


@pytest.fixture
def quiet(past, quiet_original):
    shutil.copytree(quiet_original, past.project.root, dirs_exist_ok=True)
    return past


def test_six_quiet_months_halve_the_rate_once(quiet, project):
    [proposal] = proposed(quiet.audit(TODAY), "lower_sample")
    assert proposal["sample"] == [{"rate": 0.2}, {"criterion": "right", "rate": 0.1}]
    assert "People passed 63 answers to 21 cases in 3 of those months" in proposal["evidence"]
    project.define(CASES, SAMPLED | {"review": {"sample": proposal["sample"]}})
    assert "rate changed" in withheld(quiet.audit(TODAY), "lower_sample")["right"]


def reject_and_delete_the_run(past):
    past.label("2025-07-01", "first", "right", {"c000": "fail"})
    past.run("2025-01-09", "earlier", dict.fromkeys(CASES, "Old."))
    shutil.rmtree(past.project.root / "runs/first")


OBSTACLES = {
    "it failed in 1 case": lambda past: past.run(TODAY, "v7", dict.fromkeys(CASES, "Fine.") | {"c000": "wrong"}),
    "a reviewer failed it on 2025-07-01": reject_and_delete_the_run,
    "a whole answer": lambda past: past.label("2025-07-01", "v6", "case", {"c000": "fail"}),
    "doubt is still open": lambda past: past.label("2025-07-01", "first", "right", {"c000": "unknown"}),
    "d/x went wrong in real work": lambda past: past.events("v6", [event("x", "critical", "2025-07-01")]),
    "the run v4 cannot be read": lambda past: past.project.write("runs/v4/outputs.jsonl", ""),
    "no whole run from 2025-01-10": lambda past: shutil.rmtree(past.project.root / "runs/first"),
    "people checked 42 answers": lambda past: shutil.rmtree(past.project.root / "reviews/v4"),
    "severity, judge or rate changed": lambda past: past.project.define(
        CASES, SAMPLED | {"criteria": {"right": RIGHT | {"severity": "critical"}}}
    ),
    "`region=us` is new": lambda past: past.project.define([*CASES, {"id": "x", "scope": {"region": "us"}}], SAMPLED),
}


@pytest.mark.parametrize("reason", OBSTACLES)
def test_no_lower_rate_without_evidence_of_no_failure_and_no_change(quiet, reason):
    OBSTACLES[reason](quiet)
    audit = quiet.audit(TODAY)
    assert proposed(audit, "lower_sample") == []
    assert reason in withheld(audit, "lower_sample")["right"]


def test_reviews_must_be_recent_and_spread_out(quiet, project):
    assert "since 2025-06-16" in withheld(quiet.audit("2025-08-16"), "lower_sample")["right"]
    for run in ("v2", "v4"):
        shutil.rmtree(project.root / "reviews" / run)
        quiet.label("2025-06-20", run, "right", dict.fromkeys(CASES, "pass"))
    assert "in 1 month, and it takes 3" in withheld(quiet.audit(TODAY), "lower_sample")["right"]


def test_a_pass_that_carries_over_to_other_formatting_is_no_further_evidence(quiet, project):
    shutil.rmtree(project.root / "reviews/v4")
    quiet.run("2025-07-01", "bold", dict.fromkeys(CASES, "**Fine** 6."))
    assert "people checked 42 answers" in withheld(quiet.audit(TODAY), "lower_sample")["right"]


def test_a_pass_of_the_whole_answer_counts_for_each_rule(quiet, project):
    shutil.rmtree(project.root / "reviews/v4")
    quiet.label("2025-04-16", "v4", "case", dict.fromkeys(CASES, "pass"))
    assert len(proposed(quiet.audit(TODAY), "lower_sample")) == 1


def test_a_new_scope_or_source_policy_raises_the_rate_until_that_is_done(past, project):
    ruleset = {
        "criteria": {"right": RIGHT, "approved": criterion("major", "source.approved")},
        "review": {"sample": 0.2},
    }
    old = {"id": "a", "scope": {"region": "eu"}, "sources": ["terms"]}
    terms = {"id": "terms", "text": "Thirty days.", "status": "approved"}
    project.define([old], ruleset, [terms])
    past.run("2025-06-01", "v1", {"a": "Fine."})
    project.define([old], ruleset, [terms | {"title": "Terms"}, {"id": "of-another-suite", "text": "Other."}])
    assert proposed(past.audit(TODAY), "raise_sample") == []

    cases = [old, {"id": "b", "scope": {"region": "us"}}]
    project.define(cases, ruleset, [terms | {"status": "draft"}])
    entries = [entry for one in proposed(past.audit(TODAY), "raise_sample") for entry in one["sample"][1:]]
    assert entries == [{"scope": {"region": "us"}, "rate": 0.4}, {"criterion": "approved", "rate": 0.4}]
    project.define(cases, ruleset | {"review": {"sample": [{"rate": 0.2}, *entries]}})
    assert proposed(past.audit(TODAY), "raise_sample") == []
