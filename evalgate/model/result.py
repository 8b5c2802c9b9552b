"""Defines the results of the automatic checks. One `CaseResult` is one line of a run's `results.jsonl`.

A *criterion* is a named group of checks with a severity. A *trial* is one call of the system for a case. A *finding*
is anything that a check reported about one trial's answer other than a pass; passes are only counted.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from evalgate.model.ruleset import Severity

REVIEW = "review"
"""The `check` of a finding that waits for a person's verdict, or that gives it."""
JUDGE = "judge"
"""The `check` that stands in place of `REVIEW` for a criterion that a qualified model judge may also pass."""
READING_CHECKS = frozenset({"expect.reference", "expect.rubric", "claim.grounded"})
"""The checks whose UNKNOWN only means that the answer is worded in a way that someone has to read."""
TURN = "turn"
"""The key in a finding's evidence that says which turn of a conversation it is about, counted from 1."""
TIMEOUT = "timeout"
"""The key in an ERROR's evidence which says that a check ran out of time. A faster machine might have finished."""
TO_CONFIRM = "to_confirm"
"""The key in an UNKNOWN's evidence which says that the check failed, but its criterion asks for confirmation."""


class Status(StrEnum):
    """The result of one check on one answer. Only PASS counts as a pass."""

    PASS = "PASS"
    FAIL = "FAIL"
    UNKNOWN = "UNKNOWN"
    """The check cannot tell."""
    SKIPPED = "SKIPPED"
    """A prerequisite failed, or the output did not have the shape that the check needs."""
    ERROR = "ERROR"
    """The check broke, or there was no output to check."""


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that a check reported about one answer."""

    check: str
    """The name of the check, such as `text.contains`."""
    criterion: str
    status: Status
    severity: Severity
    message: str
    evidence: dict[str, Any] = field(default_factory=dict)
    """The place in the answer (`where`), the text there (`found`), and whatever else the check knows."""
    trial: int = 1
    nth: int = 1
    """Which use of this check in its criterion it is, counted from 1. A criterion can use one check several times."""


@dataclass(frozen=True, slots=True)
class Ranking:
    """Where the sources or gold passages that a case expects came among the passages that the system retrieved."""

    expected: int
    """The number of sources that the case expects."""
    ranks: tuple[int, ...]
    """The rank of each expected source that was retrieved, counted from 1, in ascending order."""
    unmatched: tuple[str, str] | None = None
    """If no retrieved id is an expected one: an expected id, and then a retrieved one."""


@dataclass(slots=True)
class TrialResult:
    """What the checks made of the answer in one trial.

    Treat it as immutable. It is not frozen only because that would make it five times slower to build.
    """

    findings: tuple[Finding, ...] = ()
    """Everything that the checks reported, other than passes."""
    passed: dict[str, dict[str, int]] = field(default_factory=dict)
    """How many checks passed, by criterion and check name."""
    not_applicable: dict[str, dict[str, int]] = field(default_factory=dict)
    """How many checks had nothing to look at, by criterion and check name."""
    boundary: bool = False
    """Whether the system escalated or abstained instead of answering."""
    claims: int = 0
    """The number of claims in the answer."""
    supported: int = 0
    """The number of claims that cite a source, and that no citation, source, number or claim check objected to."""
    cites: tuple[str, ...] = ()
    """The ids of the known sources that the answer cites."""
    types: tuple[str, ...] = ()
    """The types that the answer gives its claims, other than `fact`."""
    by_type: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The numbers of supported claims and of all claims, for each type but `fact`. An unknown type is `other`."""
    ranking: Ranking | None = None
    """How good the retrieval was. None means that it could not be measured."""
    facts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The values that the answer states for each fact that all answers of its document must agree on."""
    label: str | None = None
    """The label that `expect.label` read in the answer, normalised. None means that none was read."""
    wrong_fields: tuple[str, ...] | None = None
    """The names of the fields that `expect.fields` found wrong. None means that no fields were compared."""
    unknown_chunk_keys: tuple[str, ...] = ()
    """The keys of an item of `retrieved` whose shape is not known."""


@dataclass(frozen=True, slots=True)
class CaseResult:
    """The results of all the trials of one case, in order."""

    case: str
    """The id of the case."""
    trials: tuple[TrialResult, ...]
