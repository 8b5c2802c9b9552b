"""`review.sample` by criterion and scope: what it draws, and when a change to it loosens the rules."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.decision.labels.sampling import list_rates_for
from evalgate.decision.rule_changes import diff_rulesets
from evalgate.model.ruleset import Ruleset
from evalgate.model.sample_rates import find_rate
from harness import GRADED

CASES = [{"id": f"{region}-{n}", "scope": {"region": region}} for region in ("eu", "us") for n in range(20)]
US = {"region": "us"}


def ruleset(sample):
    return GRADED | {"review": {"sample": sample}}


def queue(project, sample):
    project.define(CASES, ruleset(sample))
    return [(item["case"], item["criterion"]) for item in project.json("review", "queue", "v1")["items"]]


@pytest.fixture
def sampled(project):
    project.define(CASES)
    project.run("v1", {case["id"]: "Fine." for case in CASES})
    return project


def test_each_criterion_and_scope_is_drawn_at_its_own_rate(sampled):
    def counts(*entries):
        return Counter((case[:2], criterion) for case, criterion in queue(sampled, list(entries)))

    assert queue(sampled, [{"rate": "20%"}]) == queue(sampled, 0.2)
    assert counts({"rate": 0.1}, {"scope": {"Region": "US"}, "rate": 0.5}) == {("eu", "case"): 2, ("us", "case"): 10}
    assert counts({"criterion": "tidy", "scope": US, "rate": 0.01}) == {("us", "tidy"): 1}
    closer_look = counts({"rate": 0.1}, {"criterion": "safe", "scope": US, "rate": 1})
    assert closer_look == {("eu", "case"): 2, ("us", "right"): 2, ("us", "safe"): 20}
    # A lower rate never adds a question.
    assert counts({"rate": 0.5}, {"criterion": "safe", "rate": 0.1}).total() == 20
    assert counts({"rate": 0.5}, *({"criterion": name, "rate": 0.1} for name in ("safe", "right"))).total() == 4


def test_rules_still_run_on_every_case(project):
    project.define(CASES, ruleset([{"rate": 1}, {"criterion": "safe", "rate": 0}]))
    project.run("v1", {case["id"]: "critical" for case in CASES})
    assert set(project.terminals("v1").values()) == {"CRITICAL_WRONG"}


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        (20, "review.sample: is a share from 0 to 1"),
        ({"safe": 0.1}, "must be a share, or a list such as"),
        ([{"criterion": "saf", "rate": 0.1}], "Did you mean `safe`?"),
        ([{"criterion": "safe"}], "sample[0].rate: is missing"),
        ([{"scope": US, "rate": 0.1}, {"scope": {"region": "US"}, "rate": 1}], "same criterion and scope"),
    ],
)
def test_a_bad_sample_is_refused(project, sample, message):
    project.define(CASES, ruleset(sample))
    assert message in project.refused("validate")


def test_a_scope_without_cases_gets_a_warning(project):
    project.define(CASES, ruleset([{"scope": US, "rate": 1}, {"scope": {"region": "usa"}, "rate": 1}]))
    [warning] = project.json("validate")["warnings"]
    assert "matches no case. Did you mean `region=us`?" in warning["message"]


def changes(old, new):
    found = diff_rulesets(Ruleset.model_validate(ruleset(old)), Ruleset.model_validate(ruleset(new)))
    return [(str(change.effect), change.text) for change in found]


def test_a_change_is_described_by_its_effect():
    general = {"rate": 0.2}
    assert [effect for effect, _ in changes(0.2, [general])] == ["neutral"]
    assert changes(0.2, [general, {"criterion": "safe", "rate": 0.05}]) == [
        ("loosens", "is lowered from 0.2 to 0.05 for `safe`")
    ]
    assert changes([general, {"scope": US, "rate": 0.5}], 0.3) == [
        ("loosens", "is lowered from 0.5 to 0.3 in `region=us`"),
        ("tightens", "is raised from 0.2 to 0.3"),
    ]
    assert changes([general, {"criterion": "tidy", "rate": 0.05}], 0.2)[0][0] == "loosens"
    countless = [{"scope": {f"key{n}": "x"}, "rate": 1} for n in range(13)]
    assert changes(countless, countless[1:])[0][0] == "loosens"


ENTRIES = st.dictionaries(
    st.tuples(st.sampled_from([None, "safe", "tidy"]), st.sampled_from(["", "eu", "us"]), st.sampled_from(["", "a"])),
    st.sampled_from([0, 0.1, 0.5]),
    max_size=4,
).map(
    lambda rates: [
        {"criterion": name, "scope": {k: v for k, v in (("region", region), ("plan", plan)) if v}, "rate": rate}
        for (name, region, plan), rate in rates.items()
    ]
)


@settings(max_examples=30)
@given(ENTRIES, ENTRIES)
def test_a_change_loosens_exactly_if_some_case_is_sampled_less(old, new):
    def rates(sample):
        rules = Ruleset.model_validate(ruleset(sample))
        scopes = [(f"region={region}", f"plan={plan}") for region in ("eu", "us", "cn") for plan in "ab"]
        return [find_rate(list_rates_for(rules, name), name, scope) for name in rules.criteria for scope in scopes]

    is_lower = any(after < before for before, after in zip(rates(old), rates(new), strict=True))
    assert any(effect == "loosens" for effect, _ in changes(old, new)) == is_lower
    assert rates(new) == rates(new[::-1])


def test_under_base_a_lower_rate_needs_a_signoff(sampled):
    sampled.define(CASES, ruleset(0.2))
    sampled.commit()
    sampled.git("checkout", "-qb", "change")
    sampled.define(CASES, ruleset([{"rate": 0.2}, {"scope": US, "rate": 0}]))
    sampled.commit()
    view = sampled.json("gate", "v1", "--base", "main", "--stage", "merge")
    assert view["verdict"] == "REVIEW_REQUIRED"
    assert [change["effect"] for change in view["ruleset_change"]["changes"]] == ["loosens"]
