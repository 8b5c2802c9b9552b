"""The function that draws a view, and the pieces that several views share."""

from collections.abc import Iterable, Sequence
from functools import singledispatch

from evalgate.cli.screen import Cell, Screen
from evalgate.model.result import Finding
from evalgate.model.verdict import Rate, Terminal
from evalgate.report import words
from evalgate.report.views import Measures


@singledispatch
def draw(view: object, screen: Screen) -> None:
    """Each kind of view registers its own."""
    raise NotImplementedError(type(view).__name__)


def figures(terminals: dict[Terminal, int], metrics: dict[str, Rate]) -> list[Sequence[Cell]]:
    return [*words.rates(metrics, terminals).items(), ("terminals", words.terminal_counts(terminals))]


def measured(measures: Measures | None) -> list[Sequence[Cell]]:
    if not measures:
        return []
    retrieval = [("retrieval", words.retrieval(measures.retrieval))] if measures.retrieval.measured.n else []
    return [*retrieval, *(("not measured", gap) for gap in measures.not_measured)]


def main_finding(findings: Iterable[Finding]) -> str:
    rows = words.finding_rows(findings)
    return rows[0][1] + f" (+{len(rows) - 1} more)" * (len(rows) > 1) if rows else ""
