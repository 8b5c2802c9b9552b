"""Builds the request that the system under test gets for a case."""

from datetime import date
from typing import Any

from evalgate.checks.lookup import SourceLookup
from evalgate.model.case import Case
from evalgate.model.source import Registry


def request_for(case: Case, registry: Registry, day: date) -> dict[str, Any]:
    """Return everything that the system is given for a case. It never sees what the case expects.

    Each source that the case offers has the text that is valid on the case's `as_of` date, or else on `day`.
    """
    lookup = SourceLookup(registry, case, retrieved=None, day=case.as_of or day)
    offered = [lookup.find_by_id(passage.id) for passage in case.sources]
    sources = [{"id": source.id, "text": source.texts[0]} for source in offered if source]
    return {"id": case.id, "input": case.input, "tenant": case.tenant, "scope": case.scope, "sources": sources}
