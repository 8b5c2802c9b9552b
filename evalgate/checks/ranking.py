"""Finds where the documents or the gold passages that a case expects came among the chunks that were retrieved.

A *gold passage* is a text that the case gives under `expect.passages`, and that a chunk should hold.
"""

from evalgate.checks.base import excerpt
from evalgate.checks.lookup import SourceLookup
from evalgate.model.result import Ranking

_MAX_ID_LENGTH = 80


def rank_expected(sources: SourceLookup) -> Ranking | None:
    """Return the ranks of the case's gold passages, or else those of its `expect.cites`.

    Returns None where the case expects neither, or the system did not say enough about what it retrieved.
    """
    if sources.retrieved is None:
        return None
    expect = sources.case.expect
    if expect.passages:
        return _rank_passages(set(expect.passages), sources)
    return _rank_documents(set(expect.cites), sources) if expect.cites else None


def _rank_documents(expected: set[str], sources: SourceLookup) -> Ranking | None:
    ranks: dict[str, int] = {}
    retrieved_names = []
    for rank, chunk in enumerate(sources.chunks, 1):
        names = [*chunk.documents, chunk.id] if chunk.id else list(chunk.documents)
        source = sources.find_retrieved(rank)
        if source and (source.entries or source.id in expected):
            names += [source.id, *source.other_ids]
        retrieved_names += names
        if not (source and source.is_misquoted):
            for source_id in expected.intersection(names):
                ranks.setdefault(source_id, rank)
    if sources.chunks and not retrieved_names:
        return None
    if retrieved_names and expected.isdisjoint(retrieved_names):
        example = (excerpt(min(expected), _MAX_ID_LENGTH), excerpt(retrieved_names[0], _MAX_ID_LENGTH))
        return Ranking(len(expected), (), unmatched=example)
    return Ranking(len(expected), tuple(sorted(ranks.values())))


def _rank_passages(expected: set[str], sources: SourceLookup) -> Ranking | None:
    """Rank gold passages. A chunk that is only the id of a known source stands for that source's whole text."""
    from evalgate.checks.chunk_matching import holds_passage

    ranks: dict[str, int] = {}
    has_any_text = False
    for rank, chunk in enumerate(sources.chunks, 1):
        source = sources.find_retrieved(rank)
        if not source or (chunk.text is None and chunk.id != source.id):
            continue
        has_any_text = True
        texts = source.texts if chunk.text is None else (chunk.text,)
        for passage in expected - ranks.keys():
            if not source.is_misquoted and any(holds_passage(text, passage) for text in texts):
                ranks[passage] = rank
    if sources.chunks and not has_any_text:
        return None
    return Ranking(len(expected), tuple(sorted(ranks.values())))
