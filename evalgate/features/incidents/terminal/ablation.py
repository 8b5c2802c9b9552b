"""Draws the result of `ablation` in a terminal: a table of runs, and which cases each step gained or lost, and why.

A change comes either from the system, which gave new answers, or from the measurement: the ruleset, cases and sources.
"""

from collections.abc import Sequence

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.decision.failures.ablation import Attribution
from evalgate.features.incidents.views.ablation import AblationStep, AblationView
from evalgate.model.verdict import format_count
from evalgate.shared.phrases import list_some

_MAX_CHANGES_PER_STEP = 4


@draw.register
def _draw_ablation(view: AblationView, screen: Screen) -> None:
    system = _format_signed(view.system)
    measurement = _format_signed(view.measurement)
    title = f"Correct cases: {system} by the system, {measurement} by measurement"
    if view.undecided:
        title += f", {_format_signed(view.undecided)} undecided"
    screen.heading(title)
    screen.gap()
    header = [(name, "dim") for name in ("run", "correct", "critical", "system", "measurement", "changed")]
    screen.rows([header, *map(_step_row, view.steps)])

    for step in view.steps:
        rows = _moved_case_rows(step.moved) if step.moved else []
        if rows:
            screen.heading(step.run)
            screen.rows(rows)
    excluded_notices = [
        f"{step.run} has {format_count(step.excluded, 'more case')} that could not be graded."
        for step in view.steps
        if step.excluded
    ]
    screen.notices(excluded_notices + view.notices)


def _step_row(step: AblationStep) -> Sequence[Cell]:
    system = _format_signed(step.moved.system.net) if step.moved else ""
    measurement = _format_signed(step.moved.measurement) if step.moved else ""
    correct = f"{step.correct.n} of {step.correct.of}"
    return [step.run, correct, str(step.critical), system, measurement, list_some(step.changed, _MAX_CHANGES_PER_STEP)]


def _moved_case_rows(moved: Attribution) -> list[Sequence[Cell]]:
    """Return a row for each cause and direction in which some case moved."""
    groups = [
        ("system", "fixed", moved.system.gained),
        ("system", "broke", moved.system.lost),
        ("ruleset", "now passes", moved.ruleset.gained),
        ("ruleset", "now fails", moved.ruleset.lost),
        ("cases, sources", "now pass", moved.cases.gained),
        ("cases, sources", "now fail", moved.cases.lost),
        ("suite", "added", moved.suite.gained),
        ("suite", "removed", moved.suite.lost),
        ("undecided", "gained", moved.undecided.gained),
        ("undecided", "lost", moved.undecided.lost),
    ]
    return [[cause, verb, list_some(case_ids)] for cause, verb, case_ids in groups if case_ids]


def _format_signed(number: int) -> str:
    return f"{number:+}" if number else "0"
