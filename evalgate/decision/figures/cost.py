"""What a run cost. What was not recorded is counted as such, and never as zero."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import fsum


@dataclass(frozen=True, slots=True)
class Spent:
    amount: float | None
    """The sum of what was recorded. None where there are items, and none has a figure."""
    recorded: int
    unrecorded: int
    unit: str
    """Of the items."""


@dataclass(frozen=True, slots=True)
class RunCost:
    """Each is None where nothing of it is known, and is a lower bound where something was not recorded."""

    machine: float | None
    expert_minutes: float | None
    expert: float | None
    total: float | None
    """These two take an hourly rate."""

    def per(self, count: int) -> "RunCost | None":
        parts = (self.machine, self.expert_minutes, self.expert, self.total)
        return RunCost(*(None if part is None else part / count for part in parts)) if count else None


def spent(amounts: Iterable[float | None], unit: str) -> Spent:
    items = list(amounts)
    known = [amount for amount in items if amount is not None]
    return Spent(fsum(known) if known or not items else None, len(known), len(items) - len(known), unit)


def bill(outputs: Spent, judge: Spent, reviews: Spent, hourly_rate: float | None) -> RunCost:
    machine, minutes = _known((outputs, judge)), reviews.amount
    if hourly_rate is None:
        return RunCost(machine, minutes, None, None)
    expert = None if minutes is None else minutes / 60 * hourly_rate
    total = None if _known((outputs, judge, reviews)) is None else (machine or 0) + (expert or 0)
    return RunCost(machine, minutes, expert, total)


def _known(parts: tuple[Spent, ...]) -> float | None:
    """A part with no items does not turn an unknown sum into zero."""
    unknown = any(part.unrecorded for part in parts) and not any(part.recorded for part in parts)
    return None if unknown else fsum(part.amount or 0 for part in parts)
