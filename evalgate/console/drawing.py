"""Defines `draw`, which shows a command's result in the terminal, and builds rows that several commands show."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import singledispatch
from typing import TYPE_CHECKING

from evalgate.console.screen import Cell, Screen
from evalgate.model.result import Finding
from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared import interval_phrases, phrases

if TYPE_CHECKING:  # `evalgate run` uses this module, and should not load the gate for it.
    from evalgate.shared.measures import Measures


@singledispatch
def draw(view: object, screen: Screen) -> None:
    """Draw a view, the result of a command, on the screen. Each type of view registers its own function."""
    raise NotImplementedError(type(view).__name__)


def summary_rows(
    status_counts: dict[CaseStatus, int],
    metrics: dict[str, Rate],
    measures: Measures | None = None,
    brief: bool = False,
) -> list[Sequence[Cell]]:
    """Return the labelled rows that sum up a run: its rates, and how many cases have each status.

    With `measures`, the rates have confidence intervals, and further rates follow them. Of those, a `brief` summary
    has only the rate of critical failures.
    """
    intervals = measures.intervals if measures else {}
    main_rates = phrases.format_rates(metrics, status_counts, intervals=intervals)
    further_rates = interval_phrases.format_further_rates(intervals, status_counts)
    if brief:
        further_rates = {label: text for label, text in further_rates.items() if label == "critical"}
    return [*main_rates.items(), *further_rates.items(), ("status", phrases.format_status_counts(status_counts))]


def measure_rows(measures: Measures | None) -> list[Sequence[Cell]]:
    """Return the labelled rows for the quality of retrieval, and for what the ruleset says is not measured."""
    if not measures:
        return []
    rows: list[Sequence[Cell]] = []
    if measures.retrieval.measured.n:
        rows.append(("retrieval", phrases.format_retrieval(measures.retrieval)))
    rows.extend(("not measured", gap) for gap in measures.not_measured)
    return rows


def group_by_reason(reasons: Iterable[tuple[str, str]], limit: int) -> tuple[list[tuple[str, str]], list[str]]:
    """Return rows that give each of the first `limit` reasons once, and the ids of the cases that have other reasons.

    `reasons` holds each case's id and its reason. When a system is down, all its cases have the same one.
    """
    ids_by_reason: dict[str, list[str]] = {}
    for case_id, reason in reasons:
        ids_by_reason.setdefault(reason, []).append(case_id)
    groups = list(ids_by_reason.items())
    rows = []
    for reason, (first, *others) in groups[:limit]:
        rows.append((first, reason))
        if others:
            rows.append(("", f"the same for {phrases.list_some(others)}"))
    return rows, [case_id for _, case_ids in groups[limit:] for case_id in case_ids]


def format_main_finding(findings: Iterable[Finding]) -> str:
    """Return one line that states the worst finding and counts the others, or "" if there are none."""
    rows = phrases.finding_rows(findings)
    if not rows:
        return ""
    worst, *others = rows
    return f"{worst.line} (+{len(others)} more)" if others else worst.line
