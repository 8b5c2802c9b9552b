"""Estimates the open review work of each role, and compares it with the hours and the people that the role has.

`review queue` and the reports show the result. It affects a verdict only under `gate.require_capacity`. An item is one
criterion of one case that waits for a person. `Authority` says what each reviewer's roles permit.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date
from statistics import fmean

from evalgate.decision.labels.consensus import ItemReviews
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.calendar import RoleCalendar
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.review.queue import QueueItem
from evalgate.decision.review.schedule import OpenWork, Schedule, build_schedule
from evalgate.model.capacity import ANYONE, Capacity
from evalgate.model.labels import Purpose, Review
from evalgate.model.roster import ADJUDICATOR, normalise_reviewer_id
from evalgate.model.run import Run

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
    """The estimated time for those labels. None if no minutes are recorded or stated."""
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
    schedule: Schedule | None
    """The work day by day, if the role has `hours_per_day`."""
    escalate_to: list[str]
    """Whom to tell. It is empty unless the role is behind. They get no right to review by it."""

    @property
    def has_limits(self) -> bool:
        """Return whether the ruleset states any time for the role."""
        return self.hours_stated is not None or self.schedule is not None

    @property
    def is_behind(self) -> bool:
        """Return whether work is overdue, or cannot be closed with the role's hours and people."""
        if self.overdue or self.over:
            return True
        if self.schedule:  # It knows who comes back in time, so an absence today is no shortage yet.
            return self.schedule.first_unmet is not None or not self.schedule.can_finish
        return self.unstaffed > 0


def estimate_workloads(
    state: ReviewedRun, context: ReviewContext, run: Run, items: Iterable[QueueItem]
) -> list[Workload]:
    """Return a workload for each role that has open items, sorted by role, with the work for any reviewer last."""
    items_by_role: dict[str | None, list[QueueItem]] = {}
    for item in items:
        items_by_role.setdefault(item.role, []).append(item)
    estimator = _Estimator(state, context, run)
    roles = sorted(items_by_role, key=lambda role: (role is None, role))
    return [estimator.estimate(role, items_by_role[role]) for role in roles]


class _Estimator:
    """Estimates the workloads on one run."""

    def __init__(self, state: ReviewedRun, context: ReviewContext, run: Run) -> None:
        self._state = state
        self._context = context
        self._run = run
        self._policy = state.before.ruleset.review
        timings: dict[str, list[float]] = {}
        for review in context.log.all(Review):
            if review.minutes is not None:
                timings.setdefault(review.criterion, []).append(review.minutes)
        self._mean_minutes = {criterion: fmean(minutes) for criterion, minutes in timings.items()}
        all_timings = [timing for minutes in timings.values() for timing in minutes]
        self._overall_mean_minutes = fmean(all_timings) if all_timings else None

    def estimate(self, role: str | None, items: list[QueueItem]) -> Workload:
        """Return the workload of a role that has these open items."""
        context = self._context
        authority = context.authority
        budget = self._policy.capacity.get(role or ANYONE)
        labels = [_count_labels_needed(self._panel(item), self._policy.raters) for item in items]
        minutes = [self._minutes_per_label(item, budget) for item in items]
        minutes_left = None
        if None not in minutes:
            minutes_left = sum(count * (each or 0) for count, each in zip(labels, minutes, strict=True))
        minutes_spent = _minutes_spent(role, context, self._run.name)

        schedule = None
        first_due = budget.due if budget else None
        if budget and budget.hours_per_day is not None:
            schedule = self._schedule(role, items, budget)
            first_due = next((load.day for load in schedule.days if load.items_due), None)

        holders = _list_holders(role, context)
        available = authority.available_reviewers(role, case=None, day=context.day)
        cases = [self._state.before.cases[item.case] for item in items]
        conflicts = {name: sum(1 for case in cases if authority.refusal_reason(name, role, case)) for name in holders}
        workload = Workload(
            role=role,
            items=len(items),
            cases=len({item.case for item in items}),
            labels=sum(labels),
            hours=None if minutes_left is None else minutes_left / _MINUTES_PER_HOUR,
            hours_spent=minutes_spent / _MINUTES_PER_HOUR,
            hours_stated=budget.hours if budget else None,
            over=_is_over_budget(budget, minutes_spent, minutes_left),
            due=budget.due if budget else None,
            overdue=first_due is not None and first_due < context.day,
            available=sorted(available),
            away=[name for name in holders if name not in available],
            conflicted={name: count for name, count in conflicts.items() if count},
            unstaffed=sum(item.unstaffed for item in items),
            schedule=schedule,
            escalate_to=[],
        )
        if self._policy.capacity and workload.is_behind:
            return replace(workload, escalate_to=_choose_escalation(budget, context))
        return workload

    def _schedule(self, role: str | None, items: list[QueueItem], budget: Capacity) -> Schedule:
        """Return the role's days. The passes that a provisional judge only offers for review are never due."""
        authority = self._context.authority
        calendar = RoleCalendar(role, budget, authority)
        holders = _list_holders(role, self._context)
        offered = set(self._state.offered_items)
        work = []
        for item in items:
            if item in offered:
                continue
            panel = self._panel(item)
            case = self._state.before.cases[item.case]
            barred = {name for name in holders if authority.refusal_reason(name, role, case)}
            # Someone who has labelled an item can only close it by a correction, which is the last resort.
            voters = _list_voters(panel)
            if not _needs_ruling(panel) and len(voters) < self._policy.raters:
                barred |= voters
            due = self._find_due_date(item, budget, calendar)
            labels = _count_labels_needed(panel, self._policy.raters)
            work.append(OpenWork(due, labels, self._minutes_per_label(item, budget), frozenset(barred)))
        return build_schedule(work, calendar, self._context.day)

    def _find_due_date(self, item: QueueItem, budget: Capacity, calendar: RoleCalendar) -> date | None:
        """Return the earlier of the role's due date and the end of the item's own time limit."""
        limit = budget.within_days.for_severity(item.severity)
        if limit is None:
            return budget.due
        return min(calendar.add_working_days(self._find_day_queued(item), limit), budget.due or date.max)

    def _find_day_queued(self, item: QueueItem) -> date:
        """Return the day of the run or, for a ruling, that on which the labels came to differ if that is later.

        It is never after the day of the decision, on which the item is open.
        """
        queued = self._run.created
        votes = sorted(self._panel(item).votes, key=lambda vote: vote.at)
        dissent = next((vote for vote in votes if vote.verdict is not votes[0].verdict), None)
        if dissent:
            queued = max(queued, dissent.at)
        return min(queued.astimezone(UTC).date(), self._context.day)

    def _minutes_per_label(self, item: QueueItem, budget: Capacity | None) -> float | None:
        """Return the criterion's recorded mean, or else the role's stated minutes, or else the suite's mean."""
        stated = budget.minutes if budget else None
        return self._mean_minutes.get(item.criterion, stated or self._overall_mean_minutes)

    def _panel(self, item: QueueItem) -> ItemReviews:
        return self._state.panels.get((item.case, item.criterion)) or ItemReviews()


def _list_holders(role: str | None, context: ReviewContext) -> list[str]:
    """Return the listed reviewers who hold the role, whether or not they are away."""
    return [name for name in sorted(context.authority.people) if not context.authority.refusal_reason(name, role)]


def _choose_escalation(budget: Capacity | None, context: ReviewContext) -> list[str]:
    """Return whom the ruleset names, or else the adjudicators. Those who are away are left out, unless all are."""
    authority = context.authority
    named = budget.escalate_to if budget else ()
    people = [person for name in named for person in _list_holders(name, context) or [name]]
    people = list(dict.fromkeys(people)) or _list_holders(ADJUDICATOR, context)
    present = authority.available_reviewers(role=None, case=None, day=context.day)
    away = authority.people.keys() - present
    return [person for person in people if normalise_reviewer_id(person) not in away] or people


def _minutes_spent(role: str | None, context: ReviewContext, run_name: str) -> float:
    """Return the minutes that were recorded on this run for work that belongs to the role."""
    return sum(
        review.minutes or 0
        for review in context.log.all(Review)
        if review.run == run_name and context.authority.role_for(review.criterion, review.adjudication) == role
    )


def _is_over_budget(budget: Capacity | None, minutes_spent: float, minutes_left: float | None) -> bool | None:
    """Return whether the work exceeds the budget, or None if there is no budget or the answer needs an estimate."""
    if budget is None or budget.hours is None:
        return None
    total = round(minutes_spent + (minutes_left or 0), _COMPARED_DECIMALS)
    if total > round(budget.hours * _MINUTES_PER_HOUR, _COMPARED_DECIMALS):
        return True
    return None if minutes_left is None else False


def _count_labels_needed(panel: ItemReviews, raters: int) -> int:
    """Return the fewest labels that could close an open item. A disputed one needs a single ruling."""
    return 1 if _needs_ruling(panel) else max(1, raters - len(_list_voters(panel)))


def _needs_ruling(panel: ItemReviews) -> bool:
    return bool(panel.rulings) or "disagreement" in panel.objections()


def _list_voters(panel: ItemReviews) -> set[str]:
    return {vote.reviewer for vote in panel.votes if vote.purpose is Purpose.LABEL}
