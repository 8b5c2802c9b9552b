"""Finds the messages, the question, the answer and the passages in the values that tracing libraries record.

`model/messages.py` reads the vendors' own messages. The shapes of OpenTelemetry, OpenInference, LangChain and Gemini
are first rewritten as OpenAI's.
"""

from typing import Any

from evalgate.features.importing.traces.span import ChatMessage, Content, as_mapping, decode, first_text, first_value
from evalgate.model.messages import Call, Role, read_messages, to_message_text

QUESTION_KEYS = (
    *("question", "user_question", "query", "user_query", "user_input", "user_message", "input", "prompt"),
    *("message", "query_str", "问题", "用户问题"),
)
ANSWER_KEYS = (
    *("answer", "response", "output", "reply", "completion", "bot_response", "assistant_message", "final_output"),
    *("result", "回答", "答案", "回复"),
)
HISTORY_KEYS = ("history", "chat_history")
PASSAGE_KEYS = ("retrieved", "contexts", "retrieved_contexts", "context", "documents", "source_documents", "passages")
_ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "bot": "assistant", "agent": "assistant"}
_LANGCHAIN_TYPES = ("human", "ai", "system", "tool")
_CUT_OFF_REASONS = {"length", "max_tokens", "max_output_tokens", "content_filter"}


def read_chat(value: Any) -> list[ChatMessage]:
    """Return the messages in a value, with each result inside its call, and without system prompts or reasoning.

    The list is empty unless every message is understood, since a part of a conversation could hide a call.
    """
    try:
        rewritten = [message for item in _list_items(decode(value)) for message in _rewrite(item)]
        messages = read_messages(rewritten)
    except ValueError:
        return []
    return [
        {"role": message.role.value, "content": message.text, "calls": [dump_call(call) for call in message.calls]}
        for message in messages
        if message.role in (Role.USER, Role.ASSISTANT)
    ]


def dump_call(call: Call) -> dict[str, Any]:
    """Return a call as plain JSON."""
    fields = {"id": call.id, "name": call.name, "arguments": call.arguments}
    return fields | {"result": decode(call.result), "is_error": call.is_error}


def read_step(given: Any, returned: Any) -> Content:
    """Return what the application, or a chain in it, was asked and what it answered."""
    given = _unwrap_arguments(decode(given))
    returned = decode(returned)
    content = Content(prompt=read_chat(given), replies=read_chat(returned))
    if not content.prompt:
        content.question = _unwrap(given, QUESTION_KEYS)
        content.prompt = read_chat(content.question)
        if content.prompt:
            content.question = None
        else:
            content.prompt = read_chat(first_value(as_mapping(given), *HISTORY_KEYS))
    if not content.replies:
        content.answer = _unwrap(returned, ANSWER_KEYS)
    return content


def read_model_call(given: Any, returned: Any) -> Content:
    """Return the messages that a model was sent and those that it wrote. A plain text counts as one message."""
    prompt = read_chat(given) or _as_only_message("user", given)
    return Content(prompt=prompt, replies=read_chat(returned) or _as_only_message("assistant", returned))


def read_tool_call(name: str, call_id: str, given: Any, returned: Any, error: str) -> Content:
    """Return the call that a tool's span records."""
    result = decode(returned)
    if isinstance(result, dict) and "tool_call_id" in result:  # LangChain returns the tool's whole message.
        call_id = call_id or first_text(result, "tool_call_id")
        result = result.get("content")
    call = {"id": call_id or None, "name": name or "tool", "arguments": _unwrap_arguments(decode(given))}
    return Content(calls=[call | {"result": error or result, "is_error": bool(error)}])


def read_passages(value: Any) -> list[dict[str, Any]] | None:
    """Return retrieved passages as `{id, source, text}`, or None if none were recorded."""
    value = decode(value)
    if isinstance(value, dict):
        value = decode(first_value(value, *PASSAGE_KEYS, "nodes", "results", "output")) or [value]
    if value is None:
        return None
    items = value if isinstance(value, list) else [value]
    passages = [passage for passage in map(_read_passage, items) if passage]
    return passages if passages or not items else None


def says_cut_off(value: Any) -> bool:
    """Return whether a finish reason, or a reply that holds one, says that the model did not finish."""
    value = decode(value)
    if isinstance(value, list):
        return any(map(says_cut_off, value))
    if isinstance(value, dict):
        return says_cut_off(first_value(value, "finish_reason", "stop_reason", "choices", "response_metadata"))
    return isinstance(value, str) and value.lower() in _CUT_OFF_REASONS


def _read_passage(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        text = to_message_text(item).strip()
        is_id = text.isascii() and len(text.split()) == 1
        return {"id" if is_id else "text": text} if text else {}
    fields = as_mapping(first_value(item, "document", "node", "kwargs")) or item
    metadata = as_mapping(fields.get("metadata"))
    passage = {
        "id": first_text(fields, "id", "id_", "document.id"),
        "source": first_text(metadata | fields, "source", "file_path", "file_name", "url"),
        "text": first_text(fields, "text", "content", "page_content", "pageContent", "document.content"),
    }
    return {key: text for key, text in passage.items() if text.strip()}


def _as_only_message(role: str, value: Any) -> list[ChatMessage]:
    decoded = decode(value)
    text = decoded if isinstance(decoded, str) else value
    if role == "assistant" and isinstance(decoded, dict) and "role" not in decoded and "choices" not in decoded:
        text = to_message_text(decoded)  # A structured reply.
    elif not isinstance(decoded, str):
        return []
    return [{"role": role, "content": text, "calls": []}] if text else []


def _unwrap(value: Any, keys: tuple[str, ...]) -> Any:
    """Return what a mapping holds under the first of the usual keys, or else the value itself. Empty gives None."""
    while isinstance(value, dict) and first_value(value, *keys) is not None:
        value = first_value(value, *keys)
    return None if value in ("", [], {}) else value


def _unwrap_arguments(value: Any) -> Any:
    """Return the arguments of a traced function, which a decorator records as `{args, kwargs}`."""
    if not isinstance(value, dict) or value.keys() != {"args", "kwargs"} or not isinstance(value["args"], list):
        return value
    if not value["args"]:
        return value["kwargs"]
    return value["args"][0] if len(value["args"]) == 1 else value


def _list_items(value: Any) -> list[Any]:
    """Return the messages of a request, a response or a list, as they are written."""
    if isinstance(value, list):
        is_batch_of_one = len(value) == 1 and isinstance(value[0], list) and not _is_pair(value[0])
        return list(value[0]) if is_batch_of_one else value
    if not isinstance(value, dict):
        return []
    if isinstance(value.get("choices"), list):
        return list(value["choices"][:1])
    if value.get("object") == "response":
        return _list_items(value.get("output"))
    if "messages" in value or "contents" in value:
        return _list_items(decode(first_value(value, "messages", "contents")))
    return [value]


def _is_pair(item: Any) -> bool:
    return isinstance(item, list) and len(item) == 2 and isinstance(item[0], str)


def _rewrite(item: Any) -> list[Any]:
    """Return one written message as messages that `read_messages` knows, or as it is."""
    if _is_pair(item):
        item = {"role": item[0], "content": item[1]}
    if not isinstance(item, dict):
        return [item]
    if "role" not in item:
        wrapped = first_value(item, "message", "kwargs", "data")
        if isinstance(wrapped, dict):
            item = {"type": item.get("type")} | wrapped
        if item.get("type") in _LANGCHAIN_TYPES:
            item = {"role": item["type"]} | item
    if "role" not in item:
        return [item]
    role = str(item["role"]).lower()
    message = {"content": None} | item | {"role": _ROLES.get(role, role)}
    if isinstance(item.get("parts"), list):
        return _rewrite_parts(message["role"], item["parts"])
    if role == "tool":
        message["tool_call_id"] = first_value(item, "tool_call_id", "id")
        message["content"] = decode(message["content"])
    if isinstance(item.get("contents"), list):
        blocks = [as_mapping(as_mapping(block).get("message_content")) for block in item["contents"]]
        message["content"] = [{"type": "text"} | block for block in blocks if block.get("type") != "tool_use"]
    calls = decode(item.get("tool_calls") or as_mapping(item.get("additional_kwargs")).get("tool_calls"))
    if isinstance(calls, list):
        message["tool_calls"] = [as_mapping(call).get("tool_call", call) for call in calls]
        if isinstance(message["content"], list):  # LangChain lists Anthropic's calls in both places.
            message["content"] = [part for part in message["content"] if as_mapping(part).get("type") != "tool_use"]
    return [message]


def _rewrite_parts(role: str, parts: list[Any]) -> list[Any]:
    """Return a message of OpenTelemetry's or Gemini's parts as its tool results, and then its text and calls."""
    results = []
    texts = []
    calls = []
    for part in map(as_mapping, parts):
        kind = str(part.get("type", "text"))
        call = part if kind.endswith("tool_call") else first_value(part, "function_call", "functionCall")
        result = as_mapping(first_value(part, "function_response", "functionResponse"))
        if kind.endswith("tool_call_response") or result:
            result = result or part
            content = first_value(result, "response", "result")
            results.append({"role": "tool", "tool_call_id": result.get("id"), "content": content})
        elif call:
            calls.append(call)
        elif kind == "text" and not part.get("thought"):
            texts.append(to_message_text(first_value(part, "content", "text")))
    if results and not texts and not calls:
        return results
    return [*results, {"role": role, "content": "\n".join(texts), "tool_calls": calls}]
