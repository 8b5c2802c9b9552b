"""What waits for a person."""

from evalgate.decision.review.capacity import workloads
from evalgate.decision.review.queue import Item
from evalgate.decision.review.sample_coverage import sample_of
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.status import QueueView, ReasonCount
from evalgate.model.errors import InputError, suggest
from evalgate.model.roster import ADJUDICATOR


def review_queue(desk: OpenRun, role: str | None = None) -> QueueView:
    if role is not None and role not in (roles := _roles(desk)):
        raise InputError(f"the ruleset has no role `{role}`. {suggest(role, roles)}")
    run, state = desk.run.header.name, desk.state
    items = [item for item in state.items if not role or item.role in (role, None)]
    return QueueView(
        run=run,
        items=items,
        cases=len({item.case for item in items}),
        closed=len(state.closed),
        role=role,
        other_roles=len(state.items) - len(items),
        reasons=_by_reason(items),
        sample=sample_of(state, desk.hearing),
        capacity=workloads(state, desk.hearing, run, items),
    )


def _roles(desk: OpenRun) -> list[str]:
    held = {role for listed in desk.hearing.authority.people.values() for role in listed.roles}
    return sorted({ADJUDICATOR, *held, *filter(None, (c.owner for c in desk.ruleset.criteria.values()))})


def _by_reason(items: list[Item]) -> dict[str, ReasonCount]:
    cases: dict[str, list[str]] = {}
    for item in items:
        for reason in item.reasons:
            cases.setdefault(reason, []).append(item.case)
    return {reason: ReasonCount(len(ids), len(set(ids))) for reason, ids in sorted(cases.items())}
