"""Draws the results of `cause add` and `cause list` in a terminal: the root causes of a run's failing cases."""

from collections.abc import Iterator, Sequence

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.decision.failures.causes import RankedCause
from evalgate.features.incidents.views.causes import CauseAddedView, CausesView
from evalgate.model.verdict import format_count
from evalgate.shared.phrases import format_command, list_some

_MAX_UNEXPLAINED_CASES = 20
_MAX_RUNS_IN_HISTORY = 8
_CAUSE_ADD_OPTIONS = ("--primary", "CAUSE", "--owner", "WHO", "--due", "DATE", "--reason", "TEXT")


@draw.register
def _draw_added_cause(view: CauseAddedView, screen: Screen) -> None:
    screen.line(f"Recorded {view.primary} as the primary cause of {list_some(view.cases)}.")
    if view.corrected:
        screen.line(f"It supersedes the earlier cause of {list_some(view.corrected)}.")
    screen.next_commands(format_command("cause", "list", view.run))


@draw.register
def _draw_causes(view: CausesView, screen: Screen) -> None:
    """Draw the ranked causes, and then the failing cases that have none."""
    title = f"{view.run}: {format_count(view.failing, 'failing case')}"
    if view.failing:
        overdue = sum(cause.overdue for cause in view.causes)
        title += f", {len(view.unexplained)} without a cause; {format_count(overdue, 'cause')} overdue"
    screen.heading(title)
    for rank, cause in enumerate(view.causes, 1):
        screen.heading(f"{rank}.", cause.severity, f"{cause.primary}: {cause.reason}")
        screen.rows(_cause_rows(cause), indent=4)

    if view.unexplained:
        screen.heading("Without a cause")
        listed = view.unexplained[:_MAX_UNEXPLAINED_CASES]
        screen.rows((failure.severity, failure.case, list_some(failure.criteria)) for failure in listed)
        if len(view.unexplained) > len(listed):
            screen.line(f"and {len(view.unexplained) - len(listed)} more (--json has all)", indent=2)
    screen.notices(view.notices)
    if view.unexplained:
        screen.next_commands(format_command("cause", "add", view.run, "CASE", *_CAUSE_ADD_OPTIONS))


def _cause_rows(cause: RankedCause) -> Iterator[Sequence[Cell]]:
    """Yield the rows under one cause: its owner, its cases, its history over the runs, and any further causes."""
    owner = f"{cause.owner}, due {cause.due}" if cause.due else "nobody yet; `cause add` names one"
    if cause.overdue:
        yield "owner", (f"{owner}, OVERDUE", "bold red")
    else:
        yield "owner", owner
    yield "cases", list_some(cause.cases)

    history = f"first in {cause.first_seen}"
    if cause.growth is not None:
        recent_counts = list(cause.counts.values())[-_MAX_RUNS_IN_HISTORY:]
        growth = f"{cause.growth:+}" if cause.growth else "0"
        history += f"; {' → '.join(map(str, recent_counts))} cases by run, growth {growth}"
    yield "seen", history
    if cause.also:
        yield "also", list_some(cause.also)
