"""The source registry: the only authority on a source's status, tenant and scope."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

from pydantic import Field

from evalgate.model.errors import suggest
from evalgate.model.record import Problem, Record
from evalgate.model.values import Choice, Day, JsonObject, Name, Several, Text


class SourceStatus(Choice):
    APPROVED = "approved"
    DRAFT = "draft"
    RETIRED = "retired"


class ClaimType(Choice):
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
    """A path beside this file that holds the text."""
    version: Name | None = None
    status: SourceStatus | None = None
    """Absent is not approved."""
    valid_from: Day | None = None
    valid_until: Day | None = None
    """Inclusive."""
    superseded_by: Name | None = None
    """From the day on which that source is in force."""
    tenant: Name | None = None
    """Absent: any tenant may cite it."""
    scope: dict[str, Several[Name]] = Field(default_factory=dict)
    """An absent key is no limit."""
    supports: Annotated[Several[ClaimType], Field(min_length=1)] = (ClaimType.FACT,)
    """The types of claim that may rest on it."""
    title: Text | None = None
    publisher: Text | None = None
    license: Text | None = None
    locator: Text | None = None
    """Where to find the original, such as a URL or a section."""
    sha256: Name | None = None
    """Of the text in UTF-8 with LF line endings. A text that no longer has it is refused."""
    meta: JsonObject = Field(default_factory=dict)

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if ("text" in written) == ("file" in written):
            yield (), "a source needs exactly one of `text` and `file`."

    @property
    def start(self) -> date:
        return self.valid_from or date.min


def registry_problems(sources: Sequence[Source]) -> Iterator[tuple[int, str, str]]:
    """The position, key and fault of each entry that contradicts itself or the others."""
    successors: dict[str, set[str]] = {}
    for source in sources:
        successors.setdefault(source.id, set()).update(filter(None, [source.superseded_by]))
    for n, source in enumerate(sources):
        if source.valid_until and source.valid_until < source.start:
            yield n, "valid_until", f"is before `valid_from`, {source.valid_from}. Swap or mend the dates."
        if source.sha256 and source.sha256.lower().removeprefix("sha256:") != (found := _sha256(source.text)):
            yield n, "sha256", f"is not the hash of the text. If the text was meant to change, write {found}."
        if (successor := source.superseded_by) and successor not in successors:
            yield n, "superseded_by", f"no source has the id `{successor}`. {suggest(successor, successors)}"
    try:
        TopologicalSorter(successors).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        n = next(n for n, source in enumerate(sources) if [source.id, source.superseded_by] == cycle[:2])
        yield n, "superseded_by", f"goes round in a circle: {' → '.join(cycle)}. Remove one link."


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Registry:
    """Every version of every source, by id."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.versions: dict[str, list[Source]] = {}
        for source in sorted(sources, key=lambda source: source.start):
            self.versions.setdefault(source.id, []).append(source)

    def __contains__(self, source_id: object) -> bool:
        return source_id in self.versions

    def on(self, source_id: str, day: date) -> list[Source]:
        """The entries with the latest start on or before `day`, or else the first to come. Several are a conflict."""
        versions = self.versions.get(source_id, [])
        if len(versions) < 2:
            return versions
        start = max((source.start for source in versions if source.start <= day), default=versions[0].start)
        return [source for source in versions if source.start == start]

    def successors(self, source: Source, day: date) -> list[Source]:
        """The entries down its chain of supersession that have begun by `day`, nearest first.

        One that has since ended still counts: that does not bring back what it replaced.
        """
        begun, chain = [], [source.superseded_by]
        seen = {source.id}
        for source_id in chain:
            if source_id is None or source_id in seen:
                continue
            seen.add(source_id)
            begun += [entry for entry in self.versions.get(source_id, []) if entry.start <= day]
            chain += [entry.superseded_by for entry in self.on(source_id, day)]
        return begun
