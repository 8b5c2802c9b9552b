"""Declares the gate's `documents` condition: the answers that belong to one document agree with each other.

It applies if the ruleset's `documents.facts` names facts to compare, such as a region.
"""

from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, SignoffRule, join_first
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.documents import find_disagreements
from evalgate.model.verdict import ConditionState, Reason, ReasonKind

_MAX_DISAGREEMENTS_SHOWN = 5


class DocumentsReason(ReasonKind):
    """Why the `documents` condition does not pass."""

    ANSWERS_DISAGREE = auto()
    FACTS_NEVER_STATED = auto()
    """It names the facts that no answer in a document states."""


def _measure_documents(facts: GateFacts) -> Measurement | None:
    """Fail on a certain disagreement, and leave a possible one to a person."""
    run = facts.run
    declared_facts = run.ruleset.documents.facts
    if not declared_facts:
        return None

    found = find_disagreements(run.cases.values())
    if found:
        certain = [disagreement for disagreement in found if disagreement.certain]
        reported = certain or found
        return Measurement(
            state=ConditionState.FAIL if certain else ConditionState.INCONCLUSIVE,
            detail=join_first([str(disagreement) for disagreement in reported], _MAX_DISAGREEMENTS_SHOWN),
            cases=tuple(dict.fromkeys(case for disagreement in reported for case in disagreement.cases)),
            reasons=(Reason(DocumentsReason.ANSWERS_DISAGREE),),
        )

    stated_facts = {fact for case in run.cases.values() for fact, _ in case.facts}
    unstated = tuple(sorted(declared_facts.keys() - stated_facts))
    if unstated:
        detail = f"no answer in a document states {', '.join(unstated)}"
        return Measurement(
            ConditionState.NOT_MEASURED, detail, reasons=(Reason(DocumentsReason.FACTS_NEVER_STATED, unstated),)
        )
    return Measurement(ConditionState.PASS, f"the answers of each document agree on {', '.join(declared_facts)}")


DOCUMENTS = ConditionDeclaration(
    id="documents",
    measure=_measure_documents,
    headline="The answers of one document could not be shown to agree.",
    signoff=SignoffRule.FOR_THE_RUN,
    ruleset_key="documents",
)
