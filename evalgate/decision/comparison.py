"""Compares two runs case by case, to find which cases regressed and which were fixed.

The baseline is the earlier run, and the candidate is the new one. `compare` and the gate both use this module. It never
compares totals, since a fix would then hide a regression. A finding is "hard" if its severity is major or critical, and
otherwise "soft". A finding belongs to a criterion, which is a named group of checks in the suite's configuration (its
ruleset).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState, awaits_review
from evalgate.decision.run_results import RunResults
from evalgate.model.result import READING_CHECKS, REVIEW, Finding, Status
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True, slots=True)
class CaseMoves:
    """The ids of the cases that got worse, and of those that became correct."""

    regressed: tuple[str, ...]
    fixed: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RulesetMoves(CaseMoves):
    """The ids of the cases whose result changed with the ruleset, while their answers stayed the same."""

    pending: tuple[str, ...]
    """Cases that were wrong, and under the new ruleset only wait for a review. They do not count as fixed yet."""


@dataclass(frozen=True, slots=True)
class ReviewMoves:
    """The ids of the cases that moved because of what people decided, and not by the system or the ruleset alone."""

    fixed: tuple[str, ...] = ()
    """Of the fixed cases, those whose failure was overridden, or that were undecided until a reviewer passed them."""
    measurement: tuple[str, ...] = ()
    """Of the cases that moved with the ruleset, those that a person passed or rejected under the new one."""


@dataclass(frozen=True, slots=True)
class Tradeoff:
    """A case that improved on soft criteria while it got worse on hard ones."""

    case: str
    improved: tuple[str, ...]
    """The names of the soft criteria that it stopped failing."""
    worsened: tuple[str, ...]
    """The names of the hard criteria on which it got worse."""


def find_moved_cases(baseline: RunResults, candidate: RunResults) -> CaseMoves:
    """Return the cases that regressed or were fixed. One that is flaky, or waits for a review, is neither."""
    regressed = []
    fixed = []
    for old, new in pair_cases(baseline, candidate):
        if old.status is new.status and not new.findings:  # Most cases are correct in both runs.
            continue
        if new.flaky or new.pending or _only_needs_reading(new):
            continue
        if has_regressed(old, new):
            regressed.append(new.id)
        elif new.status.correct and not old.status.correct:
            fixed.append(new.id)
    return CaseMoves(regressed=tuple(regressed), fixed=tuple(fixed))


def compare_across_rulesets(under_old_rules: RunResults, under_new_rules: RunResults) -> RulesetMoves:
    """Return the cases that moved when the same answers were graded under another ruleset."""
    if under_old_rules is under_new_rules:
        return RulesetMoves(regressed=(), fixed=(), pending=())
    moved = find_moved_cases(under_old_rules, under_new_rules)
    newly_pending = tuple(
        new.id
        for old, new in pair_cases(under_old_rules, under_new_rules)
        if new.pending and not old.status.correct and not old.pending
    )
    return RulesetMoves(regressed=moved.regressed, fixed=moved.fixed, pending=newly_pending)


def is_rejection(new_findings: Iterable[Finding]) -> bool:
    """Return whether a case's new findings include a hard failure, and every such failure is a reviewer's."""
    checks = {
        finding.check for finding in new_findings if finding.status is Status.FAIL and finding.severity.affects_status
    }
    return checks == {REVIEW}


def pair_cases(baseline: RunResults, candidate: RunResults) -> Iterator[tuple[CaseState, CaseState]]:
    """Yield the old and the new state of each case that is in both runs, and is not EXCLUDED in the candidate."""
    for new in candidate.cases.values():
        if new.status is not CaseStatus.EXCLUDED and new.id in baseline.cases:
            yield baseline.cases[new.id], new


def case_ids_only_in(one: RunResults, other: RunResults) -> tuple[str, ...]:
    """Return the ids of the cases that the first run has and the other lacks.

    There are none if the other run covers only a part of its suite: a case that was not chosen has not been removed.
    """
    if other.partial:
        return ()
    return one.case_ids_where(lambda case: case.id not in other.cases)


def find_lost_citations(baseline: RunResults, candidate: RunResults) -> dict[str, tuple[str, ...]]:
    """Return, by case id, the sources that the baseline's answer cites and the candidate's does not."""
    lost_by_case = {}
    for old, new in pair_cases(baseline, candidate):
        if old.cites == new.cites:
            continue
        lost = tuple(source for source in old.cites if source not in new.cites)
        if lost:
            lost_by_case[new.id] = lost
    return lost_by_case


def find_tradeoffs(baseline: RunResults, candidate: RunResults) -> list[Tradeoff]:
    """Return the regressed cases that also improved on some soft criterion."""
    tradeoffs = []
    for old, new in pair_cases(baseline, candidate):
        if not old.findings or not has_regressed(old, new):
            continue
        # Any finding rules out an improvement: a soft check that the candidate skips has not improved.
        failed_soft = {key.criterion for key in old.failed_checks(hard=False)}
        improved = failed_soft - {finding.criterion for finding in new.findings}
        if not improved:
            continue
        worsened = {key.criterion for key in new.failed_checks(hard=True) - old.failed_checks(hard=True)}
        if not worsened:
            worsened = {finding.criterion for finding in new.findings if finding.severity.affects_status}
        tradeoffs.append(Tradeoff(new.id, improved=tuple(sorted(improved)), worsened=tuple(sorted(worsened))))
    return tradeoffs


def _only_needs_reading(case: CaseState) -> bool:
    """Return whether a case is undecided only because the rules cannot follow its wording.

    A bot that paraphrases has not got worse. The case still counts as undecided, so it cannot pass unread.
    """
    return case.status is CaseStatus.INCOMPLETE and all(
        awaits_review(finding) or (finding.check in READING_CHECKS and finding.status is Status.UNKNOWN)
        for finding in case.findings
        if finding.severity.affects_status
    )


def has_regressed(old: CaseState, new: CaseState) -> bool:
    """Return whether a case is not correct, and has either a worse status or a new hard failure."""
    if new.status.correct:
        return False
    # A baseline without an answer counts as correct. Otherwise losing its output would excuse a failure.
    if old.status is CaseStatus.EXCLUDED:
        return True
    if new.status.rank < old.status.rank:
        return True
    old_failures = old.failed_checks(hard=True)
    new_failures = new.failed_checks(hard=True) - old_failures
    # A reviewer who confirms a failure that the baseline had too has found nothing new.
    already_failing = {key.criterion for key in old_failures}
    return any(key.check != REVIEW or key.criterion not in already_failing for key in new_failures)
