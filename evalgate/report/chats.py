"""Prepares the conversations of a case for a report: cuts them to size, and down to what an outsider may read."""

from dataclasses import replace

from evalgate.features.queries.views.case import CaseDetail, TrialView
from evalgate.model import canonical
from evalgate.shared.chat.lines import Chat, LineKind
from evalgate.shared.chat.rows import group_findings_by_turn
from evalgate.shared.chat.shortening import REPORT_SIZE, is_whole, shorten_chat

_CONVERSATION_KEYS = ("history", "turns", "input")
_MAX_DEFINITION_LENGTH = 4000
_MAX_CHATS = 3
"""The most trials of one case whose conversations a report holds. Those that ended worst are taken."""


def shorten_conversations(detail: CaseDetail) -> CaseDetail:
    """Return the case with each chat cut to a report's size, and without what only repeats a chat at length."""
    if not any(trial.chat for trial in detail.trials):
        return detail
    worst_first = sorted(detail.trials, key=lambda trial: (not trial.chat, trial.terminal.rank))
    trials_with_chat = {trial.trial for trial in worst_first[:_MAX_CHATS]}

    def shorten(trial: TrialView) -> TrialView:
        if not trial.chat:
            return trial
        turns = group_findings_by_turn(detail.findings, trial.trial)
        size = REPORT_SIZE if trial.trial in trials_with_chat else REPORT_SIZE._replace(total=0)
        return replace(trial, chat=shorten_chat(trial.chat, size, turns), tool_calls=None)

    case = dict(detail.case)
    for key in _CONVERSATION_KEYS:
        if isinstance(case.get(key), list) and len(canonical.to_text(case[key])) > _MAX_DEFINITION_LENGTH:
            case[key] = "(too long for a report)"
    return replace(detail, case=case, trials=[shorten(trial) for trial in detail.trials])


def list_chat_texts(chat: Chat) -> list[str]:
    """Return every text in a chat, with those of its calls and their results."""
    return [text for line in chat for text in (line.text, line.result) if text]


def keep_what_was_said(chat: Chat) -> Chat:
    """Return only what the user and the system said to each other, for a tenant or a vendor.

    Of a chat that is cut, nothing is returned: the part that is missing could not be searched for other tenants' names.
    """
    if not is_whole(chat):
        return ()
    return tuple(line for line in chat if line.kind in (LineKind.USER, LineKind.BOT))
