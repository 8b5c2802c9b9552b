"""Finds the settings under a ruleset's `review.capacity` that are valid, and are probably not what was meant."""

from collections.abc import Iterator

from evalgate.decision.labels.authority import Authority
from evalgate.model.capacity import ANYONE
from evalgate.model.record import ValidationProblem
from evalgate.model.roster import normalise_reviewer_id
from evalgate.model.ruleset import Ruleset


def find_capacity_warnings(ruleset: Ruleset) -> Iterator[ValidationProblem]:
    """Yield a warning for each person on a rota who may not review in that role, and for a gate with no limits."""
    if ruleset.gate.require_capacity and not ruleset.review.capacity:
        yield ("gate", "require_capacity"), "has no reviewers' hours or dates to check. Add `review.capacity`."
    authority = Authority(ruleset)
    for role, capacity in ruleset.review.capacity.items():
        limits = (capacity.hours, capacity.due, *capacity.within_days.model_dump().values())
        if ruleset.gate.require_capacity and all(limit is None for limit in limits):
            yield (
                ("review", "capacity", role),
                "has no deadline or limit to check. Add `within_days`, `due` or `hours`.",
            )
        for name in capacity.rota:
            refusal = authority.refusal_reason(normalise_reviewer_id(name), None if role == ANYONE else role)
            if refusal:
                yield ("review", "capacity", role, "rota", name), f"these hours are not counted: {refusal}"
