"""Counts how many of a run's answers each check really looked at.

A check that stops applying, for example after a field of the answers is renamed, fails nothing and so goes unnoticed.
These counts make that visible. A criterion is the named group of checks that a check belongs to.
"""

from dataclasses import dataclass

from evalgate.decision.run_results import RunResults
from evalgate.model.result import Status
from evalgate.model.verdict import Rate

_DROP_RATIO = 0.5
"""A check is reported if the share of answers that it applies to is at most this times that of the baseline."""


@dataclass(frozen=True, slots=True)
class CheckCoverage:
    """The number of answers with each result of one check. A case with several trials counts once for each."""

    criterion: str
    check: str
    applied: int
    """The answers that the check looked at: those that passed, and those in `unknown` and `failed`."""
    not_applicable: int
    unknown: int
    failed: int
    skipped: int
    errors: int

    @property
    def applied_rate(self) -> Rate:
        """Return the share of all answers that the check looked at."""
        return Rate(self.applied, self.applied + self.not_applicable + self.skipped + self.errors, "answer")


@dataclass(frozen=True, slots=True)
class CoverageDrop:
    """A check that applies to a far smaller share of the answers than it did in the baseline."""

    criterion: str
    check: str
    before: Rate
    after: Rate

    def __str__(self) -> str:
        return f"{self.criterion}/{self.check} applied to {self.after}, down from {self.before}"


def count_check_coverage(results: RunResults) -> list[CheckCoverage]:
    """Return the counts of each check in a run, sorted by criterion and check."""
    rows = []
    for criterion, check in sorted({(criterion, check) for criterion, check, _ in results.tally}):
        counts = {status: results.tally[criterion, check, status] for status in (*Status, None)}
        rows.append(
            CheckCoverage(
                criterion=criterion,
                check=check,
                applied=counts[Status.PASS] + counts[Status.UNKNOWN] + counts[Status.FAIL],
                not_applicable=counts[None],
                unknown=counts[Status.UNKNOWN],
                failed=counts[Status.FAIL],
                skipped=counts[Status.SKIPPED],
                errors=counts[Status.ERROR],
            )
        )
    return rows


def find_coverage_drops(baseline: RunResults, candidate: RunResults) -> list[CoverageDrop]:
    """Return the checks that apply to at most half the share of answers that they did in the baseline."""
    baseline_rates = {(row.criterion, row.check): row.applied_rate for row in count_check_coverage(baseline)}
    drops = []
    for row in count_check_coverage(candidate):
        before = baseline_rates.get((row.criterion, row.check))
        if before is None or before.n == 0:
            continue
        after = row.applied_rate
        # This is after.n / after.of <= ratio * before.n / before.of, multiplied out to avoid rounding.
        if after.n * before.of <= _DROP_RATIO * before.n * after.of:
            drops.append(CoverageDrop(row.criterion, row.check, before, after))
    return drops
