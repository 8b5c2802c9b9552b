"""What `judge` has to say."""

from dataclasses import dataclass

from evalgate.model.roster import Label


@dataclass(frozen=True)
class Verdicts:
    verdicts: dict[Label, int]
    """Cases."""
    unjudged: int


@dataclass(frozen=True)
class JudgeView:
    run: str
    judge: str
    criteria: dict[str, Verdicts]
    excluded: int
    added: int
    """Records that are new."""
    stored: str | None
    dry_run: bool = False
