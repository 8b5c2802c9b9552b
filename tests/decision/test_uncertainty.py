"""Intervals, against SciPy and statsmodels and against how often they hold the truth."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.proportion import proportion_confint

from evalgate.decision.figures.intervals import Z, estimate_rate, paired_change_interval, student_t_critical
from evalgate.shared import interval_phrases
from harness import criterion


def singles(n, of):
    return Counter({(1, 1): n, (0, 1): of - n})


def robust(values, groups):
    """The mean, with statsmodels' cluster-robust standard error."""
    fit = OLS(values, [1.0] * len(values)).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
    return fit.bse[0], tuple(fit.conf_int()[0])


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 11, 30, 100_000])
def test_students_percentile(freedom):
    assert student_t_critical(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.0013)


@pytest.mark.parametrize(("n", "of"), [(1, 2), (8, 10), (1, 480), (474, 480)])
def test_independent_cases_get_wilsons_interval(n, of):
    found = estimate_rate(singles(n, of), "case", "document")
    assert found.interval == pytest.approx(proportion_confint(n, of, method="wilson"))
    assert (found.independent, found.by) == (pytest.approx(found.interval), None)


def test_zero_is_bounded_by_case_and_by_document():
    found = estimate_rate(Counter({(0, 40): 12}), "case", "document")
    for interval, size in ((found.independent, 480), (found.interval, 12)):
        assert interval == pytest.approx(tuple(stats.binomtest(0, size, alternative="less").proportion_ci()))
    said = "none seen in 480 cases; the true rate may be up to 0.62% if the cases are independent, or 22.1% by document"
    assert interval_phrases.format_estimate(found) == said
    assert estimate_rate(Counter({(40, 40): 12}), "case", "document").interval == pytest.approx(
        (1 - found.interval[1], 1)
    )


def test_a_tiny_bound_is_not_shown_as_zero():
    assert "up to 0.003% if" in interval_phrases.format_estimate(estimate_rate(singles(0, 100_000), "case", "case"))


def test_clustered_cases_get_wilsons_interval_at_the_size_that_the_robust_error_implies():
    documents = [(38, 40), (20, 35), (40, 40), (25, 45), (39, 40), (30, 30), (41, 50), (33, 40)]
    values = [float(k < n) for n, of in documents for k in range(of)]
    error, _ = robust(values, [place for place, (_, of) in enumerate(documents) for _ in range(of)])
    share = sum(values) / len(values)
    size = share * (1 - share) / error**2 * (Z / stats.t.ppf(0.975, 7)) ** 2
    expected = proportion_confint(share * size, size, method="wilson")
    assert estimate_rate(Counter(documents), "case", "document").interval == pytest.approx(expected, abs=1e-4)


def test_a_large_paired_interval_is_that_of_the_clustered_t_test():
    draw = random.Random(1)
    documents = [draw.choices((-1, 0, 1), (1, 6, draw.choice((0.2, 5))), k=8) for _ in range(600)]
    moves = [move for document in documents for move in document]
    found = paired_change_interval(Counter((sum(document), 8) for document in documents), sum(map(abs, moves)))
    assert found == pytest.approx(robust(moves, [place // 8 for place in range(len(moves))])[1], abs=5e-4)
    alone = paired_change_interval(Counter((move, 1) for move in moves), sum(map(abs, moves)))
    assert alone == pytest.approx(tuple(stats.ttest_1samp(moves, 0).confidence_interval()), abs=5e-4)


def test_the_intervals_hold_the_truth_where_those_for_independent_cases_do_not():
    draw, held = random.Random(2), Counter()
    for _ in range(1000):
        shares = [draw.betavariate(8, 2) for _ in range(12)]
        found = estimate_rate(
            Counter((sum(draw.random() < p for _ in range(40)), 40) for p in shares), "case", "document"
        )
        moves = [draw.choices((-1, 0, 1), (0.1, p - 0.1 * p, 0.9 - 0.9 * p), k=40) for p in shares]
        change = paired_change_interval(
            Counter((sum(one), 40) for one in moves), sum(abs(m) for one in moves for m in one)
        )
        held["clustered"] += found.interval[0] <= 0.8 <= found.interval[1]
        held["independent"] += found.independent[0] <= 0.8 <= found.independent[1]
        held["paired"] += change[0] <= 0.08 <= change[1]
    assert min(held["clustered"], held["paired"]) >= 930
    assert held["independent"] < 750


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)).filter(any), min_size=1, max_size=12))
def test_an_interval_holds_its_rate_and_clusters_never_narrow_it(documents):
    found = estimate_rate(Counter((hits, hits + misses) for hits, misses in documents), "case", "document")
    ends = [0, found.interval[0], found.independent[0], found.rate.n / found.rate.of]
    ends += [found.independent[1], found.interval[1], 1]
    assert ends == pytest.approx(sorted(ends))


def test_each_rate_keeps_its_unit_and_excluded_cases_are_in_none(project):
    def answer(*claims):
        return {"claims": [{"text": "So.", "type": t, "citations": [{"source": "A"}] * cited} for t, cited in claims]}

    cases = [{"id": name, "document": name[0]} for name in ("a1", "a2", "b1", "b2")]
    ruleset = {"answer": {"format": "json"}, "criteria": {"c": criterion("major", "citation.present", "output.json")}}
    project.define(cases, ruleset, [{"id": "A", "text": "So."}])
    answers = {
        "a1": answer(("fact", 1), ("Commitment", 1)),
        "a2": answer((None, 1)),
        "b1": answer(("commitment", 0), ("hunch", 1)),
    }
    project.run("r", answers)
    view = project.json("slices", "r")
    rates = {name: tuple(found["rate"].values()) for name, found in view["intervals"].items()}
    assert {name: rate for name, rate in rates.items() if rate[2] != "case" or name == "correct"} == {
        "correct": (2, 3, "case"),
        "checks_passed": (5, 6, "check"),
        "claim_support": (4, 5, "claim"),
        "claim_support.fact": (2, 2, "claim"),
        "claim_support.commitment": (1, 2, "claim"),
        "claim_support.other": (1, 1, "claim"),
        "documents_ready": (1, 2, "document"),
    }
    assert view["metrics"] == {name: view["intervals"][name]["rate"] for name in view["metrics"]}
    assert [view["intervals"]["claim_support"][key] for key in ("clusters", "by")] == [2, "document"]


def test_check_gate_compare_and_the_report_state_their_intervals(project):
    cases = [{"id": f"c{n}", "document": f"d{n % 4}", "slices": {"topic": f"t{n % 2}"}} for n in range(20)]
    project.define(cases)
    fine = {case["id"]: "fine" for case in cases}
    project.run("old", {case: "major" if case in ("c0", "c1") else "fine" for case in fine if case != "c2"})
    project.run("new", fine)
    project.cli("report", "new", "--baseline", "old", "-o", "report.md")
    report = (project.root / "report.md").read_text()
    for said in (project.cli("check", "new").text, project.cli("gate", "new").text, report):
        assert (
            "none seen in 20 cases; the true rate may be up to 13.9% if the cases are independent, or 52.7% by document"
            in said
        )
        assert "20 of 20 cases (100%); 95% interval 47.2% to 100% by document" in said
    assert "| topic=t0 | 10 of 10 cases (100%); 95% interval 22.3% to 100% by document |" in report
    moved = project.json("compare", "old", "new")["difference"]
    assert (moved["change"], moved["pairs"], moved["clusters"]) == (2 / 19, 19, 4)
    assert moved["interval"][0] < 0 < moved["change"] < moved["interval"][1]
    for said in (project.cli("compare", "old", "new").text, report):
        assert "+10.5 points on 19 shared cases; 95% interval -" in said


def test_no_bound_is_given_for_what_nothing_looked_for_and_undecided_cases_stand_beside_one(project):
    project.define("ab", {"criteria": {"apt": criterion("major", grader="expert", rubric="It is apt.")}})
    project.run("r", {"a": "fine", "b": "fine"})
    assert not project.json("check", "r")["measures"]["intervals"].keys() & {"critical", "flaky"}
    project.define("ab", {"criteria": {"apt": criterion("critical", grader="expert", rubric="It is apt.")}})
    assert "if the cases are independent; 2 undecided" in project.cli("check", "r", status=1).text
