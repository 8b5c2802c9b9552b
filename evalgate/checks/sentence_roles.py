"""Decides which sentences of a plain text are claims, and which citations reach beyond their own sentence.

A sentence that cites a source is always a claim. So is any other, unless it is a courtesy or a lead-in.
The citation of a lead-in covers its list, and a list of sources stands in where the sentences above it cite nothing.
"""

from dataclasses import dataclass, field

from evalgate.checks.claims import Citation, Claim, ParsedProse
from evalgate.checks.source_lists import SourceLine

_MAX_SHARED_REFS = 20
"""The most sources that a lead-in or a list of sources hands on to each sentence."""
_MAX_LIST_SENTENCES = 200


@dataclass(slots=True)
class Draft:
    """A sentence, or a line of a list of sources, with the lines of code and the lone markers that follow it."""

    lines: list[str]
    refs: list[str]
    item_depth: int | None = None
    """How deep its line is nested, if that is an item of a list."""
    opens_line: bool = True
    source_line: SourceLine | None = None
    listed_refs: list[str] = field(default_factory=list)
    """The sources of the list that follows it, where no sentence above that list cites any."""
    is_claim: bool = False


def assign_roles(drafts: list[Draft], ids_by_number: dict[str, str], needs_claims: bool = True) -> ParsedProse:
    """Return the drafts as sentences, claims and entries. `ids_by_number` says what a list of sources calls `[1]`.

    Without `needs_claims`, courtesies and lead-ins count as claims, unless a list of sources must skip them.
    """
    sentences = [draft for draft in drafts if not draft.source_line]
    has_source_list = len(sentences) < len(drafts)
    needs_roles = needs_claims or has_source_list
    for position, draft in enumerate(sentences):
        if draft.refs and draft.lines[0].rstrip("*_ ").endswith((":", "：")):
            _hand_refs_to_items(draft, _find_items(sentences, position))
        draft.is_claim = bool(draft.refs) or not (needs_roles and _only_frames(sentences, position))
    if not any(draft.is_claim for draft in sentences):  # A bare "Yes." is then all that the answer claims.
        for draft in sentences:
            draft.is_claim = True
    if has_source_list:
        _apply_source_lists(drafts)

    parsed = ParsedProse([], [], [])
    next_other_index = sum(draft.is_claim for draft in sentences)
    for draft in drafts:
        index = len(parsed.claims) if draft.is_claim else next_other_index
        where = "the list of sources" if draft.source_line else f"sentence {len(parsed.sentences) + 1}"
        part = Claim(index, where, "\n".join(draft.lines), _make_citations(draft, ids_by_number))
        if draft.is_claim:
            parsed.claims.append(part)
        else:
            next_other_index += 1
        if not draft.source_line:
            parsed.sentences.append(part)
        elif part.citations:
            parsed.source_entries.append(part)
    return parsed


def _make_citations(draft: Draft, ids_by_number: dict[str, str]) -> list[Citation]:
    is_from_list = bool(draft.source_line or draft.listed_refs)
    refs = dict.fromkeys(ids_by_number.get(ref, ref) for ref in draft.refs or draft.listed_refs)
    return [Citation(ref, is_from_list=is_from_list) for ref in refs]


def _only_frames(sentences: list[Draft], position: int) -> bool:
    """Return whether a sentence states nothing. One that holds code does, and so does a last one that only leads in."""
    # These are slow to load, and the text of a JSON answer seldom needs them.
    from evalgate.checks.courtesies import is_courtesy
    from evalgate.checks.lead_ins import is_lead_in, is_signature

    text, *code = sentences[position].lines
    if code:
        return False
    if is_courtesy(text) or (position > 0 and is_signature(text, sentences[position - 1].lines[0])):
        return True
    if position + 1 == len(sentences):
        return False
    is_item = sentences[position].item_depth is not None
    if is_item and not text.endswith((":", "：", "**")):
        return False
    items = _find_items(sentences, position)
    item_count = sum(item.opens_line and item.item_depth == items[0].item_depth for item in items)
    # An item in bold is a heading only if something is listed under it.
    has_body = bool(items) or not is_item or sentences[position + 1].item_depth is None
    return has_body and is_lead_in(text, item_count)


def _find_items(sentences: list[Draft], position: int) -> list[Draft]:
    """Return the sentences of the list that begins right after a sentence."""
    own_depth = sentences[position].item_depth
    items = []
    for draft in sentences[position + 1 : position + 1 + _MAX_LIST_SENTENCES]:
        if draft.item_depth is None or (own_depth is not None and draft.item_depth <= own_depth):
            break
        items.append(draft)
    return items


def _hand_refs_to_items(lead_in: Draft, items: list[Draft]) -> None:
    """Let "The steps are [1]:" cover its list, if each item is one sentence and none cites a source of its own."""
    if all(item.opens_line and not item.refs for item in items):
        for item in items:
            item.refs = lead_in.refs[:_MAX_SHARED_REFS]


def _apply_source_lists(drafts: list[Draft]) -> None:
    """Give the sources of each list to the claims between it and the previous list, if none of those cites any."""
    claims: list[Draft] = []
    entries: list[Draft] = []
    for draft in drafts:
        if draft.source_line:
            entries.append(draft)
        elif draft.is_claim:
            if entries:
                _apply_source_list(claims, entries)
                claims.clear()
                entries.clear()
            claims.append(draft)
    if entries:
        _apply_source_list(claims, entries)


def _apply_source_list(claims: list[Draft], entries: list[Draft]) -> None:
    if any(claim.refs for claim in claims):
        return
    refs = [ref for entry in entries for ref in entry.refs]
    first_line = entries[0].source_line
    if len(claims) == 1 and len(entries) == 1 and first_line and first_line.is_whole_list:
        claims[0].refs = refs  # `Source: KB-1` under one sentence can mean no other.
        entries[0].refs = []
        return
    for claim in claims:
        claim.listed_refs = refs[:_MAX_SHARED_REFS]
