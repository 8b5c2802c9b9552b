"""Defines the result of `runs`. Its field is the key of the command's JSON output."""

from dataclasses import dataclass

from evalgate.shared.views import RunInfo


@dataclass(frozen=True)
class RunsView:
    """The runs of a workspace or of one suite, oldest first."""

    runs: list[RunInfo]
