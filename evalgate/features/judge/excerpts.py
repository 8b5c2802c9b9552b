"""Cuts a long registered document down to the parts that the system retrieved, so that it fits a judge's context.

The parts are taken from the document and not from the chunks. So a chunk cannot vouch for words of its own, and the
judge sees a condition or a denial that the chunk's edge cut off.
"""

from collections.abc import Sequence

from evalgate.checks.answer import Answer
from evalgate.checks.best_passage import extract_terms, score_windows, split_windows
from evalgate.checks.eligible_sources import SourceText

_MAX_WHOLE_LENGTH = 6000
"""A document of up to this many characters is shown whole."""
_MARGIN = 500
"""About this many characters are shown on each side of a chunk."""
_GAP = " … "


def cut_to_retrieved_parts(source: SourceText, answer: Answer) -> SourceText:
    """Return the parts of a long document around its chunks. Any other source, or one without chunks, stays whole."""
    if len(source.text) <= _MAX_WHOLE_LENGTH or source.id not in answer.sources.registry:
        return source
    is_given_whole = any(passage.id == source.id for passage in answer.case.sources)
    chunks = answer.sources.list_retrieved_texts(source.id, ())
    if is_given_whole or not chunks:
        return source
    return SourceText(source.id, _join_spans(source.text, [_locate(chunk, source.text) for chunk in chunks]))


def _locate(chunk: str, document: str) -> tuple[int, int]:
    """Return the start and end of a part of the document that holds the chunk, or comes closest to it."""
    start = document.find(chunk)
    if start >= 0:
        return start, start + len(chunk)
    # Another extractor spaced it differently. Find one of its sentences, which may be its first or its last.
    windows = split_windows(document)
    terms = extract_terms(chunk)
    scores = score_windows(chunk, windows)
    best = max(range(len(windows)), key=lambda index: scores[index] / (1 + len(windows[index].terms - terms)))
    return windows[best].start - len(chunk), windows[best].end + len(chunk)


def _join_spans(document: str, spans: Sequence[tuple[int, int]]) -> str:
    """Return the whole sentences in and around the spans, with `…` wherever others are left out."""
    parts: list[tuple[int, int]] = []
    follows_shown = False
    for window in split_windows(document):
        is_shown = any(window.end > start - _MARGIN and window.start < end + _MARGIN for start, end in spans)
        if is_shown:
            part_start = parts.pop()[0] if follows_shown else window.start
            parts.append((part_start, window.end))
        follows_shown = is_shown
    texts = [document[start:end] for start, end in parts]
    if document[: parts[0][0]].strip():
        texts.insert(0, "")
    if not follows_shown:
        texts.append("")
    return _GAP.join(texts).strip()
