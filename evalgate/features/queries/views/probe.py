"""What `probe` found."""

from dataclasses import dataclass
from typing import Any

from evalgate.decision.probing import Reaction
from evalgate.model.result import Finding
from evalgate.model.verdict import Rate, State


@dataclass(frozen=True, slots=True)
class Specimen:
    """One changed answer that the rules got wrong."""

    case: str
    trial: int
    change: str
    output: Any
    findings: list[Finding]
    """Those that the change brought about."""


@dataclass(frozen=True, slots=True)
class KindView:
    kind: str
    state: State
    planted: int
    wrong: int
    """Faults that were not caught, or harmless changes that raised an alarm."""
    reactions: dict[Reaction, int]
    criteria: dict[str, dict[Reaction, int]]
    """Several criteria may react to one change."""
    example: Specimen | None
    hint: str | None
    """What would mend it, or what it needs in order to be measured."""


@dataclass(frozen=True)
class ProbeView:
    run: str
    seed: int
    passing: Rate
    probed: int
    caught: Rate
    false_alarms: Rate
    faults: list[KindView]
    harmless: list[KindView]
    idle: list[str]
    """Major and critical criteria that caught nothing. They may be for faults of other kinds."""
    notices: list[str]

    @property
    def ok(self) -> bool:
        return self.caught.n == self.caught.of and not self.false_alarms.n
