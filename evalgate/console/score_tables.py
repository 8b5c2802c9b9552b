"""Draws tables of scores in a terminal, for `check` and `compare`.

They score a classifier on each label that it can give, or an extractor on each field of its JSON output.
"""

from collections.abc import Iterable

from evalgate.console.screen import Screen
from evalgate.shared.prediction_tables import ScoreTable

MAX_TABLE_WIDTH = 76
"""The width to which callers build their tables, so that an indented one fits in 80 columns."""
_MAX_ROWS = 30


def draw_score_tables(tables: Iterable[ScoreTable], screen: Screen) -> None:
    """Draw each table under its caption, with at most `_MAX_ROWS` rows and a count of the rest."""
    for table in tables:
        screen.gap()
        screen.line(table.caption, indent=2)
        screen.rows([[(title, "dim") for title in table.header], *table.rows[:_MAX_ROWS]], indent=4)
        if len(table.rows) > _MAX_ROWS:
            screen.line(f"and {len(table.rows) - _MAX_ROWS} more: --json lists them all.", indent=4)
