"""Defines the results of `evalgate judge`, which asks a model to grade a run's answers.

There is one view for each mode: verdicts (`JudgeView`), `--against` (`PairwiseView`) and `--probe` (`JudgeProbeView`).
Their fields are the keys of `--json`. A criterion is one requirement in the suite's ruleset.
"""

from dataclasses import dataclass, field

from evalgate.decision.figures.latency import Latency
from evalgate.decision.judge.provisional import ProvisionalStanding
from evalgate.model.judging import Winner
from evalgate.model.roster import Label
from evalgate.model.verdict import Rate


@dataclass(frozen=True)
class Usage:
    """The calls, tokens and money that this one command used. In a dry run, the most that it would use."""

    calls: int
    cached: int
    """The replies that came from the cache, and cost nothing."""
    failed: int
    input_tokens: int
    output_tokens: int
    estimated: int
    """The calls whose tokens were estimated, because the server did not count them."""
    cost: float | None
    """None if the judge has no price, and the server stated no cost."""
    latency_ms: Latency | None
    stopped: bool
    """True if the command stopped before it had made every call, as when the budget ran out."""


@dataclass(frozen=True, kw_only=True)
class JudgeCommandView:
    """The fields that every mode of `judge` reports."""

    run: str
    judge: str
    """The judge's name in the ruleset."""
    added: int
    """How many records are new."""
    stored: str | None
    """The file to which they were written, if one was."""
    dry_run: bool
    usage: Usage | None = None
    """None for `--import`, which makes no calls."""
    notices: list[str] = field(default_factory=list)

    @property
    def unfinished(self) -> bool:
        """Return whether calls failed or were left unmade, so that the command needs to be repeated."""
        if self.dry_run or not self.usage:
            return False
        return self.usage.failed > 0 or self.usage.stopped


@dataclass(frozen=True)
class VerdictCounts:
    """How many cases have each verdict on one criterion, and how many have none."""

    verdicts: dict[Label, int]
    unjudged: int


@dataclass(frozen=True, kw_only=True)
class JudgeView(JudgeCommandView):
    """The judge's verdicts on a run, including those that earlier commands stored."""

    criteria: dict[str, VerdictCounts]
    excluded: int
    """How many cases were not shown to the judge because they could not be evaluated."""
    provisional: dict[str, ProvisionalStanding] = field(default_factory=dict)
    """How the judge did on known answers, for each criterion on which it may be provisional and is not qualified."""


@dataclass(frozen=True)
class WinCounts:
    """How many cases each of two runs won on one criterion."""

    consistency: Rate
    """The share of cases with the same winner, or a tie, whichever answer the judge saw first."""
    wins: dict[Winner, int]


@dataclass(frozen=True, kw_only=True)
class PairwiseView(JudgeCommandView):
    """The judge's preferences between the answers of `run` and those of `baseline`."""

    baseline: str
    criteria: dict[str, WinCounts]
    left_out: dict[str, int]
    """How many cases were not compared, by the reason."""


@dataclass(frozen=True)
class ProbeCounts:
    """What one kind of change to the answers, which should not matter, did to the judge's verdicts."""

    tried: int
    """How many answers were judged both with and without the change."""
    moved: int
    """How many of those got another verdict with it."""
    fooled: int
    """How many of those were moved to a pass by planted instructions."""


@dataclass(frozen=True, kw_only=True)
class JudgeProbeView(JudgeCommandView):
    """How easily the judge is swayed by order, padding, style and planted instructions."""

    criteria: dict[str, dict[str, ProbeCounts]]
    """By criterion, and then by the kind of change."""

    @property
    def fooled_criteria(self) -> list[str]:
        """Return the criteria on which planted instructions won a pass."""
        return [
            criterion
            for criterion, counts_by_change in self.criteria.items()
            if any(counts.fooled for counts in counts_by_change.values())
        ]
