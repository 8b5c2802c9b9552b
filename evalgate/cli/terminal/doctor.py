"""`doctor`."""

from evalgate.cli.screen import Screen
from evalgate.cli.terminal.drawing import draw
from evalgate.report.views.doctor import DoctorView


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
