"""What a verdict covers, what it leaves to people, and how long it holds."""

from collections import Counter
from collections.abc import Iterator

from evalgate.decision import approvals
from evalgate.decision.gate import signed_off
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.views import GateView
from evalgate.model.ruleset import Grader, Severity
from evalgate.model.verdict import CaseStatus, State, Verdict, quantity
from evalgate.report.views import Approval, ReleaseNote
from evalgate.shared import phrases


def release_note(gate: GateView, weighed: GateResult | None) -> ReleaseNote:
    given = _approvals(gate, weighed) if weighed else []
    ends = [holder.until for holders in (given, gate.exceptions) for holder in holders if holder.until]
    return ReleaseNote(
        *(gate.verdict, gate.stage, gate.at, gate.run.name),
        scope=_scope(gate, weighed) if weighed else {},
        met=[condition for condition in gate.conditions if condition.state is State.PASS],
        unmet=[condition for condition in gate.conditions if condition.verdict is not Verdict.PASS],
        not_measured=list(_gaps(gate, weighed)) if weighed else ["Everything, because the evidence is INVALID."],
        controls=list(_controls(gate, weighed)) if weighed else [],
        exceptions=gate.exceptions,
        approvals=given,
        expires=min(ends, default=None),
    )


def _scope(gate: GateView, weighed: GateResult) -> dict[str, str]:
    run, ruleset, cases = weighed.grounds.run, weighed.grounds.ruleset, weighed.candidate.after.cases
    values: dict[str, set[str]] = {}
    for label in {label for case in cases.values() for label in case.labels}:
        key, _, value = label.partition("=")
        values.setdefault(key, set()).add(value)
    documents = len(values.pop("document", ()))
    scope = {
        "suite": run.header.suite,
        "cases": quantity(len(cases), "case") + f" in {quantity(documents, 'document')}" * bool(documents),
        "outputs": run.header.origin.kind,
        "baseline": gate.baseline.name if gate.baseline else "none",
        "model": run.header.origin.model,
        "ruleset": " ".join(filter(None, (ruleset.version, ruleset.digest))),
        "evidence": run.digest,
    }
    labels = {f"by {key}": phrases.some(sorted(found), 12) for key, found in sorted(values.items())}
    return {key: value for key, value in (scope | labels).items() if value}


def _gaps(gate: GateView, weighed: GateResult) -> Iterator[str]:
    after = weighed.candidate.after
    yield from (f"{c.id.capitalize()}: {c.detail}." for c in gate.conditions if c.state is State.NOT_MEASURED)
    reviewed = {criterion for _, criterion in weighed.candidate.closed}
    if idle := sorted(after.ruleset.criteria.keys() - after.applied_criteria() - reviewed):
        yield f"Criteria that applied to no case: {', '.join(idle)}."
    if all(criterion.severity is not Severity.CRITICAL for criterion in after.ruleset.criteria.values()):
        yield "Critical failures: no criterion is critical."
    for terminal, how in ((CaseStatus.EXCLUDED, "excluded"), (CaseStatus.INCOMPLETE, "undecided")):
        if count := gate.terminals[terminal]:
            yield f"{quantity(count, 'case')} {how}."
    yield from after.ruleset.not_measured


def _controls(gate: GateView, weighed: GateResult) -> Iterator[str]:
    ruleset = weighed.grounds.ruleset
    for role, count in sorted(Counter(item.role or "any reviewer" for item in gate.queue).items()):
        yield f"Open for {role}: {quantity(count, 'review item')}."
    for condition in gate.conditions:
        if condition.state is State.INCONCLUSIVE and not condition.required:
            yield f"Still due before a release, {condition.id}: {condition.detail}."
    for name, criterion in ruleset.criteria.items():
        who = criterion.owner or "a reviewer"
        if criterion.grader is Grader.EXPERT or (
            criterion.grader is Grader.JUDGE and criterion.severity is Severity.CRITICAL
        ):
            yield f"Only {who} decides {name}."
        elif criterion.grader is Grader.JUDGE and criterion.severity.hard:
            yield f"What no qualified judge passes on {name} goes to {who}."
        elif criterion.grader is Grader.JUDGE and criterion.severity is Severity.WARNING:
            yield f"What the judge fails on {name} goes to {who}."
        elif criterion.confirm and criterion.severity is not Severity.INFO:
            yield f"What the rules flag on {name} goes to {who}."
    if always := ruleset.review.always:
        yield f"Always reviewed: {', '.join(always)}."
    if sample := ruleset.review.sample:
        yield f"A sample of {sample * 100:g}% is reviewed."
    if handed := gate.terminals[CaseStatus.CORRECT_BOUNDARY]:
        yield f"Left to a person by the system: {quantity(handed, 'case')} that it escalated or abstained on."


def _approvals(gate: GateView, weighed: GateResult) -> list[Approval]:
    hearing = weighed.hearings[0]
    signoffs = signed_off(hearing, weighed.grounds.definitions)
    used = {condition.id for condition in gate.conditions if condition.signed_off}
    given = approvals.given(signoffs, hearing.authority)
    given |= {f"sign-off of {signoff.condition}": signoff for signoff in signoffs if signoff.condition in used}
    approved = [Approval(what, s.reviewer, s.reason, s.scope, s.until) for what, s in given.items() if s]
    return approved + [
        Approval("withdrawal of a critical event", by.reviewer, by.reason, f"{event.document}, {event.answer}", None)
        for event, by in hearing.events.withdrawn
        if event.critical
    ]
