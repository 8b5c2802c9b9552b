"""Decides which of a run's answers are sent to the model judge.

A criterion with `grader: judge` sends every answer. One with `undecided: judge` sends only those on which its checks
said UNKNOWN. A *trial* is one call of the system for a case, so a case can have several answers.
"""

from evalgate.decision.case_status import CaseState
from evalgate.decision.labels.consensus import ReviewSubject
from evalgate.decision.run_results import RunResults
from evalgate.model import limits
from evalgate.model.judging import Judgement
from evalgate.model.result import TO_CONFIRM, Status
from evalgate.model.rubrics import CORRECT_RUBRIC, RUBRICS, SUPPORT_RUBRIC
from evalgate.model.ruleset import Criterion, Grader, Ruleset
from evalgate.model.verdict import CaseStatus

_CHECKS_COVERED = {
    RUBRICS[CORRECT_RUBRIC]: {"expect.reference"},
    RUBRICS[SUPPORT_RUBRIC]: {"claim.grounded", "number.grounded", "citation.present"},
}
"""By the text of a built-in rubric, the checks whose doubts a judge settles when it goes by that rubric."""


def rubric_covers(criterion: Criterion, check_name: str) -> bool:
    """Return whether a judge's pass under the criterion's rubric answers what this check could not decide.

    An answer that agrees with its reference may still make a forbidden promise, for example. What any other rubric than
    `correct` and `support` covers is for its author to say, so it is taken to cover all of its criterion's checks.
    """
    covered = _CHECKS_COVERED.get(criterion.rubric or "")
    return covered is None or check_name in covered


def find_trials_for_judge(case: CaseState, criterion: str, ruleset: Ruleset) -> frozenset[int]:
    """Return the numbers of the case's trials that the judge reads on a criterion. `case` is the checks' own result.

    Under `undecided: judge` there are none if a check failed or was skipped, since the judge could not clear the case.
    That includes a failure that `confirm` left to a person, and an UNKNOWN that the rubric does not cover.
    """
    settings = ruleset.criteria[criterion]
    if case.status is CaseStatus.EXCLUDED or not settings.uses_judge:
        return frozenset()
    if settings.grader is Grader.JUDGE:
        return frozenset(range(1, len(case.trial_statuses) + 1))
    findings = [finding for finding in case.findings if finding.criterion == criterion]
    if any(finding.status is not Status.UNKNOWN or TO_CONFIRM in finding.evidence for finding in findings):
        return frozenset()
    if not all(rubric_covers(settings, finding.check) for finding in findings):
        return frozenset()
    if settings.confirm and len(findings) > limits.FINDINGS:  # A failure may be among those that were cut off.
        return frozenset()
    return frozenset(finding.trial for finding in findings)


def find_cases_for_judge(results: RunResults, criterion: str) -> tuple[str, ...]:
    """Return the ids of the cases of which the judge reads any answer on a criterion."""
    return results.case_ids_where(lambda case: find_trials_for_judge(case, criterion, results.ruleset))


def covers_trials(judgement: Judgement, subject: ReviewSubject, trials: frozenset[int]) -> bool:
    """Return whether the judge read the answer of each of these trials when it gave this judgement."""
    return not judgement.answers or subject.outputs_of(trials) <= set(judgement.answers)
