"""Reads Langfuse's exports: a downloaded trace, a page of its API, or the rows of a bulk export.

Langfuse calls a span an *observation*. It keeps a record of the trace itself, which is read as the outermost span.
"""

from collections.abc import Iterator
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.features.importing.traces import otlp, shapes
from evalgate.features.importing.traces.span import (
    Kind,
    Span,
    as_amount,
    as_mapping,
    as_seconds,
    first_text,
    first_value,
    milliseconds_between,
)

_TRACE_SPAN_ID = "trace"
_TRACE_ID_KEYS = ("traceId", "trace_id")
_START_KEYS = ("startTime", "start_time")


def is_langfuse(record: dict[str, Any]) -> bool:
    """Return whether a record is one of Langfuse's traces or observations."""
    has_project = any(key in record for key in ("projectId", "project_id", "htmlPath", "bookmarked"))
    is_trace_row = has_project and {"id", "timestamp", "input", "output"} <= record.keys()
    return is_trace_row or _is_observation(record) or _lists_observations(record)


def read_langfuse(record: Node) -> Iterator[tuple[Span, dict[str, Any]]]:
    """Yield each span of a record, with the fields by which it can be filtered."""
    if _is_observation(record.value):
        yield _read_observation(record, "")
        return
    trace = record["trace"] if "trace" in record.value else record
    trace_id = first_text(trace.read(dict), "id")
    if trace_id:
        yield _read_trace(trace.value, trace_id)
    observations = record["observations"] if record["observations"].value else trace["observations"]
    if isinstance(observations.value, list):
        for observation in observations:
            if not isinstance(observation.value, str):  # The API's list of traces gives only ids.
                yield _read_observation(observation, trace_id)


def _lists_observations(record: dict[str, Any]) -> bool:
    """Return whether a record is a trace with its observations. An agent's own log may have a key of that name too."""
    observations = record.get("observations")
    if not isinstance(observations, list):
        return False
    if "id" in as_mapping(record.get("trace")):
        return True
    if not observations:
        return {"id", "input", "output"} <= record.keys()
    return isinstance(observations[0], dict) and any(key in observations[0] for key in _START_KEYS)


def _is_observation(record: dict[str, Any]) -> bool:
    has_trace = first_value(record, *_TRACE_ID_KEYS) is not None
    return has_trace and "type" in record and any(key in record for key in _START_KEYS)


def _read_trace(fields: dict[str, Any], trace_id: str) -> tuple[Span, dict[str, Any]]:
    seconds = as_amount(fields.get("latency"))
    span = Span(
        trace_id=trace_id,
        id=_TRACE_SPAN_ID,
        kind=Kind.STEP,
        content=shapes.read_step(fields.get("input"), fields.get("output")),
        start=as_seconds(fields.get("timestamp")),
        latency_ms=None if seconds is None else round(seconds * 1000, 1),
    )
    return span, fields | {"error": False}


def _read_observation(node: Node, default_trace_id: str) -> tuple[Span, dict[str, Any]]:
    fields = node.read(dict)
    trace_id = first_text(fields, *_TRACE_ID_KEYS) or default_trace_id
    if not trace_id:
        raise node.error("is an observation without a `traceId`. Export the file again.")
    # What came in through OpenTelemetry keeps its attributes, which may say more than Langfuse took from them.
    attributes = as_mapping(as_mapping(fields.get("metadata")).get("attributes"))
    recorded = {"input.value": fields.get("input"), "output.value": fields.get("output")}
    attributes = attributes | {key: value for key, value in recorded.items() if value is not None}
    kind = otlp.find_kind(first_text(fields, "type"))
    if kind is Kind.STEP:
        kind = otlp.find_kind(first_text(attributes, "openinference.span.kind", "gen_ai.operation.name"))
    if first_text(fields, "type").upper() == "EVENT":
        kind = Kind.ASIDE
    error = ""
    if fields.get("level") == "ERROR":
        error = first_text(fields, "statusMessage", "status_message") or "failed"
    content = otlp.read_content(kind, first_text(fields, "name"), attributes, error)
    content.model = first_text(fields, "model", "provided_model_name", "providedModelName") or content.model
    start = as_seconds(first_value(fields, *_START_KEYS))
    span = Span(
        trace_id=trace_id,
        id=first_text(fields, "id"),
        kind=kind,
        content=content,
        parent_id=first_text(fields, "parentObservationId", "parent_observation_id") or _TRACE_SPAN_ID,
        start=start,
        latency_ms=milliseconds_between(start, as_seconds(first_value(fields, "endTime", "end_time"))),
        cost=as_amount(first_value(fields, "totalCost", "total_cost", "calculatedTotalCost")),
        is_cut_off=kind is Kind.MODEL and (otlp.is_cut_off(attributes) or _ends_early(fields.get("output"))),
    )
    return span, fields | {"error": bool(error)}


def _ends_early(output: Any) -> bool:
    return output != "length" and shapes.says_cut_off(output)  # That word alone would be a reply, and no reason.
