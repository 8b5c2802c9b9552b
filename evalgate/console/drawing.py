"""The function that draws a view, and the pieces that several views share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import singledispatch
from typing import TYPE_CHECKING

from evalgate.console.screen import Cell, Screen
from evalgate.model.result import Finding
from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared import interval_phrases, phrases

if TYPE_CHECKING:  # `run` uses this module, and should not load the gate for it.
    from evalgate.shared.views import Measures


@singledispatch
def draw(view: object, screen: Screen) -> None:
    """Each kind of view registers its own."""
    raise NotImplementedError(type(view).__name__)


def figures(
    terminals: dict[CaseStatus, int], metrics: dict[str, Rate], measures: Measures | None = None, brief: bool = False
) -> list[Sequence[Cell]]:
    """Of the rates that `metrics` lacks, a `brief` list has only that of critical failures."""
    intervals = measures.intervals if measures else {}
    further = [
        row for row in interval_phrases.further(intervals, terminals).items() if not brief or row[0] == "critical"
    ]
    return [
        *phrases.rates(metrics, terminals, intervals=intervals).items(),
        *further,
        ("terminals", phrases.terminal_counts(terminals)),
    ]


def measured(measures: Measures | None) -> list[Sequence[Cell]]:
    if not measures:
        return []
    retrieval = [("retrieval", phrases.retrieval(measures.retrieval))] if measures.retrieval.measured.n else []
    return [*retrieval, *(("not measured", gap) for gap in measures.not_measured)]


def main_finding(findings: Iterable[Finding]) -> str:
    rows = phrases.finding_rows(findings)
    return rows[0][1] + f" (+{len(rows) - 1} more)" * (len(rows) > 1) if rows else ""
