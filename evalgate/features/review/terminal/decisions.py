"""`review override`, `signoff` and `reaffirm`."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen, state
from evalgate.features.review.views.decisions import OverrideView, ReaffirmView, SignoffView
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import quantity
from evalgate.shared import phrases


@draw.register
def _override(view: OverrideView, screen: Screen) -> None:
    screen.heading(f"Overrode {view.criterion} on {view.case} until {view.until}")
    screen.line(state(view.before), "→", state(view.after), indent=2)
    if view.severity is Severity.CRITICAL:
        screen.notices(["Nothing lifts a critical failure. It is kept as an accepted exception, and still blocks."])
    screen.next(phrases.command("gate", view.run))


@draw.register
def _signoff(view: SignoffView, screen: Screen) -> None:
    approval, _, name = view.condition.rpartition(":")
    screen.heading(
        f"{'Approved' if approval else 'Signed off'} {name} for {view.run}" + f" until {view.until}" * bool(view.until)
    )
    screen.line("It lapses if the ruleset, the cases or the sources change.", indent=2)


@draw.register
def _reaffirm(view: ReaffirmView, screen: Screen) -> None:
    labels = quantity(view.labels, "label")
    screen.heading(f"Reaffirmed {labels}" if view.stored else f"{labels} on {view.criterion} had another wording")
    for difference in view.differences:
        screen.gap()
        for line in difference:
            style = {"-": "red", "+": "green"}.get(line[0], "dim")
            screen.line((line[0], style), (line[2:], style), indent=2)
    if view.stored:
        screen.next(phrases.command("gate", view.run))
    else:
        screen.notices(
            [f"Nothing is stored yet. If the labels still hold, repeat the command with --seen {view.token}"]
        )
