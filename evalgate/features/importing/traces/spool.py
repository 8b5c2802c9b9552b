"""Gathers the spans of each trace in a temporary database, since they may be far apart in a file of any size.

Only masked text reaches the database, and ids only as hashes. Traces come back in an order that is drawn from a seed,
so the first N of them are a random sample.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from evalgate.features.importing.traces.masking import Masker, replace_tokens
from evalgate.features.importing.traces.span import Content, Kind, Span
from evalgate.model.errors import EvalgateError
from evalgate.model.json_parser import parse_lenient_json

MAX_EARLIER_ROWS = 20
"""The most rows of a log's conversation that become the history of the next."""
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE spans (trace BLOB, conversation TEXT, start REAL, body TEXT);
    CREATE INDEX by_trace ON spans (trace);
    CREATE INDEX by_conversation ON spans (conversation, start) WHERE conversation IS NOT NULL;
"""
_EARLIER_ROWS = """
    SELECT body FROM spans WHERE conversation = ? AND (start, rowid) < (?, ?) ORDER BY start DESC, rowid DESC LIMIT ?
"""


@dataclass(frozen=True)
class Trace:
    """The masked spans of one request."""

    spans: list[Span]
    earlier_rows: list[Span]
    """The rows of a log that came before this one in its conversation, oldest first."""
    matched: set[int]
    """The numbers of the `--where` conditions that some span matched."""


class Spool:
    """Takes spans in any order, and gives them back as whole traces."""

    def __init__(self, database: sqlite3.Connection, masker: Masker, seed: int) -> None:
        self._database = database
        self._masker = masker
        self._seed = seed
        database.executescript(_SCHEMA)

    def add(self, span: Span, matched: list[int], *, is_row: bool) -> None:
        """Mask a span and store it. A row of a log is a trace by itself, even if another row has its id."""
        trace = self._hash(f"{span.trace_id} {span.id}" if is_row else span.trace_id)
        is_id_private = self._masker.mask(span.trace_id) != span.trace_id
        fields = vars(span) | {
            "trace_id": "" if is_id_private else span.trace_id,
            "id": self._hash(span.id).hex() if span.id else "",
            "parent_id": self._hash(span.parent_id).hex(),
            "conversation_id": "",
            "content": {name: self._masker.mask(value) for name, value in vars(span.content).items()},
            "matched": matched,
        }
        conversation = self._hash(span.conversation_id).hex() if span.conversation_id else None
        values = (trace, conversation, span.start or 0, json.dumps(fields))
        self._database.execute("INSERT INTO spans VALUES (?, ?, ?, ?)", values)

    def count_traces(self) -> int:
        """Return the number of traces."""
        return int(self._database.execute("SELECT COUNT(DISTINCT trace) FROM spans").fetchone()[0])

    def read_traces(self) -> Iterator[Trace]:
        """Yield each trace, in the seed's order."""
        query = "SELECT trace, body, conversation, start, rowid FROM spans INDEXED BY by_trace ORDER BY trace"
        for _, group in groupby(self._database.execute(query), key=lambda row: row[0]):
            rows = sorted(group, key=lambda row: row[3])
            _, _, conversation, start, row_id = rows[0]
            earlier = []
            if conversation:
                parameters = (conversation, start, row_id, MAX_EARLIER_ROWS)
                earlier = self._database.execute(_EARLIER_ROWS, parameters).fetchall()
            bodies = [body for (body,) in reversed(earlier)] + [row[1] for row in rows]
            records = parse_lenient_json(replace_tokens(f"[{','.join(bodies)}]"))
            own_records = records[len(earlier) :]
            matched = {number for record in own_records for number in record["matched"]}
            # An exporter that retries writes a span twice.
            spans = {record["id"] or position: _load_span(record) for position, record in enumerate(own_records)}
            yield Trace(list(spans.values()), [_load_span(record) for record in records[: len(earlier)]], matched)

    def _hash(self, text: str) -> bytes:
        return hashlib.blake2b(f"{self._seed} {text}".encode(errors="replace"), digest_size=12).digest()


@contextmanager
def open_spool(masker: Masker, seed: int) -> Iterator[Spool]:
    """Yield an empty spool. SQLite removes its file, which has no name, even if the process is killed."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield Spool(database, masker, seed)
    except sqlite3.OperationalError as error:
        fix = "Free as much space as the log takes, or set TMPDIR to a folder that has it."
        raise EvalgateError(f"The temporary file of spans could not be written: {error}. {fix}") from None


def _load_span(record: dict[str, Any]) -> Span:
    fields = {name: value for name, value in record.items() if name != "matched"}
    fields["kind"] = Kind(record["kind"])
    fields["content"] = Content(**record["content"])
    return Span(**fields)
