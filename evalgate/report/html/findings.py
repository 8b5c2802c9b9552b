"""Finds the cases of a report by what the checks and the judge said of them, before and after review.

A case's row has only the findings that remain after review. A case that the report holds in full also has those that
review settled, and the judge's verdicts. In a large run this index can therefore miss cases, so `cases.py` compares
what it returns with the number that a link is to show.
"""

from collections import defaultdict
from collections.abc import Iterable

from evalgate.decision.case_status import CheckKey, awaits_review, check_key
from evalgate.model.result import JUDGE, Finding, Status
from evalgate.model.roster import Label
from evalgate.report.views import CaseRow, ReportView

_STATUSES_WORST_FIRST = (Status.ERROR, Status.FAIL, Status.UNKNOWN, Status.SKIPPED)
_VERDICT_BY_STATUS: dict[str, Label] = {Status.FAIL: Label.FAIL, Status.UNKNOWN: Label.UNKNOWN}


class FindingIndex:
    """What was found on each case of one report."""

    def __init__(self, view: ReportView) -> None:
        self._before_review = {detail.id: detail.findings for detail in view.details}
        self._verdicts = _collect_judge_verdicts(view)
        self._calibrated = set(view.calibration.criteria if view.calibration else ())
        self._ids_by_result: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for case in view.cases:
            for result in _list_check_results(self._before_review.get(case.id, case.findings)):
                self._ids_by_result[result].append(case.id)

    def ids_with_result(self, criterion: str, check: str, status: str) -> list[str]:
        """Return a case's id for each answer in which the check gave this status, as the Rules table counts."""
        if check == JUDGE and criterion in self._calibrated and status in _VERDICT_BY_STATUS:
            return self.ids_with_verdict(criterion, _VERDICT_BY_STATUS[status])
        return self._ids_by_result.get((criterion, check, status), [])

    def ids_with_verdict(self, criterion: str, verdict: str) -> list[str]:
        """Return the ids of the cases to which the judge gave this verdict."""
        return [case_id for case_id, verdicts in self._verdicts.items() if verdicts.get(criterion) == verdict]

    def criteria_with_verdict(self, case_id: str, verdict: Label) -> list[str]:
        """Return the criteria on which the judge gave this verdict to the case."""
        return sorted(name for name, given in self._verdicts.get(case_id, {}).items() if given == verdict)

    def settled_findings(self, case: CaseRow) -> list[Finding]:
        """Return what the checks found on the case, and a review, an override or the judge has since cleared."""
        remaining = {(check_key(finding), finding.status) for finding in case.findings}
        return [
            finding
            for finding in self._before_review.get(case.id, ())
            if not awaits_review(finding) and (check_key(finding), finding.status) not in remaining
        ]


def _list_check_results(findings: Iterable[Finding]) -> list[tuple[str, str, str]]:
    """Return the criterion, the name and the worst status of each check that has a finding, once for each trial."""
    statuses: dict[tuple[int, CheckKey], list[Status]] = defaultdict(list)
    for finding in findings:
        statuses[finding.trial, check_key(finding)].append(finding.status)
    return [
        (key.criterion, key.check, min(found, key=_STATUSES_WORST_FIRST.index)) for (_, key), found in statuses.items()
    ]


def _collect_judge_verdicts(view: ReportView) -> dict[str, dict[str, str]]:
    """Return the judge's verdicts by case id and criterion. Verdicts that conflict are `unknown`, as for the gate."""
    verdicts: dict[str, dict[str, str]] = defaultdict(dict)
    for detail in view.details:
        for judgement in detail.judgements:
            if verdicts[detail.id].setdefault(judgement.criterion, judgement.verdict) != judgement.verdict:
                verdicts[detail.id][judgement.criterion] = Label.UNKNOWN
    # A case that an expert cleared is correct, so a large run is unlikely to hold it in full.
    for criterion, calibration in view.calibration.criteria.items() if view.calibration else ():
        for disagreement in calibration.disagreements:
            verdicts[disagreement.case].setdefault(criterion, disagreement.judge)
    return verdicts
