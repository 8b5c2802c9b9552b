"""Selects the sources that a claim is checked against, for `number.grounded` and `claim.grounded`.

They are the sources that it cites. If it cites none, they are all that the case offers, that the system retrieved and
that its tools returned. A *ref* is one source as a citation names it.
"""

from collections.abc import Iterable
from typing import NamedTuple

from evalgate.checks.answer import Answer
from evalgate.checks.base import excerpt
from evalgate.checks.claims import Claim
from evalgate.checks.lookup import CitedSource

MAX_ID_LENGTH = 60
"""A source's id is cut to this length in a message."""


class ClaimSources(NamedTuple):
    """The sources behind some citations."""

    sources: list[CitedSource]
    unknown_refs: list[str]
    description: str
    """How a message speaks of them, such as "source `KB-10`" or "the cited sources"."""


def collect_refs(claims: Iterable[Claim]) -> tuple[str, ...]:
    """Return the distinct refs by which the claims cite sources, in order."""
    return tuple(dict.fromkeys(citation.ref for claim in claims for citation in claim.citations))


def select_sources(answer: Answer, refs: tuple[str, ...]) -> ClaimSources:
    """Return the sources that the refs name, or all that are on offer if there is no ref."""
    found = {ref: answer.sources.find(ref) for ref in refs}
    sources = [source for source in found.values() if source]
    if not refs:
        sources = [*answer.sources.list_offered(), *_read_tool_results(answer)]
    if len({source.id for source in sources}) == 1:
        description = f"source `{excerpt(sources[0].id, MAX_ID_LENGTH)}`"
    else:
        description = "the cited sources" if refs else "the case's sources"
        if not refs and answer.sources.tool_results:
            has_others = bool(answer.sources.list_offered())
            description = "the case's sources or the tools' results" if has_others else "the tools' results"
    return ClaimSources(sources, [ref for ref, source in found.items() if not source], description)


def _read_tool_results(answer: Answer) -> list[CitedSource]:
    if not answer.sources.tool_results:
        return []
    from evalgate.checks.tool_results import spell_out_results

    return spell_out_results(answer.sources.tool_results, answer.raw)
