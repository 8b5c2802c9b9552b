"""The result of `runs`."""

from dataclasses import dataclass

from evalgate.shared.views import RunInfo


@dataclass(frozen=True)
class RunsView:
    runs: list[RunInfo]
