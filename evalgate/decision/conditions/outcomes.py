"""Declares the gate's `outcomes` condition: what happened to the answers in real work is within the ruleset's limits.

Even where the condition is not required, a failure such as a critical event blocks the release.
"""

from enum import auto

from evalgate.decision import outcomes
from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility
from evalgate.decision.conditions.facts import GateFacts
from evalgate.model.verdict import Condition, ConditionState, Reason, ReasonKind, Stage


class OutcomesReason(ReasonKind):
    """Why the `outcomes` condition does not pass."""

    LIMITS_UNMET = auto()
    """It names the limits by their keys in the ruleset. It names none if there are no events at all."""


def _measure_outcomes(facts: GateFacts) -> Measurement:
    result = outcomes.check_outcomes(facts.run.ruleset.outcomes, facts.events, facts.day, facts.revision)
    return Measurement(result.state, result.detail, reasons=(Reason(OutcomesReason.LIMITS_UNMET, result.unmet_limits),))


def _is_required(facts: GateFacts) -> bool:
    return facts.stage is Stage.RELEASE and facts.run.ruleset.outcomes is not None


def _choose_visibility(result: Condition) -> Visibility:
    """Let everyone read that no event was recorded. The figures from real work stay inside the organisation."""
    reason = result.find_reason(OutcomesReason.LIMITS_UNMET)
    return Visibility.EVERYONE if reason and not reason.names else Visibility.INTERNAL_AUDIENCES


def _choose_headline(result: Condition) -> str:
    if result.state is ConditionState.FAIL:
        return "What happened to the answers in real work does not meet the ruleset's limits."
    return "Too little is recorded about how the answers did in real work, which the ruleset requires for a release."


OUTCOMES = ConditionDeclaration(
    id="outcomes",
    measure=_measure_outcomes,
    headline=_choose_headline,
    is_required=_is_required,
    visibility=_choose_visibility,
    ruleset_key="outcomes",
)
