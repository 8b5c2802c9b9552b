"""Recognises an answer that is really a system's whole reply, with its passages or tool calls beside the answer.

Checks would read all of it as the answer. A wrong answer would then pass, because a passage has the right words.
"""

from typing import Any

from evalgate.model.json_parser import parse_lenient_json

_REPORTED_KEYS = ("retrieved", "tool_calls")
"""The keys that make an object with `output` an envelope, and not an application's own JSON."""
_CHAIN_ANSWER_KEYS = frozenset({"answer", "result", "response"})
_CHUNK_KEYS = ({"page_content", "metadata"}, {"node", "score"})
"""The keys of a chunk of LangChain's, and of one of LlamaIndex's."""


def find_bundled_key(answer: Any) -> str | None:
    """Return the key under which an answer carries its own passages or tool calls, or None if it has none."""
    if isinstance(answer, str) and answer.startswith("{"):
        try:
            answer = parse_lenient_json(answer)
        except (ValueError, RecursionError):
            return None
    if not isinstance(answer, dict):
        return None
    if "output" in answer:
        for key in _REPORTED_KEYS:
            if isinstance(answer.get(key), list):
                return key
    if _CHAIN_ANSWER_KEYS.isdisjoint(answer):
        return None
    return next((key for key, value in answer.items() if _holds_chunks(value)), None)


def _holds_chunks(value: Any) -> bool:
    if not isinstance(value, list) or not value or not isinstance(value[0], dict):
        return False
    return any(keys <= value[0].keys() for keys in _CHUNK_KEYS)
