"""Adds up what a run cost in money and in experts' time.

An item whose cost was not recorded is counted as unrecorded, and never as zero.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import fsum


@dataclass(frozen=True, slots=True)
class Spending:
    """The money or minutes spent on one kind of item, and how many of the items have a recorded amount."""

    amount: float | None
    """The sum of the recorded amounts. It is None if there are items, and none has an amount."""
    recorded: int
    unrecorded: int
    unit: str
    """The word for one item, such as `output` or `review`."""


@dataclass(frozen=True, slots=True)
class RunCost:
    """The money and time spent on a run.

    Each figure is None if nothing of it is known, and is a lower bound if something was not recorded.
    """

    machine: float | None
    """The money spent on calls to the system under test and to the judge."""
    expert_minutes: float | None
    expert: float | None
    """The experts' time as money. It is None without an hourly rate."""
    total: float | None
    """The sum of `machine` and `expert`. It is None without an hourly rate."""

    def divided_by(self, count: int) -> "RunCost | None":
        """Return the cost of each of `count` items, or None if there are no items."""
        if not count:
            return None

        def divide(amount: float | None) -> float | None:
            return None if amount is None else amount / count

        return RunCost(divide(self.machine), divide(self.expert_minutes), divide(self.expert), divide(self.total))


def sum_spending(amounts: Iterable[float | None], unit: str) -> Spending:
    """Add up the amounts of some items. None stands for an item whose amount was not recorded."""
    items = list(amounts)
    recorded = [amount for amount in items if amount is not None]
    total = None if items and not recorded else fsum(recorded)
    return Spending(amount=total, recorded=len(recorded), unrecorded=len(items) - len(recorded), unit=unit)


def compute_run_cost(outputs: Spending, judge: Spending, reviews: Spending, hourly_rate: float | None) -> RunCost:
    """Combine the money spent on outputs and on the judge with the minutes spent on reviews."""
    machine = None if _is_unknown(outputs, judge) else fsum([outputs.amount or 0, judge.amount or 0])
    minutes = reviews.amount
    if hourly_rate is None:
        return RunCost(machine=machine, expert_minutes=minutes, expert=None, total=None)
    expert = None if minutes is None else minutes / 60 * hourly_rate
    total = None if _is_unknown(outputs, judge, reviews) else (machine or 0) + (expert or 0)
    return RunCost(machine=machine, expert_minutes=minutes, expert=expert, total=total)


def _is_unknown(*parts: Spending) -> bool:
    """Return whether the parts have items, and none has an amount. A part with no items does not make a sum known."""
    return any(part.unrecorded for part in parts) and not any(part.recorded for part in parts)
