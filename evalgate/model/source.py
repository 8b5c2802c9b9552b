"""The source registry: the only authority on a source's status, tenant and scope."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any

from pydantic import Field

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
    meta: JsonObject = Field(default_factory=dict)

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if ("text" in written) == ("file" in written):
            yield (), "a source needs exactly one of `text` and `file`."

    @property
    def start(self) -> date:
        return self.valid_from or date.min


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
