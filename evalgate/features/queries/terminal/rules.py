"""`checks` and `criteria`."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.queries.views.rules import ChecksView, CriteriaView


@draw.register
def _checks(view: ChecksView, screen: Screen) -> None:
    rows = [((check.name, "bold"), check.fails_when) for check in view.checks]
    screen.rows([(("Check", "bold"), ("Fails when", "bold")), *rows], indent=0)
    if len(view.checks) > 1:
        screen.next("evalgate checks NAME")
        return
    screen.gap()
    for check in view.checks:
        screen.rows(
            (o.name, "required" if o.required else f"default {o.default}" if o.default else "", o.meaning)
            for o in check.options
        )


@draw.register
def _criteria(view: CriteriaView, screen: Screen) -> None:
    for criterion in view.criteria:
        screen.heading(criterion.name, (f"{criterion.severity}, by {criterion.grader}, on each {criterion.unit}", ""))
        rows = {
            "checks": ", ".join(criterion.checks),
            "owner": criterion.owner,
            "requires": ", ".join(criterion.requires),
            "fallback": criterion.fallback,
        }
        screen.rows((f"{label:8}", text) for label, text in rows.items() if text)
    screen.heading("Not measured")
    screen.rows((gap,) for gap in view.not_measured or ["Nothing is declared: list it under `not_measured`."])
