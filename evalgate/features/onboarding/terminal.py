"""Prints the results of `doctor`, `validate` and `demo` in the terminal.

Each function is registered with `draw`, which picks one by the type of the view that a command returns.
"""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.gate import gate_phrases
from evalgate.features.gate.terminal import _verdict
from evalgate.features.onboarding.views import DemoView, DoctorView, ValidateView
from evalgate.model.verdict import quantity
from evalgate.shared import phrases


@draw.register
def _draw_doctor(view: DoctorView, screen: Screen) -> None:
    """Print one section for the workspace and one for each system that was called."""
    for diagnosis in view.examined:
        status = ("Fine", "bold green") if diagnosis.ok else ("Mend", "bold red")
        screen.heading(status, diagnosis.subject)
        for detail in diagnosis.details:
            screen.line(detail, indent=6)
        for warning in diagnosis.warnings:
            screen.line(("warning:", "yellow"), warning, indent=6)
    screen.notices(view.notices)
    screen.next(*view.next)


@draw.register
def _draw_validate(view: ValidateView, screen: Screen) -> None:
    """Print what the workspace contains, then the checks' failed examples and the warnings."""
    if view.failures:
        status = (f"{quantity(len(view.failures), 'example')} failed", "bold red")
    else:
        status = ("Valid", "bold green")
    suites = ", ".join(f"{suite} ({quantity(count, 'case')})" for suite, count in view.suites.items())
    contents = f"{suites}; {quantity(view.sources, 'source')}"
    if view.examples:
        contents += f"; {quantity(view.examples, 'example')}"
    screen.line(status, contents)
    screen.faults(view.failures, "error")
    screen.faults(view.warnings, "warning")


@draw.register
def _draw_demo(view: DemoView, screen: Screen) -> None:
    """Print the gate's verdict, and a next command that points at the demo's folder."""
    _verdict(view.gate, screen)
    evalgate_in_demo_folder = phrases.command("-C", view.folder)
    screen.next(gate_phrases.next_step(view.gate).replace("evalgate", evalgate_in_demo_folder, 1))
