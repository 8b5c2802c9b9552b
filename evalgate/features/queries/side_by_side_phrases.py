"""Builds the phrases and tables in which the terminal, Markdown and HTML show the runs that `compare` compared."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evalgate.model.verdict import CaseStatus, format_count
from evalgate.shared import interval_phrases, prediction_tables
from evalgate.shared.phrases import format_amount, format_retrieval

if TYPE_CHECKING:
    from evalgate.decision.figures.cost import Spending
    from evalgate.decision.figures.latency import Latency
    from evalgate.features.queries.views.side_by_side import RunAnswer, RunFigures, SideBySideView

Table = list[list[str]]
"""A header, and then the rows."""
_USAGE_LABELS = ("median latency", "P95 latency", "cost", "cost per output")
_UNGRADED_STATUSES = {"undecided": CaseStatus.INCOMPLETE, "excluded": CaseStatus.EXCLUDED}


def build_tables(view: SideBySideView) -> list[Table]:
    """Return tables with a row for each run: its results, its changes against the first, and its latency and cost."""
    tables = [_build_result_table(view.runs), _build_change_table(view.runs)]
    if any(figures.retrieval and figures.retrieval.measured.n for figures in view.runs):
        retrieval = [[one.run.name, format_retrieval(one.retrieval)] for one in view.runs if one.retrieval]
        tables.append([["run", "retrieval"], *retrieval])
    usage = format_usage(view.runs)
    if usage:
        rows = zip((figures.run.name for figures in view.runs), *usage.values(), strict=True)
        tables.append([["run", *usage], *map(list, rows)])
    return tables


def build_score_tables(
    runs: list[RunFigures], max_width: int = prediction_tables.MAX_MATRIX_WIDTH
) -> list[prediction_tables.ScoreTable]:
    """Return the scores by label and by field, if there are any: in full for two runs, and in brief for more."""
    if len(runs) == 2:
        old, new = runs
        label_tables = prediction_tables.build_label_tables(new.labels, old.labels, max_width)
        return label_tables + prediction_tables.build_field_tables(new.fields, old.fields)
    return prediction_tables.build_tables_by_run(
        {figures.run.name: figures.labels for figures in runs}, {figures.run.name: figures.fields for figures in runs}
    )


def format_usage(runs: list[RunFigures]) -> dict[str, list[str]]:
    """Return, by label, each run's latency and cost. A figure that no run recorded is left out."""
    by_run = [_format_latency(figures.latency_ms) | _format_cost(figures.cost) for figures in runs]
    return {
        label: [texts.get(label, "not recorded") for texts in by_run]
        for label in _USAGE_LABELS
        if any(label in texts for texts in by_run)
    }


def format_changed_count(view: SideBySideView) -> str:
    """Return in how many cases the runs differ, as a sentence."""
    if not view.changed:
        return "The runs have the same answer and the same status in every case that they share."
    return f"The runs differ in {format_count(len(view.changed), 'case')}."


def format_stand_in(answer: RunAnswer) -> str:
    """Return a remark to show in place of an answer that is missing, empty or a repetition, or else ""."""
    if answer.terminal is None:
        return "(not in this run)"
    if answer.answer is None:
        return "(no answer)"
    if not answer.answer:
        return "(an empty answer)"
    return f"(the same as {answer.same_as})" if answer.same_as else ""


def format_milliseconds(milliseconds: float) -> str:
    """Return a duration as "0.4 ms", "850 ms" or "1.25 s"."""
    if milliseconds >= 1000:
        return f"{milliseconds / 1000:,.2f} s"
    return f"{milliseconds:.0f} ms" if milliseconds >= 10 else f"{round(milliseconds, 2):g} ms"


def _build_result_table(runs: list[RunFigures]) -> Table:
    """Return each run's correct and critical cases, and its undecided and excluded ones if any run has some."""
    counted = {"critical": CaseStatus.CRITICAL_WRONG}
    for label, status in _UNGRADED_STATUSES.items():
        if any(figures.terminals[status] for figures in runs):
            counted[label] = status
    table = [["run", "correct", "95% interval", *counted]]
    for figures in runs:
        correct = str(figures.correct.rate) if figures.correct else "not measured"
        interval = interval_phrases.format_bounds(figures.correct) if figures.correct else ""
        counts = [str(figures.terminals[status]) for status in counted.values()]
        table.append([figures.run.name, correct, interval, *counts])
    return table


def _build_change_table(runs: list[RunFigures]) -> Table:
    first, *others = runs
    table = [[f"against {first.run.name}", "regressed", "fixed", "difference"]]
    for figures in others:
        difference = interval_phrases.format_difference(figures.difference) if figures.difference else "not measured"
        table.append([figures.run.name, str(len(figures.regressed)), str(len(figures.fixed)), difference])
    return table


def _format_latency(latency: Latency | None) -> dict[str, str]:
    if not latency:
        return {}
    return {"median latency": format_milliseconds(latency.median), "P95 latency": format_milliseconds(latency.p95)}


def _format_cost(cost: Spending | None) -> dict[str, str]:
    """Return the total, which is a lower bound if some output has no cost, and the mean of the recorded costs."""
    if not cost or cost.amount is None:
        return {}
    total = format_amount(cost.amount)
    return {
        "cost": f"at least {total}" if cost.unrecorded else total,
        "cost per output": format_amount(cost.amount / cost.recorded),
    }
