"""Draws traces from the spool, and adds to the import those that pass the filter and are no duplicates."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.node import Node
from evalgate.features.importing.traces.assembling import Exchange, assemble
from evalgate.features.importing.traces.selecting import TraceFilter
from evalgate.features.importing.traces.spool import Trace
from evalgate.model import canonical, limits
from evalgate.model.errors import InputError

DEFAULT_CASES = 10_000
"""The most cases that are imported unless the user gives the size of the sample. A suite is held in memory."""
DEFAULT_CASES_SIZE = 16 * limits.MIB
"""The most bytes in those cases."""
_USABLE_ID = re.compile(r"\w[\w.:-]{0,63}")
_DIGEST_START = len("sha256:")


@dataclass
class Draw:
    """Adds traces to a batch until the sample is full, and counts those that it leaves out."""

    batch: ImportBatch
    file: Node
    """Where errors point."""
    trace_filter: TraceFilter
    drop_duplicates: bool
    sample: int | None
    examined: int = 0
    filtered_out: int = 0
    without_question: int = 0
    duplicates: int = 0
    models: set[str] = field(default_factory=set)
    _size: int = 0
    _questions: set[str] = field(default_factory=set)
    _id_counts: Counter[str] = field(default_factory=Counter)

    def take_from(self, traces: Iterable[Trace]) -> None:
        """Look at traces in order, until they end or the sample is full."""
        for trace in traces:
            if self._is_full():
                return
            self.examined += 1
            self._consider(trace)

    def _is_full(self) -> bool:
        if self.sample is not None:
            return len(self.batch.cases) >= self.sample
        return len(self.batch.cases) >= DEFAULT_CASES or self._size >= DEFAULT_CASES_SIZE

    def _consider(self, trace: Trace) -> None:
        start = min((span.start for span in trace.spans if span.start is not None), default=None)
        if not self.trace_filter.accepts(trace.matched, start):
            self.filtered_out += 1
            return
        exchange = assemble(trace)
        if not exchange:
            self.without_question += 1
            return
        question = canonical.digest(canonical.to_line(_normalise(exchange.case)))
        if self.drop_duplicates and question in self._questions:
            self.duplicates += 1
            return
        self._questions.add(question)
        self._add(trace, exchange, self._choose_id(trace.spans[0].trace_id, question), start)

    def _choose_id(self, trace_id: str, question_digest: str) -> str:
        """Return the trace's id, or else one from its question. An id that is taken gets a count."""
        wanted = trace_id if _USABLE_ID.fullmatch(trace_id) else f"q-{question_digest[_DIGEST_START:][:10]}"
        case_id = wanted
        while case_id in self.batch.cases:
            self._id_counts[wanted] += 1
            case_id = f"{wanted}-{self._id_counts[wanted] + 1}"
        return case_id

    def _add(self, trace: Trace, exchange: Exchange, case_id: str, start: float | None) -> None:
        metadata: dict[str, Any] = {}
        for span in reversed(trace.spans):
            metadata |= span.content.slices
        if start is not None and start > 0:
            metadata["trace"] = {"time": datetime.fromtimestamp(start, UTC).isoformat(timespec="seconds")}
        try:
            self.batch.add_case(self.file, {"id": case_id} | exchange.case, metadata)
            self.batch.add_output(self.file, {"case": case_id} | exchange.output)
        except InputError as error:
            raise self.file.error(f"the trace `{case_id}` {error.faults[0].message}") from None
        self._size += len(canonical.to_line(exchange.case))
        self.models |= exchange.models


def _normalise(value: Any) -> Any:
    """Return a case's fields without what does not make another question: letter case, spacing and ids of calls."""
    if isinstance(value, dict):
        return {key: _normalise(item) for key, item in value.items() if not _is_call_id(key, value)}
    if isinstance(value, list):
        return [_normalise(item) for item in value]
    return " ".join(value.casefold().split()) if isinstance(value, str) else value


def _is_call_id(key: str, mapping: dict[str, Any]) -> bool:
    return key == "tool_call_id" or (key == "id" and "function" in mapping)
