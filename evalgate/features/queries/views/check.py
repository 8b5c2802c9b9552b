"""What `check` says: a run under the rules, and how far they reached."""

from dataclasses import dataclass

from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.views import CaseView, Measures, RunInfo


@dataclass(frozen=True)
class CheckView:
    run: RunInfo
    terminals: dict[CaseStatus, int]
    metrics: dict[str, Rate]
    cases: list[CaseView]
    measures: Measures
    notices: list[str]
    recorded: str | None = None
