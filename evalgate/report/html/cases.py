"""Links the numbers in the HTML report to the cases behind them, and gives the page's scripts their data on cases.

A number such as "3 failed" is a link that filters the page's list of cases. A template looks up the ids of those cases
here, and registers them as a named set. The sets are embedded in the page after all sections have been rendered. A
case's status is in the fields that are named `terminal`. A number may count the cases that failed one criterion, which
is one thing that an answer must get right.
"""

from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote

from evalgate.model.result import Finding, Status
from evalgate.model.verdict import CaseStatus, Condition
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import phrases
from evalgate.shared.trial_phrases import describe_trials

_CASES_COUNTED_BY_CONDITION = {
    "major": ("terminal", CaseStatus.MAJOR_WRONG),
    "incomplete": ("terminal", CaseStatus.INCOMPLETE),
    "automation": ("terminal", CaseStatus.ACCEPTABLE),
    "flaky": ("flaky", True),
}
"""For each gate condition that limits a share of cases, the field and value of the cases that it counts."""


class CaseIndex:
    """Finds cases of one report and makes links to them. The templates know it as `sets`."""

    def __init__(self, view: ReportView) -> None:
        self.named_sets: dict[str, list[int]] = {}
        """The sets that links point to, by title. Each lists positions in `script_rows()`."""
        self._cases = {case.id: case for case in view.cases}
        self._details = view.details
        self._positions = {case_id: position for position, case_id in enumerate(self._cases)}
        self._ids_by_finding: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        """Case ids by a finding's criterion, check and status."""
        # A row has only the findings that remain after review. A case that is shown in full also has the settled ones.
        for case in view.cases:
            self._index_findings(case.id, case.findings)
        for detail in view.details:
            self._index_findings(detail.id, detail.findings)
            for judgement in detail.judgements:
                if judgement.verdict != "pass":
                    self._ids_by_finding[judgement.criterion, "judge", "UNKNOWN"].append(detail.id)

    def link_to_set(self, title: str, case_ids: Iterable[str]) -> str | None:
        """Register these cases as a set, and return the address that lists them, or None if the report has none."""
        positions = sorted({self._positions[case_id] for case_id in case_ids if case_id in self._positions})
        if not positions:
            return None
        self.named_sets[title] = positions
        return f"#cases?set={_quote(title)}"

    def link_to_case(self, case_id: str) -> str | None:
        """Return the address that opens one case, or None if the report does not have it."""
        return f"#case?id={_quote(case_id)}" if case_id in self._cases else None

    def row(self, case_id: str) -> CaseRow | None:
        """Return the case's row, or None if the report does not have it."""
        return self._cases.get(case_id)

    def ids_where(self, field: str, value: object) -> list[str]:
        """Return the ids of the cases whose row has this value in this field."""
        return [case.id for case in self._cases.values() if getattr(case, field) == value]

    def ids_with_finding(self, criterion: str, check: str, status: str) -> list[str]:
        """Return the ids of the cases in which this check of this criterion gave this status. An id may repeat."""
        return self._ids_by_finding.get((criterion, check, status), [])

    def ids_with_event(self, action: str) -> list[str]:
        """Return the ids of the cases, among those shown in full, that have an outcome event with this action."""
        return [detail.id for detail in self._details if any(event.action == action for event in detail.events)]

    def ids_with_unsupported_claim(self) -> list[str]:
        """Return the ids of the cases whose answer makes a claim that no cited source supports."""
        return [case.id for case in self._cases.values() if case.supported < case.claims]

    def ids_behind_condition(self, condition: Condition) -> Iterable[str]:
        """Return the ids of the cases that keep a gate condition from passing, or else of those that it counts."""
        if condition.cases or condition.id not in _CASES_COUNTED_BY_CONDITION:
            return condition.cases
        field, value = _CASES_COUNTED_BY_CONDITION[condition.id]
        return self.ids_where(field, value)

    def set_behind_rate(self, rate_name: str) -> tuple[str, list[str]]:
        """Return a title, and the ids of the cases that someone who looks into this rate should read."""
        cases = self._cases.values()
        if rate_name == "claim_support":
            return "With an unsupported claim", self.ids_with_unsupported_claim()
        if rate_name == "automation":
            return "Terminal ACCEPTABLE", self.ids_where("terminal", CaseStatus.ACCEPTABLE)
        if rate_name == "correct":
            return "Correct", [case.id for case in cases if case.terminal.correct]
        if rate_name == "documents_ready":
            return "Not correct", [case.id for case in cases if not case.terminal.correct]
        return "With trials that ended differently", [case.id for case in cases if len(set(case.trials)) > 1]

    def script_rows(self) -> list[dict[str, object]]:
        """Return every case in the form in which the page's scripts list and filter it."""
        return [_to_script_row(case) for case in self._cases.values()]

    def _index_findings(self, case_id: str, findings: Iterable[Finding]) -> None:
        for key in {(finding.criterion, finding.check, finding.status) for finding in findings}:
            self._ids_by_finding[key].append(case_id)


def _to_script_row(case: CaseRow) -> dict[str, object]:
    notes = []
    if len(set(case.trials)) > 1:
        notes.append(describe_trials(case.trials))
    if case.flaky:
        notes.append("flaky")
    if case.pending:
        notes.append("pending")
    return {
        "id": case.id,
        "terminal": case.terminal,
        "before": case.baseline_terminal,
        "question": case.question,
        "claims": case.claims,
        "labels": case.labels,
        "notes": notes,
        "criteria": sorted({finding.criterion for finding in case.findings}),
        "open": sorted({finding.criterion for finding in case.findings if finding.status is Status.UNKNOWN}),
        "findings": [line for _, line, _ in phrases.finding_rows(case.findings)],
    }


def _quote(text: str) -> str:
    return quote(text, safe="", errors="replace")
