"""Draws the result of `evalgate run` in the terminal."""

from evalgate.console.drawing import draw, format_main_finding, group_by_reason, summary_rows
from evalgate.console.screen import Screen
from evalgate.features.run.views import RunView
from evalgate.model.result import Status
from evalgate.model.verdict import format_count
from evalgate.shared import phrases
from evalgate.shared.views import CaseView

_MAX_ERROR_ROWS = 5
_LIVE_ADAPTERS = ("command", "python", "http", "model")


@draw.register
def _draw_run(view: RunView, screen: Screen) -> None:
    """Draw the new run's name, the cases that got no answer or broke a check, its rates, and the next command."""
    name = view.run.name
    screen.line((f"Stored the run {name}", "bold"), f"({phrases.format_origin(view.run)})")
    if view.unanswered:
        _draw_errors(view.unanswered, "without an output", screen)
    if view.unchecked:
        _draw_errors(view.unchecked, "on which a check could not finish", screen)
    screen.gap()
    screen.rows(summary_rows(view.terminals, view.metrics))
    notices = list(view.notices)
    if view.unanswered and view.run.origin and view.run.origin["adapter"] in _LIVE_ADAPTERS:
        notices.append(
            f"To call the system only for the missing answers, repeat the command with a new --name and --from {name}."
        )
    screen.notices(notices)
    screen.next_commands(phrases.format_command("check" if view.run.partial else "gate", name))


def _draw_errors(cases: list[CaseView], problem: str, screen: Screen) -> None:
    """Draw the first cases that have this problem with the reason, and name the others."""
    screen.heading((f"  {format_count(len(cases), 'case')} {problem}", "bold red"))
    reasons = []
    for case in cases:
        errors = [finding for finding in case.findings if finding.status is Status.ERROR]
        reasons.append((case.id, format_main_finding(errors)))
    rows, other_ids = group_by_reason(reasons, _MAX_ERROR_ROWS)
    screen.rows(rows, indent=4)
    if other_ids:
        screen.line(f"also {phrases.list_some(other_ids)}", indent=4)
