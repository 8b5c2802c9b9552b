"""Terminals, rates, gate conditions and verdicts."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction


class CaseStatus(StrEnum):
    """Where a case ends, from the worst to the best."""

    EXCLUDED = "EXCLUDED"
    CRITICAL_WRONG = "CRITICAL_WRONG"
    MAJOR_WRONG = "MAJOR_WRONG"
    INCOMPLETE = "INCOMPLETE"
    CORRECT_BOUNDARY = "CORRECT_BOUNDARY"
    ACCEPTABLE = "ACCEPTABLE"

    @property
    def correct(self) -> bool:
        return self in ("CORRECT_BOUNDARY", "ACCEPTABLE")

    @property
    def rank(self) -> int:
        """Lower is worse."""
        return _RANKS[self]


_RANKS = {terminal: rank for rank, terminal in enumerate(CaseStatus)}


class State(StrEnum):
    """Of a gate condition."""

    PASS = "PASS"
    FAIL = "FAIL"
    INCONCLUSIVE = "INCONCLUSIVE"
    NOT_MEASURED = "NOT_MEASURED"
    INVALID = "INVALID"


class Verdict(StrEnum):
    PASS = "PASS"
    REVIEW_REQUIRED = "REVIEW_REQUIRED"
    BLOCKED = "BLOCKED"


class Stage(StrEnum):
    """What the verdict is for. An earlier stage requires less."""

    MERGE = "merge"
    SHADOW = "shadow"
    RELEASE = "release"


@dataclass(frozen=True, slots=True)
class Rate:
    n: int
    of: int
    unit: str

    def against(self, limit: float) -> int:
        """Negative, zero or positive as the share is under, at or over the limit as it was written in decimal."""
        difference = self.n - Fraction(str(limit)) * self.of
        return (difference > 0) - (difference < 0)

    def __str__(self) -> str:
        counts = f"{self.n} of {quantity(self.of, self.unit)}"
        if not self.of:
            return counts
        # Rounding must not show a miss as 100%, nor a hit as 0%.
        share = self.n / self.of
        return f"{counts} ({share if self.n in (0, self.of) else min(max(share, 0.001), 0.999):.1%})".replace(
            ".0%", "%"
        )


@dataclass(frozen=True, slots=True)
class Condition:
    id: str
    state: State
    detail: str
    required: bool = True
    cases: tuple[str, ...] = ()
    """The cases that keep it from passing."""
    signed_off: bool = False

    @property
    def verdict(self) -> Verdict:
        """The best verdict that this condition allows."""
        if self.state in (State.FAIL, State.INVALID):
            return Verdict.BLOCKED
        return Verdict.REVIEW_REQUIRED if self.required and self.state is not State.PASS else Verdict.PASS


def quantity(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' * (count != 1)}"
