"""`init`, `validate`, `run`, `runs` and `verify`."""

from evalgate.cli.screen import Screen
from evalgate.cli.terminal.drawing import draw, figures, main_finding
from evalgate.model.verdict import quantity
from evalgate.report import words
from evalgate.report.views.runs import RunInfo, RunsView, RunView
from evalgate.report.views.workspace import FilesView, ValidateView, VerifyView

_UNANSWERED = 5


@draw.register
def _files(view: FilesView, screen: Screen) -> None:
    screen.heading(f"Wrote {quantity(len(view.files), 'file')}" + f" in {view.folder}" * (view.folder != "."))
    generated = (".schemas/", "runs/", "reviews/") if len(view.files) > 4 else ()
    for name in dict.fromkeys(name.split("/")[0] + "/" if name.startswith(generated) else name for name in view.files):
        screen.line(name, indent=2, wrap=False)
    screen.notices(view.notices)
    screen.next(*view.next)


@draw.register
def _validate(view: ValidateView, screen: Screen) -> None:
    suites = ", ".join(f"{suite} ({quantity(count, 'case')})" for suite, count in view.suites.items())
    examples = f"; {quantity(view.examples, 'example')}" * bool(view.examples)
    verdict = (f"{quantity(len(view.failures), 'example')} failed", "bold red")
    screen.line(
        verdict if view.failures else ("Valid", "bold green"), f"{suites}; {quantity(view.sources, 'source')}{examples}"
    )
    screen.faults(view.failures, "error")
    screen.faults(view.warnings, "warning")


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


@draw.register
def _verify(view: VerifyView, screen: Screen) -> None:
    runs = quantity(len(view.runs), "run")
    if view.faults:
        screen.line(("Not verified", "bold red"), f"{quantity(len(view.faults), 'fault')} in {runs}")
    elif view.runs:
        records = quantity(view.records, "recorded result")
        screen.line(("Verified", "bold green"), f"{runs} and {records}, by hash and by computing again")
    else:
        screen.line("There is no run to verify.")
    screen.gap()
    screen.faults(view.faults, "error")
    screen.notices(view.notices)
