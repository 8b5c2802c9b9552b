"""What needs a person."""

from collections.abc import Iterator
from dataclasses import dataclass

from evalgate.decision.standing import Standing
from evalgate.decision.terminals import CaseState
from evalgate.model.result import Status
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import Terminal


@dataclass(frozen=True, slots=True)
class Item:
    case: str
    criterion: str
    reasons: tuple[str, ...]


def open_items(standing: Standing) -> list[Item]:
    """An excluded case has none, because no review could change it."""
    cases = (case for case in standing.cases.values() if case.findings and case.terminal is not Terminal.EXCLUDED)
    return [item for case in cases for item in _items(case)]


def _items(case: CaseState) -> Iterator[Item]:
    for criterion in sorted({finding.criterion for finding in case.findings}):
        findings = [finding for finding in case.findings if finding.criterion == criterion]
        severity, failed = findings[0].severity, any(finding.status is Status.FAIL for finding in findings)
        if severity.hard and not failed:
            yield Item(case.id, criterion, ("undecided",))
        elif severity is Severity.WARNING and failed:
            yield Item(case.id, criterion, ("warning",))
