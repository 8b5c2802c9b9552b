"""`doctor`."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.gate import gate_phrases
from evalgate.features.gate.terminal import _verdict
from evalgate.features.onboarding.views import DemoView, DoctorView, ValidateView
from evalgate.model.verdict import quantity
from evalgate.shared import phrases


@draw.register
def _doctor(view: DoctorView, screen: Screen) -> None:
    for examination in view.examined:
        screen.heading(("Fine", "bold green") if examination.ok else ("Mend", "bold red"), examination.subject)
        for detail in examination.details:
            screen.line(detail, indent=6)
        for warning in examination.warnings:
            screen.line(("warning:", "yellow"), warning, indent=6)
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
def _demo(view: DemoView, screen: Screen) -> None:
    _verdict(view.gate, screen)
    screen.next(gate_phrases.next_step(view.gate).replace("evalgate", phrases.command("-C", view.folder), 1))
