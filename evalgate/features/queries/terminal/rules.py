"""Draws the results of `checks` and `criteria` in a terminal: the available checks, and what a suite is graded on.

A *check* is one automatic test, such as `text.contains`. A *criterion* is one thing that an answer must get right, and
is graded by checks, a model or a person.
"""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.queries.views.rules import ChecksView, CriteriaView, OptionView


@draw.register
def _draw_checks(view: ChecksView, screen: Screen) -> None:
    """Draw when each check fails. If there is only one, draw its options too."""
    header = (("Check", "bold"), ("Fails when", "bold"))
    rows = [((check.name, "bold"), check.fails_when) for check in view.checks]
    screen.rows([header, *rows], indent=0)
    if len(view.checks) > 1:
        screen.next_commands("evalgate checks NAME")
        return
    screen.gap()
    for check in view.checks:
        screen.rows((option.name, _describe_default(option), option.meaning) for option in check.options)


def _describe_default(option: OptionView) -> str:
    if option.required:
        return "required"
    return f"default {option.default}" if option.default else ""


@draw.register
def _draw_criteria(view: CriteriaView, screen: Screen) -> None:
    """Draw each criterion, and then what the suite does not measure.

    The heading says who grades it, and whether each claim or the whole answer is graded. `owner` is the role that
    reviews it, `requires` lists the criteria that must pass first, and `fallback` is what happens if it is undecided.
    """
    for criterion in view.criteria:
        screen.heading(criterion.name, (f"{criterion.severity}, by {criterion.grader}, on each {criterion.unit}", ""))
        fields = {
            "checks": ", ".join(criterion.checks),
            "owner": criterion.owner,
            "requires": ", ".join(criterion.requires),
            "fallback": criterion.fallback,
        }
        screen.rows((f"{label:8}", text) for label, text in fields.items() if text)
    screen.heading("Not measured")
    lines = view.not_measured or ["Nothing is declared: list it under `not_measured`."]
    screen.rows([line] for line in lines)
