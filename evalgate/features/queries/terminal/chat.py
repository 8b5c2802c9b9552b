"""Draws a conversation as a chat for `show`, and where it parts from the baseline's."""

from collections.abc import Iterable, Sequence

from evalgate.console.screen import Screen
from evalgate.features.queries.views.case import TrialView
from evalgate.model.result import Finding
from evalgate.shared.chat import rows
from evalgate.shared.chat.lines import LineKind
from evalgate.shared.chat.parting import Parting

_TEXT_COLUMN = rows.TURN_WIDTH + rows.LABEL_WIDTH + 4
"""Where the text of a row begins. Two spaces follow the turn's number, and two the label."""
_LABEL_STYLES = {LineKind.USER: "bold cyan", LineKind.BOT: "bold", rows.NOTE: "bold red", rows.ERROR: "red"}
_TEXT_STYLES = {LineKind.USER: "cyan", LineKind.BOT: "", rows.NOTE: "red", rows.REMARK: "yellow"}
_SIGN_STYLES = {"-": "red", "+": "green"}


def draw_chat(trial: TrialView, findings: Iterable[Finding], screen: Screen) -> None:
    """Draw the trial's conversation, with each of its findings after the turn that it is about."""
    notes = rows.group_findings_by_turn(findings, trial.trial)
    for row in rows.list_chat_rows(trial.chat, notes, fold_to=screen.width - _TEXT_COLUMN):
        if row.turn:
            screen.gap()
        _draw_row(row, _LABEL_STYLES.get(row.label, "dim"), _TEXT_STYLES.get(row.label, "dim"), screen)
    if any(line.kind not in (LineKind.USER, LineKind.BOT) for line in trial.chat):
        screen.gap()
        screen.line(("Calls, results and prompts are folded. --json has more.", "dim"), indent=2)


def draw_partings(partings: Sequence[Parting], screen: Screen) -> None:
    """Draw the baseline's line above this run's, for each place where the two part."""
    if not partings:
        screen.line("The conversation is the same.", indent=2)
    for parting in partings:
        screen.line(rows.describe_parting(parting), indent=2)
        for row in rows.list_parting_rows(parting):
            _draw_row(row, _SIGN_STYLES[row.turn], _SIGN_STYLES[row.turn], screen)
        screen.gap()


def _draw_row(row: rows.ChatRow, label_style: str, text_style: str, screen: Screen) -> None:
    turn = (f"{row.turn:>{rows.TURN_WIDTH}}", label_style)
    screen.line(turn, (f"{row.label:{rows.LABEL_WIDTH}}", label_style), (row.text, text_style))
