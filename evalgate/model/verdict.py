"""Defines how a case ends, how a gate condition ends, and the verdict on a release.

The release gate measures a run against several conditions, such as "no critical failure". Each condition ends in a
`ConditionState`, and the worst of them gives the `Verdict`. The fields of `Rate` and `Condition` are JSON keys.
"""

from dataclasses import InitVar, dataclass
from enum import Enum, StrEnum
from fractions import Fraction

_SMALLEST_SHARE_SHOWN = 0.001
_LARGEST_SHARE_SHOWN = 0.999

CLAIM_TYPE_PREFIX = "claim_support."
"""The support rate of one type of claim has this prefix and then the type as its name, as in `claim_support.fact`."""


class CaseStatus(StrEnum):
    """How a case ended, from the worst status to the best."""

    EXCLUDED = "EXCLUDED"
    """Its output is missing, or there was an error. It is left out of every rate."""
    CRITICAL_WRONG = "CRITICAL_WRONG"
    MAJOR_WRONG = "MAJOR_WRONG"
    INCOMPLETE = "INCOMPLETE"
    """It is not decided yet."""
    CORRECT_BOUNDARY = "CORRECT_BOUNDARY"
    """The system rightly abstained, or escalated to a person."""
    ACCEPTABLE = "ACCEPTABLE"

    @property
    def correct(self) -> bool:
        """Return whether the status counts as a correct answer."""
        return self in ("CORRECT_BOUNDARY", "ACCEPTABLE")

    @property
    def rank(self) -> int:
        """Return the status's position in the order. Lower is worse."""
        return _RANKS[self]


_RANKS = {status: rank for rank, status in enumerate(CaseStatus)}


class ConditionState(StrEnum):
    """How a gate condition ended."""

    PASS = "PASS"
    FAIL = "FAIL"
    INCONCLUSIVE = "INCONCLUSIVE"
    """A person has to decide, or more evidence is needed."""
    NOT_MEASURED = "NOT_MEASURED"
    """There was nothing to measure, which is not a pass."""
    INVALID = "INVALID"
    """The evidence cannot be trusted."""


MEASURED_STATES_WORST_FIRST = (
    ConditionState.FAIL,
    ConditionState.NOT_MEASURED,
    ConditionState.INCONCLUSIVE,
    ConditionState.PASS,
)
"""The order in which the states of several limits combine into one."""


class Verdict(StrEnum):
    """The gate's decision on a release, from the best to the worst."""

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
    """A count out of a total: `n` of `of` things, each of which is called `unit`, such as 3 of 10 cases."""

    n: int
    of: int
    unit: str

    def compare_to(self, limit: float) -> int:
        """Return -1, 0 or 1 as the share is under, at or over the limit.

        The limit is taken as it was written in decimal, so 3 of 10 is exactly at 0.3.
        """
        difference = self.n - Fraction(str(limit)) * self.of
        if difference == 0:
            return 0
        return 1 if difference > 0 else -1

    def __str__(self) -> str:
        counts = f"{self.n} of {format_count(self.of, self.unit)}"
        if not self.of:
            return counts
        return f"{counts} ({format_percent(self.n / self.of)})"


class ReasonKind(Enum):
    """The base of the enums in which each gate condition lists why it may not pass."""


@dataclass(frozen=True, slots=True)
class Reason:
    """One cause of a condition's state, in a form for code to read."""

    kind: ReasonKind
    names: tuple[str, ...] = ()
    """What it is about, such as criteria or slices. Each kind says what it lists."""


@dataclass(frozen=True)
class Condition:
    """The result of one gate condition on one run."""

    id: str
    state: ConditionState
    detail: str
    """A sentence for people. Code shows it, and never decides anything by it: `find_reason` is for that."""
    required: bool = True
    """Whether it must pass. One that is not required still blocks the release if it is FAIL or INVALID."""
    cases: tuple[str, ...] = ()
    """The cases that keep it from passing."""
    signed_off: bool = False
    """Whether it passes only because a reviewer signed it off."""
    because: InitVar[tuple[Reason, ...]] = ()
    """The typed reasons for its state. They are not a field, so no JSON output has them, and `replace` drops them."""

    def __post_init__(self, because: tuple[Reason, ...]) -> None:
        self._reasons: tuple[Reason, ...]
        object.__setattr__(self, "_reasons", because)  # The dataclass is frozen.

    @property
    def verdict(self) -> Verdict:
        """Return the best verdict that this condition allows."""
        if self.state in (ConditionState.FAIL, ConditionState.INVALID):
            return Verdict.BLOCKED
        if self.required and self.state is not ConditionState.PASS:
            return Verdict.REVIEW_REQUIRED
        return Verdict.PASS

    def find_reason(self, kind: ReasonKind) -> Reason | None:
        """Return the condition's reason of this kind, if it has one."""
        return next((reason for reason in self._reasons if reason.kind is kind), None)


def format_count(count: int, unit: str) -> str:
    """Return a count with its unit, such as "1 case" or "2 cases"."""
    return f"{count} {unit}" if count == 1 else f"{count} {unit}s"


def format_percent(share: float) -> str:
    """Return a share as "87.5%" or "90%". Rounding never shows a miss as 100%, nor a hit as 0%."""
    if share not in (0, 1):
        share = min(max(share, _SMALLEST_SHARE_SHOWN), _LARGEST_SHARE_SHOWN)
    return f"{share:.1%}".replace(".0%", "%")
