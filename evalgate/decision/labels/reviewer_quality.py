"""How each reviewer has done over all runs of a suite. A flag asks for a talk, and bears on no verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.model.labels import Purpose, Review
from evalgate.model.verdict import Rate

RECENT = 10
"""A flag looks at this many of a reviewer's latest anchors, or timed labels."""
ENOUGH = 5
"""Fewer timings than this say nothing of a pace."""
PACE_FACTOR = 3
"""How many times faster or slower than usual is flagged."""


@dataclass(frozen=True, slots=True)
class ReviewerQuality:
    labels: int
    anchors: Rate
    """Those given their known verdict."""
    relabels: Rate
    """Second looks that gave the first label again."""
    median_minutes: float | None
    recent_pace: float | None
    """The time that their latest labels took, as a multiple of the usual time for the same criteria."""
    flags: tuple[str, ...]


def by_reviewer(ledger: EvidenceLog) -> dict[str, ReviewerQuality]:
    """A missed anchor or relabel counts even once it is corrected."""
    labels = [review for review in ledger.current if review.purpose is Purpose.LABEL and not review.adjudication]
    tests = [review for review in ledger.all(Review) if review.purpose is not Purpose.LABEL and review.expected]
    return {name: _quality(name, labels, tests) for name in sorted({review.reviewer for review in labels + tests})}


def _quality(name: str, labels: list[Review], tests: list[Review]) -> ReviewerQuality:
    anchors = [review for review in tests if review.reviewer == name and review.purpose is Purpose.ANCHOR]
    relabels = [review for review in tests if review.reviewer == name and review.purpose is Purpose.RELABEL]
    own = [review for review in labels if review.reviewer == name]
    minutes = [review.minutes for review in own if review.minutes is not None]
    recent = _latest([review for review in own if review.minutes is not None])
    pace = _pace(recent, labels)
    return ReviewerQuality(
        labels=len(own),
        anchors=_as_expected(anchors, "anchor"),
        relabels=_as_expected(relabels, "relabel"),
        median_minutes=median(minutes) if minutes else None,
        recent_pace=pace,
        flags=tuple(_flags(_as_expected(_latest(anchors), "anchor"), pace, _pace(recent, own))),
    )


def _flags(anchors: Rate, pace: float | None, own_pace: float | None) -> Iterator[str]:
    """To be slow takes a change in oneself too, or a colleague's haste would flag the careful reviewer."""
    if anchors.of - anchors.n >= 2 and anchors.against(0.8) <= 0:
        yield "anchors"
    if pace is not None and pace * PACE_FACTOR < 1:
        yield "fast"
    if min(pace or 0, own_pace or 0) > PACE_FACTOR:
        yield "slow"


def _latest(reviews: Sequence[Review]) -> list[Review]:
    """The rows of one file share their time, so they are taken or left together."""
    times = sorted(review.at for review in reviews)[-RECENT:]
    return [review for review in reviews if review.at >= times[0]]


def _pace(recent: list[Review], labels: list[Review]) -> float | None:
    """The usual time is the median of the other labels on the same criterion."""
    taken, others = {review.id for review in recent}, dict[str, list[float]]()
    for review in labels:
        if review.minutes and review.id not in taken:
            others.setdefault(review.criterion, []).append(review.minutes)
    usual = {criterion: median(minutes) for criterion, minutes in others.items() if len(minutes) >= ENOUGH}
    ratios = [(review.minutes or 0) / usual[review.criterion] for review in recent if review.criterion in usual]
    return median(ratios) if len(ratios) >= ENOUGH else None


def _as_expected(reviews: Sequence[Review], unit: str) -> Rate:
    return Rate(sum(review.verdict is review.expected for review in reviews), len(reviews), unit)
