"""Words the finding for a system that answered, escalated or abstained, when the case expects it to do otherwise."""

from collections.abc import Iterable

_ACTIONS = {
    "answer": ("answered the question", "answer the question"),
    "escalate": ("handed the question to a person", "hand the question to a person"),
    "abstain": ("declined to answer", "decline to answer"),
}
"""For each disposition, what the system did and what it should do."""


def describe_wrong_disposition(found: str, expected: Iterable[str]) -> str:
    """Return what the system did and what the case expects, each with the disposition's own name in brackets."""
    did = f"{_ACTIONS[found][0]} (`{found}`)" if found in _ACTIONS else f"gave the disposition `{found}`"
    wanted = [f"{_ACTIONS[name][1]} (`{name}`)" if name in _ACTIONS else f"give `{name}`" for name in expected]
    return f"the system {did}, but the case expects it to {' or '.join(wanted)}"
