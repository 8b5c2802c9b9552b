"""Defines the result of `check`. Its fields are the keys of the command's JSON output."""

from dataclasses import dataclass

from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.views import CaseView, Measures, RunInfo


@dataclass(frozen=True)
class CheckView:
    """What the automatic checks found in a run, before any review."""

    run: RunInfo
    terminals: dict[CaseStatus, int]
    """The number of cases with each status."""
    metrics: dict[str, Rate]
    """The headline rates, such as `correct`, by name."""
    cases: list[CaseView]
    measures: Measures
    """Further figures, such as confidence intervals and how often each check applied."""
    notices: list[str]
    recorded: str | None = None
    """The path of the file that `--record` wrote."""
