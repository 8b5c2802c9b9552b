"""Measures a run against every release condition, and derives the verdict.

The conditions are declared in `conditions/`. Each passes only on positive evidence, and none can offset another: the
verdict is the worst that any of them allows. Nothing here reads a file or the clock. A sign-off is a reviewer's
recorded consent, which lets some inconclusive conditions pass.
"""

from collections.abc import Iterable
from dataclasses import replace

from evalgate.decision.conditions import catalog
from evalgate.decision.conditions.facts import GateFacts
from evalgate.model.labels import Signoff
from evalgate.model.verdict import Condition, ConditionState, Verdict


def decide(facts: GateFacts) -> tuple[Verdict, list[Condition]]:
    """Return the verdict, and the result of each condition that applies to the run."""
    signoffs = {signoff.condition: signoff for signoff in facts.signoffs}
    conditions = []
    for declaration in catalog.CONDITIONS:
        measurement = declaration.measure(facts)
        if measurement is None:
            continue
        condition = measurement.to_condition(declaration.id, required=declaration.is_required(facts))
        signoff = signoffs.get(declaration.id)
        if signoff and declaration.can_be_signed_off and condition.state is ConditionState.INCONCLUSIVE:
            condition = _apply_signoff(condition, signoff)
        conditions.append(condition)
    return worst_verdict(condition.verdict for condition in conditions), conditions


def worst_verdict(verdicts: Iterable[Verdict]) -> Verdict:
    """Return the worst of one or more verdicts."""
    return max(verdicts, key=list(Verdict).index)


def _apply_signoff(condition: Condition, signoff: Signoff) -> Condition:
    """Return the condition as passed, with a detail that says who signed it off and why."""
    detail = f"{condition.detail}; signed off by {signoff.reviewer}: {signoff.reason}"
    if signoff.scope:
        detail += f" ({signoff.scope})"
    if signoff.until:
        detail += f", until {signoff.until}"
    return replace(condition, state=ConditionState.PASS, detail=detail, cases=(), signed_off=True)
