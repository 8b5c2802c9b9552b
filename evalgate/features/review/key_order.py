"""Puts the keys of a JSON answer into the order in which a person would read them.

The system's own order cannot be used. A run stores an object with sorted keys, and where the order does survive, it
could tell a blind reviewer one version from another, or an anchor from a real answer.
"""

import re
from typing import Any

from evalgate.model.ruleset import Paths

_OPENING_KEYS = ("disposition", "id", "name", "title", "subject", "question", "options", "choices")
_MAIN_KEYS = ("text", "answer", "key", "summary", "body", "handoff")
_SUPPORTING_KEYS = ("claims", "explanation", "reason", "reasoning", "rationale", "citations", "sources", "confidence")


def order_keys(data: Any, paths: Paths) -> Any:
    """Return the value with what is asked and answered first, and what supports that last, at every depth.

    >>> list(order_keys({"explanation": 1, "key": 1, "step10": 1, "step2": 1, "question": 1}, Paths()))
    ['question', 'key', 'step2', 'step10', 'explanation']
    """
    first = [*_OPENING_KEYS, *_find_top_key(paths.text), *_MAIN_KEYS]
    last = [*_find_top_key(paths.claims), *_SUPPORTING_KEYS]

    def find_place(key: str) -> tuple[int, list[int | str], str]:
        name = key.lower()
        if name in first:
            return 0, [first.index(name)], key
        if name in last:
            return 2, [last.index(name)], key
        parts = re.split(r"([0-9]{1,9})", name)
        return 1, [int(part) if index % 2 else part for index, part in enumerate(parts)], key

    def reorder(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: reorder(value[key]) for key in sorted(value, key=find_place)}
        return [reorder(item) for item in value] if isinstance(value, list) else value

    return reorder(data)


def _find_top_key(path: str | None) -> list[str]:
    return re.findall(r"^\w+", (path or "").lower())
