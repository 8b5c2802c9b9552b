"""Which cause holds for which failure, and in what order to mend them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from evalgate.decision.case_status import CaseState
from evalgate.decision.run_results import RunResults
from evalgate.model.causes import Diagnosis, RootCause
from evalgate.model.outcomes import Action, Event
from evalgate.model.result import Status
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus

IN_REAL_WORK = "(outcomes)"
"""Stands for a criterion, where an answer went wrong in real work."""
_HARM = {Action.CRITICAL: Severity.CRITICAL, Action.MAJOR_REWORK: Severity.MAJOR}


@dataclass(frozen=True, slots=True)
class Failure:
    case: str
    severity: Severity
    criteria: tuple[str, ...]


class Sighting(NamedTuple):
    """The failures of one run."""

    run: str
    partial: bool
    failures: Mapping[str, Failure]


@dataclass(frozen=True)
class Problem:
    """The failures that were given one primary cause, reason, owner and due date."""

    primary: RootCause
    also: list[RootCause]
    reason: str
    owner: str
    due: date
    overdue: bool
    severity: Severity
    cases: list[str]
    growth: int | None
    """Cases gained since the last whole run before this one, if both are whole."""
    first_seen: str
    counts: dict[str, int]
    """Its failing cases in each run, oldest first. A partial run without any says nothing, and is left out."""


def harm(event: Event) -> Severity | None:
    return _HARM.get(event.grade) if event.grade else None


def names(event: Event, case: CaseState) -> bool:
    """Two documents may each have an answer of one name."""
    return event.answer == case.id and case.document in (None, event.document)


def failures(standing: RunResults, events: Iterable[Event]) -> dict[str, Failure]:
    """A case that only waits for a person has not failed. One that went wrong in real work has."""
    found: dict[str, set[tuple[str, Severity]]] = {}
    for case in standing.cases.values():
        if not case.terminal.correct and not case.pending:
            hard = [f for f in case.findings if f.severity.hard or case.terminal is CaseStatus.EXCLUDED]
            failed = [f for f in hard if f.status in (Status.FAIL, Status.ERROR)]
            severity = Severity.CRITICAL if case.terminal is CaseStatus.CRITICAL_WRONG else Severity.MAJOR
            found[case.id] = {(finding.criterion, severity) for finding in failed or hard}
    for event in events:
        if (named := standing.cases.get(event.answer or "")) and names(event, named) and (level := harm(event)):
            found.setdefault(named.id, set()).add((IN_REAL_WORK, level))
    return {
        case: Failure(case, _worst(level for _, level in why), tuple(sorted({criterion for criterion, _ in why})))
        for case, why in sorted(found.items())
    }


def holding(diagnoses: Iterable[Diagnosis], failed: Mapping[str, Failure]) -> dict[str, list[Diagnosis]]:
    """By case. Two are left where branches that each gave a cause were merged."""
    fitting = [d for d in diagnoses if d.case in failed and {*failed[d.case].criteria} <= {*d.criteria}]
    corrected = {earlier for diagnosis in fitting for earlier in diagnosis.supersedes}
    found: dict[str, list[Diagnosis]] = {}
    for diagnosis in fitting:
        if diagnosis.id not in corrected:
            found.setdefault(diagnosis.case, []).append(diagnosis)
    return found


def explained(diagnoses: Iterable[Diagnosis], failed: Mapping[str, Failure]) -> dict[str, Diagnosis]:
    """A case has exactly one primary cause, so causes that conflict explain nothing."""
    return {case: own[0] for case, own in holding(diagnoses, failed).items() if len(set(map(_key, own))) == 1}


def ranked(diagnoses: Sequence[Diagnosis], series: Sequence[Sighting], day: date) -> list[Problem]:
    """The problems of the last run: the most severe first, then the fastest growing, then the longest known."""
    grouped: dict[str, dict[object, list[Diagnosis]]] = {sighting.run: {} for sighting in series}
    for sighting in series:
        for _, diagnosis in sorted(explained(diagnoses, sighting.failures).items()):
            grouped[sighting.run].setdefault(_key(diagnosis), []).append(diagnosis)
    *earlier, now = series
    before = next((sighting.run for sighting in reversed(earlier) if not sighting.partial), None)
    problems = []
    for key, own in grouped[now.run].items():
        counts, first = {run: len(groups.get(key, ())) for run, groups in grouped.items()}, own[0]
        counts = {s.run: counts[s.run] for s in series if counts[s.run] or not s.partial}
        problems.append(
            Problem(
                primary=first.primary,
                also=sorted({cause for diagnosis in own for cause in diagnosis.also}),
                reason=first.reason,
                owner=first.owner,
                due=first.due,
                overdue=first.due < day,
                severity=_worst(now.failures[diagnosis.case].severity for diagnosis in own),
                cases=[diagnosis.case for diagnosis in own],
                growth=len(own) - counts[before] if before and not now.partial else None,
                first_seen=next(run for run, count in counts.items() if count),
                counts=counts,
            )
        )
    order = list(grouped)
    return sorted(
        problems,
        key=lambda p: (p.severity is not Severity.CRITICAL, -(p.growth or 0), order.index(p.first_seen), -len(p.cases)),
    )


def _key(diagnosis: Diagnosis) -> object:
    return diagnosis.primary, diagnosis.reason, diagnosis.owner, diagnosis.due


def _worst(severities: Iterable[Severity]) -> Severity:
    return max(severities, key=list(Severity).index)
