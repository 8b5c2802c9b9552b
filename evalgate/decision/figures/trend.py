"""Joins a suite's runs into a trend line of the share of correct cases.

Two runs are comparable only if they were measured alike: with the same cases, ruleset and sources. Where one of those
changed, the line breaks, unless there is a bridge: the same answers graded on both sides of the change. A bridge shows
how far the measurement alone shifted the figure, and that shift is taken out of the step. The ruleset is the suite's
file of checks and limits.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from evalgate.decision.figures.intervals import Estimate
from evalgate.model.verdict import CaseStatus, Rate

AnswerDigests = Mapping[str, str]
"""A digest of each answered case's outputs, keyed by a digest of the case's id and of what the system was given."""
_ChangedInputs = Callable[[str, str], tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Bridge:
    """The names of two runs with the same answers, one measured before a change and one after it."""

    before: str
    after: str
    shift: float
    """The change in the share of correct cases that the change in measurement alone caused."""


@dataclass(frozen=True, slots=True)
class TrendPoint:
    """One run in a trend: its figures, and how it connects to the previous point on the line."""

    run: str
    created: str
    terminals: dict[CaseStatus, int]
    """The number of cases with each status."""
    metrics: dict[str, Rate]
    intervals: dict[str, Estimate]
    changed: tuple[str, ...] = ()
    """Which of `cases`, `ruleset` and `sources` differ from the previous point on the line."""
    bridge: Bridge | None = None
    change: float | None = None
    """The change in the share of correct cases, less a bridge's shift. It is None where the line begins or breaks."""
    replays: str | None = None
    """The earlier run whose answers this one repeats. Such a run only serves as a bridge, and is not on the line."""
    provisional: int = 0
    """The number of cases that only a provisional judge has cleared."""

    @property
    def share(self) -> float:
        """Return the share of the run's cases that are correct, from 0 to 1."""
        return self.metrics["correct"].n / self.metrics["correct"].of


def connect_points(
    points: Sequence[TrendPoint], changed_inputs: _ChangedInputs, answers_of: Callable[[str], AnswerDigests]
) -> list[TrendPoint]:
    """Return the points with their `changed`, `bridge`, `change` and `replays` filled in.

    `points` has at least one run, oldest first, and each has a case that is not excluded. `changed_inputs` takes the
    names of two runs, and says which of the cases, ruleset and sources differ. `answers_of` takes the name of one.
    """
    run_names = [point.run for point in points]
    replayed_runs: dict[str, str] = {}
    previous = points[0]
    connected = [previous]
    for point in points[1:]:
        changed = changed_inputs(previous.run, point.run)
        bridge = _find_bridge(previous, point, points, changed_inputs, answers_of) if changed else None
        if bridge:
            older, newer = sorted((bridge.before, bridge.after), key=run_names.index)
            if (older, newer) != (previous.run, point.run):
                replayed_runs[newer] = older
        if point.run in replayed_runs:
            connected.append(replace(point, changed=changed, bridge=bridge, replays=replayed_runs[point.run]))
            continue

        if bridge:
            change = point.share - previous.share - bridge.shift
        elif changed:
            change = None
        else:
            change = point.share - previous.share
        connected.append(replace(point, changed=changed, bridge=bridge, change=change))
        previous = point
    return connected


def _find_bridge(
    old: TrendPoint,
    new: TrendPoint,
    points: Sequence[TrendPoint],
    changed_inputs: _ChangedInputs,
    answers_of: Callable[[str], AnswerDigests],
) -> Bridge | None:
    """Return two runs with the same answers, of which one was measured like `old` and the other like `new`."""
    measured_like_old = [point for point in reversed(points) if not changed_inputs(point.run, old.run)]
    measured_like_new = [point for point in points if not changed_inputs(point.run, new.run)]
    for after in (new, *measured_like_new):
        for before in measured_like_old:
            if _are_same_answers(answers_of(before.run), answers_of(after.run)):
                return Bridge(before.run, after.run, shift=after.share - before.share)
    return None


def _are_same_answers(one: AnswerDigests, other: AnswerDigests) -> bool:
    """Return whether two runs share at least half of each one's questions, and answer all of those alike."""
    shared = one.keys() & other.keys()
    if not shared or 2 * len(shared) < max(len(one), len(other)):
        return False
    return all(one[question] == other[question] for question in shared)
