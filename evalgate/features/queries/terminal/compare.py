"""Builds the rows on correct cases that `compare` and the gate both show for a baseline and its candidate."""

from collections.abc import Sequence

from evalgate.console.screen import Cell
from evalgate.features.queries.views.compare import CompareView
from evalgate.shared import interval_phrases, phrases


def correct_rate_rows(view: CompareView) -> list[Sequence[Cell]]:
    """Return rows with the share of correct cases in the baseline and in the candidate, and with their difference."""
    shares = [
        phrases.format_rates(view.metrics[run], view.terminals[run])["correct"] for run in ("baseline", "candidate")
    ]
    rows: list[Sequence[Cell]] = [("correct", " → ".join(shares))]
    if view.difference:
        rows.append(("difference", interval_phrases.format_difference(view.difference)))
    return rows
