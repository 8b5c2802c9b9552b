"""Draws one incident, or the list of all, in a terminal. An incident is a bad answer that reached real work.

An incident is "unguarded" if the regression case that was added for it would not stop that answer.
"""

import json

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.features.incidents.views.incidents import IncidentsView, IncidentView
from evalgate.shared.phrases import format_command

_MAX_FINDINGS = 20
_MAX_TEXT_LENGTH = 600


@draw.register
def _draw_incident(view: IncidentView, screen: Screen) -> None:
    screen.line(_status_cell(view), f"{view.name}: {view.reason}")
    screen.line(f"A gap in {view.gap}: {view.why}.")
    screen.gap()
    distinct_answers = dict.fromkeys(_format_value(answer) for answer in view.answers)
    rows = [("owner", f"{view.owner}, since {view.opened}"), ("input", _format_value(view.input))]
    rows += [("answer", answer) for answer in distinct_answers]
    screen.rows(rows)

    _draw_replay(view, screen)
    if view.withdrawn:
        screen.heading(f"Withdrawn on {view.withdrawn.on}, by {view.withdrawn.reviewer}")
        screen.rows([("reason", view.withdrawn.reason)])
    else:
        _draw_regression_case(view, screen)
    if view.closed:
        screen.heading(f"Closed on {view.closed.on}, with {view.closed.run}")
        screen.rows([("remedy", view.closed.remedy), ("fix", view.closed.fix)])
    screen.notices(view.notices)

    if view.unguarded:
        screen.next_commands(f"{format_command('incident', 'show', view.name)}   (after you fix the case)")
    elif not view.closed and not view.withdrawn:
        close = format_command("incident", "close", view.name, "RUN", "--remedy", "TEXT", "--fix", "TEXT")
        screen.next_commands(f"{format_command('run', view.suite)} --name RUN …", close)


@draw.register
def _draw_incident_list(view: IncidentsView, screen: Screen) -> None:
    if not view.incidents:
        screen.line("No incidents are recorded.")
    rows = []
    notices = []
    for incident in view.incidents:
        rows.append([_status_cell(incident), incident.name, incident.gap, f"{incident.reason} ({incident.owner})"])
        if incident.unguarded:
            notices.append(f"{incident.name} could happen again unnoticed: {incident.unguarded}.")
    screen.rows(rows, indent=0)
    screen.notices(notices)


def _draw_replay(view: IncidentView, screen: Screen) -> None:
    """Draw what each layer of grading had said, with its objections in red."""
    title = f"What each layer said in {view.run}"
    if view.case:
        title += f", of {view.case}"
    screen.heading(title)
    rows = []
    for report in view.replay:
        text: Cell = (f"saw it: {report.said}", "red") if report.saw else report.said
        rows.append([report.layer, text])
    screen.rows(rows)


def _draw_regression_case(view: IncidentView, screen: Screen) -> None:
    """Draw the findings that stop the bad answer, or why there are none."""
    screen.heading(f"Regression case {view.regression_case}")
    screen.rows(("stops it", finding) for finding in view.caught_by[:_MAX_FINDINGS])
    if view.unguarded:
        remedy = "It needs the incident's input, and `checks`, `expect` or a criterion that fails the bad answer."
        screen.line((f"It proves nothing: {view.unguarded}. {remedy}", "yellow"), indent=2)


def _status_cell(view: IncidentView) -> Cell:
    if view.withdrawn:
        return ("WITHDRAWN", "bold")
    return ("CLOSED", "bold green") if view.closed else ("OPEN", "bold red")


def _format_value(value: object) -> str:
    """Return text as it is and anything else as JSON, cut short if it is long."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(text) > _MAX_TEXT_LENGTH:
        return text[:_MAX_TEXT_LENGTH] + "… (--json has more)"
    return text or "(blank)"
