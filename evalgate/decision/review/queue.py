"""What needs a person, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState
from evalgate.decision.labels import sampling
from evalgate.decision.labels.consensus import Panel
from evalgate.decision.run_results import RunResults
from evalgate.model.result import REVIEW, TO_CONFIRM, Finding, Status
from evalgate.model.roster import Label, Route
from evalgate.model.ruleset import DISPOSITION, Ruleset, Severity
from evalgate.model.verdict import CaseStatus

ItemKey = tuple[str, str]
"""A case and a criterion."""
SAMPLE = "sample"


@dataclass(frozen=True, slots=True)
class Item:
    case: str
    criterion: str
    reasons: tuple[str, ...]
    severity: Severity
    role: str | None
    """The role that can move it on. None is any reviewer."""
    unstaffed: bool = False
    """Too few holders of that role are available."""


def reasons(standing: RunResults, seed: str, panels: Mapping[ItemKey, Panel]) -> dict[ItemKey, list[str]]:
    """Every item, open or closed. An excluded case has none, because no review could change it."""
    ruleset, sampled = standing.ruleset, sampling.sample(standing, seed)
    found: dict[ItemKey, list[str]] = {}

    def add(case: str, criterion: str, reason: str) -> None:
        if reason not in (listed := found.setdefault((case, criterion), [])):
            listed.append(reason)

    for case in standing.cases.values():
        if case.terminal is not CaseStatus.EXCLUDED and (case.findings or ruleset.review.always or sampled):
            for criterion, reason in (*from_findings(case), *_from_policy(case, ruleset, case.id in sampled)):
                add(case.id, criterion, reason)
    for (case_id, criterion), panel in panels.items():
        for reason in panel.objections():
            add(case_id, criterion, reason)
        if _is_miss(panel, found.get((case_id, criterion), []), ruleset):
            for other in sampling.kin(standing, standing.cases[case_id]):
                if criterion in other.applied:
                    add(other.id, criterion, "miss")
    return dict(sorted(found.items()))


def from_findings(case: CaseState) -> Iterator[tuple[str, str]]:
    """A criterion that a rule failed outright is decided, whatever else it holds."""
    failed = {finding.criterion for finding in case.findings if finding.status is Status.FAIL}
    for finding in case.findings:
        if finding.severity is Severity.WARNING and (finding.status is Status.FAIL or TO_CONFIRM in finding.evidence):
            yield finding.criterion, "warning"
        elif finding.check == REVIEW and finding.status is not Status.FAIL:
            yield finding.criterion, "expert"
        elif finding.severity.hard and finding.criterion not in failed:
            yield finding.criterion, "undecided"


def _from_policy(case: CaseState, ruleset: Ruleset, sampled: bool) -> Iterator[tuple[str, str]]:
    always = ruleset.review.always
    yield from ((f.criterion, str(f.severity)) for f in case.findings if _is_routed(f, always))
    if Route.BOUNDARY in always and any(case.boundaries):
        yield DISPOSITION, str(Route.BOUNDARY)
    if sampled or (case.high_risk and Route.HIGH_RISK in always):
        hard = [name for name in case.applied if ruleset.severity(name).hard]
        yield from ((name, SAMPLE if sampled else str(Route.HIGH_RISK)) for name in hard or case.applied)


def _is_routed(finding: Finding, always: tuple[Route, ...]) -> bool:
    return finding.status is Status.FAIL and str(finding.severity) in always


def _is_miss(panel: Panel, reasons: list[str], ruleset: Ruleset) -> bool:
    """A failure that a person found in the sample, of this run or of the one that the review came from."""
    failures = [review for review in panel.votes + panel.rulings if review.verdict is Label.FAIL]
    if not failures or panel.verdict(ruleset.review.raters) is Label.PASS:
        return False
    # The failure itself makes a judge's cleared pass undecided again, so the reasons at the time count too.
    listings = (reasons, *(review.reasons for review in failures))
    sampled = any(SAMPLE in listed for listed in listings)
    return sampled and any(listed and not {"expert", "undecided"} & {*listed} for listed in listings)
