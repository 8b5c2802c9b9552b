"""The `outcomes` condition. Real work can veto a release, and never offsets an error."""

from collections.abc import Sequence
from datetime import date

from evalgate.model.outcomes import Action, Event, OutcomePolicy
from evalgate.model.verdict import Rate, State, quantity


def measured(policy: OutcomePolicy | None, events: Sequence[Event], day: date) -> tuple[State, str]:
    if not events:
        return State.NOT_MEASURED, "there are no events"
    if critical := sum(event.critical for event in events):
        return State.FAIL, quantity(critical, "critical event")
    rework = Rate(sum(event.action is Action.MAJOR_REWORK for event in events), len(events), "answer")
    over = policy and policy.max_major_rework is not None and rework.against(policy.max_major_rework) > 0
    return State.FAIL if over else State.PASS, f"{rework} needed major rework"
