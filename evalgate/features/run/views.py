"""Defines the result of `evalgate run`. Its fields are the keys that `--json` prints."""

from dataclasses import dataclass, field

from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.display import Displayed, Table, tabulate_cases
from evalgate.shared.phrases import format_status_counts
from evalgate.shared.views import CaseView, RunInfo


@dataclass(frozen=True, repr=False)
class RunView(Displayed):
    """The summary of a run that was just made."""

    run: RunInfo
    terminals: dict[CaseStatus, int]
    """How many cases have each status."""
    metrics: dict[str, Rate]
    """The run's main rates by name, such as `correct`."""
    unanswered: list[CaseView]
    """The cases for which some call of the system gave no output."""
    notices: list[str]
    unchecked: list[CaseView] = field(default_factory=list)
    """The cases with an output on which a major or critical check could not finish, as when a regex timed out."""

    def _title(self) -> str:
        return f"Run {self.run.name}: {format_status_counts(self.terminals)}"

    def _remarks(self) -> list[str]:
        return self.notices

    def _table(self) -> Table:
        cases = list({case.id: case for case in self.unanswered + self.unchecked}.values())
        return tabulate_cases(cases, self.terminals)
