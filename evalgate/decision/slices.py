"""The `slices` condition: a total may not hide a group that does badly, or that nobody tested."""

from evalgate.decision.standing import Standing
from evalgate.model.verdict import State


def measured(run: Standing) -> tuple[State, str, tuple[str, ...]] | None:
    """None where the ruleset requires no slice."""
    if not (policy := run.ruleset.slices).required:
        return None
    sizes = {label: len([case for case in run.cases.values() if label in case.labels]) for label in policy.required}
    if empty := [label for label, size in sizes.items() if not size]:
        return State.NOT_MEASURED, f"no case is in {', '.join(empty)}", ()
    if small := [label for label, size in sizes.items() if size < policy.min_cases]:
        return State.INCONCLUSIVE, f"too few cases are in {', '.join(small)}", ()
    return State.PASS, "every required slice has enough cases", ()
