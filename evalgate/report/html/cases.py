"""The cases as the page's scripts get them, and which of them stand behind each number."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from evalgate.report import json, words
from evalgate.report.views.report import CaseRow


class CaseSets:
    """Gives each link its address, and keeps the cases that the address names."""

    def __init__(self, cases: Sequence[CaseRow]) -> None:
        self._cases = {case.id: case for case in cases}
        self._places = {case: place for place, case in enumerate(self._cases)}
        self._found = defaultdict[tuple[str, ...], list[str]](list)
        self.named: dict[str, list[int]] = {}
        for case in cases:
            for key in {(finding.criterion, finding.check, finding.status) for finding in case.findings}:
                self._found[key].append(case.id)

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

    def unsupported(self) -> list[str]:
        return [case.id for case in self._cases.values() if case.supported < case.claims]

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "id": case.id,
                "terminal": case.terminal,
                "before": case.baseline_terminal,
                "question": case.question,
                "labels": case.labels,
                "notes": ["flaky"] * case.flaky + ["pending"] * case.pending,
                "criteria": sorted({finding.criterion for finding in case.findings}),
                "findings": [line for _, line, _ in words.finding_rows(case.findings)],
            }
            for case in self._cases.values()
        ]


def embedded(value: object) -> str:
    """JSON for a `script` element, which only a `<` could end."""
    return json.render(value).decode().replace("<", "\\u003c")


def _quoted(text: str) -> str:
    return quote(text, safe="", errors="replace")
