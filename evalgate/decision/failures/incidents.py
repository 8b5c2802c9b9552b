"""Finds a suite's incidents in its evidence, and decides which kind of gap let each one through.

An incident is a bad answer that reached real work. Four layers could have objected to it: the automatic checks, the
judge, human review and recorded outcomes. If none did, the gap is one of coverage. If one did and the answer shipped
all the same, the gap is one of governance. A verdict's stage says what it was for: a merge, a shadow deployment or a
release.
"""

from collections.abc import Iterable, Sequence

from evalgate.decision.case_status import CaseState
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.authority import Authority
from evalgate.decision.review.applying import ReviewedRun
from evalgate.model.causes import Closure, Gap, Incident, IncidentWithdrawal, LayerReport
from evalgate.model.recorded import RecordedVerdict
from evalgate.model.result import TO_CONFIRM, Finding, Status
from evalgate.model.verdict import Stage, Verdict


def current_incidents(evidence_log: EvidenceLog) -> list[Incident]:
    """Return the incidents, whether open, closed or withdrawn, that no later record has superseded, sorted by name."""
    incidents = evidence_log.all(Incident)
    superseded_ids = set().union(*(incident.supersedes for incident in incidents))
    latest = [incident for incident in incidents if incident.id not in superseded_ids]
    return sorted(latest, key=lambda incident: incident.name)


def find_closure(incident: Incident, evidence_log: EvidenceLog) -> Closure | None:
    """Return the record that closed an incident, or None if it is open."""
    return next((closure for closure in evidence_log.all(Closure) if closure.incident == incident.id), None)


def find_withdrawal(incident: Incident, evidence_log: EvidenceLog, authority: Authority) -> IncidentWithdrawal | None:
    """Return the record that withdrew an incident, or None. The log's signatures must have been checked.

    If the ruleset lists `reviewers`, a withdrawal counts only while its author is among them.
    """
    for withdrawal in evidence_log.all(IncidentWithdrawal):
        if withdrawal.incident == incident.id and not authority.refusal_reason(withdrawal.reviewer):
            return withdrawal
    return None


def is_objection(finding: Finding) -> bool:
    """Return whether a finding says that the answer is wrong, as opposed to not knowing.

    A failure that a person has yet to confirm is an objection too.
    """
    return finding.status is Status.FAIL or TO_CONFIRM in finding.evidence


def blocking_findings(case: CaseState) -> list[Finding]:
    """Return the major and critical findings that say that the case's answer is wrong.

    Waiting for a review is not among them: the reviewer may pass the answer again.
    """
    return [finding for finding in case.findings if finding.severity.affects_status and is_objection(finding)]


def find_shipping_verdict(verdicts: Iterable[RecordedVerdict]) -> RecordedVerdict | None:
    """Return the verdict on which a run is taken to have shipped, or None if there is no verdict.

    Among the verdicts of the stage nearest to release, that is the first PASS, or else the last verdict.
    """

    def rank(record: RecordedVerdict) -> tuple[int, bool, int]:
        passed = record.verdict is Verdict.PASS
        day = record.at.toordinal()
        day_rank = -day if passed else day  # The earliest PASS ranks highest, and otherwise the latest verdict.
        return list(Stage).index(record.stage), passed, day_rank

    return max(verdicts, key=rank, default=None)


def classify_gap(
    case_id: str | None,
    reviewed_run: ReviewedRun,
    reports: Sequence[LayerReport],
    verdict: RecordedVerdict | None,
    answer_was_tested: bool,
) -> tuple[Gap, str]:
    """Return the kind of gap that let a bad answer through, and an explanation for people.

    `case_id` is the run's case with the incident's question, if it has one, and `reports` is what each layer said of
    that case. `answer_was_tested` says that the run contains this very answer, and not another one to the question.
    """
    if case_id is None:
        return Gap.COVERAGE, "no case covered it"
    case = reviewed_run.after.cases[case_id]
    objecting_layers = list(dict.fromkeys(report.layer for report in reports if report.saw))
    if not objecting_layers and case.status.correct:
        if answer_was_tested:
            return Gap.COVERAGE, "no layer saw it"
        return Gap.COVERAGE, "its case got another answer, to which no layer objected"

    warning = f"{' and '.join(objecting_layers)} saw it" if objecting_layers else "its case did not pass"
    if verdict and verdict.verdict is not Verdict.PASS:
        how_it_shipped = f"the verdict {verdict.verdict} was ignored"
    elif any(override.case == case_id for override in reviewed_run.exceptions):
        how_it_shipped = "it shipped by override"
    elif not verdict or verdict.stage is not Stage.RELEASE:
        how_it_shipped = "it shipped with no recorded verdict for release"
    elif case.status.correct and not case.findings and "outcomes" not in objecting_layers:
        how_it_shipped = "a review overruled that"
    else:
        how_it_shipped = "it shipped within the ruleset's tolerance"
    return Gap.GOVERNANCE, f"{warning}, and {how_it_shipped}"
