"""A bad answer in real work: its replay, its regression case, and what it takes to close it."""

import shutil

import pytest

from harness import GRADED, forbid

WHO = ("--owner", "support", "--reason", "It promised a refund.")
TOLD = ("--remedy", "We wrote to the customer.", "--fix", "The prompt forbids promises.")
BAD = "We refund everything."
CATCH = {"checks": [forbid("everything")]}
EXPERT = {"criteria": {"x": {"severity": "major", "grader": "expert", "rubric": "Good."}}}
JUDGED = {"criteria": GRADED["criteria"] | {"j": {"severity": "warning", "grader": "judge", "rubric": "Good."}}}


def live(project, answer=BAD, ruleset=GRADED):
    project.define([{"id": "a", "input": "Refund?"}, "b"], ruleset)
    project.run("live", {"a": answer, "b": "fine"})


def opening(project, *case, **file):
    given = ("--file", project.write("../incident.yaml", file)) if file else ()
    return "incident", "open", "refund", "live", *case, *WHO, *given


def opened(project, *case, **file):
    return project.json(*opening(project, *case, **file))


def mended(project, name="next", **answers):
    project.run(name, {"a": "fine", "b": "fine", "incident-refund": answers.pop("case", "fine")} | answers)


def closing(run="next"):
    return "incident", "close", "refund", run, *TOLD


def label(project, run, verdict, *cases):
    rows = [{"case": case, "criterion": "x", "reviewer": "r", "verdict": verdict, "reason": "So."} for case in cases]
    project.cli("review", "import", run, project.write("../labels.jsonl", rows))


def override(project, run, case, criterion):
    project.cli("review", "override", run, case, criterion, "--reviewer", "o", "--reason", "r", "--until", "2999-01-01")


def record(project):
    return project.json("gate", "live", "--record")["verdict"]


def saw(view):
    return [one["layer"] for one in view["replay"] if one["saw"]]


def test_from_a_gap_in_coverage_to_a_closed_incident(project):
    live(project)
    assert record(project) == "PASS"
    before = project.files()
    view = opened(project, "a", **CATCH)
    assert (view["gap"], view["why"], saw(view), view["unguarded"]) == ("coverage", "no layer saw it", [], None)
    assert [one["layer"] for one in view["replay"]] == ["rules", "judge", "review", "outcomes", "verdict"]
    assert before.items() < project.files().items()
    assert "cases/s/incident-refund.yaml" in project.files()
    assert "OPEN refund coverage" in project.cli("incident", "list").text
    mended(project)
    assert project.json(*closing())["closed"]["run"] == "next"
    assert "remedy We wrote to the customer." in project.cli("incident", "show", "refund").text
    assert "was closed with `next`" in project.refused(*closing())
    assert (project.json("verify")["ok"], project.json("verify")["records"]) == (True, 2)
    assert opened(project, "a")["closed"] is None


@pytest.mark.parametrize(
    ("answer", "gate", "steps", "why"),
    [
        ("major", {}, "record", "the verdict BLOCKED was ignored"),
        ("major", {}, "override record", "it shipped by override"),
        ("major", {"max_major_wrong": 0.5}, "record", "it shipped within the ruleset's tolerance"),
        ("warning", {}, "record", "the verdict REVIEW_REQUIRED was ignored"),
        ("major", {}, "", "it shipped with no recorded verdict for release"),
    ],
)
def test_a_failure_that_was_seen_is_a_gap_in_governance(project, answer, gate, steps, why):
    live(project, answer, GRADED | {"gate": gate})
    if "override" in steps:
        override(project, "live", "a", "right")
    if "record" in steps:
        record(project)
    view = opened(project, "a")
    assert (view["gap"], view["why"]) == ("governance", f"rules saw it, and {why}")


def test_the_judge_and_an_event_are_heard(project):
    live(project, ruleset=JUDGED | {"judge": {"name": "j"}})
    verdicts = project.write("../verdicts.jsonl", [{"case": "a", "criterion": "j", "verdict": "fail"}])
    project.cli("judge", "live", "--import", verdicts)
    event = {
        "document": "d",
        "answer": "a",
        "action": "critical",
        "reviewer": "r",
        "reason": "No.",
        "at": "2026-01-05T10:00:00Z",
    }
    project.cli("outcomes", "import", "live", project.write("../events.jsonl", [event]))
    record(project)
    assert saw(opened(project, "a")) == ["judge", "outcomes"]


def test_hindsight_does_not_make_a_gap_in_governance(project):
    live(project, ruleset=EXPERT)
    label(project, "live", "pass", "a", "b")
    assert record(project) == "PASS"
    label(project, "live", "fail", "a")
    project.define(
        [{"id": "a", "input": "Refund?"}, "b"], {"criteria": EXPERT["criteria"] | {"n": {"severity": "major"} | CATCH}}
    )
    view = opened(project, "a")
    assert (view["gap"], saw(view)) == ("coverage", [])
    assert "afterwards: x: fail, by r: So." in [one["said"] for one in view["replay"]]


def test_an_answer_from_a_file_finds_its_case_or_has_none(project):
    live(project, "fine")
    view = opened(project, input=" Refund?\n", output=BAD)
    assert (view["case"], view["gap"]) == ("a", "coverage") and "another answer" in view["why"]
    assert "another input" in project.refused(*opening(project, input="Money back?", output=BAD))
    (project.root / "cases/s/incident-refund.yaml").unlink()
    view = opened(project, input="Money back?", output=BAD, **CATCH)
    assert (view["case"], view["why"], view["unguarded"]) == (None, "no case covered it", None)
    assert len(project.json("incident", "list")["incidents"]) == 1


def test_a_case_that_would_pass_the_bad_answer_closes_nothing(project):
    live(project)
    assert "It proves nothing" in project.cli(*opening(project, "a")).text
    mended(project)
    assert "a pass proves nothing" in project.refused(*closing())
    with (project.root / "cases/s/incident-refund.yaml").open("a") as file:
        file.write("    checks: [{text.regex: {forbid: everything}}]\n")
    assert "Make a new run" in project.refused(*closing())
    mended(project, "last")
    project.cli(*closing("last"))


def test_pasted_prose_is_not_stopped_merely_by_being_no_json(project):
    live(project, {"text": "fine"}, GRADED | {"answer": {"format": "json"}})
    assert "format alone" in opened(project, "a", output=BAD)["unguarded"]
    assert opened(project, "a", output="")["unguarded"] is None


def test_waiting_for_an_expert_proves_nothing_until_one_rejects_the_answer(project):
    live(project, ruleset=EXPERT)
    assert opened(project, "a")["unguarded"]
    label(project, "live", "fail", "a")
    mended(project)
    label(project, "next", "pass", "a", "b", "incident-refund")
    assert project.json(*closing())["caught_by"] == ["x/review: failed by r: So."]
    assert project.json("verify")["ok"]


def test_it_closes_only_with_a_passing_run_that_gets_the_case_right(project):
    live(project)
    opened(project, "a", **CATCH)
    assert "incident-refund is missing" in project.refused(*closing("live"))
    mended(project, "same", case=BAD)
    override(project, "same", "incident-refund", "case")
    assert project.gate("same")[0] == "PASS"
    assert "has the status Wrong (major) in `same`" in project.refused(*closing("same"))
    mended(project, "other", b="critical")
    assert "`other` is BLOCKED" in project.refused(*closing("other"))
    mended(project)
    assert "--fix: is blank" in project.refused(*closing(), "--fix", " ")
    (project.root / "cases/s/incident-refund.yaml").unlink()
    assert "incident-refund is missing" in project.refused(*closing())


@pytest.mark.parametrize(
    "case", [None, {"input": "Refund?"}, {"input": "Hello?"} | CATCH], ids=["gone", "blunt", "other"]
)
def test_no_run_passes_without_the_regression_case_as_a_real_test(project, case):
    live(project)
    record(project)
    opened(project, "a", **CATCH)
    mended(project)
    project.cli(*closing())
    (project.root / "cases/s/incident-refund.yaml").unlink()
    cases = [{"id": "a"}] + ([{"id": "incident-refund"} | case] if case else [])
    project.define(cases)
    project.run("later", {one["id"]: "fine" for one in cases})
    assert project.gate("later", "--record") == ("REVIEW_REQUIRED", {"coverage": "NOT_MEASURED"})
    assert project.cli("gate", "later", status=3).text.endswith("Next: evalgate incident list")
    assert (project.json("verify")["ok"], project.json("verify")["records"]) == (True, 3)


def test_a_change_cannot_delete_the_run_that_holds_an_incident(project):
    live(project)
    opened(project, "a", **CATCH)
    mended(project)
    project.commit()
    for folder in ("runs", "reviews"):
        shutil.rmtree(project.root / folder / "live")
    assert project.gate("next", "--base", "main")[1]["history"] == "INVALID"


def test_the_bad_answer_fills_every_trial_that_the_ruleset_plans(project):
    project.define([{"id": "a", "input": "Refund?"}], GRADED | {"trials": {"all": 2}})
    project.run("live", [{"case": "a", "trial": n, "output": "fine"} for n in (1, 2)])
    assert opened(project, "a", output=BAD)["unguarded"]
    assert len(opened(project, "a", output="major")["caught_by"]) == 1


@pytest.mark.parametrize(
    ("case", "file", "message"),
    [
        ((), {}, "name the CASE"),
        (("z",), {}, "has no case `z`"),
        ((), {"input": "New?"}, "the bad answer is missing"),
        ((), {"input": "New?", "output": None}, "output: is empty"),
        ((), {"output": BAD}, "input: is missing"),
        ((), {"input": "New?", "answer": BAD}, "incident.yaml:3: answer: unknown key"),
        (("a",), {"input": "New?"}, "asks a different question"),
        (("a",), {"checks": ["text.regx"]}, "text.regex"),
        (("a",), {"id": "mine"}, "id: is always"),
        (("a",), {"sources": ["GONE"]}, "no source has the id"),
    ],
)
def test_bad_input_writes_nothing(project, case, file, message):
    live(project)
    assert message in project.refused(*opening(project, *case, **file))


def test_a_name_stays_inside_the_suite_and_a_file_is_never_overwritten(project):
    live(project)
    assert "is not a valid name for an incident" in project.refused("incident", "open", "../x", "live", "a", *WHO)
    project.write("cases/s/incident-refund.yaml", {"cases": [{"id": "mine", "input": "Mine?"}]})
    assert "exists already" in project.refused(*opening(project, "a"))
    assert "there is no incident" in project.refused("incident", "show", "refund")


def withdrawing(reviewer="ana"):
    return "incident", "withdraw", "refund", "--reviewer", reviewer, "--reason", "It was another product."


def test_a_withdrawn_incident_stays_in_sight_and_no_longer_holds_the_gate(project):
    live(project)
    opened(project, "a")
    assert project.gate("live")[1] == {"coverage": "NOT_MEASURED"}
    said = project.cli(*withdrawing()).text
    assert "by ana reason It was another product." in said and "proves nothing" not in said
    (project.root / "cases/s/incident-refund.yaml").unlink()
    assert record(project) == "PASS" and project.json("verify")["ok"]
    listed = project.cli("incident", "list").text
    assert "WITHDRAWN refund" in listed and "unguarded" not in listed
    assert "was withdrawn by ana" in project.refused(*withdrawing())
    assert "nothing to close" in project.refused(*closing("live"))

    assert opened(project, "a")["withdrawn"] is None
    assert project.gate("live")[1] == {"coverage": "NOT_MEASURED"}
    assert project.json("verify")["ok"]


def test_a_withdrawal_counts_only_from_a_listed_reviewer(project):
    live(
        project,
        ruleset=GRADED | {"reviewers": {"ana": ["lead"], "bo": {"roles": ["lead"], "conflicts": {"case": ["a"]}}}},
    )
    opened(project, "a")
    assert "not among the ruleset's `reviewers`" in project.refused(*withdrawing("eve"))
    assert "conflict of interest" in project.refused(*withdrawing("bo"))
    project.cli(*withdrawing())
    assert project.gate("live")[0] == "PASS"
    project.write("rulesets/s.yaml", GRADED | {"reviewers": {"bo": ["lead"]}})
    assert project.gate("live")[1] == {"coverage": "NOT_MEASURED"}
