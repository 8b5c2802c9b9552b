"""A suite's runs as a line. Two figures are joined only if they were measured alike, or the shift is known."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from evalgate.decision.figures.intervals import Estimate
from evalgate.model.verdict import CaseStatus, Rate

Answers = Mapping[str, str]
"""A digest of each answered case's outputs, by a digest of its id and of what the system was given."""


@dataclass(frozen=True, slots=True)
class Bridge:
    """Two runs with the same answers, one on each side of a change."""

    before: str
    after: str
    shift: float
    """In the share of correct cases, from the change in measurement alone."""


@dataclass(frozen=True, slots=True)
class Point:
    run: str
    created: str
    terminals: dict[CaseStatus, int]
    metrics: dict[str, Rate]
    intervals: dict[str, Estimate]
    changed: tuple[str, ...] = ()
    """Which of `cases`, `ruleset` and `sources` differ from the last point on the line."""
    bridge: Bridge | None = None
    change: float | None = None
    """In the share of correct cases, less a bridge's shift. None where the line begins or breaks."""
    replays: str | None = None
    """It only bridges a change with an earlier run's answers, and so is not on the line."""

    @property
    def share(self) -> float:
        return self.metrics["correct"].n / self.metrics["correct"].of


def line(
    points: Sequence[Point], differences: Callable[[str, str], tuple[str, ...]], answers: Callable[[str], Answers]
) -> list[Point]:
    """`points` are oldest first, and each has a case that is not excluded. Both functions take names of runs."""

    def bridge_over(old: Point, new: Point) -> Bridge | None:
        befores = [point for point in reversed(points) if not differences(point.run, old.run)]
        afters = [new, *(point for point in points if not differences(point.run, new.run))]
        pairs = ((a, b) for b in afters for a in befores if _same(answers(a.run), answers(b.run)))
        return next((Bridge(a.run, b.run, b.share - a.share) for a, b in pairs), None)

    drawn, replays, last = list(points[:1]), dict[str, str](), points[0]
    for point in points[1:]:
        changed = differences(last.run, point.run)
        if bridge := bridge_over(last, point) if changed else None:
            older, newer = sorted((bridge.before, bridge.after), key=[one.run for one in points].index)
            if (older, newer) != (last.run, point.run):
                replays[newer] = older
        if point.run in replays:
            drawn.append(replace(point, changed=changed, bridge=bridge, replays=replays[point.run]))
            continue
        moved = point.share - last.share - (bridge.shift if bridge else 0)
        drawn.append(replace(point, changed=changed, bridge=bridge, change=None if changed and not bridge else moved))
        last = point
    return drawn


def _same(one: Answers, other: Answers) -> bool:
    """Every question that both were asked has the same answers, and those are at least half of each run's."""
    shared = one.keys() & other.keys()
    return 2 * len(shared) >= max(len(one), len(other), 1) and all(one[asked] == other[asked] for asked in shared)
