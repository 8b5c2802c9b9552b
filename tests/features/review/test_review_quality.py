"""Agreement between reviewers, and each one's anchors, relabels and pace."""

import krippendorff
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.agreement import agreement_by_criterion, alpha, kappa
from evalgate.decision.labels.consensus import ItemReviews
from evalgate.decision.labels.reviewer_quality import quality_by_reviewer
from evalgate.model.roster import Label
from panels import A, B, C, record, review, ruleset, ruling, start, verdict, vote
from tables import table

LABELS = st.sampled_from(Label)
WORDS = {"p": "pass", "f": "fail", "u": "unknown"}


@given(st.lists(st.tuples(LABELS, LABELS), max_size=30))
def test_kappa_is_scikit_learns(pairs):
    if len({label for pair in pairs for label in pair}) < 2:
        assert kappa(pairs) is None
    else:
        assert kappa(pairs) == pytest.approx(cohen_kappa_score(*([str(pair[n]) for pair in pairs] for n in (0, 1))))


@given(st.lists(st.lists(LABELS, max_size=5), max_size=20))
def test_alpha_is_the_krippendorff_packages(items):
    if len({label for item in items if len(item) > 1 for label in item}) < 2:
        assert alpha(items) is None
    else:
        coded = [[list(Label).index(label) for label in item] + [float("nan")] * (5 - len(item)) for item in items]
        raters = list(zip(*coded, strict=True))
        assert alpha(items) == pytest.approx(krippendorff.alpha(raters, level_of_measurement="nominal"))


def labelled(project, *items):
    """Each item is the labels of A, B and C as letters, with `-` for none. They are handed in last first."""
    start(project, ruleset(raters=2), [f"c{n}" for n in range(len(items))])
    lines = [
        vote(name, WORDS[letter], f"c{n}")
        for n, item in enumerate(items)
        for name, letter in zip((A, B, C), item, strict=False)
        if letter != "-"
    ]
    review(project, *reversed(lines))


def summary(project, run="r"):
    return project.json("review", "summary", run)["criteria"]["lawful"]


@table(
    "items, agreement, cohen, pooled",
    {
        "in full": (["pp", "ff"], (2, 2), 1, 1),
        "by chance": (["pp", "pf", "fp", "ff"], (2, 4), 0, 0.125),
        "opposed": (["pf", "fp"], (0, 2), -1, -0.5),
        "one label throughout": (["pp", "pp"], (2, 2), None, None),
        "one reviewer": (["p", "f"], (0, 0), None, None),
        "a third counts for alpha alone": (["ppf", "ff"], (2, 2), 1, 1 / 3),
        "the first two who labelled": (["-pp", "f-f"], (2, 2), 1, 1),
    },
)
def test_agreement(project, items, agreement, cohen, pooled):
    labelled(project, *items)
    found = summary(project)
    assert (found["agreement"]["n"], found["agreement"]["of"]) == agreement
    assert [found["kappa"], found["alpha"]] == pytest.approx([cohen, pooled])


def test_both_unknown_is_shown_apart(project):
    labelled(project, "uu", "uu", "pp", "pu")
    found = summary(project)
    assert (found["agreement"]["n"], found["both_unknown"]) == (3, 2)
    assert found["without_both_unknown"] == {"agreement": {"n": 1, "of": 2, "unit": "item"}, "kappa": 0}
    assert "both unknown 2; without them 1 of 2 items" in project.cli("review", "summary", "r").text


def test_rulings_give_the_causes_and_change_no_agreement(project):
    labelled(project, "pf", "fp", "pf", "pp")
    before = summary(project)
    review(project, *(ruling("pass", case=case, cause="rubric") for case in ("c0", "c1")), ruling("pass", case="c2"))
    assert summary(project) == before | {"rulings": 3, "causes": {"rubric": 2}}
    assert "rulings 3; causes: rubric 2" in project.cli("review", "summary", "r").text


def test_only_labels_that_hold_for_the_run_are_compared(project):
    labelled(project, "pf", "pf")
    review(project, vote(B, "pass", "c0"))
    project.run("next", {"c0": "Fine.", "c1": "Other."})
    assert summary(project, "next")["agreement"] == {"n": 1, "of": 1, "unit": "item"}


def test_a_relabel_is_no_part_of_agreement():
    votes = record(A, "fail", purpose="relabel", expected="pass"), record(A, "pass"), record(B, "pass")
    assert agreement_by_criterion({("a", "lawful"): ItemReviews(votes)})["lawful"].agreement.n == 1


@table(
    "labels, right, flags",
    {
        "all right": ("ffff", 4, ()),
        "one miss": ("p", 0, ()),
        "two misses": ("ffffffffpu", 8, ("anchors",)),
        "a fall after a good start": ("f" * 30 + "pp", 30, ("anchors",)),
        "misses long ago": ("ppp" + "f" * 10, 10, ()),
    },
)
def test_anchors(labels, right, flags):
    anchors = [record(A, WORDS[letter], n, purpose="anchor", expected="fail") for n, letter in enumerate(labels)]
    found = quality_by_reviewer(EvidenceLog(anchors))[A]
    assert (found.labels, found.anchors.n, found.anchors.of, found.flags) == (0, right, len(labels), flags)


def test_a_relabel_that_differed_counts_after_it_is_corrected():
    second = [record(A, label, purpose="relabel", expected="pass") for label in ("pass", "fail")]
    found = quality_by_reviewer(EvidenceLog([*second, record(A, "pass", supersedes=[second[1].id])]))[A]
    assert (found.labels, found.relabels.n, found.relabels.of) == (1, 1, 2)


@table(
    "own, others, pace, flags",
    {
        "steady": ([6] * 20, [], 1, ()),
        "faster than before": ([6] * 10 + [1.5] * 10, [], 0.25, ("fast",)),
        "faster than the others": ([1.5] * 5, [6] * 5, 0.25, ("fast",)),
        "at the limit": ([2] * 5, [6] * 5, 1 / 3, ()),
        "no time at all": ([0] * 5, [6] * 5, 0, ("fast",)),
        "slower than before": ([6] * 10 + [24] * 10, [], 4, ("slow",)),
        "only slower than the others": ([24] * 5, [6] * 5, 4, ()),
        "one long break": ([6] * 19 + [300], [], 1, ()),
        "too few of their own": ([1] * 4, [6] * 5, None, ()),
        "too few to compare with": ([1] * 5, [6] * 4, None, ()),
    },
)
def test_pace(own, others, pace, flags):
    timed = [record(name, "pass", n, minutes=m) for name, all_ in ((A, own), (B, others)) for n, m in enumerate(all_)]
    found = quality_by_reviewer(EvidenceLog(timed))[A]
    assert (found.recent_pace, found.flags) == (pytest.approx(pace), flags)


def test_a_quick_criterion_is_not_haste():
    slow = [record(B, "pass", n, minutes=9) for n in range(20)]
    quick = [record(name, "pass", n, minutes=1, criterion="tone") for name in (A, B) for n in range(5)]
    assert quality_by_reviewer(EvidenceLog(slow + quick))[A].recent_pace == 1


def test_a_flag_is_shown_and_bears_on_no_verdict(project):
    start(project, cases="abcde")
    review(project, *(vote(name, "pass", case, minutes=m) for name, m in ((A, 1), (B, 10)) for case in "abcde"))
    assert f"The latest labels of {A} took 10% of the usual time." in project.cli("review", "summary", "r").text
    assert verdict(project) == "PASS"
