"""Tells from a model's reply whether it is a whole answer, was cut short, or is a refusal.

Servers have many words for a reply that ended early, and add more. So the reasons that mean a whole reply are listed,
and any other is taken to mean that it is not. A reply that gives no reason is taken as whole.
"""

from typing import Any, NamedTuple

from evalgate.systems.base import CallError, Refusal, UnusableReply
from evalgate.systems.json_reply import get_nested

CUT_AT_LIMIT = "the reply was cut off at its length limit. Raise the limit"

_FINISHED_REASONS = ("stop", "stop_sequence", "end", "end_turn", "eos", "eos_token", "complete", "completed")
_TOOL_REASONS = ("tool_call", "tool_calls", "tool_use", "function_call")
_WHOLE_REASONS = _FINISHED_REASONS + _TOOL_REASONS
_LENGTH_REASONS = ("length", "model_length", "max_tokens", "max_output_tokens")
_FILTER_REASONS = ("content_filter", "refusal", "safety", "prohibited_content", "blocklist", "guardrail", "sensitive")
"""How the reasons begin that mean a vendor's filter, as in `content_filter: RECITATION`."""
_FILTER_ERROR_CODES = ("content_filter", "content_policy_violation")
_WITHHELD = "the reply was withheld by a content filter"


class _Ending(NamedTuple):
    """What a reply says of how it ended."""

    reason: Any = None
    content: Any = None
    """What the model wrote or called before it ended. Only whether there is any matters."""
    refusal: Any = None
    """The words in which the model declined."""


def require_whole_reply(reply: Any) -> None:
    """Raise Refusal if the model or a filter declined to answer, and CallError if the reply ended early.

    A reply that a filter stopped after some text is cut short and no refusal, since the model had begun to answer.
    """
    ending = _read_ending(reply)
    reason = str(ending.reason or "stop").strip().lower()
    is_filtered = reason.startswith(_FILTER_REASONS)
    if ending.refusal or is_filtered:
        message = f"the model refused: {ending.refusal}" if ending.refusal else _WITHHELD
        if ending.content:
            raise UnusableReply(message)
        raise Refusal(message, str(ending.refusal or ""), reply)
    if reason in _LENGTH_REASONS:
        raise UnusableReply(CUT_AT_LIMIT)
    if reason == "error":
        raise CallError("the reply broke off with an error")
    if reason not in _WHOLE_REASONS:
        raise UnusableReply(f"the server ended the reply early, and gave `{reason[:60]}` as the reason")


def raise_if_prompt_filtered(reply: Any) -> None:
    """Raise Refusal if the reply is the error with which a vendor's filter turns down a prompt, as Azure's does."""
    if get_nested(reply, "error", "code") in _FILTER_ERROR_CODES:
        raise Refusal(f"{_WITHHELD}: {get_nested(reply, 'error', 'message') or 'no reason is given'}", "", reply)


def _without_types(parts: Any, *types: str) -> list[Any]:
    """Return the parts of a reply that are of none of these types, and are not an empty text."""
    if not isinstance(parts, list):
        return []
    return [part for part in parts if get_nested(part, "type") not in types and get_nested(part, "text") != ""]


def _read_ending(reply: Any) -> _Ending:
    """Read a chat completion, or a reply in the form of Anthropic, OpenAI's Responses, Gemini or Ollama."""
    if not isinstance(reply, dict):
        return _Ending()
    choice = get_nested(reply, "choices", 0)
    if choice:
        message = get_nested(choice, "message")
        content = get_nested(message, "content") or get_nested(message, "tool_calls") or get_nested(choice, "text")
        return _Ending(get_nested(choice, "finish_reason"), content, get_nested(message, "refusal"))
    if reply.get("type") == "message":
        return _Ending(reply.get("stop_reason"), _without_types(reply.get("content"), "thinking", "redacted_thinking"))
    if reply.get("object") == "response":
        reason = get_nested(reply, "incomplete_details", "reason") or reply.get("status")
        items = _without_types(reply.get("output"), "reasoning")
        parts = [part for item in items for part in _without_types(get_nested(item, "content")) or [item]]
        refusal = "".join(str(get_nested(part, "refusal") or "") for part in parts)
        return _Ending(reason, _without_types(parts, "refusal", "message"), refusal)
    if get_nested(reply, "promptFeedback", "blockReason"):
        return _Ending("content_filter")
    candidate = get_nested(reply, "candidates", 0)
    if candidate:
        return _Ending(get_nested(candidate, "finishReason"), get_nested(candidate, "content", "parts"))
    return _Ending(reply.get("done_reason"), content=True)
