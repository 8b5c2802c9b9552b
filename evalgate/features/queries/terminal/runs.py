"""Draws the list of runs."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.queries.views.runs import RunsView
from evalgate.shared.views import RunInfo


@draw.register
def _runs(view: RunsView, screen: Screen) -> None:
    if not view.runs:
        screen.line("There is no run yet.")
        screen.next("evalgate run SUITE --name RUN --outputs FILE")
        return
    header = [(title, "bold") for title in ("Run", "Suite", "Created (UTC)", "Cases", "Outputs")]
    screen.rows([header, *map(_run_row, view.runs)], indent=0)


def _run_row(run: RunInfo) -> list[str]:
    if not run.origin:
        return [run.name, "", "", "", "damaged"]
    notes = [run.origin["kind"], "partial" * bool(run.partial), "unfinished" * (not run.finished)]
    return [
        run.name,
        str(run.suite),
        str(run.created)[:16].replace("T", " "),
        str(run.cases),
        ", ".join(filter(None, notes)),
    ]
