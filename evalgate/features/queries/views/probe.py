"""Defines the result of `probe`, which changes passing answers to see whether the checks notice.

A changed answer is a mutant. Most changes plant an error, which the output calls a fault, and the others are harmless.
The fields are the keys of the command's JSON output. A criterion is a named group of checks.
"""

from dataclasses import dataclass
from typing import Any

from evalgate.decision.probing import Reaction
from evalgate.model.result import Finding
from evalgate.model.verdict import ConditionState, Rate


@dataclass(frozen=True, slots=True)
class MutantView:
    """One changed answer, and what the checks found in it."""

    case: str
    trial: int
    change: str
    """What was changed, in words."""
    output: Any
    """The answer after the change, or the state, or the calls that stand in the place of the changed one."""
    findings: list[Finding]
    """The findings that the change brought about, strongest first."""


@dataclass(frozen=True, slots=True)
class MutationKindView:
    """How the checks reacted to all changes of one kind, such as `changed_number`."""

    kind: str
    state: ConditionState
    """PASS if the checks got every change right, FAIL if not, and NOT_MEASURED if no such change could be made."""
    planted: int
    """The number of changes that were made."""
    wrong: int
    """The number of errors that were not caught, or of harmless changes that raised an alarm."""
    reactions: dict[Reaction, int]
    """The number of changes that got each reaction."""
    criteria: dict[str, dict[Reaction, int]]
    """The same for each criterion. Several criteria may react to one change."""
    example: MutantView | None
    """The first change that the checks got wrong."""
    hint: str | None
    """What would fix the ruleset, or what the answers need for this kind to be measured."""


@dataclass(frozen=True)
class ProbeView:
    """How well a ruleset tells planted errors from harmless changes."""

    run: str
    seed: int
    passing: Rate
    """The share of the run's answers that pass the checks, and so could be probed."""
    probed: int
    """The number of those that were sampled."""
    caught: Rate
    """The share of planted errors that were caught."""
    false_alarms: Rate
    """The share of harmless changes that raised an alarm."""
    faults: list[MutationKindView]
    """The results for each kind of error."""
    harmless: list[MutationKindView]
    """The results for each kind of harmless change."""
    idle: list[str]
    """The major and critical criteria that caught nothing. They may be meant for errors of other kinds."""
    notices: list[str]

    @property
    def ok(self) -> bool:
        """Return whether every error was caught, and no harmless change raised an alarm."""
        return self.caught.n == self.caught.of and self.false_alarms.n == 0
