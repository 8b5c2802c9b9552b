"""The work that is open for each role, against the time and the people that the role has."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from evalgate.decision.labels.consensus import Panel
from evalgate.decision.review.queue import Item
from evalgate.decision.review.reviewed import ReviewContext, Reviewed
from evalgate.model.labels import Purpose, Review


@dataclass(frozen=True, slots=True)
class Workload:
    role: str | None
    """None is any reviewer."""
    items: int
    cases: int
    labels: int
    """The fewest that could close those items."""
    hours: float | None
    """What they will take. None where no review of the suite has recorded its minutes."""
    hours_spent: float
    """Recorded on this run."""
    hours_stated: float | None
    over: bool | None
    """Spent and open hours together exceed the stated ones. None where that cannot be known."""
    due: date | None
    overdue: bool
    available: list[str]
    away: list[str]
    conflicted: dict[str, int]
    """For each holder of the role, the open items that a conflict of interest bars them from."""
    unstaffed: int
    """Items that the available holders cannot close. Nobody else may stand in."""


def workloads(state: Reviewed, hearing: ReviewContext, run: str, items: Iterable[Item]) -> list[Workload]:
    by_role: dict[str | None, list[Item]] = {}
    for item in items:
        by_role.setdefault(item.role, []).append(item)
    minutes = _minutes_for(hearing.ledger.all(Review))
    roles = sorted(by_role, key=lambda role: (role is None, role))
    return [_workload(role, by_role[role], state, hearing, run, minutes) for role in roles]


def _workload(
    role: str | None,
    items: list[Item],
    state: Reviewed,
    hearing: ReviewContext,
    run: str,
    minutes: Callable[[str], float] | None,
) -> Workload:
    authority, policy = hearing.authority, state.before.ruleset.review
    wanted = [
        (item.criterion, _labels_wanted(state.panels.get((item.case, item.criterion), Panel()), policy.raters))
        for item in items
    ]
    to_come = sum(minutes(criterion) * count for criterion, count in wanted) if minutes else None
    spent = sum(
        review.minutes or 0
        for review in hearing.ledger.all(Review)
        if review.run == run and authority.role_for(review.criterion, review.adjudication) == role
    )
    stated = policy.capacity.get(role) if role else None
    exceeded = stated is not None and round(spent + (to_come or 0), 6) > round(stated.hours * 60, 6)
    holders = [name for name in sorted(authority.people) if not authority.refusal(name, role)]
    available = authority.available(role, None, hearing.day)
    cases = [state.before.cases[item.case] for item in items]
    barred = {name: sum(bool(authority.refusal(name, role, case)) for case in cases) for name in holders}
    return Workload(
        role=role,
        items=len(items),
        cases=len({item.case for item in items}),
        labels=sum(count for _, count in wanted),
        hours=None if to_come is None else to_come / 60,
        hours_spent=spent / 60,
        hours_stated=stated.hours if stated else None,
        over=exceeded if exceeded or (stated and minutes) else None,
        due=stated.due if stated else None,
        overdue=bool(stated and stated.due and stated.due < hearing.day),
        available=sorted(available),
        away=[name for name in holders if name not in available],
        conflicted={name: count for name, count in barred.items() if count},
        unstaffed=sum(item.unstaffed for item in items),
    )


def _labels_wanted(panel: Panel, raters: int) -> int:
    if panel.rulings or "disagreement" in panel.objections():
        return 1
    return max(1, raters - len({vote.reviewer for vote in panel.votes if vote.purpose is Purpose.LABEL}))


def _minutes_for(reviews: list[Review]) -> Callable[[str], float] | None:
    """The mean for a criterion, or that of the whole suite where the criterion has no timing yet."""
    timed: dict[str, list[float]] = {}
    for review in reviews:
        if review.minutes is not None:
            timed.setdefault(review.criterion, []).append(review.minutes)
    if not timed:
        return None
    means = {criterion: fmean(minutes) for criterion, minutes in timed.items()}
    overall = fmean(one for minutes in timed.values() for one in minutes)
    return lambda criterion: means.get(criterion, overall)
