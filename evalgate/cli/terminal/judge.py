"""`judge`."""

from evalgate.cli.screen import Screen
from evalgate.cli.terminal.drawing import draw
from evalgate.model.verdict import quantity
from evalgate.report import words
from evalgate.report.judge_views import JudgeView


@draw.register
def _verdicts(view: JudgeView, screen: Screen) -> None:
    screen.heading(f"{view.judge} on {view.run}: {quantity(view.added, 'new judgement')}")
    screen.rows(
        (name, ", ".join(f"{n} {label}" for label, n in tally.verdicts.items() if n))
        for name, tally in view.criteria.items()
    )
    screen.next(words.command("review", "queue", view.run))
