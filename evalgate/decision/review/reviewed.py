"""A run as it stands after review. The automatic result is kept beside it, unchanged.

Nothing here can lift a critical rule failure or an excluded case: `_remains` is the only place that drops a finding.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, cached_property

from evalgate.decision.case_status import CaseState, with_findings
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.judge.advice import advised
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import Panel, Subject, outputs_of, panel, rubric_digest
from evalgate.decision.review import queue
from evalgate.decision.review.queue import Item, ItemKey
from evalgate.decision.run_results import RunResults
from evalgate.decision.withdrawals import Events
from evalgate.model.labels import Override, Purpose, Review
from evalgate.model.result import REVIEW, Finding, Status
from evalgate.model.roster import Label, Route
from evalgate.model.ruleset import BUILT_IN, Ruleset, Severity
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True, slots=True)
class Accepted:
    """An override in force. One of a critical failure is kept as an accepted exception, and lifts nothing."""

    case: str
    criterion: str
    severity: Severity
    reviewer: str
    reason: str
    scope: str | None
    until: date
    before: CaseStatus
    after: CaseStatus


@dataclass(frozen=True)
class ReviewContext:
    """What a run's reviews are weighed with."""

    run: str
    """Its digest, which also seeds the sample."""
    day: date
    authority: Authority
    ledger: EvidenceLog = field(default_factory=EvidenceLog)
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    """Of each case that has a review."""
    model: str | None = None
    """Of the system under test, where the run records it."""

    @cached_property
    def events(self) -> Events:
        return Events.of(self.run, self.ledger, self.authority)


@dataclass(frozen=True)
class Reviewed:
    before: RunResults
    after: RunResults
    items: list[Item]
    """The open ones."""
    reasons: dict[ItemKey, list[str]]
    """Of open and closed items."""
    panels: dict[ItemKey, Panel]
    closed: dict[ItemKey, Label]
    exceptions: list[Accepted]


def reviewed(
    automatic: RunResults, hearing: ReviewContext, known_qualifications: Mapping[tuple[str, str], bool] | None = None
) -> Reviewed:
    ruleset, panels = automatic.ruleset, dict(_panels(automatic, hearing))
    contested = {key for key, held in panels.items() if held.objections()}
    standing = advised(
        automatic, hearing.ledger, hearing.subjects, hearing.authority, contested, hearing.model, known_qualifications
    )
    closed = {key: verdict for key, held in panels.items() if (verdict := held.verdict(ruleset.review.raters))}
    overrides = _overrides(standing, hearing)
    lifted = {(override.case, override.criterion) for override in overrides}
    touched = {case for case, _ in (*closed, *lifted)}
    changed = {case: _settled(standing.cases[case], ruleset, closed, panels, lifted) for case in touched}
    after = replace(standing, cases=standing.cases | changed) if changed else standing
    reasons = queue.reasons(standing, hearing.run, panels)
    for case in changed.values():  # An override can leave its criterion undecided.
        for criterion, reason in queue.from_findings(case):
            if reason not in (why := reasons.setdefault((case.id, criterion), [])):
                why.append(reason)
    items = [
        _item(standing.cases[case], criterion, why, panels.get((case, criterion), Panel()), ruleset, hearing)
        for (case, criterion), why in sorted(reasons.items())
        # The owner who overrode a failure has seen it.
        if (case, criterion) not in closed and not ((case, criterion) in lifted and why == [Route.MAJOR])
    ]
    exceptions = [_accepted(override, standing, after) for override in overrides]
    return Reviewed(automatic, after, items, reasons, panels, closed, exceptions)


def failed_by_rule(case: CaseState, criterion: str) -> bool:
    return any(f.criterion == criterion and f.status is Status.FAIL and f.severity.hard for f in case.findings)


def _panels(standing: RunResults, hearing: ReviewContext) -> Iterator[tuple[ItemKey, Panel]]:
    ruleset, carried = standing.ruleset, hearing.authority.reaffirmed(hearing.ledger)
    by_case = hearing.ledger.about(outputs_of(hearing.subjects)).by_case
    rubric = cache(lambda criterion: rubric_digest(ruleset, criterion))
    for case_id, subject in sorted(hearing.subjects.items()):
        if (case := standing.cases[case_id]).terminal is CaseStatus.EXCLUDED:
            continue
        by_criterion: dict[str, list[Review]] = {}
        for review in by_case.get(case_id, ()):
            if review.criterion in ruleset.criteria or review.criterion in BUILT_IN:
                by_criterion.setdefault(review.criterion, []).append(review)
        for criterion, reviews in sorted(by_criterion.items()):
            binding = subject.binding(rubric(criterion))
            if (held := panel(reviews, binding, case, hearing.authority, carried)) != Panel():
                yield (case_id, criterion), held


def _overrides(standing: RunResults, hearing: ReviewContext) -> list[Override]:
    found = [
        override
        for override in hearing.ledger.all(Override)
        if override.run.digest == hearing.run
        and hearing.day <= override.until
        and override.rubric == rubric_digest(standing.ruleset, override.criterion)
        and (case := standing.cases.get(override.case))
        and case.terminal is not CaseStatus.EXCLUDED
        and failed_by_rule(case, override.criterion)
        and not hearing.authority.refusal(override.reviewer, hearing.authority.owner(override.criterion), case)
    ]
    return sorted(found, key=lambda override: (override.case, override.criterion, override.until))


def _settled(
    case: CaseState, ruleset: Ruleset, closed: dict[ItemKey, Label], panels: dict[ItemKey, Panel], lifted: set[ItemKey]
) -> CaseState:
    findings = [f for f in case.findings if _remains(f, (case.id, f.criterion), closed, lifted)]
    for criterion in (*ruleset.criteria, *BUILT_IN):
        if closed.get((case.id, criterion)) is Label.FAIL:
            held = panels[case.id, criterion]
            said = "; ".join(f"{review.reviewer}: {review.reason}" for review in held.rulings or held.votes)
            findings += [
                Finding(REVIEW, criterion, Status.FAIL, ruleset.severity(criterion), f"failed by {said}", trial=trial)
                for trial in range(1, len(case.trials) + 1)
            ]
    return with_findings(case, tuple(findings), ruleset)


def _remains(finding: Finding, item: ItemKey, closed: dict[ItemKey, Label], lifted: set[ItemKey]) -> bool:
    if finding.status is Status.ERROR:
        return True
    if finding.status is Status.FAIL and finding.severity.hard:
        return finding.severity is Severity.CRITICAL or item not in lifted
    return item not in closed


def _item(
    case: CaseState, criterion: str, reasons: list[str], held: Panel, ruleset: Ruleset, hearing: ReviewContext
) -> Item:
    authority = hearing.authority
    ruling = bool(held.rulings) or "disagreement" in reasons
    role = authority.role_for(criterion, ruling)
    voted = set() if ruling else {vote.reviewer for vote in held.votes if vote.purpose is Purpose.LABEL}
    available = authority.available(role, case, hearing.day)
    short = not available or len(available | voted) < (1 if ruling else ruleset.review.raters)
    return Item(case.id, criterion, tuple(reasons), ruleset.severity(criterion), role, short and bool(authority.people))


def _accepted(override: Override, before: RunResults, after: RunResults) -> Accepted:
    case, criterion = override.case, override.criterion
    terminals = before.cases[case].terminal, after.cases[case].terminal
    severity = before.ruleset.severity(criterion)
    return Accepted(
        case, criterion, severity, override.reviewer, override.reason, override.scope, override.until, *terminals
    )
