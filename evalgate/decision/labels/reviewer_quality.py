"""Measures each reviewer's accuracy, consistency and pace over all runs of a suite, for `review summary`.

Two kinds of unmarked test are mixed into a reviewer's work. An anchor is a planted answer whose verdict is known. A
relabel shows them an answer that they have labelled before. A flag is a reason to talk to the reviewer, and affects no
verdict.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.model.labels import Purpose, Review
from evalgate.model.verdict import Rate

_RECENT_COUNT = 10
"""A flag looks at this many of a reviewer's latest anchors, or timed labels."""
_MIN_TIMINGS = 5
"""Fewer timings than this say nothing about a pace."""
_PACE_FACTOR = 3
"""A reviewer is flagged for being more than this many times faster or slower than usual."""
_MIN_MISSED_ANCHORS = 2
_POOR_ANCHOR_ACCURACY = 0.8
"""A reviewer is flagged for an accuracy this low or lower, if they missed at least `_MIN_MISSED_ANCHORS`."""


@dataclass(frozen=True, slots=True)
class ReviewerQuality:
    """One reviewer's figures. The fields are JSON keys."""

    labels: int
    anchors: Rate
    """The share of anchors to which they gave the known verdict."""
    relabels: Rate
    """The share of relabels to which they gave their first label again."""
    median_minutes: float | None
    recent_pace: float | None
    """The time that their latest labels took, as a multiple of the usual time for the same criteria."""
    flags: tuple[str, ...]
    """Any of `anchors`, `fast` and `slow`."""


def quality_by_reviewer(log: EvidenceLog) -> dict[str, ReviewerQuality]:
    """Return each reviewer's figures, by id. A missed anchor or relabel counts even after it is corrected."""
    labels = [review for review in log.current_reviews if review.purpose is Purpose.LABEL and not review.adjudication]
    tests = [review for review in log.all(Review) if review.purpose is not Purpose.LABEL and review.expected]
    reviewers = sorted({review.reviewer for review in labels + tests})
    return {reviewer: _measure_quality(reviewer, labels, tests) for reviewer in reviewers}


def _measure_quality(reviewer: str, all_labels: list[Review], all_tests: list[Review]) -> ReviewerQuality:
    own_tests = [review for review in all_tests if review.reviewer == reviewer]
    anchors = [review for review in own_tests if review.purpose is Purpose.ANCHOR]
    relabels = [review for review in own_tests if review.purpose is Purpose.RELABEL]
    own_labels = [review for review in all_labels if review.reviewer == reviewer]
    minutes = [review.minutes for review in own_labels if review.minutes is not None]
    recent_labels = _most_recent([review for review in own_labels if review.minutes is not None])
    pace = _relative_pace(recent_labels, all_labels)
    flags = _find_flags(
        recent_anchors=_accuracy(_most_recent(anchors), "anchor"),
        pace_against_all=pace,
        pace_against_self=_relative_pace(recent_labels, own_labels),
    )
    return ReviewerQuality(
        labels=len(own_labels),
        anchors=_accuracy(anchors, "anchor"),
        relabels=_accuracy(relabels, "relabel"),
        median_minutes=median(minutes) if minutes else None,
        recent_pace=pace,
        flags=tuple(flags),
    )


def _find_flags(recent_anchors: Rate, pace_against_all: float | None, pace_against_self: float | None) -> Iterator[str]:
    missed_anchors = recent_anchors.of - recent_anchors.n
    if missed_anchors >= _MIN_MISSED_ANCHORS and recent_anchors.compare_to(_POOR_ANCHOR_ACCURACY) <= 0:
        yield "anchors"
    if pace_against_all is not None and pace_against_all * _PACE_FACTOR < 1:
        yield "fast"
    # They must have slowed against their own record too, or a colleague's haste would flag a careful reviewer.
    if min(pace_against_all or 0, pace_against_self or 0) > _PACE_FACTOR:
        yield "slow"


def _most_recent(reviews: Sequence[Review]) -> list[Review]:
    """Return the latest reviews. The rows of one file share a timestamp, so they are taken or left together."""
    recent_times = sorted(review.at for review in reviews)[-_RECENT_COUNT:]
    return [review for review in reviews if review.at >= recent_times[0]]


def _relative_pace(recent: list[Review], labels: list[Review]) -> float | None:
    """Return the median ratio of the recent labels' time to the usual time, or None with too few timings.

    The usual time is the median among the other `labels` on the same criterion.
    """
    recent_ids = {review.id for review in recent}
    timings: dict[str, list[float]] = {}
    for review in labels:
        if review.minutes and review.id not in recent_ids:
            timings.setdefault(review.criterion, []).append(review.minutes)
    usual = {criterion: median(minutes) for criterion, minutes in timings.items() if len(minutes) >= _MIN_TIMINGS}
    ratios = [(review.minutes or 0) / usual[review.criterion] for review in recent if review.criterion in usual]
    return median(ratios) if len(ratios) >= _MIN_TIMINGS else None


def _accuracy(tests: Sequence[Review], unit: str) -> Rate:
    return Rate(sum(review.verdict is review.expected for review in tests), len(tests), unit)
