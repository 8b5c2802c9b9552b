"""The result of `run`."""

from dataclasses import dataclass

from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.views import CaseView, RunInfo


@dataclass(frozen=True)
class RunView:
    run: RunInfo
    terminals: dict[CaseStatus, int]
    metrics: dict[str, Rate]
    unanswered: list[CaseView]
    """Cases with a trial that has no output."""
    notices: list[str]
