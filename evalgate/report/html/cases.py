"""The cases as the page's scripts get them, and which of them stand behind each number."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from urllib.parse import quote

from evalgate.model.result import Status
from evalgate.model.verdict import CaseStatus, Condition
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import json_output, phrases

_COUNTED = {
    "major": ("terminal", CaseStatus.MAJOR_WRONG),
    "incomplete": ("terminal", CaseStatus.INCOMPLETE),
    "automation": ("terminal", CaseStatus.ACCEPTABLE),
    "flaky": ("flaky", True),
}


class CaseSets:
    """Gives each link its address, and keeps the cases that the address names."""

    def __init__(self, view: ReportView) -> None:
        self._cases, self._details = {case.id: case for case in view.cases}, view.details
        self._places = {case: place for place, case in enumerate(self._cases)}
        self._found = defaultdict[tuple[str, ...], list[str]](list)
        self.named: dict[str, list[int]] = {}
        # A row has the findings that still stand. Only a case that is shown whole has those that a review settled.
        for case, findings in chain(
            ((c.id, c.findings) for c in view.cases), ((d.id, d.findings) for d in view.details)
        ):
            for key in {(finding.criterion, finding.check, finding.status) for finding in findings}:
                self._found[key].append(case)
        for detail in view.details:
            for said in (said for said in detail.judgements if said.verdict != "pass"):
                self._found[said.criterion, "judge", "UNKNOWN"].append(detail.id)

    def address(self, title: str, ids: Iterable[str]) -> str | None:
        """None where the report holds none of these cases."""
        if places := sorted({self._places[case] for case in ids if case in self._places}):
            self.named[title] = places
            return f"#cases?set={_quoted(title)}"
        return None

    def case(self, case: str) -> str | None:
        return f"#case?id={_quoted(case)}" if case in self._cases else None

    def row(self, case: str) -> CaseRow | None:
        return self._cases.get(case)

    def where(self, field: str, *values: object) -> list[str]:
        return [case.id for case in self._cases.values() if getattr(case, field) in values]

    def found(self, criterion: str, check: str, status: str) -> list[str]:
        return self._found.get((criterion, check, status), [])

    def counted(self, condition: Condition) -> Iterable[str]:
        """The cases that keep it from passing, or else those that its share counts."""
        if condition.cases or condition.id not in _COUNTED:
            return condition.cases
        return self.where(*_COUNTED[condition.id])

    def behind(self, rate: str) -> tuple[str, list[str]]:
        """A title, and the cases to read for a rate."""
        cases = self._cases.values()
        if rate == "claim_support":
            return "With an unsupported claim", self.unsupported()
        if rate == "automation":
            return "Terminal ACCEPTABLE", self.where("terminal", CaseStatus.ACCEPTABLE)
        if rate == "correct":
            return "Correct", [case.id for case in cases if case.terminal.correct]
        if rate == "documents_ready":
            return "Not correct", [case.id for case in cases if not case.terminal.correct]
        return "With trials that ended differently", [case.id for case in cases if len(set(case.trials)) > 1]

    def met_with(self, action: str) -> list[str]:
        return [detail.id for detail in self._details if any(event.action == action for event in detail.events)]

    def unsupported(self) -> list[str]:
        return [case.id for case in self._cases.values() if case.supported < case.claims]

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "id": case.id,
                "terminal": case.terminal,
                "before": case.baseline_terminal,
                "question": case.question,
                "claims": case.claims,
                "labels": case.labels,
                "notes": ["flaky"] * case.flaky + ["pending"] * case.pending,
                "criteria": sorted({finding.criterion for finding in case.findings}),
                "open": sorted({f.criterion for f in case.findings if f.status is Status.UNKNOWN}),
                "findings": [line for _, line, _ in phrases.finding_rows(case.findings)],
            }
            for case in self._cases.values()
        ]


def embedded(value: object) -> str:
    """JSON for a `script` element, which only a `<` could end."""
    return json_output.render(value).decode().replace("<", "\\u003c")


def _quoted(text: str) -> str:
    return quote(text, safe="", errors="replace")
