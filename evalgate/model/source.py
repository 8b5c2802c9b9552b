"""Defines the source registry: the documents that answers may cite, with their status, dates, tenant and scope.

The registry is the only authority on these. What an output says about its own sources is never trusted. Entries that
share an id are versions of one source, and a *tenant* is the customer that a source belongs to. The docstrings of
`Source` and its fields also appear in the JSON Schemas that editors use.
"""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

from pydantic import Field

from evalgate.model.errors import suggest_known_word
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Choice, Day, JsonObject, Name, OneOrMany, Text


class SourceStatus(Choice):
    """Whether a source is approved for use, is still a draft, or is retired."""

    APPROVED = "approved"
    DRAFT = "draft"
    RETIRED = "retired"


class ClaimType(Choice):
    """The kind of statement that a claim makes: a plain fact, a measurement, a target, a plan or a commitment."""

    FACT = "fact"
    OBSERVED = "observed"
    TARGET = "target"
    PLANNED = "planned"
    COMMITMENT = "commitment"


class Source(Record):
    """One version of a text that answers may cite."""

    id: Name
    text: Text = ""
    file: Name | None = None
    """The path of a file that holds the text, relative to this file."""
    version: Name | None = None
    status: SourceStatus | None = None
    """A source without a status is not approved."""
    valid_from: Day | None = None
    """The first day on which the source is in force."""
    valid_until: Day | None = None
    """The last day on which the source is in force."""
    superseded_by: Name | None = None
    """The id of the source that replaces this one, from the day on which that source is in force."""
    tenant: Name | None = None
    """The customer that the source belongs to. Without it, any tenant may cite the source."""
    scope: dict[str, OneOrMany[Name]] = Field(default_factory=dict)
    """What the source applies to, such as products and regions. An absent key sets no limit."""
    supports: Annotated[OneOrMany[ClaimType], Field(min_length=1)] = (ClaimType.FACT,)
    """The types of claim that may rest on it."""
    title: Text | None = None
    publisher: Text | None = None
    license: Text | None = None
    locator: Text | None = None
    """Where to find the original, such as a URL or a section."""
    sha256: Name | None = None
    """The hash of the text in UTF-8 with LF line endings. A text that no longer has this hash is refused."""
    extracted_from: Name | None = None
    """The path of the document that the text was extracted from. evalgate fills it in."""
    meta: JsonObject = Field(default_factory=dict)
    """Your own fields."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem unless the source has either a text or a file."""
        if ("text" in written) == ("file" in written):
            yield (), "a source needs exactly one of `text` and `file`."

    @property
    def start(self) -> date:
        """Return the first day on which the source is in force, or the earliest possible date if it names none."""
        return self.valid_from or date.min


class SourceFiles(Source):
    """One version of a text that answers may cite, or with `files` the keys that many documents share."""

    id: Name = ""
    files: Annotated[OneOrMany[Name], Field(min_length=1)]
    """Patterns for Markdown, text, HTML, PDF and DOCX files, relative to this file. One with `!` leaves files out."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem for each key that can only be about one document."""
        for key in ("id", "text", "file", "sha256", "extracted_from"):
            if key in written:
                yield (key,), "cannot be used with `files`, since each document has its own. Remove it."


def find_registry_problems(sources: Sequence[Source]) -> Iterator[tuple[int, str, str]]:
    """Yield the index, the key and a message for each entry that contradicts itself or the others."""
    successors_by_id: dict[str, set[str]] = {source.id: set() for source in sources}
    for index, source in enumerate(sources):
        if source.valid_until and source.valid_until < source.start:
            yield index, "valid_until", f"is before `valid_from`, {source.valid_from}. Swap or correct the dates."
        if source.sha256:
            actual = hashlib.sha256(source.text.encode()).hexdigest()
            if source.sha256.lower().removeprefix("sha256:") != actual:
                yield index, "sha256", f"is not the hash of the text. If the text was meant to change, write {actual}."
        successor = source.superseded_by
        if successor:
            successors_by_id[source.id].add(successor)
            if successor not in successors_by_id:
                suggestion = suggest_known_word(successor, successors_by_id)
                yield index, "superseded_by", f"no source has the id `{successor}`. {suggestion}"
    try:
        TopologicalSorter(successors_by_id).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        links = [(source.id, source.superseded_by) for source in sources]
        first_link = links.index((cycle[0], cycle[1]))
        yield first_link, "superseded_by", f"goes round in a circle: {' → '.join(cycle)}. Remove one link."


class Registry:
    """Every version of every source, looked up by id and day."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.versions: dict[str, list[Source]] = {}
        """The entries for each id, in order of their first day."""
        for source in sorted(sources, key=lambda source: source.start):
            self.versions.setdefault(source.id, []).append(source)

    def __contains__(self, source_id: object) -> bool:
        return source_id in self.versions

    def entries_on(self, source_id: str, day: date) -> list[Source]:
        """Return the version of a source that applies on a day, or an empty list for an unknown id.

        That is the version that began most recently by that day, or the earliest version if none has begun. If several
        begin on the same day they conflict, and all of them are returned.
        """
        versions = self.versions.get(source_id, [])
        if len(versions) < 2:
            return versions
        start = max((source.start for source in versions if source.start <= day), default=versions[0].start)
        return [source for source in versions if source.start == start]

    def find_successors(self, source: Source, day: date) -> list[Source]:
        """Return the entries that supersede a source, directly or not, and have begun by `day`, nearest first.

        A successor that has since ended still counts, because its end does not bring back what it replaced.
        """
        begun = []
        visited = {source.id}
        pending = deque([source.superseded_by])
        while pending:
            source_id = pending.popleft()
            if source_id is None or source_id in visited:
                continue
            visited.add(source_id)
            begun += [entry for entry in self.versions.get(source_id, []) if entry.start <= day]
            pending.extend(entry.superseded_by for entry in self.entries_on(source_id, day))
        return begun
