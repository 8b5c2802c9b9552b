"""Compares a share in one period with the same share in the period before, and says whether it really moved."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import hypot

from evalgate.decision.audit.period import Period
from evalgate.decision.figures.intervals import Clusters, Estimate, Interval, estimate_rate
from evalgate.decision.work_log import AnswerHistory
from evalgate.model.outcomes import GRADES, Action
from evalgate.model.verdict import Rate

Units = Iterable[tuple[str, bool]]
"""For each unit, the name of its cluster (a case or a document), and whether it counts towards the share."""


@dataclass(frozen=True, slots=True)
class Drift:
    """A share in the audited period and in the one before. The fields are JSON keys."""

    now: Rate
    before: Rate
    change: float | None
    """None if either period has nothing to count."""
    interval: Interval | None
    """The 95% interval of the change."""
    drifted: bool
    """Whether that interval leaves out zero."""


def measure_drift(now: Units, before: Units, unit: str) -> Drift:
    """Return the change between two shares, with Newcombe's interval from each one's clustered interval."""
    new = _estimate(now, unit)
    old = _estimate(before, unit)
    if not new or not old:
        nothing = Rate(0, 0, unit)
        return Drift(new.rate if new else nothing, old.rate if old else nothing, None, None, drifted=False)
    new_share = new.rate.n / new.rate.of
    old_share = old.rate.n / old.rate.of
    change = new_share - old_share
    low = change - hypot(new_share - new.interval[0], old.interval[1] - old_share)
    high = change + hypot(new.interval[1] - new_share, old_share - old.interval[0])
    return Drift(new.rate, old.rate, change, (low, high), drifted=low > 0 or high < 0)


def measure_outcome_drift(answers: Sequence[AnswerHistory], period: Period) -> dict[Action, Drift]:
    """Return the drift in the share of answers with each grade, or nothing if neither period has an answer.

    An answer belongs to the period of its first event, and counts at its worst grade.
    """
    now = [answer for answer in answers if answer.events[0].happened.date() in period]
    previous = period.previous()
    before = [answer for answer in answers if answer.events[0].happened.date() in previous]
    if not now and not before:
        return {}
    return {grade: measure_drift(_with_grade(now, grade), _with_grade(before, grade), "answer") for grade in GRADES}


def _with_grade(answers: Sequence[AnswerHistory], grade: Action) -> Units:
    return [(answer.document, answer.grade is grade) for answer in answers]


def _estimate(units: Units, unit: str) -> Estimate | None:
    sizes = Counter[str]()
    counted = Counter[str]()
    for cluster, counts in units:
        sizes[cluster] += 1
        counted[cluster] += counts
    return estimate_rate(Clusters((counted[cluster], size) for cluster, size in sizes.items()), unit, "cluster")
