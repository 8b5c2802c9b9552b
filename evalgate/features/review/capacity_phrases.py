"""Words a role's review workload, for the terminal and the reports alike.

A report for an audience may have had its names removed, so nothing here concludes anything from an empty list of them.
"""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from evalgate.decision.review.capacity import Workload
from evalgate.decision.review.schedule import DayLoad, Schedule
from evalgate.model.capacity import Weekday
from evalgate.model.verdict import format_count
from evalgate.shared.phrases import list_some

DAY_COLUMNS: tuple[str, ...] = ("Day", "Time", "Due", "State", "On duty")


class Statement(NamedTuple):
    """One line about a workload."""

    text: str
    is_warning: bool = False


def describe_workload(workload: Workload) -> Iterator[Statement]:
    """Yield the role's open work, its budget, its peak and its first unmet day, and whom to escalate to."""
    if workload.hours is None:
        estimate = "hours unknown, because no review has recorded its minutes"
    else:
        estimate = f"about {format_hours(workload.hours)}"
    labels = format_count(workload.labels, "label")
    yield Statement(f"{format_count(workload.items, 'item')}, {labels} to give: {estimate}")
    if workload.hours_stated is not None:
        yield Statement(_describe_budget(workload), bool(workload.over or (workload.overdue and not workload.schedule)))
    if workload.schedule:
        yield from _describe_schedule(workload.schedule, workload.overdue)
    if workload.escalate_to:
        yield Statement(f"escalate to: {list_some(workload.escalate_to)}", is_warning=True)


def format_day_row(load: DayLoad) -> tuple[str, str, str, str, str]:
    """Return the cells of one day, under `DAY_COLUMNS`."""
    state = ""
    if load.met is not None:
        state = "met" if load.met else _describe_shortfall(load)
    due = _describe_due(load) if load.items_due else ""
    hours = format_hours(load.hours) if load.hours else "none"
    on_duty = f"{len(load.on_duty)} people" if len(load.on_duty) > 1 else "".join(load.on_duty)
    return _format_day(load.day), hours, due, state, on_duty


def format_hours(hours: float) -> str:
    """Return a time in hours, or in minutes if it is under an hour. One that is not zero never reads as zero."""
    if hours >= 1:
        return f"{hours:.1f} h"
    return f"{max(1, round(hours * 60)) if hours else 0} min"


def _describe_budget(workload: Workload) -> str:
    text = f"{format_hours(workload.hours_spent)} spent of {workload.hours_stated:g} h"
    if workload.over:
        text += ", which is not enough"
    if workload.due and not workload.schedule:
        text += f"; was due {workload.due}" if workload.overdue else f"; due {workload.due}"
    return text


def _describe_schedule(schedule: Schedule, is_overdue: bool) -> Iterator[Statement]:
    if schedule.peak:
        yield Statement(f"peak: {_format_day(schedule.peak.day)}, with {_describe_due(schedule.peak)} due")
    unmet = schedule.first_unmet
    if unmet:
        lead = "overdue since" if is_overdue else "first day that cannot be met"
        yield Statement(f"{lead}: {_format_day(unmet.day)}, {_describe_shortfall(unmet)}", is_warning=True)
    if schedule.finish:
        yield Statement(f"all can be closed by {_format_day(schedule.finish)}")
    elif not schedule.can_finish:
        yield Statement("the `rota` has too few people or hours to close all items", is_warning=True)


def _describe_due(load: DayLoad) -> str:
    items = format_count(load.items_due, "item")
    return items if load.hours_due is None else f"{items} ({format_hours(load.hours_due)})"


def _describe_shortfall(load: DayLoad) -> str:
    return "not met" if load.hours_short is None else f"{format_hours(load.hours_short)} short"


def _format_day(day: date) -> str:
    return f"{Weekday.of(day).capitalize()} {day}"
