"""Defines the result of `evalgate run`. Its fields are the keys that `--json` prints."""

from dataclasses import dataclass, field

from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.views import CaseView, RunInfo


@dataclass(frozen=True)
class RunView:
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
