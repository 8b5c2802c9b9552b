"""Reads a file of traces into the spool, and tells each record's format by its keys."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalgate.features.importing.node import Node
from evalgate.features.importing.traces import langfuse, otlp
from evalgate.features.importing.traces.log_rows import LogReader
from evalgate.features.importing.traces.selecting import TraceFilter
from evalgate.features.importing.traces.span import Span
from evalgate.features.importing.traces.spool import Spool
from evalgate.model.errors import InputError, InputProblem
from evalgate.shared.progress import Progress
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.json_stream import stream_json
from evalgate.store.formats.table_file import TABLE_SUFFIXES, NoHeaderError, read_tables

_PAGE_KEYS = ("data", "traces")
"""The keys under which an API's page, or an export, lists its records."""
_PAGE_COMPANIONS = {"meta", "object", "has_more", "next", "cursor", "total"}
_LONG_LISTS = (*otlp.RESOURCE_KEYS, *otlp.SCOPE_KEYS, "spans", "observations", *_PAGE_KEYS)


def fill_spool(spool: Spool, file: Path, log: LogReader, trace_filter: TraceFilter, progress: Progress) -> None:
    """Add every span of the file to the spool. Raises InputError if the file, or an option about it, is wrong."""
    has_rows = False
    has_times = False
    for number, record in enumerate(progress(_read_records(file, log), "Reading", None)):
        spans = None if log.paths else _read_known_format(record)
        is_row = spans is None
        has_rows = has_rows or is_row
        if spans is None:
            row = log.read_row(record, number)
            spans = iter([(row, record.value | {"error": bool(row.content.error)})])
        for span, fields in spans:
            has_times = has_times or span.start is not None
            span.content.slices = trace_filter.read_slices(fields)
            spool.add(span, trace_filter.match_span(fields), is_row=is_row)

    if trace_filter.needs_time and "time" in log.unreadable:
        message = "is not a time that --since and --until can read. Write it like 2026-03-01T09:30:00Z."
        raise InputError(InputProblem(message, display_path(file), log.unreadable["time"], log.found["time"]))
    problem = log.find_problem() if has_rows else None
    if not spool.count_traces():
        problem = "holds no traces. Export it again."
    elif trace_filter.unseen_keys:
        problem = f"no trace has `{min(trace_filter.unseen_keys)}`. Check its spelling in --where or --slice-by."
    elif trace_filter.needs_time and not has_times:
        problem = "no trace has a time, which --since and --until need. For a log, name it with --map time=PATH."
    if problem:
        raise InputError(InputProblem(problem, display_path(file)))


def _read_known_format(record: Node) -> Iterator[tuple[Span, dict[str, Any]]] | None:
    if otlp.is_otlp(record.value):
        return otlp.read_otlp(record)
    if langfuse.is_langfuse(record.value):
        return langfuse.read_langfuse(record)
    return None


def _read_records(file: Path, log: LogReader) -> Iterator[Node]:
    """Yield each row of a sheet, or each JSON object."""
    if file.suffix.lower() in TABLE_SUFFIXES:
        yield from map(Node.from_entry, _read_rows(file, log))
        return
    for entry in stream_json(file, _LONG_LISTS):
        node = Node.from_entry(entry)
        if not isinstance(node.value, dict):
            raise node.error("is not a JSON object. Write each trace or row as one {…}.")
        page_key = next((key for key in _PAGE_KEYS if isinstance(node.value.get(key), list)), None)
        is_page = page_key and node.value.keys() - _PAGE_COMPANIONS == {page_key}
        for record in node[page_key] if page_key and is_page else [node]:
            if record.read(dict):
                yield record


def _read_rows(file: Path, log: LogReader) -> Iterator[Entry]:
    errors: list[InputProblem] = []
    try:
        for table in read_tables(file, log.header_names, errors):
            empty_row = dict.fromkeys(table.header.value)
            yield from (replace(row, value=empty_row | row.value) for row in table.rows)
    except NoHeaderError:
        message = (
            "evalgate cannot tell which column holds the question. "
            "Name the columns with --map input=COLUMN --map output=COLUMN."
        )
        raise InputError(InputProblem(message, display_path(file), 1)) from None
    if errors:
        raise InputError(*errors)
