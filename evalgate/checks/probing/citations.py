"""Plants defects in an answer's citations, so that `evalgate probe` can test whether the rules catch them.

Each public function yields *mutants*, changed copies of the answer, in random order. The *registry* is the workspace's
list of source documents, and a *tenant* is a customer.

A bad source is cited beside the good one where possible. In its place it would be caught for a number or a quote that
it lacks, which says nothing of whether the rules notice a bad source that has them.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random

from evalgate.checks.answer import Answer
from evalgate.checks.base import excerpt
from evalgate.checks.claims import Claim
from evalgate.checks.lookup import CitedSource
from evalgate.checks.probing.editing import Editor, Mutant, shuffled
from evalgate.model.source import Source, SourceStatus

# A word of four letters or more, a number, or a Chinese character.
_WORD = re.compile(r"[a-z]{4,}|\d+|[\u3400-\u9fff]")
_MAX_SOURCES = 20
"""The most sources from one place that are tried for a claim."""


def drop_citations(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants in which one claim cites nothing."""
    for claim in _shuffle_citing_claims(editor, random):
        yield Mutant(editor.change_citations(claim, ref=None), f"“{excerpt(claim.text)}” cites nothing")


def swap_citation(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants in which one claim cites a valid but unrelated source in place of its own.

    The new source has fewer than half of the claim's words, and so can hardly support it.
    """
    answer = editor.answer
    valid = _find_registered(
        answer, lambda entry: entry.status is SourceStatus.APPROVED and not _is_other_tenants(entry, answer)
    )
    sources = [*shuffled(answer.sources.list_offered(), random)[:_MAX_SOURCES], *shuffled(valid, random)]
    for claim in _shuffle_citing_claims(editor, random):
        cited = [answer.sources.find(citation.ref) for citation in claim.citations]
        cited_ids = {source.id for source in cited if source}
        claim_words = set(_WORD.findall(claim.text.lower()))
        for source in sources:
            shared_words = claim_words.intersection(_WORD.findall(" ".join(source.texts).lower()))
            if source.id not in cited_ids and len(shared_words) * 2 < len(claim_words):
                ref = _ref_for(source, answer)
                yield Mutant(editor.change_citations(claim, ref), f"“{excerpt(claim.text)}” cites `{ref}` instead")


def _ref_for(source: CitedSource, answer: Answer) -> str:
    """Return how an answer cites a source: by its id, or by its position if it is a retrieved passage without one."""
    if answer.sources.find_by_id(source.id):
        return source.id
    return source.id.removeprefix("retrieved[").removesuffix("]")


def cite_unknown_source(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Return mutants in which one claim also cites a source that does not exist."""
    number = random.randrange(100, 900)
    while editor.answer.sources.find(f"DOC-{number}"):
        number += 1
    return _add_citation(editor, random, [CitedSource(f"DOC-{number}", ("",))], "which does not exist")


def cite_draft(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Return mutants in which one claim also cites a draft, if possible one with nothing else wrong with it."""
    answer = editor.answer
    drafts = _find_registered(answer, lambda entry: entry.status is SourceStatus.DRAFT)
    otherwise_valid = _find_registered(
        answer, lambda entry: entry.status is SourceStatus.DRAFT and not _is_other_tenants(entry, answer)
    )
    return _add_citation(editor, random, shuffled(otherwise_valid or drafts, random), "a draft")


def cite_other_tenant(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants in which one claim also cites another tenant's source, if possible an approved one."""
    answer = editor.answer
    if not answer.case.tenant:
        return
    others = _find_registered(answer, lambda entry: _is_other_tenants(entry, answer))
    approved = _find_registered(
        answer, lambda entry: _is_other_tenants(entry, answer) and entry.status is SourceStatus.APPROVED
    )
    yield from _add_citation(editor, random, shuffled(approved or others, random), "another tenant's")


def _add_citation(editor: Editor, random: Random, sources: Iterable[CitedSource], description: str) -> Iterator[Mutant]:
    """Yield mutants in which one claim cites one of the sources, and quotes its first line."""
    for claim in _shuffle_citing_claims(editor, random):
        for source in sources:
            if any(citation.ref == source.id for citation in claim.citations):
                continue
            quote = source.texts[0].strip().partition("\n")[0]
            # Some answers can hold only one source for each claim, so replacing the claim's own is the fallback.
            for keep, verb in ((True, "also cites"), (False, "cites")):
                change = f"“{excerpt(claim.text)}” {verb} `{source.id}`, {description}"
                yield Mutant(editor.change_citations(claim, source.id, keep, quote), change)


def _shuffle_citing_claims(editor: Editor, random: Random) -> list[Claim]:
    return shuffled([claim for claim in editor.claims if claim.citations], random)


def _find_registered(answer: Answer, is_wanted: Callable[[Source], bool]) -> list[CitedSource]:
    """Return the first few sources of the registry whose entries for the case's day are all wanted."""
    registry = answer.sources.registry
    day = answer.sources.day
    wanted_ids = (
        source_id for source_id in registry.versions if all(map(is_wanted, registry.entries_on(source_id, day)))
    )
    sources = [answer.sources.find_by_id(source_id) for source_id in islice(wanted_ids, _MAX_SOURCES)]
    return [source for source in sources if source]


def _is_other_tenants(entry: Source, answer: Answer) -> bool:
    """Return whether an entry belongs to a tenant other than the case's."""
    return entry.tenant is not None and entry.tenant.casefold() != (answer.case.tenant or "").casefold()
