"""`run` and `runs`."""

from evalgate.console.drawing import draw, figures, main_finding
from evalgate.console.screen import Screen
from evalgate.features.run.views import RunView
from evalgate.model.verdict import quantity
from evalgate.shared import phrases

_UNANSWERED = 5


@draw.register
def _run(view: RunView, screen: Screen) -> None:
    name = view.run.name
    screen.line((f"Sealed {name}", "bold"), f"({phrases.origin(view.run)})")
    if view.unanswered:
        screen.heading((f"  {quantity(len(view.unanswered), 'case')} without an output", "bold red"))
        screen.rows(((case.id, main_finding(case.findings)) for case in view.unanswered[:_UNANSWERED]), indent=4)
        if rest := [case.id for case in view.unanswered[_UNANSWERED:]]:
            screen.line(f"also {phrases.some(rest)}", indent=4)
    screen.gap()
    screen.rows(figures(view.terminals, view.metrics))
    live = view.run.origin and view.run.origin["adapter"] in ("command", "python", "http", "model")
    again = [f"To call only what is missing, repeat the command with a new --name and --from {name}."]
    screen.notices(view.notices + (again if view.unanswered and live else []))
    screen.next(phrases.command("check" if view.run.partial else "gate", name))
