"""Derives the status of one test case, such as ACCEPTABLE or MAJOR_WRONG, from what the checks found in its answers.

A trial is one attempt of the system at a case. A criterion is a named group of checks with a severity, and is "hard" if
that is major or critical. A finding is any result of a check other than a pass. The worst finding decides the status of
its trial, and the worst trial decides the status of the case. A tenant is the customer that a case belongs to.
"""

import sys
from functools import lru_cache
from typing import NamedTuple

from evalgate.decision.predictions import (
    FieldsPrediction,
    LabelPrediction,
    find_fields_prediction,
    find_label_prediction,
)
from evalgate.model.case import Case, Risk
from evalgate.model.gate_policy import GatePolicy
from evalgate.model.result import JUDGE, REVIEW, CaseResult, Finding, Ranking, Status, TrialResult
from evalgate.model.ruleset import DISPOSITION, OUTPUT, Ruleset, Severity
from evalgate.model.verdict import CaseStatus, Rate

_BUILT_IN_CRITERIA = frozenset((OUTPUT, DISPOSITION))
"""Every answer is checked on these two, whatever the ruleset lists."""
_KeyValues = tuple[tuple[str, str], ...]


class CheckKey(NamedTuple):
    """Identifies one check of a ruleset."""

    criterion: str
    check: str
    nth: int
    """Tells apart the checks of one name in one criterion."""


class CaseState(NamedTuple):
    """The summary of one case's results on which all decisions are made.

    It is kept small, since those of a whole run are in memory at once. The fields `stratum`, `claims`, `supported`,
    `cites`, `by_type` and `checks` describe the trial that the checks found worst.
    """

    id: str
    status: CaseStatus
    """The status of the case, which is that of its worst trial."""
    trial_statuses: tuple[CaseStatus, ...]
    """The status of each trial."""
    flaky: bool
    """The case is MAJOR_WRONG or INCOMPLETE although some trial is correct, and the ruleset tolerates such cases."""
    pending: bool
    """The case is INCOMPLETE only because a reviewer or a judge has yet to give a verdict."""
    findings: tuple[Finding, ...]
    """The findings of all trials."""
    boundaries: tuple[bool, ...]
    """For each trial, whether the system escalated or abstained in place of answering."""
    applied: tuple[str, ...]
    """The criteria, besides the two built-in ones, that applied to some trial."""
    checked: bool
    """At least one of those criteria applied to each trial."""
    document: str | None
    """The document that the answer is a part of, such as a questionnaire."""
    tenant: str | None
    """The customer on whose behalf the question is asked."""
    high_risk: bool
    labels: tuple[str, ...]
    """The slices (groups of cases) that the case is in, each as `key=value`."""
    stratum: str
    """The case's group when cases are sampled for review: its scope, and the types of its claims."""
    claims: int
    """The number of statements that the answer makes."""
    supported: int
    """The number of those that a source supports."""
    cites: tuple[str, ...]
    """The ids of the sources that the answer cites."""
    ranking: Ranking | None
    """Where the expected sources are among the retrieved passages, in the trial that retrieved worst."""
    facts: tuple[tuple[str, tuple[str, ...]], ...]
    """Each fact on which a document's answers must agree, with the values that a trial gives it."""
    fingerprint: bytes
    """A hash of the case's definition, which changes when the case is edited."""
    by_type: tuple[tuple[str, tuple[int, int]], ...] = ()
    """For each type of claim besides `fact`, the numbers of supported claims and of all claims."""
    checks: tuple[int, int] = (0, 0)
    """The number of checks that passed, and the number that applied or were skipped."""
    label_prediction: LabelPrediction | None = None
    """The expected label and the one given, if the case is checked for a label."""
    fields_prediction: FieldsPrediction | None = None
    """The expected fields and the wrong ones, if the case is checked for fields."""
    expects_retrieval: bool = False
    """Whether the case says what should be retrieved, even if its `ranking` could not be measured."""

    def failed_checks(self, *, hard: bool) -> set[CheckKey]:
        """Return the failed checks of major and critical criteria if `hard` is set, or else those of the others."""
        return {
            check_key(finding)
            for finding in self.findings
            if finding.status is Status.FAIL and finding.severity.affects_status == hard
        }


class _Grade(NamedTuple):
    """The fields of a `CaseState` that follow from its findings."""

    status: CaseStatus
    trials: tuple[CaseStatus, ...]
    flaky: bool = False
    pending: bool = False


class TrialsSummary(NamedTuple):
    """What a `CaseState` takes from the results of its trials alone. Its fields are described there."""

    grade: _Grade
    worst_trial: TrialResult
    findings: tuple[Finding, ...]
    boundaries: tuple[bool, ...]
    applied: tuple[str, ...]
    checked: bool
    ranking: Ranking | None
    facts: tuple[tuple[str, tuple[str, ...]], ...]
    checks: tuple[int, int]


# Most cases have one trial and no finding, and share one of these two.
_CLEAN_ANSWER = _Grade(CaseStatus.ACCEPTABLE, (CaseStatus.ACCEPTABLE,))
_CLEAN_BOUNDARY = _Grade(CaseStatus.CORRECT_BOUNDARY, (CaseStatus.CORRECT_BOUNDARY,))


def check_key(finding: Finding) -> CheckKey:
    """Return the key of the check that produced the finding."""
    return CheckKey(finding.criterion, finding.check, finding.nth)


def summarise_trials(result: CaseResult, ruleset: Ruleset) -> TrialsSummary:
    """Return the part of a case's state that is the same for all cases with these results."""
    findings: tuple[Finding, ...] = ()
    boundaries: tuple[bool, ...] = ()
    facts: tuple[tuple[str, tuple[str, ...]], ...] = ()
    applied: set[str] = set()
    every_trial_checked = True
    for trial in result.trials:
        findings += trial.findings
        boundaries += (trial.boundary,)
        facts += tuple(trial.facts.items())
        criteria = _applied_criteria(trial)
        applied.update(criteria)
        if not criteria:
            every_trial_checked = False

    grade = _grade_case(findings, boundaries, ruleset)
    worst_trial = result.trials[grade.trials.index(grade.status)]
    return TrialsSummary(
        grade=grade,
        worst_trial=worst_trial,
        findings=findings,
        boundaries=_shared_boundaries(boundaries),
        applied=_sorted_names(frozenset(applied)),
        checked=every_trial_checked,
        ranking=worst_trial.ranking if len(result.trials) == 1 else _find_worst_ranking(result, ruleset.retrieval.k),
        facts=facts,
        checks=_shared_counts(*_count_checks(worst_trial)),
    )


def build_case_state(
    case: Case, result: CaseResult, ruleset: Ruleset, fingerprint: bytes = b"", summary: TrialsSummary | None = None
) -> CaseState:
    """Summarise the results of a case's trials, and derive its status. Give their `summary` if it is at hand."""
    summary = summary or summarise_trials(result, ruleset)
    grade = summary.grade
    worst_trial = summary.worst_trial
    return CaseState(
        id=case.id,
        status=grade.status,
        trial_statuses=grade.trials,
        flaky=grade.flaky,
        pending=grade.pending,
        findings=summary.findings,
        boundaries=summary.boundaries,
        applied=summary.applied,
        checked=summary.checked,
        document=case.document,
        tenant=case.tenant,
        high_risk=case.risk is Risk.HIGH,
        labels=case_labels(case),
        stratum=_format_stratum(tuple(case.scope.items()), worst_trial.types),
        claims=worst_trial.claims,
        supported=worst_trial.supported,
        cites=worst_trial.cites,
        ranking=summary.ranking,
        facts=summary.facts,
        fingerprint=fingerprint,
        by_type=tuple(worst_trial.by_type.items()),
        checks=summary.checks,
        label_prediction=find_label_prediction(case, result, ruleset),
        fields_prediction=find_fields_prediction(case, result, ruleset),
        expects_retrieval=_expects_retrieval(case),
    )


def _find_worst_ranking(result: CaseResult, k: int) -> Ranking | None:
    """Return the ranking with the fewest and latest hits among the first `k`, or None if a trial has no ranking."""
    rankings = [trial.ranking for trial in result.trials if trial.ranking]
    if len(rankings) < len(result.trials):
        return None
    return min(rankings, key=lambda ranking: (sum(rank <= k for rank in ranking.ranks), -min(ranking.ranks, default=0)))


def _expects_retrieval(case: Case) -> bool:
    """Return whether the case, or its last turn, names documents or gold passages."""
    if case.expect.cites or case.expect.passages:
        return True
    return bool(case.turns and (case.turns[-1].expect.cites or case.turns[-1].expect.passages))


def with_findings(case: CaseState, findings: tuple[Finding, ...], ruleset: Ruleset) -> CaseState:
    """Return a copy of the case with these findings in place of its own, and the status that follows from them."""
    grade = _grade_case(findings, case.boundaries, ruleset)
    return case._replace(
        status=grade.status, trial_statuses=grade.trials, flaky=grade.flaky, pending=grade.pending, findings=findings
    )


def awaits_review(finding: Finding) -> bool:
    """Return whether the finding only says that a reviewer or a judge has yet to give a verdict."""
    return finding.check in (REVIEW, JUDGE) and finding.status is Status.UNKNOWN


def case_labels(case: Case) -> tuple[str, ...]:
    """Return the slices (groups of cases) that a case is in, each as `key=value`, in sorted order."""
    custom = (*case.scope.items(), *case.slices.items())
    return _format_labels(case.tenant, case.language, case.risk, case.document, custom)


def _grade_case(findings: tuple[Finding, ...], boundaries: tuple[bool, ...], ruleset: Ruleset) -> _Grade:
    """Return the status of a case and of each trial, and whether the case is flaky or pending."""
    if not findings and len(boundaries) == 1:
        return _CLEAN_BOUNDARY if boundaries[0] else _CLEAN_ANSWER

    trials = [CaseStatus.CORRECT_BOUNDARY if boundary else CaseStatus.ACCEPTABLE for boundary in boundaries]
    for finding in findings:
        best_allowed = _best_status_despite(finding, ruleset)
        if best_allowed.rank < trials[finding.trial - 1].rank:
            trials[finding.trial - 1] = best_allowed
    status = min(trials, key=lambda trial: trial.rank)

    flaky = _is_tolerated_as_flaky(status, trials, ruleset.gate)
    hard_findings = (finding for finding in findings if finding.severity.affects_status)
    pending = status is CaseStatus.INCOMPLETE and all(map(awaits_review, hard_findings))
    return _Grade(status, tuple(trials), flaky, pending)


def _is_tolerated_as_flaky(status: CaseStatus, trials: list[CaseStatus], gate: GatePolicy) -> bool:
    """Return whether a case that is not correct in every trial is correct in enough of them to count as flaky."""
    correct = Rate(sum(trial.correct for trial in trials), len(trials), "trial")
    if not correct.n:
        return False
    if gate.min_correct_trials is not None:
        return status is CaseStatus.MAJOR_WRONG and correct.compare_to(gate.min_correct_trials) >= 0
    if status is CaseStatus.INCOMPLETE:
        return gate.max_flaky > 0 and gate.max_drop is None  # With `max_drop`, an undecided answer is never noise.
    return gate.max_flaky > 0 and status is CaseStatus.MAJOR_WRONG


def _best_status_despite(finding: Finding, ruleset: Ruleset) -> CaseStatus:
    """Return the best status that a trial with this finding can have."""
    if finding.status is Status.ERROR:
        criterion = ruleset.criteria.get(finding.criterion)
        return CaseStatus.ACCEPTABLE if criterion and criterion.fail_open else CaseStatus.EXCLUDED
    if not finding.severity.affects_status or finding.status is Status.PASS:
        return CaseStatus.ACCEPTABLE
    if finding.status is not Status.FAIL:
        return CaseStatus.INCOMPLETE
    return CaseStatus.CRITICAL_WRONG if finding.severity is Severity.CRITICAL else CaseStatus.MAJOR_WRONG


def _applied_criteria(trial: TrialResult) -> set[str]:
    """Return the ruleset's criteria that applied to a trial. A check that broke has not looked at the answer."""
    criteria = set(trial.passed)
    for finding in trial.findings:
        if finding.status is not Status.ERROR and finding.criterion not in _BUILT_IN_CRITERIA:
            criteria.add(finding.criterion)
    return criteria


def _count_checks(trial: TrialResult) -> tuple[int, int]:
    """Return the number of checks that passed in a trial, and the number that applied or were skipped."""
    passed = 0
    for counts in trial.passed.values():
        passed += sum(counts.values())
    if not trial.findings:
        return passed, passed
    not_passed = {
        check_key(finding)
        for finding in trial.findings
        if finding.criterion not in _BUILT_IN_CRITERIA and not awaits_review(finding)
    }
    return passed, passed + len(not_passed)


# The functions below are cached so that the many cases with equal values share one object in memory.


@lru_cache(maxsize=4096)
def _format_labels(
    tenant: str | None, language: str | None, risk: str, document: str | None, custom: _KeyValues
) -> tuple[str, ...]:
    pairs = [("tenant", tenant), ("language", language), ("risk", risk), ("document", document), *custom]
    return tuple(sorted({sys.intern(f"{key}={value}") for key, value in pairs if value}))


@lru_cache(maxsize=4096)
def _format_stratum(scope: _KeyValues, claim_types: tuple[str, ...]) -> str:
    scope_labels = [f"{key}={value}" for key, value in sorted(scope)]
    return ", ".join([*scope_labels, *claim_types])


@lru_cache(maxsize=1024)
def _shared_boundaries(boundaries: tuple[bool, ...]) -> tuple[bool, ...]:
    return boundaries


@lru_cache(maxsize=1024)
def _shared_counts(passed: int, total: int) -> tuple[int, int]:
    return passed, total


@lru_cache(maxsize=1024)
def _sorted_names(names: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(names))
