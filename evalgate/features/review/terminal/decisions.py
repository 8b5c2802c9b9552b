"""Prints the results of `review override`, `review signoff` and `review reaffirm` in a terminal.

`draw` picks one of these functions by the type of the view.
"""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen, status_cell
from evalgate.features.review.views.decisions import OverrideView, ReaffirmView, SignoffView
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import format_count
from evalgate.shared import phrases

_DIFF_STYLES = {"-": "red", "+": "green"}


@draw.register
def _draw_override(view: OverrideView, screen: Screen) -> None:
    """Print the override, and how it changes the case's status."""
    screen.heading(f"Overrode {view.criterion} on {view.case} until {view.until}")
    screen.line(status_cell(view.before), "→", status_cell(view.after), indent=2)
    if view.severity is Severity.CRITICAL:
        screen.notices(
            ["A critical failure cannot be excused. It is recorded as an accepted exception, and still blocks."]
        )
    screen.next_commands(phrases.format_command("gate", view.run))


@draw.register
def _draw_signoff(view: SignoffView, screen: Screen) -> None:
    """Print what was signed off. An approval is a sign-off whose condition has a prefix and a colon."""
    approval_prefix, _, name = view.condition.rpartition(":")
    verb = "Approved" if approval_prefix else "Signed off"
    expiry = f" until {view.until}" if view.until else ""
    screen.heading(f"{verb} {name} for {view.run}{expiry}")
    screen.line("It stops counting if the ruleset, the cases or the sources change.", indent=2)


@draw.register
def _draw_reaffirmation(view: ReaffirmView, screen: Screen) -> None:
    """Print how the rubric's wording changed and, if nothing is stored yet, how to confirm it."""
    labels = format_count(view.labels, "label")
    screen.heading(
        f"Reaffirmed {labels}" if view.stored else f"{labels} on {view.criterion} had another wording of the rubric"
    )
    for difference in view.differences:
        screen.gap()
        for line in difference:
            marker = line[0]
            style = _DIFF_STYLES.get(marker, "dim")
            screen.line((marker, style), (line.removeprefix(f"{marker} "), style), indent=2)
    if view.stored:
        screen.next_commands(phrases.format_command("gate", view.run))
    else:
        screen.notices(
            [f"Nothing is stored yet. If the labels are still right, repeat the command with --seen {view.token}"]
        )
