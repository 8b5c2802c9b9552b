"""Reads the spans of OpenTelemetry's OTLP JSON, by the GenAI and OpenInference names of their attributes."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.features.importing.traces import shapes
from evalgate.features.importing.traces.span import (
    Content,
    Kind,
    Span,
    as_amount,
    as_mapping,
    as_seconds,
    decode,
    first_text,
    first_value,
    milliseconds_between,
)

RESOURCE_KEYS = ("resourceSpans", "resource_spans", "batches")
SCOPE_KEYS = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_KINDS = {
    **dict.fromkeys(("llm", "chat", "text_completion", "completion", "generate_content", "generation"), Kind.MODEL),
    **dict.fromkeys(("tool", "execute_tool"), Kind.TOOL),
    **dict.fromkeys(("retriever", "retrieval"), Kind.RETRIEVER),
    **dict.fromkeys(("embedding", "embeddings", "reranker", "guardrail", "evaluator"), Kind.ASIDE),
}
_KIND_KEYS = (
    *("openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type"),
    "langfuse.observation.type",
)
_INPUT_KEYS = ("input.value", "traceloop.entity.input", "langfuse.observation.input", "langfuse.trace.input")
_OUTPUT_KEYS = ("output.value", "traceloop.entity.output", "langfuse.observation.output", "langfuse.trace.output")
_MODEL_KEYS = ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name")
_FINISH_KEYS = ("gen_ai.response.finish_reasons", "gen_ai.completion.0.finish_reason", "llm.finish_reason")
_ERROR_CODES = (2, "2", "STATUS_CODE_ERROR", "ERROR")
_BASE64_ID = re.compile(r"[A-Za-z0-9+/]{22}==")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")


def is_otlp(record: dict[str, Any]) -> bool:
    """Return whether a record is a batch of OTLP spans."""
    return any(key in record for key in RESOURCE_KEYS)


def read_otlp(batch: Node) -> Iterator[tuple[Span, dict[str, Any]]]:
    """Yield each span of a batch, with the attributes by which it can be filtered."""
    for resource in _first_child(batch, *RESOURCE_KEYS):
        shared = _read_attributes(resource["resource"]["attributes"])
        for scope in _first_child(resource, *SCOPE_KEYS):
            for node in scope["spans"]:
                yield _read_span(node, shared)


def find_kind(name: str) -> Kind:
    """Return the kind of span that a convention's name for it, such as `LLM` or `execute_tool`, stands for."""
    return _KINDS.get(name.lower(), Kind.STEP)


def read_content(kind: Kind, name: str, attributes: dict[str, Any], error: str) -> Content:
    """Return what a span's attributes say was asked, answered, retrieved or called."""
    given = first_value(attributes, *_INPUT_KEYS)
    returned = first_value(attributes, *_OUTPUT_KEYS)
    if kind is Kind.ASIDE:
        return Content()
    if kind is Kind.TOOL:
        return shapes.read_tool_call(
            first_text(attributes, "gen_ai.tool.name", "tool.name", "traceloop.entity.name") or name,
            first_text(attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id"),
            first_value(attributes, "gen_ai.tool.call.arguments", "tool_arguments", *_INPUT_KEYS),
            first_value(attributes, "gen_ai.tool.call.result", "tool_response", *_OUTPUT_KEYS),
            error,
        )
    documents = _find_nested(attributes, "retrieval.documents", "gen_ai.retrieval.documents")
    if kind is Kind.RETRIEVER:
        return Content(passages=shapes.read_passages(returned if documents is None else documents))
    given = _find_nested(attributes, "gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt") or given
    replies = _find_nested(attributes, "gen_ai.output.messages", "llm.output_messages", "gen_ai.completion")
    if isinstance(replies, list):
        replies = [_with_assistant_role(reply) for reply in replies]
    read = shapes.read_model_call if kind is Kind.MODEL else shapes.read_step
    content = read(given, replies or returned)
    content.passages = shapes.read_passages(documents)
    content.model = first_text(attributes, *_MODEL_KEYS)
    content.error = error
    return content


def is_cut_off(attributes: dict[str, Any]) -> bool:
    """Return whether a model's span says that the reply ended early."""
    return any(shapes.says_cut_off(attributes.get(key)) for key in (*_FINISH_KEYS, "gen_ai.output.messages"))


def _read_span(node: Node, shared: dict[str, Any]) -> tuple[Span, dict[str, Any]]:
    fields = node.read(dict)
    trace_id = first_text(fields, "traceId", "trace_id")
    if not trace_id:
        raise node.error("is a span without a `traceId`. Export the file again.")
    if _BASE64_ID.fullmatch(trace_id):
        trace_id = base64.b64decode(trace_id).hex()
    attributes = _read_events(node["events"]) | _read_attributes(node["attributes"])
    kind = find_kind(first_text(attributes, *_KIND_KEYS))
    if first_value(attributes, *_KIND_KEYS) is None and first_value(attributes, *_MODEL_KEYS, "gen_ai.system"):
        kind = Kind.MODEL
    status = node["status"].read(dict)
    error = ""
    if status.get("code") in _ERROR_CODES:
        error = first_text(status, "message") or first_text(attributes, "exception.message", "error.type") or "failed"
    name = first_text(fields, "name")
    start = _read_time(first_value(fields, "startTimeUnixNano", "start_time_unix_nano"))
    end = _read_time(first_value(fields, "endTimeUnixNano", "end_time_unix_nano"))
    span = Span(
        trace_id=trace_id,
        id=first_text(fields, "spanId", "span_id"),
        kind=kind,
        content=read_content(kind, name, attributes, error),
        parent_id=first_text(fields, "parentSpanId", "parent_span_id"),
        start=start,
        latency_ms=milliseconds_between(start, end),
        cost=as_amount(first_value(attributes, "llm.cost.total", "gen_ai.usage.cost")),
        is_cut_off=kind is Kind.MODEL and is_cut_off(attributes),
    )
    return span, shared | attributes | {"name": name, "error": bool(error)}


def _read_time(nanoseconds: Any) -> float | None:
    number = as_amount(nanoseconds)
    return as_seconds(nanoseconds) if number is None else number / 1e9


def _first_child(node: Node, *keys: str) -> Node:
    return node[next((key for key in keys if key in node.read(dict)), keys[0])]


def _read_attributes(node: Node) -> dict[str, Any]:
    if isinstance(node.value, dict):  # Some exporters write a plain mapping.
        return node.value
    try:
        return _read_pairs(node.read(list))
    except (TypeError, KeyError, AttributeError):
        raise node.error("must be a list of `{key, value}`, as in OTLP. Export the file again.") from None


def _read_pairs(pairs: list[Any]) -> dict[str, Any]:
    return {str(pair["key"]): _read_value(pair.get("value") or {}) for pair in pairs}


def _read_value(typed: dict[str, Any]) -> Any:
    """Return the plain value of one such as `{"stringValue": "a"}`."""
    for type_name, value in typed.items():
        if type_name in ("arrayValue", "array_value"):
            return [_read_value(item) for item in value.get("values", ())]
        if type_name in ("kvlistValue", "kvlist_value"):
            return _read_pairs(value.get("values", ()))
        if type_name in ("intValue", "int_value") and re.fullmatch(r"-?[0-9]{1,19}", str(value)):
            return int(value)
        return value
    return None


def _read_events(events: Node) -> dict[str, Any]:
    """Return the attributes of a span's events. Older instrumentation records each message as an event."""
    attributes: dict[str, Any] = {}
    prompt = []
    for event in events:
        name = event["name"].read(str)
        fields = _read_attributes(event["attributes"])
        body = as_mapping(fields.get("gen_ai.event.content")) or fields
        message_event = _MESSAGE_EVENT.fullmatch(name)
        if message_event:
            prompt.append({"role": message_event[1]} | body)
        elif name == "gen_ai.choice":
            message = as_mapping(body.get("message")) or {"content": body.get("message")} | body
            reply = {"role": "assistant", "finish_reason": body.get("finish_reason")} | message
            attributes.setdefault("gen_ai.output.messages", [reply])
        else:
            attributes |= fields
    if prompt:
        attributes["gen_ai.input.messages"] = prompt
    return attributes


def _with_assistant_role(reply: Any) -> Any:
    is_message = isinstance(reply, dict) and ("content" in reply or "tool_calls" in reply)
    return {"role": "assistant"} | reply if is_message else reply


def _find_nested(attributes: dict[str, Any], *names: str) -> Any:
    """Return the first of these attributes. One that was flattened, as `name.0.role`, is put together again."""
    for name in names:
        if name in attributes:
            return decode(attributes[name])
        prefix = f"{name}."
        tree: dict[str, Any] = {}
        for key, value in attributes.items():
            if key.startswith(prefix) and key[len(prefix) : len(prefix) + 1].isdecimal():
                *parents, last = key.removeprefix(prefix).split(".")
                branch = tree
                for parent in parents:
                    if not isinstance(branch.get(parent), dict):
                        branch[parent] = {}
                    branch = branch[parent]
                branch[last] = value
        if tree:
            return _restore_lists(tree)
    return None


def _restore_lists(tree: Any) -> Any:
    if not isinstance(tree, dict) or not tree:
        return tree
    if all(key.isdecimal() for key in tree):
        return [_restore_lists(tree[key]) for key in sorted(tree, key=lambda digits: (len(digits), digits))]
    return {key: _restore_lists(value) for key, value in tree.items()}
