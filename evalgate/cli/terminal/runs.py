"""`run` and `runs`."""

from evalgate.cli.screen import Screen
from evalgate.cli.terminal.drawing import draw, figures, main_finding
from evalgate.model.verdict import quantity
from evalgate.report import words
from evalgate.report.views.runs import RunInfo, RunsView, RunView

_UNANSWERED = 5


@draw.register
def _run(view: RunView, screen: Screen) -> None:
    name = view.run.name
    screen.line((f"Sealed {name}", "bold"), f"({words.origin(view.run)})")
    if view.unanswered:
        screen.heading((f"  {quantity(len(view.unanswered), 'case')} without an output", "bold red"))
        screen.rows(((case.id, main_finding(case.findings)) for case in view.unanswered[:_UNANSWERED]), indent=4)
        if rest := [case.id for case in view.unanswered[_UNANSWERED:]]:
            screen.line(f"also {words.some(rest)}", indent=4)
    screen.gap()
    screen.rows(figures(view.terminals, view.metrics))
    live = view.run.origin and view.run.origin["adapter"] in ("command", "python", "http", "model")
    again = [f"To call only what is missing, repeat the command with a new --name and --from {name}."]
    screen.notices(view.notices + (again if view.unanswered and live else []))
    screen.next(words.command("check" if view.run.partial else "gate", name))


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
