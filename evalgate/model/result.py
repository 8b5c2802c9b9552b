"""What the rules found. One `CaseResult` is one line of a run's `results.jsonl`."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from evalgate.model.ruleset import Severity

REVIEW = "review"
"""The `check` of a finding that awaits a person's verdict, or that gives it."""
JUDGE = "judge"
"""The same, where a qualified judge's pass would do."""
TIMEOUT = "timeout"
"""The key in an ERROR's evidence which says that it came of this machine's speed."""
TO_CONFIRM = "to_confirm"
"""The key in an UNKNOWN's evidence which says that it is a FAIL in a criterion with `confirm`."""


class Status(StrEnum):
    """Only PASS is a pass."""

    PASS = "PASS"
    FAIL = "FAIL"
    UNKNOWN = "UNKNOWN"
    """The rule cannot tell."""
    SKIPPED = "SKIPPED"
    """A prerequisite failed, or the output did not have the shape that the check needs."""
    ERROR = "ERROR"
    """The check broke, or there was no output to check."""


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    criterion: str
    status: Status
    severity: Severity
    message: str
    evidence: dict[str, Any] = field(default_factory=dict)
    """`where` in the answer, what was `found` there, and whatever else the check knows."""
    trial: int = 1
    nth: int = 1
    """Tells apart the checks of one name in one criterion."""


@dataclass(frozen=True, slots=True)
class Ranking:
    expected: int
    """The number of sources that the case expects."""
    ranks: tuple[int, ...]
    """From 1, of those among what was retrieved."""


@dataclass(slots=True)
class TrialResult:
    """Never changed. It is not frozen, which would make it five times slower to build."""

    findings: tuple[Finding, ...] = ()
    """All but the passes."""
    passed: dict[str, dict[str, int]] = field(default_factory=dict)
    """How many checks passed, by criterion and check name."""
    not_applicable: dict[str, dict[str, int]] = field(default_factory=dict)
    boundary: bool = False
    """It escalated or abstained."""
    claims: int = 0
    supported: int = 0
    cites: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    """Of its claims, besides `fact`."""
    by_type: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The supported claims and all claims of each type besides `fact`. An unknown type is `other`."""
    ranking: Ranking | None = None
    facts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The values that it gives to the facts that its document must agree on."""


@dataclass(frozen=True, slots=True)
class CaseResult:
    case: str
    trials: tuple[TrialResult, ...]
