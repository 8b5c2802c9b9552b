"""Counts what a judge's calls use, and says when a budget allows no more."""

import math
import statistics
from dataclasses import dataclass, field

from evalgate.model.system import Price


@dataclass(frozen=True, slots=True)
class Tokens:
    input: int = 0
    output: int = 0

    def cost(self, price: Price | None) -> float | None:
        return (self.input * price.input + self.output * price.output) / 1e6 if price else None


@dataclass
class Meter:
    """For one thread at a time."""

    price: Price | None = None
    max_calls: int | None = None
    max_cost: float | None = None
    calls: int = 0
    cached: int = 0
    failed: int = 0
    estimated: int = 0
    """Calls whose tokens the server did not count."""
    tokens: Tokens = Tokens()
    cost: float | None = None
    latencies: list[float] = field(default_factory=list)
    _reserved: float = 0.0

    def admit(self, expected: Tokens) -> bool:
        """Calls that are under way count at their expected cost, so that many at once cannot overrun the budget."""
        cost = expected.cost(self.price) or 0
        if self.max_calls is not None and self.calls >= self.max_calls:
            return False
        if self.max_cost is not None and (self.cost or 0) + self._reserved + cost > self.max_cost:
            return False
        self.calls += 1
        self._reserved += cost
        return True

    def fail(self, expected: Tokens) -> None:
        self._reserved -= expected.cost(self.price) or 0
        self.failed += 1

    def spend(self, expected: Tokens, used: Tokens | None = None, stated: float | None = None) -> None:
        """`used` and `stated` are the server's own count and cost."""
        self._reserved -= expected.cost(self.price) or 0
        self.estimated += used is None
        used = used or expected
        self.tokens = Tokens(self.tokens.input + used.input, self.tokens.output + used.output)
        if (cost := used.cost(self.price) if self.price else stated) is not None:
            self.cost = round((self.cost or 0) + cost, 12)

    def latency(self) -> tuple[float, float] | None:
        """The median, and the 95th percentile by nearest rank."""
        ranked = sorted(self.latencies)
        return (statistics.median(ranked), ranked[math.ceil(len(ranked) * 95 / 100) - 1]) if ranked else None
