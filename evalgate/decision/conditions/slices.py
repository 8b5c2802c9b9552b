"""Declares the gate's `slices` condition: each slice that the ruleset requires is large enough and within its limits.

A slice is the group of cases that share a label, such as `language=de`.
"""

from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, join_first
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.slices import check_required_slices
from evalgate.model.verdict import ConditionState, Reason, ReasonKind, format_count

_MAX_SLICES_SHOWN = 5


class SlicesReason(ReasonKind):
    """Why the `slices` condition does not pass."""

    SLICES_UNMET = auto()
    """It names the slices that do not pass, the worst first."""


def _measure_slices(facts: GateFacts) -> Measurement | None:
    if not facts.run.ruleset.slices.list_slices():
        return None
    checks = check_required_slices(facts.run)
    unmet = [name for name, check in checks.items() if check.state is not ConditionState.PASS]
    if not unmet:
        return Measurement(
            ConditionState.PASS, f"{format_count(len(checks), 'required slice')} had enough cases and met all limits"
        )
    unmet.sort(key=lambda name: checks[name].rank)
    return Measurement(
        state=checks[unmet[0]].state,
        detail=join_first([f"{name}: {checks[name].detail}" for name in unmet], _MAX_SLICES_SHOWN),
        cases=tuple(dict.fromkeys(case for name in unmet for case in checks[name].cases)),
        reasons=(Reason(SlicesReason.SLICES_UNMET, tuple(unmet)),),
    )


SLICES = ConditionDeclaration(
    id="slices",
    measure=_measure_slices,
    headline="A required group of cases is too small, or misses its limit.",
    ruleset_key="slices",
)
