"""Applies a judge's verdicts, people's reviews and owners' overrides to a run's automatic results.

The result holds each case's status before and after, and the items (one criterion of one case) that are still open.
Nothing here can lift a critical rule failure or an excluded case: `_finding_remains` is the only place in which a
review or an override drops a finding.

These functions take values and return values. Commands call them through `features/review/qualification_cache.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from evalgate.decision.case_status import CaseState, with_findings
from evalgate.decision.judge.advice import JudgedRun, apply_judgements
from evalgate.decision.labels.consensus import ItemReviews, rubric_digest
from evalgate.decision.review import queue
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.review.panels import failed_by_rule, find_panels
from evalgate.decision.review.queue import ItemKey, QueueItem
from evalgate.decision.run_results import RunResults
from evalgate.model.labels import Override, Purpose
from evalgate.model.result import REVIEW, Finding, Status
from evalgate.model.roster import Label, Route
from evalgate.model.ruleset import BUILT_IN_CRITERIA, Ruleset, Severity
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True, slots=True)
class AcceptedOverride:
    """An override in force, with the case's status before and after review. The fields are JSON keys.

    An override of a critical failure is listed as an accepted exception, but lifts nothing.
    """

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
class ReviewedRun:
    """A run's results before and after review, and the state of its review queue."""

    before: RunResults
    """The automatic results, unchanged."""
    after: RunResults
    open_items: list[QueueItem]
    """The open items."""
    reasons: dict[ItemKey, list[str]]
    """Why each item, open or closed, needs review."""
    panels: dict[ItemKey, ItemReviews]
    """The reviews of each item that has any."""
    closed: dict[ItemKey, Label]
    """The verdict on each closed item."""
    exceptions: list[AcceptedOverride]
    """The overrides in force."""
    judged: JudgedRun
    """The results after the judge's verdicts alone, and how far the judge was trusted."""
    offered_items: list[QueueItem]
    """A few passes of a provisional judge, which a reviewer may check. No verdict waits for them."""

    @property
    def items_to_review(self) -> list[QueueItem]:
        """Return all that a reviewer is handed: the open items, and then the offered ones."""
        return [*self.open_items, *self.offered_items]

    def provisional_cases(self) -> dict[str, list[str]]:
        """Return, by criterion, the cases that a provisional judge has cleared and no person has decided."""
        return self._undecided_by_people(self.judged.provisional_passes)

    def count_provisional_cases(self) -> int:
        """Return the number of cases that only a provisional judge has cleared, on any criterion."""
        return len({case_id for case_ids in self.provisional_cases().values() for case_id in case_ids})

    def unheeded_cases(self) -> dict[str, list[str]]:
        """Return, by criterion, the cases that wait for a person although the judge has passed them."""
        return self._undecided_by_people(self.judged.unheeded_passes)

    def _undecided_by_people(self, items: list[ItemKey]) -> dict[str, list[str]]:
        by_criterion: dict[str, list[str]] = {}
        for case_id, criterion in items:
            if (case_id, criterion) not in self.closed:
                by_criterion.setdefault(criterion, []).append(case_id)
        return dict(sorted(by_criterion.items()))


def apply_reviews(
    automatic: RunResults, context: ReviewContext, known_qualifications: Mapping[tuple[str, str], bool] | None = None
) -> ReviewedRun:
    """Apply judgements, then reviews and overrides, to a run's automatic results.

    `known_qualifications` says, by criterion and prompt, whether the judge has qualified to pass a case on its own.
    It only saves time: whatever it lacks is derived from the evidence.
    """
    ruleset = automatic.ruleset
    panels = find_panels(automatic, context)
    contested = {key for key, item_panel in panels.items() if item_panel.objections()}
    judged = apply_judgements(
        automatic,
        context.log,
        context.subjects,
        context.authority,
        contested,
        context.model,
        known_qualifications,
        context.bases,
    )
    with_judge = judged.results

    closed = _find_closed_items(panels, ruleset.review.raters)
    overrides = _find_overrides_in_force(with_judge, context)
    overridden = {(override.case, override.criterion) for override in overrides}
    changed_ids = {case_id for case_id, _ in closed.keys() | overridden}
    changed_cases = {
        case_id: _apply_to_case(with_judge.cases[case_id], ruleset, closed, panels, overridden)
        for case_id in changed_ids
    }
    after = replace(with_judge, cases=with_judge.cases | changed_cases) if changed_cases else with_judge

    reasons = queue.find_reasons(with_judge, context.run_digest, panels, context.revision)
    for case in changed_cases.values():  # An override can leave its criterion undecided.
        queue.add_reasons_from_findings(reasons, case, context.revision)
    for key in queue.choose_offers(judged.provisional_passes, context.subjects):
        reasons.setdefault(key, [queue.PROVISIONAL])
    open_items: list[QueueItem] = []
    offered_items: list[QueueItem] = []
    for key, item_reasons in sorted(reasons.items()):
        # A major failure that is queued only to be looked at has been seen by the owner who overrode it.
        if key in closed or (key in overridden and item_reasons == [Route.MAJOR]):
            continue
        case_id, criterion = key
        item_panel = panels.get(key, ItemReviews())
        items = offered_items if item_reasons == [queue.PROVISIONAL] else open_items
        items.append(_build_item(with_judge.cases[case_id], criterion, item_reasons, item_panel, ruleset, context))

    exceptions = [_describe_override(override, with_judge, after) for override in overrides]
    return ReviewedRun(automatic, after, open_items, reasons, panels, closed, exceptions, judged, offered_items)


def _find_closed_items(panels: dict[ItemKey, ItemReviews], raters: int) -> dict[ItemKey, Label]:
    closed = {}
    for key, item_panel in panels.items():
        verdict = item_panel.verdict(raters)
        if verdict:
            closed[key] = verdict
    return closed


def _find_overrides_in_force(results: RunResults, context: ReviewContext) -> list[Override]:
    overrides = [override for override in context.log.all(Override) if _is_in_force(override, results, context)]
    return sorted(overrides, key=lambda override: (override.case, override.criterion, override.until))


def _is_in_force(override: Override, results: RunResults, context: ReviewContext) -> bool:
    """Return whether the override is for this run and rubric, has not expired, and comes from the criterion's owner."""
    if override.run.digest != context.run_digest or override.until < context.day:
        return False
    if override.rubric != rubric_digest(results.ruleset, override.criterion):
        return False
    case = results.cases.get(override.case)
    if not case or case.status is CaseStatus.EXCLUDED or not failed_by_rule(case, override.criterion):
        return False
    return not context.authority.refusal_reason(
        override.reviewer, context.authority.owner_role(override.criterion), case
    )


def _apply_to_case(
    case: CaseState,
    ruleset: Ruleset,
    closed: dict[ItemKey, Label],
    panels: dict[ItemKey, ItemReviews],
    overridden: set[ItemKey],
) -> CaseState:
    """Return the case without the findings that people settled, and with a failure for each item that they failed."""
    findings = [
        finding
        for finding in case.findings
        if _finding_remains(finding, (case.id, finding.criterion), closed, overridden)
    ]
    for criterion in (*ruleset.criteria, *BUILT_IN_CRITERIA):
        if closed.get((case.id, criterion)) is not Label.FAIL:
            continue
        item_panel = panels[case.id, criterion]
        deciding = item_panel.rulings or item_panel.votes
        message = "failed by " + "; ".join(f"{review.reviewer}: {review.reason}" for review in deciding)
        for trial in range(1, len(case.trial_statuses) + 1):
            findings.append(Finding(REVIEW, criterion, Status.FAIL, ruleset.severity(criterion), message, trial=trial))
    return with_findings(case, tuple(findings), ruleset)


def _finding_remains(finding: Finding, key: ItemKey, closed: dict[ItemKey, Label], overridden: set[ItemKey]) -> bool:
    """Return whether a finding survives review.

    Errors and critical failures always do. Only an override removes a major failure. Closing the item removes the rest.
    """
    if finding.status is Status.ERROR:
        return True
    if finding.status is Status.FAIL and finding.severity.affects_status:
        return finding.severity is Severity.CRITICAL or key not in overridden
    return key not in closed


def _build_item(
    case: CaseState,
    criterion: str,
    reasons: list[str],
    item_panel: ItemReviews,
    ruleset: Ruleset,
    context: ReviewContext,
) -> QueueItem:
    """Return an open item, with the role that must act next and whether enough of its holders are available."""
    authority = context.authority
    needs_ruling = bool(item_panel.rulings) or "disagreement" in reasons
    role = authority.role_for(criterion, needs_ruling)
    available = authority.available_reviewers(role, case, context.day)
    is_staffed = bool(available)
    if is_staffed and not needs_ruling:
        voters = {vote.reviewer for vote in item_panel.votes if vote.purpose is Purpose.LABEL}
        is_staffed = len(available | voters) >= ruleset.review.raters
    unstaffed = bool(authority.people) and not is_staffed  # If no reviewers are listed, anyone may review.
    return QueueItem(case.id, criterion, tuple(reasons), ruleset.severity(criterion), role, unstaffed)


def _describe_override(override: Override, before: RunResults, after: RunResults) -> AcceptedOverride:
    return AcceptedOverride(
        case=override.case,
        criterion=override.criterion,
        severity=before.ruleset.severity(override.criterion),
        reviewer=override.reviewer,
        reason=override.reason,
        scope=override.scope,
        until=override.until,
        before=before.cases[override.case].status,
        after=after.cases[override.case].status,
    )
