"""Gives the trials of a case their conversations as chats, for `show` and the reports."""

from collections.abc import Sequence
from dataclasses import replace

from evalgate.features.queries.views.case import TrialView
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.result import Finding
from evalgate.shared.chat.lines import build_chat, is_conversation
from evalgate.shared.chat.parting import Parting, compare_chats
from evalgate.shared.chat.rows import group_findings_by_turn
from evalgate.shared.chat.shortening import SCREEN_SIZE, shorten_chat


def find_deciding_trial(trials: Sequence[TrialView]) -> TrialView:
    """Return the first of the trials that ended worst."""
    return min(trials, key=lambda trial: trial.terminal.rank)


def add_chats(
    case: Case,
    outputs: Sequence[Output],
    trials: list[TrialView],
    findings: Sequence[Finding],
    baseline: tuple[Case, Output] | None,
) -> tuple[list[TrialView], list[Parting] | None]:
    """Return the trials with their chats, and where the deciding one parts from the baseline's conversation.

    The partings are None if there is no baseline, or neither side is a conversation.
    """
    outputs_by_trial = {output.trial: output for output in outputs}
    deciding = find_deciding_trial(trials)
    partings = None
    with_chats = []
    for trial in trials:
        output = outputs_by_trial.get(trial.trial)
        compared = baseline if trial is deciding else None
        is_chat = output and (is_conversation(case, output) or (compared and is_conversation(*compared)))
        if not output or not is_chat:
            with_chats.append(trial)
            continue
        chat = build_chat(case, output)
        if compared:
            partings, chat = compare_chats(build_chat(*compared), chat)
        turns = group_findings_by_turn(findings, trial.trial)
        shortened = shorten_chat(chat, SCREEN_SIZE, turns)
        with_chats.append(replace(trial, chat=shortened))
    return with_chats, partings
