"""What each layer said of an answer that went wrong in real work, and which kind of gap let it through."""

from collections.abc import Iterable, Sequence

from evalgate.decision.case_status import CaseState
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.review.reviewed import Reviewed
from evalgate.model.causes import Closure, Gap, Incident, Testimony
from evalgate.model.recorded import RecordedVerdict
from evalgate.model.result import TO_CONFIRM, Finding, Status
from evalgate.model.verdict import Stage, Verdict


def current(ledger: EvidenceLog) -> list[Incident]:
    """Those that no correction has superseded, by name."""
    incidents = ledger.all(Incident)
    corrected = {earlier for incident in incidents for earlier in incident.supersedes}
    return sorted((incident for incident in incidents if incident.id not in corrected), key=lambda one: one.name)


def closure_of(incident: Incident, ledger: EvidenceLog) -> Closure | None:
    return next((closure for closure in ledger.all(Closure) if closure.incident == incident.id), None)


def objects(finding: Finding) -> bool:
    """Whether a finding says that the answer is wrong, as opposed to not knowing."""
    return finding.status is Status.FAIL or TO_CONFIRM in finding.evidence


def stopping(case: CaseState) -> list[Finding]:
    """Waiting for a review stops nothing for certain: the reviewer may pass the answer again."""
    return [finding for finding in case.findings if finding.severity.hard and objects(finding)]


def shipped_on(verdicts: Iterable[RecordedVerdict]) -> RecordedVerdict | None:
    """Of the furthest stage, the first PASS, or else the last verdict."""

    def rank(one: RecordedVerdict) -> tuple[int, bool, int]:
        passed = one.verdict is Verdict.PASS
        return list(Stage).index(one.stage), passed, one.at.toordinal() * (-1 if passed else 1)

    return max(verdicts, key=rank, default=None)


def gap(
    case: str | None, state: Reviewed, replay: Sequence[Testimony], verdict: RecordedVerdict | None, tested: bool
) -> tuple[Gap, str]:
    """`tested` says that the run held this very answer."""
    if case is None:
        return Gap.COVERAGE, "no case covered it"
    after = state.after.cases[case]
    seen = " and ".join(dict.fromkeys(testimony.layer for testimony in replay if testimony.saw))
    if not seen and after.terminal.correct:
        return Gap.COVERAGE, "no layer saw it" if tested else "its case got another answer, to which no layer objected"
    lead = f"{seen} saw it" if seen else f"its case was {after.terminal}"
    if verdict and verdict.verdict is not Verdict.PASS:
        how = f"the verdict {verdict.verdict} was ignored"
    elif any(accepted.case == case for accepted in state.exceptions):
        how = "it shipped by override"
    elif not verdict or verdict.stage is not Stage.RELEASE:
        how = "it shipped with no recorded verdict for release"
    elif after.terminal.correct and not after.findings and "outcomes" not in seen:
        how = "a review overruled that"
    else:
        how = "it shipped within the ruleset's tolerance"
    return Gap.GOVERNANCE, f"{lead}, and {how}"
