"""How often each check really looked at an answer. A check that stops applying fails nothing, and says nothing."""

from dataclasses import dataclass

from evalgate.decision.run_results import RunResults
from evalgate.model.result import Status
from evalgate.model.verdict import Rate

_FAR_LESS = 0.5


@dataclass(frozen=True, slots=True)
class Coverage:
    """Counted in answers, so once for each trial. `applied` includes `unknown` and `failed`."""

    criterion: str
    check: str
    applied: int
    not_applicable: int
    unknown: int
    failed: int
    skipped: int
    errors: int

    @property
    def reach(self) -> Rate:
        return Rate(self.applied, self.applied + self.not_applicable + self.skipped + self.errors, "answer")


@dataclass(frozen=True, slots=True)
class Thinning:
    criterion: str
    check: str
    before: Rate
    after: Rate

    def __str__(self) -> str:
        return f"{self.criterion}/{self.check} applied to {self.after}, down from {self.before}"


def coverage(standing: RunResults) -> list[Coverage]:
    rows = []
    for criterion, check in sorted({(criterion, check) for criterion, check, _ in standing.tally}):
        count = {status: standing.tally[criterion, check, status] for status in (*Status, None)}
        decided = count[Status.UNKNOWN], count[Status.FAIL]
        applied = count[Status.PASS] + sum(decided)
        rows.append(
            Coverage(criterion, check, applied, count[None], *decided, count[Status.SKIPPED], count[Status.ERROR])
        )
    return rows


def thinned(baseline: RunResults, candidate: RunResults) -> list[Thinning]:
    """The checks that apply to at most half the share of answers that they did in the baseline."""
    before = {(row.criterion, row.check): row.reach for row in coverage(baseline)}
    return [
        Thinning(row.criterion, row.check, old, row.reach)
        for row in coverage(candidate)
        if (old := before.get((row.criterion, row.check)))
        and old.n
        and row.reach.n * old.of <= _FAR_LESS * old.n * row.reach.of
    ]
