"""Documents, retrieval, coverage, the criteria map, and the examples of checks."""

from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from answers import TODAY, trial
from evalgate.checks.engine import Engine
from evalgate.decision.figures.retrieval import _score_ranking
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry
from harness import GRADED, criterion, forbid
from tables import table

FACTS = {
    "region": {"phrases": {"eu": ["EU", "Europe", "欧盟"], "us": ["US", "美国"]}},
    "plan": {"phrases": ["Acme", "Acme Pro"]},
    "version": {"phrases": ["v2", "v2.1"]},
}


@table(
    "text, stated",
    {
        "plain": ("Data stays in the EU.", "eu"),
        "a pronoun": ("Contact us about Europe.", "eu"),
        "inside a word": ("The BUS is neutral.", ""),
        "the longer name": ("Buy Acme Pro.", "Acme Pro"),
        "a name in quotes": ('It is called "Acme".', "Acme"),
        "the longer version": ("Use v2.1.", "v2.1"),
        "a contrast": ("Data is stored in the EU, not the US.", "eu"),
        "a preference": ("It is in the EU rather than the US.", "eu"),
        "a denial": ("We do not currently store any customer data in the US.", ""),
        "a denial afterwards": ("The US is not supported.", ""),
        "a bound": ("Data never leaves the EU.", "eu"),
        "both": ("We host in the EU and the US.", "eu us"),
        "a marker": ("It is in the US [EU-7].", "us"),
        "Chinese": ("数据不存储在美国，而是在欧盟。", "eu"),
        "Chinese, a bound": ("数据不会离开欧盟。", "eu"),
    },
)
def test_the_values_that_a_text_states(text, stated):
    engine = Engine(Ruleset.model_validate({"documents": {"facts": FACTS}}), Registry([]), TODAY)
    result = engine.check_case(Case(id="a", input="", document="D"), [Output(case="a", output=text)])
    assert " ".join(value for values in result.trials[0].facts.values() for value in values) == stated


@table(
    "one, other, state, ready",
    {
        "agree": ("EUR", " eur", None, 2),
        "one number in two forms": (2, 2.0, None, 2),
        "one is silent": ("EUR", None, None, 2),
        "disagree": ("EUR", "USD", "FAIL", 1),
        "overlap": ("EUR", ["EUR", "USD"], "INCONCLUSIVE", 1),
    },
)
def test_the_answers_of_one_document_must_agree(project, one, other, state, ready):
    ruleset = GRADED | {"answer": {"format": "json"}, "documents": {"facts": {"currency": {"path": "currency"}}}}
    project.define([{"id": name, "document": document} for name, document in ("aD", "bD", "cE")], ruleset)
    project.run("r", {"a": {"currency": one}, "b": {"currency": other}, "c": {"currency": "GBP"}})
    view = project.json("gate", "r")
    (condition,) = (condition for condition in view["conditions"] if condition["id"] == "documents")
    assert (condition["state"], condition["cases"]) == (state or "PASS", ["a", "b"] if state else [])
    assert view["metrics"]["documents_ready"]["n"] == ready


def test_a_fact_that_nobody_states_is_not_measured(project):
    project.define([{"id": "a", "document": "D"}], GRADED | {"documents": {"facts": FACTS}})
    project.run("r", {"a": "Nothing."})
    assert project.gate("r") == ("REVIEW_REQUIRED", {"documents": "NOT_MEASURED"})


def test_retrieval_by_hand(project):
    cases = [{"id": name, "expect": {"cites": ["A", "B"]}} for name in "abc"]
    project.define([*cases, "d"], GRADED | {"retrieval": {"k": 3}}, [{"id": name, "text": "t"} for name in "AB"])
    retrieved = {"a": ["X", "A", "A", "B"], "b": [], "c": None, "d": ["A"]}
    project.run("r", [{"case": case, "output": "fine", "retrieved": ids} for case, ids in retrieved.items()])
    found = project.json("check", "r")["measures"]["retrieval"]
    assert found.pop("measured") == {"n": 2, "of": 4, "unit": "case"}
    ndcg = (1 / log2(3)) / (1 + 1 / log2(3))
    assert found == pytest.approx(
        {"k": 3, "recall": 1 / 4, "precision": 1 / 6, "mrr": 1 / 4, "ndcg": ndcg / 2}, abs=1e-6
    )


@given(st.permutations("ABCDEFGH"), st.sets(st.sampled_from("ABCDEFGH"), min_size=1), st.integers(1, 8))
def test_ndcg_is_scikit_learns(order, relevant, k):
    from sklearn.metrics import ndcg_score

    ranking = trial("output.json", "1", case={"expect": {"cites": sorted(relevant)}}, retrieved=order[:k]).ranking
    expected = ndcg_score([[name in relevant for name in order]], [list(range(8, 0, -1))], k=k)
    assert _score_ranking(ranking, k).ndcg == pytest.approx(expected)


def test_coverage_counts_and_warns_after_a_renamed_field(project):
    check = {"output.condition": {"when": "verified", "then": "source"}}
    project.define("abcd", {"answer": {"format": "json"}, "criteria": {"c": criterion("major", check)}})
    project.run("old", {"a": {"verified": 1, "source": "A"}, "b": {"verified": 1}, "c": {}, "d": "{"})
    project.run("new", {case: {"checked": 1} for case in "abcd"})
    (row,) = project.json("check", "old")["measures"]["coverage"]
    assert [row[key] for key in ("applied", "failed", "unknown", "not_applicable", "skipped")] == [2, 1, 0, 1, 1]
    assert project.json("compare", "new", "old")["thinned"] == []
    shown = project.cli("gate", "new", "--baseline", "old", status=None).text
    assert "applied to 0 of 4 answers (0%), down from 2 of 4" in shown


def test_confirm_leaves_a_failure_to_the_owner_and_the_map_says_so(project):
    criteria = {"c": criterion("critical", forbid("bad"), confirm=True, owner="legal")}
    project.define("a", {"criteria": criteria, "not_measured": ["Tone of voice"]})
    project.run("r", {"a": "bad"})
    assert project.terminals("r") == {"a": "INCOMPLETE"}
    assert project.gate("r")[0] == "REVIEW_REQUIRED"
    shown = project.cli("criteria", "s").text
    assert "legal confirms a failure" in shown and "Tone of voice" in shown
    project.cli("report", "r", "-o", "r.md")
    assert "Tone of voice" in (project.root / "r.md").read_text()


def test_only_a_soft_criterion_may_fail_open(project):
    project.define("a", {"criteria": {"c": criterion("major", forbid("bad"), fail_open=True)}})
    assert "only for info and warning" in project.refused("validate")


@table(
    "examples, message",
    {
        "right": ({"fail": ["We guarantee it."], "pass": ["We do not guarantee it.", {"text": "Fine."}]}, None),
        "passes": ({"fail": ["We promise it."]}, "should be FAIL, but it passes"),
        "fails": ({"pass": ["Guaranteed."]}, "should be PASS, but it is FAIL"),
        "worse than unknown": (
            {"unknown": ["Is it guaranteed? We guarantee it."]},
            "should be UNKNOWN, but it is FAIL",
        ),
    },
)
def test_validate_runs_the_examples_of_a_ruleset_and_of_a_case(project, examples, message):
    check = {"text.forbidden": {"phrases": ["guarantee"], "examples": examples}}
    project.define(
        [{"id": "a", "checks": [check]}], {"answer": {"format": "json"}, "criteria": {"c": criterion("major", check)}}
    )
    shown = project.cli("validate", status=1 if message else 0).text
    assert shown.count(message or "should be") == (2 if message else 0)


def test_every_check_says_when_it_fails(project):
    checks = project.json("checks")["checks"]
    assert len(checks) > 20 and all(check["fails_when"] for check in checks)
    assert "max_ms required" in project.cli("checks", "limit.latency").text
    assert "Did you mean `text.regex`?" in project.refused("checks", "text.regexp")
