"""Matched baselines: the pairs, their observed difference, the balance of the traits, and the warnings."""

import json
from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from evalgate.decision.baselines.comparison import compare_matched
from evalgate.decision.baselines.timing import describe_timing_difference
from evalgate.decision.figures.paired_mean import paired_mean_interval
from evalgate.decision.work_log import WorkLog
from evalgate.model.outcomes import Event
from harness import GRADED

START = datetime(2026, 7, 1, tzinfo=UTC)
HEADING = {"format": 1, "kind": "event", "suite": "s", "run": {"name": "r", "digest": "sha256:" + "0" * 64}}


def document(name, hours, timing=None, **traits):
    """One whose name begins with `a` is assisted. Without hours, it is still open."""
    row = {"document": name, "arm": "assisted" if name.startswith("a") else "baseline"}
    rows = [row | {"action": "assigned", "at": START.isoformat(), "traits": traits, "timing": timing}]
    if hours is not None:
        rows.append(row | {"action": "ready", "at": (START + timedelta(hours=hours)).isoformat()})
    return rows


def work(*documents):
    return WorkLog(Event.model_validate(row | HEADING | {"happened": row["at"]}) for rows in documents for row in rows)


def names(matched):
    return [(pair.assisted, pair.baseline) for pair in matched.pairs]


@pytest.mark.parametrize("count", [2, 3, 4, 5, 12, 301])
def test_the_interval_is_scipys(count):
    from scipy.stats import ttest_rel

    random = Random(count)
    assisted, baseline = ([random.uniform(5, 30) for _ in range(count)] for _ in range(2))
    interval = paired_mean_interval([one - other for one, other in zip(assisted, baseline, strict=True)])
    assert interval == pytest.approx(tuple(ttest_rel(assisted, baseline).confidence_interval()), abs=1e-8)


def test_pairs_that_all_differ_alike_give_no_interval():
    matched = compare_matched(work(document("a1", 3), document("a2", 3), document("b1", 8), document("b2", 8)), {})
    assert (matched.observed_difference.mean, matched.observed_difference.interval) == (-5, None)


@pytest.mark.parametrize("seed", range(20))
def test_there_are_as_many_pairs_as_the_rules_allow_whatever_the_times_and_the_order(seed):
    from scipy.optimize import linear_sum_assignment

    random = Random(seed)
    traits = {
        f"{arm}{n}": {"region": random.choice("xy"), "size": random.randint(1, 12)} for arm in "ab" for n in range(9)
    }

    def fits(one, other):
        return traits[one]["region"] == traits[other]["region"] and abs(traits[one]["size"] - traits[other]["size"]) < 3

    def pair():
        documents = [document(name, random.randint(1, 40), **traits[name]) for name in random.sample(list(traits), 18)]
        return compare_matched(work(*documents), {"region": "same", "size": "2"})

    matched = pair()
    allowed = [[fits(f"a{row}", f"b{column}") for column in range(9)] for row in range(9)]
    best = zip(*linear_sum_assignment(allowed, maximize=True), strict=True)
    assert len(matched.pairs) == sum(allowed[row][column] for row, column in best)
    assert all(fits(*one) for one in names(matched))
    listed = [name for one in names(matched) for name in one] + [one.document for one in matched.unmatched]
    assert sorted(listed) == sorted(traits)
    assert names(pair()) == names(matched)


def test_the_closest_are_paired_and_each_other_document_has_its_reason():
    matched = compare_matched(
        work(
            document("a1", 10, region="EU", size=100, due="2026-07-11", team="x"),
            document("b1", 16, region="eu", size="98.0", due=10, team="y"),
            document("b2", 11, region="eu", size=80, due=10),
            document("a2", 10, region="eu", size=200, due=10),
            document("a3", 10, region="us", size=100, due=10),
            document("a4", 10, region="eu"),
            document("a5", 10, region="eu", size="large", due=10),
            document("a6", None, region="eu", size=80, due=10),
            [{"document": "a7", "action": "accept", "answer": "q", "reviewer": "r", "at": START.isoformat()}],
        ),
        {"region": "same", "size": "20%", "due": "1", "team": "any"},
    )
    assert names(matched) == [("a1", "b1")]
    assert {one.document: one.reason for one in matched.unmatched if one.arm == "assisted"} == {
        "a2": "the nearest baseline document differs too much in size (200 against 98)",
        "a3": "no finished baseline document has region us",
        "a4": "no event gives its size or due",
        "a5": "its size is `large`, which is neither a plain number nor a date",
        "a6": "it is not ready yet",
        "a7": "it was not timed",
    }
    assert matched.unmatched[-1].reason == "each comparable assisted document is in another pair"
    assert (matched.observed_difference.mean, matched.observed_difference.interval) == (-6, None)
    assert (matched.matched["assisted"].n, matched.matched["assisted"].of) == (1, 7)
    assert "still differ in" in matched.warnings[0] and "team" in matched.warnings[0]
    assert "Not ready, and in no pair: 1 document" in matched.warnings[1]


def test_the_balance_is_given_before_and_after_matching():
    sizes = {"a1": 10, "a2": 30, "b1": 12, "b2": 30, "b3": 90}
    [row] = compare_matched(
        work(*(document(name, 5, size=size) for name, size in sizes.items())), {"size": "5"}
    ).balance
    scale = ((100 + (32**2 + 14**2 + 46**2) / 3) / 2) ** 0.5
    assert (row.before.assisted, row.before.baseline, row.after.baseline) == (20, 44, 21)
    assert row.before.standardised_difference == pytest.approx(-24 / scale, abs=1e-6)
    assert row.after.standardised_difference == pytest.approx(-1 / scale, abs=1e-6)


@pytest.mark.parametrize(
    ("assisted", "baseline", "hours", "guess", "expected"),
    [
        ("Log", "log", 8, True, None),
        ("log", "timesheet", 8.1, False, "assisted by log, baseline by timesheet"),
        ("log", None, 8.1, False, "baseline by an unstated method"),
        (None, None, 8, False, None),
        (None, None, 8.1, True, None),
        (None, None, 8.5, True, "only the baseline cycles are all in quarter hours"),
        (None, None, 48, True, "only the baseline cycles are all in whole days"),
    ],
)
def test_a_difference_in_timing_is_noticed(assisted, baseline, hours, guess, expected):
    documents = [document("a", 7.1, assisted), *(document(f"b{n}", hours, baseline) for n in range(4))]
    found = describe_timing_difference(work(*documents), guess=guess)
    assert expected in found if expected else found is None


SHEET = """document,action,at,arm,Region,traits.Deal size,timing
zqa1,assigned,2026-07-01T09:00Z,assisted,eu,"80,5",log
zqa1,ready,2026-07-01T19:00Z,assisted,,,
zqa2,assigned,2026-07-02T09:00Z,assisted,us,"4,000",log
zqa2,ready,2026-07-02T15:00Z,assisted,,,
zqb1,assigned,2026-06-01T09:00Z,baseline,EU,84,timesheet
zqb1,ready,2026-06-01T23:00Z,baseline,,,
zqb2,assigned,2026-06-02T09:00Z,baseline,us,4100,timesheet
zqb2,ready,2026-06-02T21:00Z,baseline,,,
zqb3,assigned,2026-06-03T09:00Z,baseline,asia,41,timesheet
zqb3,ready,2026-06-03T21:00Z,baseline,,,
"""


def test_from_a_sheet_to_the_summary_and_the_reports(project):
    project.define("a", GRADED | {"outcomes": {"match": {"region": "same", "deal size": "10%"}}})
    project.run("r", {"a": "fine"})
    bare = "".join(",".join(line.split(",")[:4]) + "\n" for line in SHEET.splitlines())
    project.cli("outcomes", "import", "r", project.write("../events.csv", bare))
    assert "With no pair, there is no observed difference" in project.cli("outcomes", "summary", "r").text
    sheet = project.write("../events.csv", SHEET)
    assert [project.json("outcomes", "import", "r", sheet)["amended"] for _ in range(2)] == [5, 0]
    assert "has region `eu` already" in project.refused(
        "outcomes", "import", "r", project.write("../other.csv", SHEET.replace(",eu,", ",us,"))
    )

    def report(suffix, *options):
        project.cli("report", "r", "-o", f"../report.{suffix}", *options)
        return (project.root.parent / f"report.{suffix}").read_text(encoding="utf-8").replace("\\", "")

    aggregate = report("html", "--audience", "aggregate")
    for text in (project.cli("outcomes", "summary", "r").text, report("md"), report("html"), aggregate):
        assert (
            "Observed difference in cycle, assisted minus baseline: mean -5.0 h (95% interval -17.7 to +7.7 h"
        ) in text
        assert "assisted by log, baseline by timesheet" in text
        assert ("zqb3" in text) == (text is not aggregate)
    assert "zq" not in json.dumps(json.loads(report("json", "--audience", "aggregate"))["outcomes"])
    assert project.json("verify")["ok"]


@pytest.mark.parametrize(
    ("match", "hint"), [({"size": "near"}, "is not a rule"), ([], "is empty"), ({"size": -1}, "20%")]
)
def test_a_rule_that_cannot_be_read_is_refused(project, match, hint):
    project.define("a", GRADED | {"outcomes": {"match": match}})
    assert hint in project.refused("validate")
