"""Draws the scores by label and by field in a terminal, for `check` and `compare`."""

from collections.abc import Iterable

from evalgate.console.screen import Screen
from evalgate.shared.prediction_tables import ScoreTable

MAX_TABLE_WIDTH = 76
"""A table of this width fits in 80 columns."""
_MAX_ROWS = 30


def draw_score_tables(tables: Iterable[ScoreTable], screen: Screen) -> None:
    """Draw each table under its caption, as far as its first rows."""
    for table in tables:
        screen.gap()
        screen.line(table.caption, indent=2)
        screen.rows([[(title, "dim") for title in table.header], *table.rows[:_MAX_ROWS]], indent=4)
        if len(table.rows) > _MAX_ROWS:
            screen.line(f"and {len(table.rows) - _MAX_ROWS} more: --json lists them all.", indent=4)
