"""`init`, `validate` and `verify`."""

from evalgate.cli.screen import Screen
from evalgate.cli.terminal.drawing import draw
from evalgate.model.verdict import quantity
from evalgate.report.views.workspace import FilesView, ValidateView, VerifyView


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
