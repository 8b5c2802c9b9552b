"""Matches failing cases with their recorded root causes, and ranks the causes in the order in which to fix them.

A diagnosis is the record that `cause add` stores: why one case fails, who is to fix it, and by when. It lists the
criteria (named groups of checks) that the case failed, and applies in any run where the case fails on no others. An
event is a report of what happened to an answer in real work, such as that it needed major rework. One cause needs no
diagnosis: where only `output.rendered` fails, the model's answer passed and the interface spoilt it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from evalgate.decision.case_status import CaseState
from evalgate.decision.run_results import RunResults
from evalgate.model.causes import Diagnosis, RootCause
from evalgate.model.outcomes import Action, Event
from evalgate.model.output import RENDERED_CHECK
from evalgate.model.result import REVIEW, Finding, Status
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus

_OUTCOMES_CRITERION = "(outcomes)"
"""Takes the place of a criterion's name if an answer went wrong in real work."""
_SEVERITY_BY_GRADE = {Action.CRITICAL: Severity.CRITICAL, Action.MAJOR_REWORK: Severity.MAJOR}


@dataclass(frozen=True, slots=True)
class Failure:
    """A failing case, with its worst severity and the criteria that it fails."""

    case: str
    severity: Severity
    criteria: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class InterfaceFailure(Failure):
    """A case that fails only because the interface dropped or changed a part of its answer."""


class RunFailures(NamedTuple):
    """The failing cases of one run."""

    run: str
    partial: bool
    """The run covers only a part of its suite."""
    failures: Mapping[str, Failure]
    """By case id."""


@dataclass(frozen=True)
class RankedCause:
    """A group of failing cases that were given the same primary cause, reason, owner and due date."""

    primary: RootCause
    also: list[RootCause]
    """The further causes of any of the cases."""
    reason: str
    owner: str
    due: date | None
    """None, with an empty `owner`, for failures of the interface that nobody has been given yet."""
    overdue: bool
    severity: Severity
    """The worst severity among the cases."""
    cases: list[str]
    growth: int | None
    """The cases gained since the last whole run before this one. It is None without one, or if this run is partial."""
    first_seen: str
    """The name of the first run in which a case failed for this cause."""
    counts: dict[str, int]
    """The number of such cases in each run, oldest first. A partial run without any proves nothing, and is left out."""


class _CauseKey(NamedTuple):
    """Diagnoses that agree on these fields give the same cause."""

    primary: RootCause
    reason: str
    owner: str
    due: date | None


_UNASSIGNED_INTERFACE = _CauseKey(RootCause.INTERFACE, "It dropped or changed a part of the answer.", "", None)


def event_severity(event: Event) -> Severity | None:
    """Return how badly an event says that its answer went wrong: critical, major, or None for anything less."""
    return _SEVERITY_BY_GRADE.get(event.grade) if event.grade else None


def is_event_about(event: Event, case: CaseState) -> bool:
    """Return whether an event is about the answer to this case. Two documents may each have an answer of one id."""
    return event.answer == case.id and case.document in (None, event.document)


def find_failures(results: RunResults, events: Iterable[Event]) -> dict[str, Failure]:
    """Return a run's failing cases, by id in sorted order.

    A case that only waits for a review has not failed. One whose answer went wrong in real work has.
    """
    reasons_by_case: dict[str, set[tuple[str, Severity]]] = {}
    for case in results.cases.values():
        if not case.status.correct and not case.pending:
            case_severity = Severity.CRITICAL if case.status is CaseStatus.CRITICAL_WRONG else Severity.MAJOR
            reasons_by_case[case.id] = {(criterion, case_severity) for criterion in _failing_criteria(case)}
    for event in events:
        named_case = results.cases.get(event.answer or "")
        severity = event_severity(event)
        if named_case and severity and is_event_about(event, named_case):
            reasons_by_case.setdefault(named_case.id, set()).add((_OUTCOMES_CRITERION, severity))

    failures = {}
    for case_id, reasons in sorted(reasons_by_case.items()):
        criteria = sorted({criterion for criterion, _ in reasons})
        failure_type = InterfaceFailure if _fails_only_in_interface(results.cases[case_id]) else Failure
        failures[case_id] = failure_type(case_id, _worst_severity(severity for _, severity in reasons), tuple(criteria))
    return failures


def can_be_cause(primary: RootCause, failure: Failure) -> bool:
    """Return whether a failure can have this primary cause. The model is not to blame for what the interface lost."""
    return not (primary is RootCause.GENERATION and isinstance(failure, InterfaceFailure))


def find_applicable_diagnoses(
    diagnoses: Iterable[Diagnosis], failures: Mapping[str, Failure]
) -> dict[str, list[Diagnosis]]:
    """Return, by case id, the diagnoses that fit the case's failure and that no other fitting one supersedes.

    A case has several if git branches that each gave it a cause were merged.
    """
    fitting = [
        diagnosis
        for diagnosis in diagnoses
        if diagnosis.case in failures
        and set(failures[diagnosis.case].criteria) <= set(diagnosis.criteria)
        and can_be_cause(diagnosis.primary, failures[diagnosis.case])
    ]
    superseded_ids = set().union(*(diagnosis.supersedes for diagnosis in fitting))
    by_case: dict[str, list[Diagnosis]] = {}
    for diagnosis in fitting:
        if diagnosis.id not in superseded_ids:
            by_case.setdefault(diagnosis.case, []).append(diagnosis)
    return by_case


def explain_failures(diagnoses: Iterable[Diagnosis], failures: Mapping[str, Failure]) -> dict[str, Diagnosis]:
    """Return the diagnosis of each failing case that has one, by case id.

    A case has exactly one primary cause, so one whose diagnoses conflict is left out.
    """
    explained = {}
    for case_id, applicable in find_applicable_diagnoses(diagnoses, failures).items():
        if len({_cause_key(diagnosis) for diagnosis in applicable}) == 1:
            explained[case_id] = applicable[0]
    return explained


def rank_causes(diagnoses: Sequence[Diagnosis], history: Sequence[RunFailures], day: date) -> list[RankedCause]:
    """Return the causes of the last run's failures: the most severe first, then the fastest growing, then the oldest.

    `history` has the suite's runs, oldest first. A cause is overdue if it was due before `day`.
    """
    groups_by_run = {entry.run: _group_by_cause(diagnoses, entry.failures) for entry in history}
    *earlier, latest = history
    last_whole_run = next((entry.run for entry in reversed(earlier) if not entry.partial), None)

    ranked = []
    for key, group in groups_by_run[latest.run].items():
        counts = {}
        for entry in history:
            count = len(groups_by_run[entry.run].get(key, ()))
            if count or not entry.partial:
                counts[entry.run] = count
        ranked.append(
            RankedCause(
                primary=key.primary,
                also=sorted(set().union(*group.values())),
                reason=key.reason,
                owner=key.owner,
                due=key.due,
                overdue=key.due is not None and key.due < day,
                severity=_worst_severity(latest.failures[case_id].severity for case_id in group),
                cases=list(group),
                growth=len(group) - counts[last_whole_run] if last_whole_run and not latest.partial else None,
                first_seen=next(run for run, count in counts.items() if count),
                counts=counts,
            )
        )

    run_names = list(groups_by_run)
    return sorted(
        ranked,
        key=lambda cause: (
            cause.severity is not Severity.CRITICAL,
            -(cause.growth or 0),
            run_names.index(cause.first_seen),
            -len(cause.cases),
        ),
    )


def _failing_criteria(case: CaseState) -> set[str]:
    """Return the criteria that keep a case from being correct: those that failed or broke, or else the undecided."""
    return {finding.criterion for finding in _failing_findings(case)}


def _fails_only_in_interface(case: CaseState) -> bool:
    """Return whether `output.rendered` fails a case, and nothing else does but a review of the same criterion."""
    findings = [] if case.status.correct else _failing_findings(case)
    criteria = {
        finding.criterion for finding in findings if finding.check == RENDERED_CHECK and finding.status is Status.FAIL
    }
    return bool(criteria) and all(
        finding.criterion in criteria and finding.check in (RENDERED_CHECK, REVIEW) for finding in findings
    )


def _failing_findings(case: CaseState) -> list[Finding]:
    # A check of any severity excludes its case by breaking. Otherwise only major and critical findings matter.
    relevant = [
        finding for finding in case.findings if finding.severity.affects_status or case.status is CaseStatus.EXCLUDED
    ]
    failed = [finding for finding in relevant if finding.status in (Status.FAIL, Status.ERROR)]
    return failed or relevant


def _group_by_cause(
    diagnoses: Iterable[Diagnosis], failures: Mapping[str, Failure]
) -> dict[_CauseKey, dict[str, tuple[RootCause, ...]]]:
    """Return the cases that have each cause, in sorted order and each with its further causes."""
    explained = explain_failures(diagnoses, failures)
    groups: dict[_CauseKey, dict[str, tuple[RootCause, ...]]] = {}
    for case_id, failure in sorted(failures.items()):
        if case_id in explained:
            groups.setdefault(_cause_key(explained[case_id]), {})[case_id] = explained[case_id].also
        elif isinstance(failure, InterfaceFailure):
            groups.setdefault(_UNASSIGNED_INTERFACE, {})[case_id] = ()
    return groups


def _cause_key(diagnosis: Diagnosis) -> _CauseKey:
    return _CauseKey(diagnosis.primary, diagnosis.reason, diagnosis.owner, diagnosis.due)


def _worst_severity(severities: Iterable[Severity]) -> Severity:
    return max(severities, key=list(Severity).index)
