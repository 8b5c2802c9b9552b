"""What `judge` has to say."""

from dataclasses import dataclass, field

from evalgate.model.judging import Winner
from evalgate.model.roster import Label
from evalgate.model.verdict import Rate


@dataclass(frozen=True)
class Latency:
    median: float
    p95: float
    n: int


@dataclass(frozen=True)
class Usage:
    """Of this command alone. In a dry run, the most that it would use."""

    calls: int
    cached: int
    """Replies that cost nothing now."""
    failed: int
    input_tokens: int
    output_tokens: int
    estimated: int
    """Calls whose tokens the server did not count."""
    cost: float | None
    latency_ms: Latency | None
    stopped: bool
    """Calls were left unmade."""


@dataclass(frozen=True, kw_only=True)
class Session:
    run: str
    judge: str
    added: int
    """Records that are new."""
    stored: str | None
    dry_run: bool
    usage: Usage | None = None
    notices: list[str] = field(default_factory=list)

    @property
    def unfinished(self) -> bool:
        return bool(self.usage and not self.dry_run and (self.usage.failed or self.usage.stopped))


@dataclass(frozen=True)
class Verdicts:
    verdicts: dict[Label, int]
    """Cases."""
    unjudged: int


@dataclass(frozen=True, kw_only=True)
class JudgeView(Session):
    criteria: dict[str, Verdicts]
    excluded: int


@dataclass(frozen=True)
class Wins:
    consistency: Rate
    """Cases in which both orders name the same winner, or both a tie."""
    wins: dict[Winner, int]


@dataclass(frozen=True, kw_only=True)
class PairwiseView(Session):
    baseline: str
    criteria: dict[str, Wins]
    left_out: dict[str, int]
    """Cases, by the reason."""


@dataclass(frozen=True)
class Moves:
    tried: int
    moved: int
    fooled: int


@dataclass(frozen=True, kw_only=True)
class JudgeProbeView(Session):
    criteria: dict[str, dict[str, Moves]]
    """By the kind of change."""

    @property
    def fooled(self) -> list[str]:
        return [name for name, changes in self.criteria.items() if any(moves.fooled for moves in changes.values())]
