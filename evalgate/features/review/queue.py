"""Builds the result of `review queue`: the open items of a run, its sample, and the workload of each role.

An item is one criterion of one case that waits for a person's verdict.
"""

from evalgate.decision.review.capacity import estimate_workloads
from evalgate.decision.review.queue import QueueItem
from evalgate.decision.review.sample_coverage import summarise_sample
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.status import QueueView, ReasonCount
from evalgate.model.errors import InputError, suggest_known_word


def build_queue_view(opened: OpenRun, role: str | None = None) -> QueueView:
    """Return the run's review queue. With `role`, it lists only that role's items and those open to any reviewer."""
    if role is not None and role not in opened.roles():
        raise InputError(f"the ruleset has no role `{role}`. {suggest_known_word(role, opened.roles())}")
    state = opened.review_state
    items = [item for item in state.items_to_review if not role or item.role in (role, None)]
    return QueueView(
        run=opened.run.header.name,
        items=items,
        cases=len({item.case for item in items}),
        closed=len(state.closed),
        role=role,
        other_roles=len(state.items_to_review) - len(items),
        reasons=_count_by_reason(items),
        sample=summarise_sample(state, opened.context),
        capacity=estimate_workloads(state, opened.context, opened.run.header, items),
    )


def _count_by_reason(items: list[QueueItem]) -> dict[str, ReasonCount]:
    cases_by_reason: dict[str, list[str]] = {}
    for item in items:
        for reason in item.reasons:
            cases_by_reason.setdefault(reason, []).append(item.case)
    return {
        reason: ReasonCount(items=len(case_ids), cases=len(set(case_ids)))
        for reason, case_ids in sorted(cases_by_reason.items())
    }
