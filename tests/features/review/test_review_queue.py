"""What is put before a person, and why."""

from dataclasses import replace
from unittest import mock

from evalgate.features.gate import gather
from harness import criterion, forbid
from panels import LAWFUL, OPEN, RULES, A, B, queue, review, ruleset, ruling, start, verdict, vote
from tables import table

RIGHT = {"right": RULES["right"]}
UNOWNED = {"safe": criterion("critical", forbid("critical")), "right": criterion("major", forbid("major"))}
SOFT = RULES | {
    "sure": criterion("major", forbid("doubt"), confirm=True),
    "tidy": criterion("warning", forbid("warning")),
    "noted": criterion("info", forbid("info")),
}


@table(
    "always, case, answer, items",
    {
        "a clean answer": ([], {}, "Fine.", {}),
        "a rule has decided": ([], {}, "critical major", {}),
        "an info finding": ([], {}, "info", {}),
        "a warning": ([], {}, "warning", {"tidy": ["warning"]}),
        "a rule cannot tell": ([], {}, "doubt", {"sure": ["undecided"]}),
        "critical failures": (["critical"], {}, "critical major", {"safe": ["critical"]}),
        "major failures": (["major"], {}, "critical major", {"right": ["major"]}),
        "an abstention": (
            ["boundary"],
            {"expect": {"disposition": "abstain"}},
            "No idea.",
            {"disposition": ["boundary"]},
        ),
        "an unexpected abstention": ([], {}, "No idea.", {"disposition": ["undecided"]}),
        "high risk": (["high_risk"], {"risk": "high"}, "Fine.", {name: ["high_risk"] for name in (*RULES, "sure")}),
        "normal risk": (["high_risk"], {}, "Fine.", {}),
    },
)
def test_reasons(project, always, case, answer, items):
    start(
        project, ruleset(SOFT, always=always) | {"answer": {"abstain_when": "No idea"}}, [{"id": "a"} | case], a=answer
    )
    assert queue(project) == {("a", name): reasons for name, reasons in items.items()}


@table(
    "name, answer, label, release",
    {
        "a doubt passed": ("sure", "doubt", "pass", "PASS"),
        "a doubt failed": ("sure", "doubt", "fail", "BLOCKED"),
        "a warning failed only warns": ("tidy", "warning", "fail", "PASS"),
        "a fault that no rule saw": ("safe", "Fine.", "fail", "BLOCKED"),
        "a doubt that no rule had": ("safe", "Fine.", "unknown", OPEN),
    },
)
def test_a_closed_item_counts_at_its_severity(project, name, answer, label, release):
    start(project, ruleset(SOFT), a=answer)
    before = project.findings("r")
    review(project, vote(A, label, criterion=name))
    assert (verdict(project), project.findings("r")) == (release, before)


def test_items_are_counted_apart_from_cases_and_an_excluded_case_has_none(project):
    project.define("abc", ruleset({"lawful": LAWFUL, "priced": LAWFUL | {"owner": "sales"}}))
    project.run("r", {"a": "Fine.", "b": "Fine."})
    assert project.json("review", "queue", "r")["reasons"] == {"expert": {"items": 4, "cases": 2}}
    shown = project.cli("review", "queue", "r", "--role", "sales").text
    assert shown.startswith("2 open items in 2 cases 0 closed, 2 open for other roles") and "lawful" not in shown
    assert "evalgate review start r --reviewer ID evalgate review export r --role sales -o FILE" in shown
    assert "Did you mean" in project.refused("review", "queue", "r", "--role", "sale")


def regions(**sizes):
    return [{"id": f"{name}{n:02}", "scope": {"region": name}} for name, size in sizes.items() for n in range(size)]


def sampled(project, run="r"):
    return [case for (case, _), reasons in queue(project, run).items() if "sample" in reasons]


@table(
    "share, sizes, drawn",
    {
        "in proportion": (0.2, {"eu": 10, "us": 40}, [2, 8]),
        "a small stratum is not left out": (0.1, {"eu": 1, "us": 29}, [1, 2]),
        "rounded up": (0.01, {"eu": 3}, [1]),
        "a decimal share is exact": (0.28, {"eu": 25}, [7]),
        "all": (1, {"eu": 2, "us": 3}, [2, 3]),
    },
)
def test_the_sample_is_stratified(project, share, sizes, drawn):
    start(project, ruleset(RIGHT, sample=share), regions(**sizes))
    assert [sum(case.startswith(name) for case in sampled(project)) for name in sizes] == drawn
    strata = project.json("review", "queue", "r")["sample"]["strata"]
    assert [(s["name"], s["cases"], s["drawn"]) for s in strata] == [
        (f"region={name}", size, count) for (name, size), count in zip(sizes.items(), drawn, strict=True)
    ]


def test_a_rare_type_of_claim_is_drawn_and_a_failing_case_is_not(project):
    answers = {f"c{n}": {"claims": [{"text": "Fine.", "type": "fact"}]} for n in range(19)}
    answers |= {"promise": {"claims": [{"text": "Fine.", "type": "commitment"}]}, "wrong": {"text": "major"}}
    start(project, ruleset(RIGHT, sample=0.1) | {"answer": {"format": "json"}}, list(answers), **answers)
    assert project.json("review", "queue", "r")["sample"]["drawn"] == {"n": 2, "of": 20, "unit": "case"}
    assert "promise" in sampled(project)


def test_the_sample_cannot_be_redrawn_and_its_coverage_grows_over_releases(project):
    cases = regions(eu=60)
    start(project, ruleset(RIGHT, sample=0.25), cases)
    first = sampled(project)
    review(project, vote(A, "pass", first[0], "right"))
    project.define(cases, ruleset(RIGHT, sample=0.25) | {"version": "2"})
    assert sampled(project) == first[1:]
    review(project, *(vote(A, "pass", case, "right") for case in first[1:]))
    assert verdict(project) == "PASS"

    project.define(cases + regions(us=1), ruleset(RIGHT, sample=0.25))
    project.run("next", {case["id"]: "Fine." for case in cases + regions(us=1)})
    second = [case for case in sampled(project, "next") if case != "us00"]
    assert second and not {*first} & {*second}
    review(project, *(vote(A, "pass", case, "right") for case in second), run="next")
    sample = project.json("review", "queue", "next")["sample"]
    assert (sample["by_run"], sample["open"]) == ({"r": 15, "next": len(second)}, 1)
    assert sample["covered"] == {"n": 15 + len(second), "of": 61, "unit": "case"}
    assert sample["never"] == sorted({case["id"] for case in cases} - {*first, *second} | {"us00"})
    assert "groups never reviewed [region=us]" in project.cli("review", "queue", "next").text


def test_the_sample_asks_one_question_for_all_rules_and_a_miss_spreads_it(project):
    start(project, ruleset(UNOWNED, sample=0.25), regions(eu=4))
    ((drawn, name),) = queue(project)
    assert name == "case"
    review(project, vote(A, "fail", drawn, "case"))
    assert verdict(project) == "BLOCKED"
    items = queue(project)
    assert items.pop((drawn, "safe")) == ["follow_up"]
    assert [(name, reasons) for (_, name), reasons in items.items()] == [("case", ["miss"])] * 3


def test_a_tolerated_fail_in_the_sample_holds_a_merge_until_it_is_known_not_to_be_critical(project):
    start(project, ruleset(UNOWNED, sample=1) | {"gate": {"max_major_wrong": 1}})
    review(project, vote(A, "fail", criterion="case"))
    assert project.json("gate", "r", "--stage", "merge")["verdict"] == OPEN
    review(project, vote(A, "pass", criterion="safe"))
    assert verdict(project) == "PASS"
    review(project, vote(A, "fail", criterion="safe"))
    assert verdict(project) == "BLOCKED"


def test_the_one_question_stands_for_no_owner_and_no_critical_rubric(project):
    own = {
        "priced": criterion("major", forbid("free"), owner="sales"),
        "sworn": criterion("critical", forbid("swear"), rubric="It promises nothing."),
    }
    start(project, ruleset(UNOWNED | own, sample=1))
    roles = {item["criterion"]: item["role"] for item in project.json("review", "queue", "r")["items"]}
    assert roles == {"case": None, "priced": "sales", "sworn": None}


def test_a_skipped_criterion_waits_only_while_it_could_change_the_case(project):
    after_rules = {"grader": "expert", "rubric": "It is clear.", "requires": ["safe", "right"]}
    experts = {"clear": after_rules | {"severity": "major"}, "lawful": after_rules | {"severity": "critical"}}
    start(project, ruleset(RULES | experts), "ab", a="major", b="critical")
    assert list(queue(project)) == [("a", "lawful")]
    project.cli(
        "review", "override", "r", "a", "right", "--reviewer", A, "--reason", "Agreed.", "--until", "2099-01-01"
    )
    assert list(queue(project)) == [("a", "clear"), ("a", "lawful")]


def test_a_sampled_criterion_that_people_grade_keeps_its_own_question(project):
    start(project, ruleset(UNOWNED | {"lawful": LAWFUL}, sample=1))
    assert queue(project) == {("a", "case"): ["sample"], ("a", "lawful"): ["expert", "sample"]}
    project.define("a", ruleset(UNOWNED | {"correct": LAWFUL | {"rubric": "correct"}}, sample=1))
    assert list(queue(project)) == [("a", "correct")]


def test_a_sample_that_was_asked_rule_by_rule_still_verifies_and_its_labels_hold(project):
    start(project, ruleset(UNOWNED, sample=1))
    observe = gather._with_observations
    with (
        mock.patch.object(
            gather, "_with_observations", lambda inputs, options: observe(replace(inputs, revision=1), options)
        ),
        mock.patch("evalgate.decision.gate_revision.GATE_REVISION", 1),
    ):
        assert "2 open items" in str(project.json("gate", "r", "--record"))
    review(project, *(vote(A, "pass", criterion=name) for name in RULES))
    assert (verdict(project), project.json("verify")["ok"]) == ("PASS", True)


def with_one_drawn(project, answers):
    """Only `eu00` can be drawn: the others are of high risk."""
    cases = [case | {"risk": "high"} if case["id"] != "eu00" else case for case in regions(eu=2, us=2)]
    sources = [{"id": name, "text": "Fine."} for name in ("s1", "s2")]
    start(project, ruleset(RIGHT, sample=1, always=["high_risk"]), cases, sources, **answers)


@table(
    "answers, labels, kin",
    {
        "a shared source": (
            {"eu00": "Fine [s1].", "us01": "Fine [s1].", "eu01": "Fine [s2]."},
            [(A, "fail")],
            ["us01"],
        ),
        "a source of its own": ({"eu00": "Fine [s1]."}, [(A, "fail")], ["eu01"]),
        "no source": ({}, [(A, "fail")], ["eu01"]),
        "in dispute": ({}, [(A, "fail"), (B, "pass")], ["eu01"]),
        "no miss": ({}, [(A, "pass")], []),
    },
)
def test_a_miss_queues_its_kin(project, answers, labels, kin):
    with_one_drawn(project, answers)
    review(project, *(vote(name, label, "eu00", "right") for name, label in labels))
    assert [case for (case, _), reasons in queue(project).items() if "miss" in reasons] == kin


def test_a_miss_outlives_its_sample_until_it_is_overruled(project):
    cases = regions(eu=20)
    start(project, ruleset(RIGHT, sample=0.05), cases)
    (missed,) = sampled(project)
    review(project, vote(A, "fail", missed, "right"))
    project.run("next", {case["id"]: "Fine." for case in cases})
    assert sum("miss" in reasons for reasons in queue(project, "next").values()) == 19
    review(project, ruling("pass", case=missed, criterion="right"), run="next")
    assert not any("miss" in reasons for reasons in queue(project, "next").values())
