"""Draws the result of `slices` in a terminal: the share of correct cases in each group, and in the whole run.

A slice is the group of cases that share a `key=value` label. Slices are listed key by key, worst first.
"""

from collections.abc import Sequence
from itertools import groupby

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen, status_cell
from evalgate.decision.slices import Slice, slice_key
from evalgate.features.queries.views.slices import SlicesView
from evalgate.model.verdict import CaseStatus, ConditionState, format_count
from evalgate.shared import interval_phrases, phrases

_MAX_SLICES_PER_KEY = 50
_MAX_CASES_PER_SLICE = 5


@draw.register
def _draw_slices(view: SlicesView, screen: Screen) -> None:
    screen.line(
        (format_count(len(view.slices), "slice"), "bold"), f"{view.run.name} ({phrases.format_origin(view.run)})"
    )
    notices = [*view.notices, *interval_phrases.describe_slice_gaps(view.without, view.left_out)]
    for key, slices_of_key in groupby(view.slices, lambda group: slice_key(group.name)):
        groups = sorted(slices_of_key, key=_worst_first)
        rows = []
        for group in groups[:_MAX_SLICES_PER_KEY]:
            rows += _slice_rows(group)
        screen.gap()
        screen.rows(rows)
        hidden = len(groups) - _MAX_SLICES_PER_KEY
        if hidden > 0:
            notices.append(f"Left out: {format_count(hidden, 'more slice')} by `{key}`. --json lists them all.")
    if not view.slices and not view.left_out:
        notices.append("The cases have no key to group them by. Give them `slices`, such as {topic: refunds}.")

    _draw_whole_run(view, screen)
    screen.notices(notices)
    failing = [group for group in view.slices if group.not_correct]
    if failing:
        worst = min(failing, key=_worst_first)
        screen.next_commands(phrases.format_show_command(view.run.name, worst.not_correct[0]))


def _draw_whole_run(view: SlicesView, screen: Screen) -> None:
    rates = {}
    if "correct" in view.intervals:
        rates["correct"] = interval_phrases.format_estimate(view.intervals["correct"])
    rates |= interval_phrases.format_further_rates(view.intervals, view.terminals)
    screen.gap()
    screen.line(("All cases", "bold"), indent=2)
    screen.rows(rates.items())


def _worst_first(group: Slice) -> tuple[bool, float]:
    """Return a sort key: slices that fail their limit come first, and then those with the lowest share correct."""
    correct = group.metrics["correct"]
    share = correct.n / correct.of if correct.of else -1
    return group.state is not ConditionState.FAIL, share


def _slice_rows(group: Slice) -> list[Sequence[Cell]]:
    """Return a slice's rate, whether it meets its limits, and its incorrect cases. The first row carries its name."""
    lines: list[Cell] = []
    if group.cases:
        lines.append(_format_correct_rate(group))
    if group.state:
        _, style = status_cell(group.state)
        lines.append((phrases.format_slice_state(group), style))
    if group.not_correct:
        critical = group.terminals[CaseStatus.CRITICAL_WRONG]
        label = f"not correct ({critical} critical)" if critical else "not correct"
        lines.append(f"{label}: {phrases.list_some(group.not_correct, _MAX_CASES_PER_SLICE)}")
    return [[(group.name if index == 0 else "", "bold"), line] for index, line in enumerate(lines)]


def _format_correct_rate(group: Slice) -> str:
    text = f"correct: {interval_phrases.format_rate_with_excluded(group.metrics['correct'], group.terminals)}"
    estimate = group.intervals.get("correct")
    if estimate:
        text += f"; {interval_phrases.format_bounds(estimate)}"
        if estimate.by:
            text += f" by {estimate.by}"
    return text
