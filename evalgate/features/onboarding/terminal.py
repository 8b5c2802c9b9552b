"""Prints the results of `doctor`, `validate` and `demo` in the terminal.

Each function is registered with `draw`, which picks one by the type of the view that a command returns.
"""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.gate import gate_phrases
from evalgate.features.gate.terminal import draw_verdict
from evalgate.features.onboarding.views import DemoView, DoctorView, ValidateView
from evalgate.model.verdict import format_count
from evalgate.shared import phrases


@draw.register
def _draw_doctor(view: DoctorView, screen: Screen) -> None:
    """Print one section for the workspace and one for each system that was called."""
    for diagnosis in view.examined:
        status = ("Fine", "bold green") if diagnosis.ok else ("Fail", "bold red")
        screen.heading(status, diagnosis.subject)
        for detail in diagnosis.details:
            screen.line(detail, indent=6)
        for warning in diagnosis.warnings:
            screen.line(("warning:", "yellow"), warning, indent=6)
    screen.notices(view.notices)
    screen.next_commands(*view.next)


@draw.register
def _draw_validate(view: ValidateView, screen: Screen) -> None:
    """Print what the workspace contains, then the checks' failed examples and the warnings."""
    if view.failures:
        status = (f"{format_count(len(view.failures), 'example')} failed", "bold red")
    else:
        status = ("Valid", "bold green")
    suites = ", ".join(f"{suite} ({format_count(count, 'case')})" for suite, count in view.suites.items())
    contents = f"{suites}; {format_count(view.sources, 'source')}"
    if view.examples:
        contents += f"; {format_count(view.examples, 'example')}"
    screen.line(status, contents)
    screen.problems(view.failures, "error")
    screen.problems(view.warnings, "warning")


@draw.register
def _draw_demo(view: DemoView, screen: Screen) -> None:
    """Print the gate's verdict, and a next command that points at the demo's folder."""
    draw_verdict(view.gate, screen)
    evalgate_in_demo_folder = phrases.format_command("-C", view.folder)
    screen.next_commands(gate_phrases.suggest_next_command(view.gate).replace("evalgate", evalgate_in_demo_folder, 1))
