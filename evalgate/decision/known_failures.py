"""Decides which of a run's wrong cases are known failures: shown in every verdict, but not blocking it.

A person accepts a wrong case with `evalgate accept --reason`, which stores an `Acceptance`. The case then stays known
in later runs for as long as it fails in the same way in their baseline, the earlier run that they are compared with.
Once a baseline gets it right, the acceptance is used up, so the case blocks if it breaks again.

Only a major failure can be known. A critical failure, an undecided case and a missing answer never are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from evalgate.decision.case_status import CaseState
from evalgate.decision.comparison import has_regressed
from evalgate.decision.labels.authority import Authority
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.model.labels import Acceptance
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True, slots=True)
class KnownFailure:
    """A wrong case that a person has accepted. The fields are JSON keys."""

    case: str
    criteria: tuple[str, ...]
    """The criteria that it fails."""
    reviewer: str
    reason: str
    run: str
    """The name of the run in which it was accepted."""


class DatedResults(NamedTuple):
    """A baseline's results after review, and the time at which that run was made."""

    results: RunResults
    created: datetime


def find_known_failures(
    results: RunResults, baselines: Sequence[DatedResults], context: ReviewContext
) -> list[KnownFailure]:
    """Return the known failures among a run's results after review, each with its latest acceptance."""
    acceptances = sorted(context.log.all(Acceptance), key=lambda acceptance: acceptance.at, reverse=True)
    run_was_accepted = any(acceptance.run.digest == context.run_digest for acceptance in acceptances)
    if not acceptances or not (baselines or run_was_accepted):
        return []  # Without a baseline, nothing shows that a case was not fixed since it was accepted.

    known = []
    for case in list_major_failures(results):
        for acceptance in acceptances:
            if _covers(acceptance, case, baselines) and not explain_refusal(
                acceptance.reviewer, case, context.authority
            ):
                criteria = list_failed_criteria(case)
                known.append(
                    KnownFailure(case.id, criteria, acceptance.reviewer, acceptance.reason, acceptance.run.name)
                )
                break
    return known


def list_major_failures(results: RunResults) -> list[CaseState]:
    """Return the cases that could be accepted. A flaky case is left out, since it has a limit of its own."""
    return [case for case in results.cases.values() if case.status is CaseStatus.MAJOR_WRONG and not case.flaky]


def list_failed_criteria(case: CaseState) -> tuple[str, ...]:
    """Return the names of the major and critical criteria that a case fails."""
    return tuple(sorted({check.criterion for check in case.failed_checks(hard=True)}))


def explain_refusal(reviewer: str, case: CaseState, authority: Authority) -> str | None:
    """Return why this person may not accept the case's failure, or None if they may.

    If the ruleset lists reviewers, they must be one of them, and hold the role that owns each failed criterion.
    """
    for criterion in list_failed_criteria(case):
        refusal = authority.refusal_reason(reviewer, authority.owner_role(criterion), case)
        if refusal:
            return refusal
    return None


def _covers(acceptance: Acceptance, case: CaseState, baselines: Sequence[DatedResults]) -> bool:
    """Return whether an acceptance names every criterion that the case fails, and no baseline has used it up."""
    if not set(list_failed_criteria(case)) <= set(acceptance.failures.get(case.id, ())):
        return False
    later_baselines = [baseline.results for baseline in baselines if baseline.created > acceptance.at]
    return all(_fails_alike(baseline.cases.get(case.id), case) for baseline in later_baselines)


def _fails_alike(old: CaseState | None, new: CaseState) -> bool:
    """Return whether the baseline has the case wrong too, and the new answer is no worse."""
    return old is not None and old.status is CaseStatus.MAJOR_WRONG and not has_regressed(old, new)
