"""Links the numbers in the HTML report to the cases behind them, and gives the page's scripts their data on cases.

A number such as "3 failed" is a link that filters the page's list of cases. A template looks up the ids of those cases
here, and registers them as a named set. The sets are embedded in the page after all sections have been rendered.

A link opens exactly as many cases as it says, or it is no link. `link_to_count` enforces that for every section, since
the report of a large run, or for one audience, lacks some of the cases that its numbers count. A case's status is in
the fields that are named `terminal`.
"""

import re
from collections.abc import Callable, Iterable
from urllib.parse import quote

from evalgate.decision.slices import Slice
from evalgate.model.outcomes import GRADES, Action
from evalgate.model.result import Status
from evalgate.model.roster import Label
from evalgate.model.verdict import CaseStatus, Condition
from evalgate.report.html.findings import FindingIndex
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import phrases
from evalgate.shared.trial_phrases import describe_trials

_CASES_COUNTED_BY_CONDITION: dict[str, Callable[[CaseRow], bool]] = {
    "major": lambda case: case.terminal is CaseStatus.MAJOR_WRONG and not case.flaky,
    "incomplete": lambda case: case.terminal is CaseStatus.INCOMPLETE and not case.flaky,
    "automation": lambda case: set(case.trials) == {CaseStatus.ACCEPTABLE},
    "flaky": lambda case: case.flaky,
}
"""For each gate condition that limits a share of cases, whether it counts a case."""
_CASES_COUNTED_BY_RATE: dict[str, Callable[[CaseRow], bool]] = {
    "correct": lambda case: all(trial.correct for trial in case.trials),
    "every_try": lambda case: all(trial.correct for trial in case.trials),
    "first_try": lambda case: case.trials[0].correct,
    "any_try": lambda case: any(trial.correct for trial in case.trials),
    "automation": _CASES_COUNTED_BY_CONDITION["automation"],
}
"""For each rate whose unit is the case, whether it counts a graded case."""
_GRADE_BY_EVENT: dict[str, Action] = {
    **{grade.value: grade for grade in GRADES},
    "minor correction": Action.MINOR_EDIT,
    "major correction": Action.MAJOR_REWORK,
    "critical correction": Action.CRITICAL,
}
# A whole number that stands alone: not a part of "R-200", "v2", "1.7" or "80%".
_COUNT = re.compile(r"(?<![\w.,-])\d+(?:,\d{3})*(?![\w%]|[.,]\d)")


class CaseIndex:
    """Finds cases of one report and makes links to them. The templates know it as `sets`."""

    def __init__(self, view: ReportView) -> None:
        self.named_sets: dict[str, list[int]] = {}
        """The sets that links point to, by title. Each lists positions in `script_rows()`."""
        self.findings = FindingIndex(view)
        self._cases = {case.id: case for case in view.cases}
        self._graded = {case.id: case for case in view.cases if case.terminal is not CaseStatus.EXCLUDED}
        self._details = view.details
        self._positions = {case_id: position for position, case_id in enumerate(self._cases)}

    def link_to_count(self, text: object, title: str, case_ids: Iterable[str]) -> str | None:
        """Return the address for a link with this text, or None unless its first number is that of these cases."""
        listed = self.listed(case_ids)
        counts = _read_counts(str(text))
        return self.link_to_set(title, listed) if not counts or counts[0] == len(listed) else None

    def link_to_set(self, title: str, case_ids: Iterable[str]) -> str | None:
        """Register these cases as a set, and return the address that lists them, or None if the report has none."""
        name = self._register(title, case_ids)
        return f"#cases?set={_quote(name)}" if name else None

    def link_to_case(self, case_id: str, title: str = "", among: Iterable[str] = ()) -> str | None:
        """Return the address that opens one case, or None if the report does not have it.

        With `among`, the buttons Previous and Next go through those cases, which are called `title`.
        """
        if case_id not in self._cases:
            return None
        name = self._register(title, among)
        return f"#case?id={_quote(case_id)}" + (f"&set={_quote(name)}" if name else "")

    def listed(self, case_ids: Iterable[str]) -> list[str]:
        """Return those of the ids that the report has a row for, each once."""
        return [case_id for case_id in dict.fromkeys(case_ids) if case_id in self._cases]

    def row(self, case_id: str) -> CaseRow | None:
        """Return the case's row, or None if the report does not have it."""
        return self._cases.get(case_id)

    def ids_where(self, field: str, value: object) -> list[str]:
        """Return the ids of the cases whose row has this value in this field."""
        return [case.id for case in self._cases.values() if getattr(case, field) == value]

    def ids_with_worst_event(self, action: str) -> list[str]:
        """Return the ids of the cases, among those shown in full, whose worst outcome in real work is this action."""
        case_ids = []
        for detail in self._details:
            grades = [_GRADE_BY_EVENT[event.action] for event in detail.events if event.action in _GRADE_BY_EVENT]
            if grades and max(grades, key=GRADES.index) == action:
                case_ids.append(detail.id)
        return case_ids

    def ids_with_unsupported_claim(self) -> list[str]:
        """Return the ids of the graded cases whose answer makes a claim that no cited source supports."""
        return [case.id for case in self._graded.values() if case.supported < case.claims]

    def ids_behind_condition(self, condition: Condition) -> list[str]:
        """Return the ids of the cases that keep a gate condition from passing, or else of those that it counts."""
        is_counted = _CASES_COUNTED_BY_CONDITION.get(condition.id)
        if condition.cases or not is_counted:
            return self.listed(condition.cases)
        case_ids = [case.id for case in self._graded.values() if is_counted(case)]
        return case_ids if len(case_ids) in _read_counts(condition.detail) else []

    def ids_behind_rate(self, rate_name: str) -> list[str]:
        """Return the ids of the cases that a rate counts. A rate of claims or of documents has none."""
        is_counted = _CASES_COUNTED_BY_RATE.get(rate_name)
        return [case.id for case in self._graded.values() if is_counted(case)] if is_counted else []

    def split_slice(self, group: Slice) -> tuple[list[str], list[str]]:
        """Return the ids of a slice's graded cases: the correct ones, and the others."""
        cases = [self._graded[case_id] for case_id in group.cases if case_id in self._graded]
        correct = [case.id for case in cases if case.terminal.correct]
        return correct, [case.id for case in cases if not case.terminal.correct]

    def script_rows(self) -> list[dict[str, object]]:
        """Return every case in the form in which the page's scripts list and filter it."""
        return [_to_script_row(case, self.findings) for case in self._cases.values()]

    def _register(self, title: str, case_ids: Iterable[str]) -> str | None:
        """Store the set and return its name, or None if it is empty. Two sets with one title get different names."""
        positions = sorted(self._positions[case_id] for case_id in self.listed(case_ids))
        if not positions:
            return None
        name = title
        number = 1
        while self.named_sets.setdefault(name, positions) != positions:
            number += 1
            name = f"{title} (list {number})"
        return name


def _read_counts(text: str) -> list[int]:
    """Return the whole numbers that a text states."""
    return [int(count.replace(",", "")) for count in _COUNT.findall(text)]


def _to_script_row(case: CaseRow, index: FindingIndex) -> dict[str, object]:
    notes = []
    if len(set(case.trials)) > 1:
        notes.append(describe_trials(case.trials))
    if case.flaky:
        notes.append("flaky")
    if case.pending:
        notes.append("pending")

    criteria = {finding.criterion for finding in case.findings}
    settled = index.settled_findings(case)
    settled_lines = [line for _, line, _ in phrases.finding_rows(settled)]
    failed_by_judge = index.criteria_with_verdict(case.id, Label.FAIL)
    settled_lines += [f"{name}: the judge says fail" for name in failed_by_judge if name not in criteria]
    row: dict[str, object] = {
        "id": case.id,
        "terminal": case.terminal,
        "before": case.baseline_terminal,
        "question": case.question,
        "claims": case.claims,
        "labels": case.labels,
        "notes": notes,
        "criteria": sorted(criteria.union(failed_by_judge, (finding.criterion for finding in settled))),
        "open": sorted({finding.criterion for finding in case.findings if finding.status is Status.UNKNOWN}),
        "findings": [line for _, line, _ in phrases.finding_rows(case.findings)],
    }
    # Few rows have these, and a page can have 100,000 rows.
    if settled_lines:
        row["settled"] = settled_lines
    if failed_by_judge:
        row["failedByJudge"] = failed_by_judge
    return row


def _quote(text: str) -> str:
    return quote(text, safe="", errors="replace")
