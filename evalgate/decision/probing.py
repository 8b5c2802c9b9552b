"""What the rules made of a change to an answer that passed. Only a finding that the change brought about counts."""

from enum import StrEnum

from evalgate.decision.case_status import awaits_review, key
from evalgate.model.result import REVIEW, Finding, Status, TrialResult
from evalgate.model.ruleset import Severity


class Reaction(StrEnum):
    """From the strongest to the weakest."""

    FAILED = "failed"
    REFERRED = "referred"
    """A major or critical criterion is undecided, so a person must look."""
    BROKE = "broke"
    """A check raised, which is not the same as seeing the fault."""
    WARNED = "warned"
    PASSED = "passed"

    @property
    def caught(self) -> bool:
        return self in (Reaction.FAILED, Reaction.REFERRED)


def passes(trial: TrialResult) -> bool:
    """As far as rules can say: it may still wait for an expert or a judge."""
    return all(awaits_review(f) or not (f.severity.hard or f.status is Status.ERROR) for f in trial.findings)


def reaction(before: TrialResult, after: TrialResult) -> tuple[Reaction, list[Finding]]:
    """The strongest reaction, and each new finding with a reaction of its own, strongest first."""
    old = {(key(finding), finding.status) for finding in before.findings}
    new = [f for f in after.findings if f.check != REVIEW and (key(f), f.status) not in old]
    if any(finding.status is Status.FAIL and finding.severity.hard for finding in new):
        # A criterion that was skipped for another's failure has seen nothing.
        new = [finding for finding in new if finding.status is not Status.SKIPPED]
    new = sorted(
        (f for f in new if of_finding(f) is not Reaction.PASSED), key=lambda f: list(Reaction).index(of_finding(f))
    )
    return of_finding(new[0]) if new else Reaction.PASSED, new


def of_finding(finding: Finding) -> Reaction:
    if finding.status is Status.ERROR:
        return Reaction.BROKE
    if finding.severity.hard:
        return Reaction.FAILED if finding.status is Status.FAIL else Reaction.REFERRED
    noticed = finding.severity is Severity.WARNING and finding.status is not Status.SKIPPED
    return Reaction.WARNED if noticed else Reaction.PASSED
