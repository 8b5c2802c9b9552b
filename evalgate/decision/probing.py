"""Classifies how the checks reacted when `probe` changed an answer that had passed them.

`probe` is mutation testing for a ruleset: it plants errors in passing answers, and checks those answers again. Only a
finding that the change brought about counts. A finding is "hard" if its severity is major or critical. A trial is one
attempt of the system at a case.
"""

from enum import StrEnum

from evalgate.decision.case_status import awaits_review, check_key
from evalgate.model.result import REVIEW, Finding, Status, TrialResult
from evalgate.model.ruleset import Severity


class Reaction(StrEnum):
    """What the checks did about a changed answer, from the strongest reaction to the weakest."""

    FAILED = "failed"
    """A major or critical check failed."""
    REFERRED = "referred"
    """A major or critical criterion is undecided, so a person must look."""
    BROKE = "broke"
    """A check raised an exception, which is not the same as seeing the planted error."""
    WARNED = "warned"
    """Only a check of severity `warning` noticed."""
    PASSED = "passed"

    @property
    def caught(self) -> bool:
        """Return whether this reaction keeps the changed answer from passing unseen."""
        return self in (Reaction.FAILED, Reaction.REFERRED)


_STRONGEST_FIRST = list(Reaction)


def passes_checks(trial: TrialResult) -> bool:
    """Return whether an answer passes the automatic checks. It may still wait for a reviewer or a judge."""
    for finding in trial.findings:
        is_serious = finding.severity.affects_status or finding.status is Status.ERROR
        if is_serious and not awaits_review(finding):
            return False
    return True


def classify_change(before: TrialResult, after: TrialResult) -> tuple[Reaction, list[Finding]]:
    """Return the strongest reaction to a change in an answer, and the new findings that reacted, strongest first."""
    known = {(check_key(finding), finding.status) for finding in before.findings}
    new_findings = [
        finding
        for finding in after.findings
        if finding.check != REVIEW and (check_key(finding), finding.status) not in known
    ]
    if any(finding.status is Status.FAIL and finding.severity.affects_status for finding in new_findings):
        # A criterion that was skipped because another one failed has seen nothing.
        new_findings = [finding for finding in new_findings if finding.status is not Status.SKIPPED]

    reacting = [finding for finding in new_findings if classify_finding(finding) is not Reaction.PASSED]
    if not reacting:
        return Reaction.PASSED, []
    reacting.sort(key=lambda finding: _STRONGEST_FIRST.index(classify_finding(finding)))
    return classify_finding(reacting[0]), reacting


def classify_finding(finding: Finding) -> Reaction:
    """Return the reaction that one finding amounts to."""
    if finding.status is Status.ERROR:
        return Reaction.BROKE
    if finding.severity.affects_status:
        return Reaction.FAILED if finding.status is Status.FAIL else Reaction.REFERRED
    if finding.severity is Severity.WARNING and finding.status is not Status.SKIPPED:
        return Reaction.WARNED
    return Reaction.PASSED
