"""Builds the request that the system under test gets for a case.

A request has no `conversation` id yet. That is random, and is added only as the request is sent, so that the requests
of two runs can be compared.
"""

from datetime import date
from typing import Any

from evalgate.checks.lookup import SourceLookup
from evalgate.model.case import Case
from evalgate.model.messages import is_message_list, to_message_text
from evalgate.model.source import Registry


def request_for(case: Case, registry: Registry, day: date) -> dict[str, Any]:
    """Return everything that the system is given for a case's first turn.

    It never sees what the case expects, later turns, or what a simulated user is told. Each source that the case offers
    has the text that is valid on the case's `as_of` date, or else on `day`.
    """
    lookup = SourceLookup(registry, case, retrieved=None, day=case.as_of or day)
    offered = [lookup.find_by_id(passage.id) for passage in case.sources]
    first_input = case.turns[0].input if case.turns else case.input
    return {
        "id": case.id,
        "input": first_input,
        "tenant": case.tenant,
        "scope": case.scope,
        "sources": [{"id": source.id, "text": source.texts[0]} for source in offered if source],
        "messages": [*case.history, *to_messages(first_input)],
    }


def to_messages(user_input: Any) -> list[dict[str, Any]]:
    """Return an input as chat messages: itself if it is a list of them, or else one message of the user."""
    if user_input is None:
        return []
    if is_message_list(user_input):
        return list(user_input)
    return [{"role": "user", "content": to_message_text(user_input)}]
