"""`review queue`."""

from evalgate.cli.screen import Screen
from evalgate.cli.terminal.drawing import draw
from evalgate.model.verdict import quantity
from evalgate.report import words
from evalgate.report.review_views import QueueView

_ROWS = 40


@draw.register
def _queue(view: QueueView, screen: Screen) -> None:
    screen.heading(
        f"{quantity(len(view.items), 'open item')} in {quantity(view.cases, 'case')}", (f"{view.closed} closed", "")
    )
    screen.gap()
    screen.rows(
        (item.case, item.criterion, item.role or "anyone", ", ".join(item.reasons)) for item in view.items[:_ROWS]
    )
    if len(view.items) > _ROWS:
        screen.line(f"and {len(view.items) - _ROWS} more: --json lists them all.", indent=2)
    if not view.items:
        screen.next(words.command("gate", view.run))
