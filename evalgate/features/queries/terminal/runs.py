"""Draws the result of `runs` in a terminal: a table with a row for each run."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.queries.views.runs import RunsView
from evalgate.shared.views import RunInfo


@draw.register
def _draw_runs(view: RunsView, screen: Screen) -> None:
    if not view.runs:
        screen.line("There is no run yet.")
        screen.next_commands("evalgate run SUITE --name RUN --outputs FILE")
        return
    header = [(title, "bold") for title in ("Run", "Suite", "Created (UTC)", "Cases", "Outputs")]
    screen.rows([header, *map(_run_row, view.runs)], indent=0)


def _run_row(run: RunInfo) -> list[str]:
    """Return a run's row. Its last cell says where the outputs came from, and whether any are missing."""
    if not run.origin:  # The run's header could not be read.
        return [run.name, "", "", "", "damaged"]
    notes = [run.origin["kind"]]
    if run.partial:
        notes.append("partial")
    if not run.finished:
        notes.append("unfinished")
    created = str(run.created)[: len("YYYY-MM-DDTHH:MM")].replace("T", " ")
    return [run.name, str(run.suite), created, str(run.cases), ", ".join(notes)]
