"""Builds a report's release note: what a verdict covers, what it leaves to people, and how long it holds.

The note is for someone who must answer for a release. The HTML and Markdown reports render it.
"""

from collections import Counter
from collections.abc import Iterator

from evalgate.decision.approvals import match_approvals
from evalgate.decision.judge.provisional import list_provisional_criteria
from evalgate.decision.signoffs import find_valid_signoffs
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.views import GateView
from evalgate.model.ruleset import Criterion, Grader, Severity, Undecided
from evalgate.model.sample_rates import list_rates
from evalgate.model.verdict import CaseStatus, Condition, ConditionState, Verdict, format_count
from evalgate.report.requirements import describe_requirement
from evalgate.report.views import Approval, ReleaseNote
from evalgate.shared import phrases

_MAX_LABEL_VALUES = 12


def build_release_note(view: GateView, result: GateResult | None) -> ReleaseNote:
    """Build the note on a verdict. `result` is None if the run is too damaged to evaluate.

    Conditions and overrides are quoted from `view` alone, so a view that withholds them gives a note that does too.
    """
    approvals = _list_approvals(view, result) if result else []
    last_days = [approval.until for approval in approvals if approval.until]
    last_days += [override.until for override in view.exceptions]
    return ReleaseNote(
        verdict=view.verdict,
        stage=view.stage,
        at=view.at,
        run=view.run.name,
        scope=_describe_scope(view, result) if result else {},
        met=[condition for condition in view.conditions if condition.state is ConditionState.PASS],
        unmet=[condition for condition in view.conditions if condition.verdict is not Verdict.PASS],
        not_measured=list(_describe_gaps(view, result)) if result else ["Everything, because the evidence is INVALID."],
        controls=list(_describe_controls(view, result)) if result else [],
        exceptions=view.exceptions,
        approvals=approvals,
        expires=min(last_days, default=None),
    )


def describe_unmeasured_condition(condition: Condition) -> str:
    """Return the sentence with which the note lists a condition among what was not measured."""
    return f"Whether {describe_requirement(condition.id)}: {condition.detail}."


def describe_synthetic_outcomes(result: GateResult) -> Iterator[str]:
    """Yield a warning if any of the run's outcome events was made up. Every audience may read it."""
    events = result.candidate_context.events.active
    count = sum(event.synthetic for event in events)
    if count:
        share = f"{count} of {format_count(len(events), 'event')}"
        yield f"Business outcomes rest on synthetic data: {share} did not come from real work."


def _describe_scope(view: GateView, result: GateResult) -> dict[str, str]:
    """Return what the verdict is about: the suite, the system, the rules, and the values of the cases' labels."""
    run = result.inputs.run
    ruleset = result.inputs.ruleset
    cases = result.candidate.after.cases.values()
    values_by_key: dict[str, set[str]] = {}
    for label in {label for case in cases for label in case.labels}:
        key, _, value = label.partition("=")
        values_by_key.setdefault(key, set()).add(value)
    document_count = len(values_by_key.pop("document", ()))
    in_documents = f" in {format_count(document_count, 'document')}" if document_count else ""
    scope = {
        "suite": run.header.suite,
        "cases": format_count(len(cases), "case") + in_documents,
        "outputs": run.header.origin.kind,
        "baseline": view.baseline.name if view.baseline else "none",
        "model": run.header.origin.model,
        "ruleset": f"{ruleset.version} {ruleset.digest}" if ruleset.version else ruleset.digest,
        "evidence": run.digest,
    }
    for key, values in sorted(values_by_key.items()):
        scope[f"by {key}"] = phrases.list_some(sorted(values), _MAX_LABEL_VALUES)
    return {key: text for key, text in scope.items() if text}


def _describe_gaps(view: GateView, result: GateResult) -> Iterator[str]:
    """Yield a sentence on each thing that the run did not measure."""
    run = result.candidate.after
    criteria = run.ruleset.criteria
    for condition in view.conditions:
        if condition.state is ConditionState.NOT_MEASURED:
            yield describe_unmeasured_condition(condition)
    decided_in_review = {criterion for _, criterion in result.candidate.closed}
    unapplied = sorted(criteria.keys() - run.applied_criteria() - decided_in_review)
    if unapplied:
        yield f"These criteria, since no case gave them anything to check: {', '.join(unapplied)}."
    if all(criterion.severity is not Severity.CRITICAL for criterion in criteria.values()):
        yield "Critical failures: no check is marked as critical, so none was looked for."
    for status, adjective in ((CaseStatus.EXCLUDED, "excluded"), (CaseStatus.INCOMPLETE, "undecided")):
        if view.terminals[status]:
            yield f"{format_count(view.terminals[status], 'case')} {adjective}."
    yield from describe_synthetic_outcomes(result)
    yield from run.ruleset.not_measured


def _describe_controls(view: GateView, result: GateResult) -> Iterator[str]:
    """Yield a sentence on each thing that people still have to do, or that the ruleset leaves to them."""
    ruleset = result.inputs.ruleset
    open_items = Counter(item.role or "any reviewer" for item in view.queue)
    for role, count in sorted(open_items.items()):
        yield f"Open for {role}: {format_count(count, 'review item')}."
    for condition in view.conditions:
        if condition.state is ConditionState.INCONCLUSIVE and not condition.required:
            yield f"Still due before a release, {condition.id}: {condition.detail}."
    for name, criterion in ruleset.criteria.items():
        sentence = _describe_human_part(name, criterion, name in list_provisional_criteria(ruleset))
        if sentence:
            yield sentence
    if ruleset.review.always:
        yield f"Always reviewed: {', '.join(ruleset.review.always)}."
    for entry in list_rates(ruleset.review.sample):
        criterion_part = f" on {entry.criterion}" if entry.criterion else ""
        scope_part = f", of the cases with one {' and '.join(entry.scope)}" if entry.scope else ""
        yield f"A sample of {entry.rate * 100:g}% is reviewed{criterion_part}{scope_part}."
    handed_over = view.terminals[CaseStatus.CORRECT_BOUNDARY]
    if handed_over:
        action = "abstained" if view.is_simple else "escalated or abstained"
        yield f"Left to a person by the system: {format_count(handed_over, 'case')} that it {action} on."


def _describe_human_part(name: str, criterion: Criterion, allows_provisional: bool) -> str | None:
    """Return a sentence on what a person decides under a criterion, or None if they decide nothing."""
    who = criterion.owner or "a reviewer"
    if criterion.undecided is Undecided.JUDGE and criterion.severity is Severity.CRITICAL:
        return f"What the rules cannot decide on {name} goes to {who}, whatever the judge says."
    if criterion.undecided is Undecided.JUDGE and criterion.severity is Severity.MAJOR:
        return f"What the rules cannot decide on {name}, and the judge does not clear, goes to {who}."
    is_judged = criterion.uses_judge
    if criterion.grader is Grader.EXPERT or (is_judged and criterion.severity is Severity.CRITICAL):
        return f"Only {who} decides {name}."
    if is_judged and criterion.severity.affects_status:
        judge = "qualified or provisional judge" if allows_provisional else "qualified judge"
        return f"What no {judge} passes on {name} goes to {who}."
    if is_judged and criterion.severity is Severity.WARNING:
        return f"What the judge fails on {name} goes to {who}."
    if criterion.confirm and criterion.severity is not Severity.INFO:
        return f"What the rules flag on {name} goes to {who}."
    return None


def _list_approvals(view: GateView, result: GateResult) -> list[Approval]:
    """Return the approvals, the sign-offs that settled a condition, and the withdrawals of critical events."""
    context = result.candidate_context
    signoffs = find_valid_signoffs(context, result.inputs.definitions)
    signed_off_ids = {condition.id for condition in view.conditions if condition.signed_off}
    signoff_by_title = match_approvals(context.authority.approvals, signoffs)
    for signoff in signoffs:
        if signoff.condition in signed_off_ids:
            signoff_by_title[f"sign-off of {signoff.condition}"] = signoff

    approvals = [
        Approval(title, signoff.reviewer, signoff.reason, signoff.scope, signoff.until)
        for title, signoff in signoff_by_title.items()
        if signoff
    ]
    approvals += _list_known_failures(view)
    for event, withdrawal in context.events.withdrawn:
        if event.is_critical:
            title = "withdrawal of a critical event"
            scope = f"{event.document}, {event.answer}"
            approvals.append(Approval(title, withdrawal.reviewer, withdrawal.reason, scope, until=None))
    return approvals


def _list_known_failures(view: GateView) -> list[Approval]:
    """Return an entry for each acceptance of known failures. Their cases go in `scope`, which not everyone may see."""
    cases_by_acceptance: dict[tuple[str, str], list[str]] = {}
    for failure in view.known_failures:
        cases_by_acceptance.setdefault((failure.reviewer, failure.reason), []).append(failure.case)
    return [
        Approval(format_count(len(cases), "known failure"), reviewer, reason, ", ".join(cases), until=None)
        for (reviewer, reason), cases in cases_by_acceptance.items()
    ]
