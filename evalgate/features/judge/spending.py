"""Counts the calls, tokens and money that one `judge` command uses, and enforces `--max-calls` and `--max-cost`."""

from dataclasses import dataclass, field

from evalgate.model.model_settings import Price


@dataclass(frozen=True, slots=True)
class Tokens:
    """The tokens of prompts (`input`) and of replies (`output`)."""

    input: int = 0
    output: int = 0


@dataclass
class UsageMeter:
    """The running totals of a judge's calls, and their budget. It is not safe for two threads at once.

    Each call is first reserved with `try_reserve`, and then settled with `record_success` or `record_failure`.
    """

    price: Price | None = None
    max_calls: int | None = None
    max_cost: float | None = None
    calls: int = 0
    """The calls that were started, including those that failed or are under way."""
    cached: int = 0
    """The replies that came from the cache, and needed no call."""
    failed: int = 0
    estimated: int = 0
    """The calls whose tokens the server did not count, so that the totals hold an estimate."""
    tokens: Tokens = Tokens()
    cost: float | None = None
    """None until the cost of some call is known."""
    latencies: list[float] = field(default_factory=list)
    """The milliseconds that each answered call took."""
    _reserved_cost: float = 0.0

    def try_reserve(self, expected: Tokens) -> bool:
        """Count a call that is about to be made, and return True. Return False if the budget does not allow it.

        Calls that are under way count at their expected cost, so that many at once cannot overrun the budget.
        """
        expected_cost = self._cost_of(expected)
        if self.max_calls is not None and self.calls >= self.max_calls:
            return False
        if self.max_cost is not None and (self.cost or 0) + self._reserved_cost + expected_cost > self.max_cost:
            return False
        self.calls += 1
        self._reserved_cost += expected_cost
        return True

    def record_failure(self, expected: Tokens) -> None:
        """Count a call as failed, and release the cost that was reserved for it."""
        self._reserved_cost -= self._cost_of(expected)
        self.failed += 1

    def record_success(self, expected: Tokens, counted: Tokens | None = None, stated_cost: float | None = None) -> None:
        """Replace a call's reservation with what it used.

        `counted` and `stated_cost` are the server's own figures, if it gave any. A configured price takes precedence
        over the stated cost.
        """
        self._reserved_cost -= self._cost_of(expected)
        if counted is None:
            self.estimated += 1
        used = counted or expected
        self.tokens = Tokens(self.tokens.input + used.input, self.tokens.output + used.output)
        cost = self._cost_of(used) if self.price else stated_cost
        if cost is not None:
            self.cost = round((self.cost or 0) + cost, 12)

    def _cost_of(self, tokens: Tokens) -> float:
        """Return the cost of the tokens, or 0 if there is no price."""
        return self.price.cost_of(tokens.input, tokens.output) if self.price else 0
