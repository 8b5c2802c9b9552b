"""The audit's figures: misses, false alarms, the queue's age and drift."""

import json

import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from auditing import Past, errors, event, names
from browser import chromium, tab  # noqa: F401
from evalgate.decision.audit.drift import measure_drift
from harness import criterion, forbid

RULES = {
    "criteria": {
        "right": criterion("major", forbid("wrong")),
        "fair": {"severity": "warning", "grader": "judge", "rubric": "It is fair."},
    },
    "judge": {"name": "j"},
}
EXPERT = {"criteria": {"lawful": {"severity": "major", "grader": "expert", "rubric": "It is lawful."}}}
FINE = {case: f"Fine {case}." for case in "abcde"}


@pytest.fixture
def past(project):
    return Past(project)


def row(audit, layer, name):
    return next(one for one in audit["layers"] if (one["layer"], one["criterion"]) == (layer, name))


def test_each_layers_errors_are_counted_once_in_the_month_that_found_them(past, project):
    project.define("abcde", RULES)
    answers = FINE | {"a": "wrong a", "b": "wrong b", "c": "wrong c"}
    past.run("2025-01-20", "v1", answers)
    verdicts = [{"case": c, "criterion": "fair", "verdict": "fail" if c == "a" else "pass"} for c in answers]
    with past.on("2025-01-20"):
        project.cli("judge", "v1", "--import", project.write("../verdicts.jsonl", verdicts))
    past.label("2025-02-03", "v1", "right", {"a": "pass", "c": "fail", "d": "fail", "e": "pass"})
    past.label("2025-02-03", "v1", "fair", {"a": "pass", "b": "fail"})
    past.override("2025-02-04", "v1", "b", "right")
    past.run("2025-02-10", "v2", answers)

    january = past.audit("2025-03-01", "2025-01")
    assert errors(january, "misses") == errors(january, "false_alarms") == {}
    assert row(january, "rules", "right")["passes_rechecked"] == 0
    assert "right 3 of 5 not rechecked not rechecked" in project.cli("audit", "--period", "2025-01").text
    for period in ("2025-02", "2025-Q1"):
        audit = past.audit("2025-03-01", period)
        assert errors(audit, "misses") == {("rules", "right"): [("d", "review")], ("judge", "fair"): [("b", "review")]}
        assert errors(audit, "false_alarms") == {
            ("rules", "right"): [("a", "review"), ("b", "override")],
            ("judge", "fair"): [("a", "review")],
        }
        right = row(audit, "rules", "right")
        assert (right["graded"], right["passes_rechecked"], right["failures_rechecked"]) == (5, 2, 3)
    assert errors(past.audit("2025-02-02"), "misses") == {}


def test_a_miss_stays_on_record_after_its_check_is_fixed(past, project):
    project.define("ab", RULES)
    past.run("2025-01-05", "v1", {"a": "bad", "b": "Fine."})
    past.label("2025-01-06", "v1", "right", {"a": "fail"})
    project.define("ab", {"criteria": {"right": criterion("major", forbid("wrong|bad"))}})
    assert errors(past.audit("2025-01-31"), "misses") == {("rules", "right"): [("a", "review")]}


def test_a_rule_that_saw_nothing_to_check_can_miss_too(past, project):
    project.define(
        "a", {"criteria": {"right": RULES["criteria"]["right"], "cited": criterion("major", "citation.known")}}
    )
    past.run("2025-01-05", "v1", {"a": "As the Handbook says."})
    past.label("2025-01-06", "v1", "cited", {"a": "fail"})
    assert errors(past.audit("2025-01-31"), "misses") == {("rules", "cited"): [("a", "review")]}


def test_a_ruling_shows_the_reviewers_errors(past, project):
    project.define("ab", EXPERT)
    past.run("2025-01-05", "v1", {"a": "One.", "b": "Two."})
    past.label("2025-01-06", "v1", "lawful", {"a": "pass", "b": "fail"})
    past.label("2025-01-07", "v1", "lawful", {"a": "fail", "b": "pass"}, "chair", adjudication=True)
    audit = past.audit("2025-01-31")
    assert errors(audit, "misses") == {("review", "lawful"): [("a", "ruling")]}
    assert errors(audit, "false_alarms") == {("review", "lawful"): [("b", "ruling")]}


def test_real_work_finds_misses_of_the_layers_that_passed_the_answer(past, project):
    project.define("abcde", {"criteria": {"right": criterion("major", forbid("wrong"))}})
    past.run("2025-01-05", "v1", FINE | {"a": "A promise.", "c": "wrong"})
    past.label("2025-01-06", "v1", "right", {"b": "pass"})
    late = event("b", "correction", "2025-01-09", severity="critical")
    reworked = [event(answer, "major_rework", "2025-01-08") for answer in ("c", "untested")]
    past.events("v1", [event("b", "accept", "2025-01-08"), late, *reworked])
    why = ("--owner", "team", "--reason", "Synthetic.")
    with past.on("2025-01-10"):
        project.cli("incident", "open", "promise", "v1", "a", *why, status=None)
        pasted = project.write("../incident.yaml", {"input": "Something else?", "output": "No."})
        project.cli("incident", "open", "unseen", "v1", "--file", pasted, *why, status=None)
        project.cli("incident", "open", "slip", "v1", "e", *why, status=None)
        project.cli("incident", "withdraw", "slip", "--reviewer", "first", "--reason", "Synthetic.")
    project.write("rulesets/s.yaml", {"criteria": {"right": criterion("major", forbid("wrong|promise"))}})

    audit = past.audit("2025-01-31")
    assert errors(audit, "misses") == {
        ("rules", "right"): [("a", "incident")],
        ("rules", None): [("b", "outcomes")],
        ("review", None): [("b", "outcomes")],
        ("outcomes", None): [("b", "outcomes")],
    }
    seen = {escape["name"]: escape["case"] for escape in audit["escapes"]}
    assert seen == {"d/b": "b", "d/c": "c", "d/untested": None, "promise": "a", "unseen": None}
    assert "no test saw this answer" in project.cli("audit", "--period", "2025-01").text


def test_a_new_run_does_not_make_the_queue_younger(past, project):
    project.define("abc", EXPERT)
    past.run("2025-01-01", "v1", dict.fromkeys("abc", "One."))
    past.label("2025-01-05", "v1", "lawful", {"a": "pass"})
    past.run("2025-01-21", "v2", dict.fromkeys("abc", "Two."))
    past.label("2025-02-10", "v2", "lawful", {"b": "pass"})

    def queue(period):
        [age] = past.audit("2025-02-20", period)["queue"]
        return [age[key] for key in ("open", "median_age", "oldest_age", "oldest_case", "closed", "median_wait")]

    assert queue("2025-01") == [3, 30, 30, "b", 1, 4]
    assert queue("2025-02") == [2, 40, 50, "c", 1, 40]


def test_drift_needs_a_change_that_chance_does_not_explain(past, project):
    cases = names(40)
    project.define(cases, RULES)
    past.run("2025-01-05", "v1", dict.fromkeys(cases, "Fine."))
    past.run("2025-02-05", "v2", dict.fromkeys(cases, "Good.") | dict.fromkeys(cases[:15], "wrong"))
    actions = {
        "2025-01-10": ["accept"] * 38 + ["escalate"] * 2,
        "2025-02-10": ["accept"] * 22 + ["escalate"] * 3 + ["major_rework"] * 15,
    }
    past.events("v1", [event("x", one, day, f"{day}-{n}") for day in actions for n, one in enumerate(actions[day])])
    audit = past.audit("2025-02-28")
    assert [grade for grade, drift in audit["outcomes"].items() if drift["drifted"]] == ["accept", "major_rework"]
    assert row(audit, "rules", "right")["failed"]["drifted"]
    assert "right, failed by rules 0% of 40 37.5% of 40" in project.cli("audit", "--period", "2025-02").text
    assert past.audit("2025-01-31")["outcomes"]["accept"]["change"] is None


def test_the_interval_of_a_drift_is_newcombes():
    def units(count, total):
        return [(str(number), number < count) for number in range(total)]

    expected = confint_proportions_2indep(90, 600, 50, 500, method="newcomb")
    assert measure_drift(units(90, 600), units(50, 500), "answer").interval == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--period", "2025-13"], "is no month or quarter"),
        (["--period", "2025-Q3", "--at", "2025-06-30"], "2025-Q3 has not begun"),
        (["--at", "0025-06-30"], "--at: 0025-06-30 is out of range"),
        (["--period", "9999-12"], "9999-12 has not begun"),
        (["--period", "1000-01"], "--period: 1000-01 is out of range"),
        (["-o", "audit.pdf"], "which kind of audit"),
        (["t"], "there is no suite `t`"),
    ],
)
def test_bad_arguments_are_refused(project, arguments, message):
    project.define("a")
    assert message in project.refused("audit", *arguments)


def test_the_files_say_the_same_and_nothing_else_is_written(past, project, tab):  # noqa: F811
    hostile = "<img src=x>|*a*"
    project.define([hostile], RULES)
    past.run("2025-01-05", "v1", {hostile: "Fine."})
    past.label("2025-01-06", "v1", "right", {hostile: "fail"})
    project.define([{"id": hostile, "scope": {"region": "a: b"}}], RULES)
    before = project.files()
    for suffix in ("json", "md", "html"):
        view = project.json("audit", "--period", "2025-01", "-o", f"../audit.{suffix}")
    assert project.files() == before
    assert json.loads((project.root / "../audit.json").read_bytes()) == view | {"report": None}
    markdown = (project.root / "../audit.md").read_text()
    assert r"found by review: \<img src=x\>\|\*a\* (v1)" in markdown
    assert '- {scope: {region: "a: b"}, rate: 20%}' in markdown
    text = tab.open(project.root / "../audit.html").inner_text("main")
    assert f"found by review: {hostile} (v1)" in text and "Raise the sample in the new scope" in text


def test_an_answer_that_passed_before_counts_again_once_a_rule_fails_it(past, project):
    checks = {
        "shown": criterion("major", "output.rendered"),
        "quick": criterion("major", {"limit.latency": {"max_ms": 9}}),
    }
    project.define("a", {"criteria": checks})
    answer = {"case": "a", "output": "It is planned.", "rendered": "It is planned.", "latency_ms": 5}
    past.run("2025-01-10", "good", [answer])
    past.label("2025-01-11", "good", "quick", {"a": "pass"})
    past.run("2025-01-20", "slow", [answer | {"latency_ms": 50}])
    past.run("2025-01-21", "cut", [answer | {"rendered": "It is."}])
    january = past.audit("2025-01-31")
    failed = [row(january, "rules", name)["failed"]["now"] for name in checks]
    assert [(rate["n"], rate["of"]) for rate in failed] == [(1, 2), (1, 2)]
    assert errors(january, "false_alarms") == {}


def test_the_text_names_excluded_cases_and_no_idle_built_in_criterion(past, project):
    project.define("ab", {"criteria": {"right": RULES["criteria"]["right"]}})
    past.run("2025-01-10", "r", [{"case": "a", "output": "Fine."}, {"case": "b", "error": "down"}])
    said = project.cli("audit", "--at", "2025-01-31").text
    assert "Left out for a missing output or an error: 1 case of r." in said
    assert "disposition" not in said
