"""What a change to the ruleset does, in words and on the stored answers."""

import json
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

import calibrating
from evalgate.decision.rule_changes import diff_rulesets
from evalgate.features.gate.gate import gate_releases
from evalgate.features.gate.markdown_summary import render_summary
from evalgate.model.ruleset import Ruleset
from harness import criterion, forbid
from pulls import (
    OWNER,
    RULES,
    merge,
    name,
    start,
    vote,
)

KEY, OTHER_KEY = "ssh-ed25519 AAAA", "ssh-ed25519 BBBB"
WORDS, LENGTH = {"text.forbidden": {"phrases": ["guarantee", "never"]}}, {"text.length": {"max": 100}}
OLD = {
    "criteria": {
        "safe": criterion("critical", WORDS, LENGTH, owner="legal"),
        "tidy": criterion("warning", forbid(["x"])),
    },
    "judge": {"name": "j"},
    "reviewers": {"a": {"roles": ["legal"]}, "b": {"roles": ["legal"], "keys": [KEY]}},
    "review": {"sample": 0.2},
    "watch": ["prompts"],
}
SAFE = "criteria/safe"
EDITS = {
    "a criterion added": ("criteria/new", criterion("major", LENGTH), "tightens", "`new` (major) is added"),
    "a criterion removed": (SAFE, None, "loosens", "`safe` (critical) is removed"),
    "a severity lowered": (f"{SAFE}/severity", "major", "loosens", "lowered from `critical` to `major`"),
    "a check dropped": (f"{SAFE}/checks", [WORDS], "loosens", "check `text.length`"),
    "a second check of a name": (f"{SAFE}/checks", [{"text.length": {"min": 2}}, WORDS, LENGTH], "tightens", "added"),
    "a phrase dropped": (f"{SAFE}/checks/0/text.forbidden/phrases", ["never"], "loosens", "loses `guarantee`"),
    "a check looks elsewhere": (f"{SAFE}/checks/0/text.forbidden/field", "x", "unclear", "set to `x`"),
    "examples": (f"{SAFE}/checks/0/text.forbidden/examples", {"fail": ["never"]}, "neutral", "never"),
    "a length raised": (f"{SAFE}/checks/1/text.length/max", 200, "loosens", "raised from 100 to 200"),
    "a length of zero": (f"{SAFE}/checks/1/text.length/max", 0, "tightens", "lowered from 100 to 0"),
    "a length lifted": (f"{SAFE}/checks/1/text.length/max", None, "loosens", "removed, and was 100"),
    "a rubric": (f"{SAFE}/rubric", "Be safe.", "unclear", "`Be safe.`"),
    "confirm": (f"{SAFE}/confirm", True, "loosens", "turned on"),
    "fail_open": ("criteria/tidy/fail_open", True, "loosens", "turned on"),
    "requires": (f"{SAFE}/requires", ["tidy"], "unclear", "gains `tidy`"),
    "another owner": (f"{SAFE}/owner", "sales", "unclear", "from `legal` to `sales`"),
    "no owner": (f"{SAFE}/owner", None, "loosens", "was `legal`"),
    "a limit loosened": ("gate/max_major_wrong", 0.02, "loosens", "raised from 0 to 0.02"),
    "known failures tolerated": ("gate/max_major_wrong", "baseline", "loosens", "`baseline`"),
    "a floor raised": ("gate/min_automation", 0.8, "tightens", "to 0.8"),
    "sampling cut": ("review/sample", None, "loosens", "lowered from 0.2 to 0"),
    "raters": ("review/raters", 2, "tightens", "from 1 to 2"),
    "a reviewer added": ("reviewers/c", ["legal"], "loosens", "reviewer `c` (legal) is added"),
    "a reviewer removed": ("reviewers/a", None, "tightens", "reviewer `a` (legal) is removed"),
    "a role added": ("reviewers/a/roles", ["legal", "adjudicator"], "loosens", "gains `adjudicator`"),
    "a first key": ("reviewers/a/keys", [KEY], "tightens", KEY),
    "a second key": ("reviewers/b/keys", [KEY, OTHER_KEY], "loosens", OTHER_KEY),
    "the last key removed": ("reviewers/b/keys", None, "loosens", KEY),
    "a judge's minimum": ("judge/min_recall", 0.5, "loosens", "from 0.9 to 0.5"),
    "another judge": ("judge/model", "m", "unclear", "`m`"),
    "a pattern unwatched": ("watch", None, "loosens", "loses `prompts`"),
    "an approval": ("approvals/terms", "legal", "tightens", "approval `terms` (legal) is added"),
    "outcomes required": ("outcomes/max_major_rework", 0.02, "tightens", "0.02"),
    "trials": ("trials/all", 3, "tightens", "from 1 to 3"),
    "how answers are read": ("answer/format", "json", "unclear", "from `text` to `json`"),
    "a handoff needs less": ("answer/handoff_fields", ["facts"], "loosens", "loses `gaps`, `owner`, `due`"),
    "a default spelled out": ("review/relabel", 0.1, "neutral", "the same rules"),
}
OPPOSITE = {"loosens": "tightens", "tightens": "loosens"}


def edited(path, value, ruleset=OLD):
    place = ruleset = deepcopy(ruleset)
    *parents, last = path.split("/")
    for key in parents:
        place = place[int(key)] if isinstance(place, list) else place.setdefault(key, {})
    if value is None:
        del place[last]
    else:
        place[last] = value
    return ruleset


def changes(old, new):
    return diff_rulesets(Ruleset.model_validate(old), Ruleset.model_validate(new))


@pytest.mark.parametrize(("path", "value", "effect", "words"), EDITS.values(), ids=EDITS)
def test_an_edit_is_named_with_its_effect_and_undoing_it_has_the_opposite(path, value, effect, words):
    [change], [back] = changes(OLD, edited(path, value)), changes(edited(path, value), OLD)
    assert (change.effect, back.effect) == (effect, OPPOSITE.get(effect, effect))
    assert words in change.text


@pytest.mark.parametrize(
    ("loose", "tight"),
    [
        ({"min_events": 10}, {"min_events": 200}),
        ({}, {"max_median_cycle": "baseline"}),
        ({}, {"max_expert_hours": 4}),
        ({"max_expert_hours": 5}, {"max_expert_hours": 4}),
        ({}, {"escalation_hours": 8}),
        ({"escalation_hours": 24}, {"escalation_hours": 8}),
        ({"escalation_hours": 8, "min_escalations_in_time": 0.9}, {"escalation_hours": 8}),
    ],
)
def test_each_limit_on_outcomes_has_its_direction(loose, tight):
    old, new = edited("outcomes", loose), edited("outcomes", tight)
    assert [change.effect for change in (*changes(old, new), *changes(new, old))] == ["tightens", "loosens"]


def test_without_a_roster_anyone_may_review():
    assert {change.effect for change in changes(OLD, edited("reviewers", None))} == {"loosens"}


def test_a_key_that_nothing_knows_of_is_reported():
    class Later(Ruleset):
        budget: dict[str, int] | None = None

    [change] = diff_rulesets(Later(budget={"most": 1}), Later(budget={"most": 2}))
    assert (change.key, change.text, change.effect) == ("budget.most", "is raised from 1 to 2", "unclear")


def test_the_end_of_a_long_rubric_is_shown_where_that_is_what_changed():
    [change] = changes(*(edited(f"{SAFE}/rubric", "Read it. " * 50 + end) for end in ("Be strict.", "Be kind.")))
    assert "Be strict." in change.text and "Be kind." in change.text


VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 2, "", "a", "baseline"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["checks", "max", "a"]), inner),
    max_leaves=4,
)


@given(VALUES, VALUES)
def test_no_change_to_an_option_passes_for_neutral(old, new):
    found = changes(*(edited(f"{SAFE}/checks", [{"plugin.own": {"option": value}}]) for value in (old, new)))
    assert bool(found) == (json.dumps(old, sort_keys=True) != json.dumps(new, sort_keys=True))
    assert {change.effect for change in found} <= {"unclear"}


def replay(project):
    return project.json("gate", "--base", "main")["releases"]["s"]["ruleset_change"]


def test_cases_flip_each_way_and_reviews_lapse(project):
    start(project, cases="abc", outputs={"a": "major", "b": "warning", "c": "fine"})
    vote(project, "v1", "c", "pass")
    vote(project, "v1", "c", "pass", "safe")
    merge(project)
    assert replay(project) is None
    project.define("abc", edited("criteria/right/checks", [forbid("warning")], RULES))
    change = replay(project)
    assert [(f["case"], f["before"], f["after"]) for f in change["better"] + change["worse"]] == [
        ("a", "MAJOR_WRONG", "ACCEPTABLE"),
        ("b", "ACCEPTABLE", "MAJOR_WRONG"),
    ]
    assert change["lapsed_reviews"] == [{"case": "c", "criterion": "right", "reviewer": OWNER, "verdict": "pass"}]
    shown = project.cli("gate", "--base", "main", status=1)
    assert max(map(len, shown.out.splitlines())) <= 80
    assert "loosens criteria.right.checks.text.regex.forbid: loses `major`" in shown.text
    summary = render_summary(gate_releases(base="main", workspace=project.root)).decode()
    assert "| a | Wrong (major) | Acceptable |" in summary
    for text in (shown.text, summary.replace("\\", "")):
        assert "1 case better and 1 worse" in text and f"1 review of right by {OWNER}: c" in text
        assert "a reviewer rejected" not in text


def test_a_rejection_under_a_new_criterion_is_set_apart_from_what_the_rules_do(project):
    start(project, cases="ab", outputs={"a": "fine", "b": "late"})
    project.define("ab", edited("criteria/prompt", {"severity": "major", "checks": [forbid("late")]}, RULES))
    vote(project, "v1", "a", "fail", "prompt")
    shown = project.cli("gate", "--base", "main", status=1).text
    assert "2 worse, 1 of them because a reviewer rejected the answer" in shown


@pytest.mark.parametrize(
    ("path", "value", "lapsed"),
    [
        ("criteria/faithful/rubric", "Another rubric.", ["faithful"]),
        ("judge/model", "another", ["faithful"]),
        ("judge/min_failures", 5, ["faithful"]),
        ("judge", None, ["faithful"]),
        ("judge/min_recall", 1, []),
    ],
)
def test_a_judges_qualification_lapses(project, path, value, lapsed):
    calibrating.gold(project, calibrating.rules())
    name(project, "gold")
    project.commit()
    project.write("rulesets/s.yaml", edited(path, value, calibrating.rules()))
    assert replay(project)["lapsed_qualifications"] == lapsed


def test_the_summary_keeps_foreign_text_inert_and_stays_under_a_mebibyte(project):
    nasty = "<img src=x> @all [a](http://example.com) | " + "*" * 150
    many = {f"{n}{nasty}": criterion("info", forbid("x")) for n in range(60)}
    start(project).define("ab", RULES | {"criteria": RULES["criteria"] | many})
    view = gate_releases(base="main", workspace=project.root)
    view.releases.update({f"suite{n}": view.releases["s"] for n in range(80)})
    summary = render_summary(view).decode()
    assert len(summary.encode()) < 2**20 and summary.endswith("gives all of it.\n")
    assert "Left out: 10 more changes" in summary
    assert not any(active in summary for active in (" <img", "0<img", " @all", "[a]", "http://"))
