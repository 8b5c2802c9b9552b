"""Defines the result of `check`. Its fields are the keys of the command's JSON output."""

from dataclasses import dataclass

from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.display import Displayed, Table, tabulate_cases
from evalgate.shared.measures import Measures
from evalgate.shared.phrases import format_status_counts
from evalgate.shared.views import CaseView, RunInfo


@dataclass(frozen=True, repr=False)
class CheckView(Displayed):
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

    def _title(self) -> str:
        return f"Checked {self.run.name}: {format_status_counts(self.terminals)}"

    def _remarks(self) -> list[str]:
        return self.notices

    def _table(self) -> Table:
        return tabulate_cases(self.cases, self.terminals)
