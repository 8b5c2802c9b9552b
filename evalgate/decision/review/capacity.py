"""Estimates the open review work of each role, and compares it with the hours and the people that the role has.

`review queue` shows the result, which affects no verdict. An item is one criterion of one case that waits for a person.
A criterion is one thing that an answer must get right. `Authority` says what each reviewer's roles permit.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from evalgate.decision.labels.consensus import ItemReviews
from evalgate.decision.review.applying import ReviewContext, ReviewedRun
from evalgate.decision.review.queue import QueueItem
from evalgate.model.labels import Purpose, Review
from evalgate.model.roster import Capacity

_MINUTES_PER_HOUR = 60
_COMPARED_DECIMALS = 6
"""Minutes are rounded before they are compared, so that floating-point error cannot put a role over its hours."""


@dataclass(frozen=True, slots=True)
class Workload:
    """One role's open work on one run. The fields are JSON keys."""

    role: str | None
    """None stands for work that any reviewer may do."""
    items: int
    cases: int
    labels: int
    """The fewest labels that could close the items."""
    hours: float | None
    """The estimated time for those labels. None if no review of the suite has recorded its minutes."""
    hours_spent: float
    """The time already recorded on this run."""
    hours_stated: float | None
    """The role's budget, from the ruleset's `review.capacity`."""
    over: bool | None
    """Whether the spent and estimated hours together exceed the budget. None if that cannot be known."""
    due: date | None
    overdue: bool
    available: list[str]
    """The holders of the role who are not away."""
    away: list[str]
    conflicted: dict[str, int]
    """For each holder of the role, how many of the items a conflict of interest bars them from."""
    unstaffed: int
    """How many items the available holders cannot close. Nobody else may stand in."""


@dataclass(frozen=True)
class _MeanMinutes:
    """How long one label has taken on average."""

    by_criterion: dict[str, float]
    overall: float

    def for_criterion(self, criterion: str) -> float:
        """Return the criterion's mean, or the whole suite's if the criterion has no timing yet."""
        return self.by_criterion.get(criterion, self.overall)


def estimate_workloads(
    state: ReviewedRun, context: ReviewContext, run_name: str, items: Iterable[QueueItem]
) -> list[Workload]:
    """Return a workload for each role that has open items, sorted by role, with the work for any reviewer last."""
    items_by_role: dict[str | None, list[QueueItem]] = {}
    for item in items:
        items_by_role.setdefault(item.role, []).append(item)
    mean_minutes = _measure_mean_minutes(context.log.all(Review))
    roles = sorted(items_by_role, key=lambda role: (role is None, role))
    return [_estimate_workload(role, items_by_role[role], state, context, run_name, mean_minutes) for role in roles]


def _estimate_workload(
    role: str | None,
    items: list[QueueItem],
    state: ReviewedRun,
    context: ReviewContext,
    run_name: str,
    mean_minutes: _MeanMinutes | None,
) -> Workload:
    policy = state.before.ruleset.review
    budget = policy.capacity.get(role) if role else None
    labels_needed = {
        item: _count_labels_needed(state.panels.get((item.case, item.criterion), ItemReviews()), policy.raters)
        for item in items
    }
    minutes_left = None
    if mean_minutes:
        minutes_left = sum(mean_minutes.for_criterion(item.criterion) * count for item, count in labels_needed.items())
    minutes_spent = _minutes_spent(role, context, run_name)

    authority = context.authority
    holders = [name for name in sorted(authority.people) if not authority.refusal_reason(name, role)]
    available = authority.available_reviewers(role, case=None, day=context.day)
    cases = [state.before.cases[item.case] for item in items]
    conflict_counts = {name: sum(1 for case in cases if authority.refusal_reason(name, role, case)) for name in holders}
    return Workload(
        role=role,
        items=len(items),
        cases=len({item.case for item in items}),
        labels=sum(labels_needed.values()),
        hours=None if minutes_left is None else minutes_left / _MINUTES_PER_HOUR,
        hours_spent=minutes_spent / _MINUTES_PER_HOUR,
        hours_stated=budget.hours if budget else None,
        over=_is_over_budget(budget, minutes_spent, minutes_left),
        due=budget.due if budget else None,
        overdue=bool(budget and budget.due and budget.due < context.day),
        available=sorted(available),
        away=[name for name in holders if name not in available],
        conflicted={name: count for name, count in conflict_counts.items() if count},
        unstaffed=sum(item.unstaffed for item in items),
    )


def _minutes_spent(role: str | None, context: ReviewContext, run_name: str) -> float:
    """Return the minutes that were recorded on this run for work that belongs to the role."""
    return sum(
        review.minutes or 0
        for review in context.log.all(Review)
        if review.run == run_name and context.authority.role_for(review.criterion, review.adjudication) == role
    )


def _is_over_budget(budget: Capacity | None, minutes_spent: float, minutes_left: float | None) -> bool | None:
    """Return whether the work exceeds the budget, or None if there is no budget or the answer needs an estimate."""
    if budget is None:
        return None
    total = round(minutes_spent + (minutes_left or 0), _COMPARED_DECIMALS)
    if total > round(budget.hours * _MINUTES_PER_HOUR, _COMPARED_DECIMALS):
        return True
    return None if minutes_left is None else False


def _count_labels_needed(panel: ItemReviews, raters: int) -> int:
    """Return the fewest labels that could close an open item. A disputed one needs a single ruling."""
    if panel.rulings or "disagreement" in panel.objections():
        return 1
    voters = {vote.reviewer for vote in panel.votes if vote.purpose is Purpose.LABEL}
    return max(1, raters - len(voters))


def _measure_mean_minutes(reviews: list[Review]) -> _MeanMinutes | None:
    """Return the mean time of the reviews, or None if none of them recorded its minutes."""
    timings: dict[str, list[float]] = {}
    for review in reviews:
        if review.minutes is not None:
            timings.setdefault(review.criterion, []).append(review.minutes)
    if not timings:
        return None
    return _MeanMinutes(
        by_criterion={criterion: fmean(minutes) for criterion, minutes in timings.items()},
        overall=fmean(timing for minutes in timings.values() for timing in minutes),
    )
