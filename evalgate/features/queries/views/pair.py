"""Defines the result of `compare` for two runs. It stands apart so that the gate need not import what it adds."""

from dataclasses import dataclass

from evalgate.features.queries.views.compare import CompareView
from evalgate.features.queries.views.side_by_side import SideBySideView


@dataclass(frozen=True, repr=False)
class PairView(SideBySideView, CompareView):
    """The result of `compare` for two runs. It adds what only the outputs tell: the answers, latency and cost."""
