"""Implements the check `number.grounded`: each quantity of an answer must be in a source that the answer cites.

A claim (one statement of the answer) is checked against the sources that it cites. If it cites none, it is checked
against all the sources of the test case. Suppose that source KB-10 says "Backups are kept for 30 days":

- "Kept for 30 days [KB-10]" passes.
- "Kept for 60 days [KB-10]" fails, and the message names "30 days" as the nearest figure.
- "Kept for at least 30 days [KB-10]" is unknown, which leaves it to a person.
"""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation, excerpt
from evalgate.checks.claims import Claim
from evalgate.checks.quantities.index import SourceIndex, get_source_index, meaning_key
from evalgate.checks.quantities.matching import match_quantity
from evalgate.checks.quantities.passages import AnswerPassage, extract_passages
from evalgate.checks.quantities.quantity import Quantity
from evalgate.checks.quantities.support import Match, Support

_EMPTY_SOURCE = SourceIndex("")
_MAX_ID_LENGTH = 60


def check_quantities_grounded(answer: Answer, ignore: Sequence[str]) -> Iterator[Observation]:
    """Check each quantity of the answer against its sources, and yield what passes, fails or needs a person.

    The numbers in the phrases of `ignore` are not checked. A sentence of a JSON answer's `text` is checked against all
    that the answer cites, and does not repeat a problem that has been reported already.
    """
    sources_by_refs: dict[tuple[str, ...] | None, _CitedSources] = {}  # None is the key for the sentences of `text`.
    reported: set[Hashable] = set()
    for passage in extract_passages(answer, ignore):
        if not passage.quantities:
            continue
        key = _collect_refs([passage.claim]) if passage.is_claim else None
        if key not in sources_by_refs:
            refs = _collect_refs([*answer.claims, *answer.sentences]) if key is None else key
            sources_by_refs[key] = _CitedSources(answer, refs)
        sources = sources_by_refs[key]

        messages = set()
        for quantity in passage.quantities:
            if not passage.is_claim and meaning_key(quantity) in reported:
                continue
            observation = sources.check_quantity(passage, quantity)
            if not observation or observation.message in messages:
                continue
            messages.add(observation.message)
            if observation is not PASSED:
                reported.add(meaning_key(quantity))
            yield observation


def _collect_refs(claims: Sequence[Claim]) -> tuple[str, ...]:
    """Return the distinct references by which the claims cite sources, in order."""
    refs: list[str] = []
    for claim in claims:
        refs.extend(citation.ref for citation in claim.citations)
    return tuple(dict.fromkeys(refs))


class _SourceMatch(NamedTuple):
    match: Match
    source_id: str


class _CitedSources:
    """The sources that some citations refer to, or all of the case's sources if there is no citation."""

    def __init__(self, answer: Answer, refs: tuple[str, ...]) -> None:
        found = {ref: answer.sources.find(ref) for ref in refs}
        sources = [source for source in found.values() if source] if refs else answer.sources.list_offered()
        self._unknown_refs = [ref for ref, source in found.items() if not source]
        # One id can have several entries, each with its own text.
        self._indexes = {source.id: [get_source_index(text) for text in source.texts] for source in sources}
        self._best_matches: dict[Hashable, _SourceMatch] = {}
        if len(self._indexes) == 1:
            self._description = f"source `{excerpt(sources[0].id, _MAX_ID_LENGTH)}`"
        elif refs:
            self._description = "the cited sources"
        else:
            self._description = "the case's sources"

    def check_quantity(self, passage: AnswerPassage, quantity: Quantity) -> Observation | None:
        """Return the observation on one quantity of a passage, or None if it is probably no quantity."""
        meaning = meaning_key(quantity)
        if meaning not in self._best_matches:
            self._best_matches[meaning] = self._find_best_match(quantity)
        match, source_id = self._best_matches[meaning]
        if match.support is Support.IGNORED or (match.support is Support.SAME and quantity.is_weak):
            return None

        quoted = f"“{quantity.excerpt}”"
        evidence = {"quantity": quantity.excerpt}
        if self._unknown_refs and (match.support is Support.SAME or not self._indexes):
            message = f"{quoted} cites `{excerpt(self._unknown_refs[0], _MAX_ID_LENGTH)}`, which is no known source"
            return passage.report(message, is_failure=match.support is Support.ABSENT, **evidence)
        if match.support is Support.SAME:
            return PASSED

        reason = match.reason or f"is not in {self._description}"
        if not self._indexes:
            reason = "has no source: nothing is cited, and the case has no source text"
        elif match.nearest and match.nearest.excerpt:
            reason += f". The nearest in `{excerpt(source_id, _MAX_ID_LENGTH)}` is “{match.nearest.excerpt}”"
            evidence |= {"nearest": match.nearest.excerpt, "source": source_id}
        is_failure = match.support in (Support.ABSENT, Support.DIFFERENT)
        return passage.report(f"{quoted} {reason}", is_failure=is_failure, **evidence)

    def _find_best_match(self, quantity: Quantity) -> _SourceMatch:
        """Return the best match among the sources. A source gives full support only if all its entries do."""
        candidates = []
        for source_id, indexes in self._indexes.items():
            matches = sorted((match_quantity(quantity, index) for index in indexes), key=lambda match: match.support)
            best = matches[-1]
            if matches[0].support is Support.SAME:
                return _SourceMatch(best, source_id)
            if best.support is Support.SAME and not quantity.is_weak:
                reason = f"is in only some of the entries for `{excerpt(source_id, _MAX_ID_LENGTH)}`"
                best = Match(Support.DOUBTFUL, reason)
            candidates.append(_SourceMatch(best, source_id))
        if not candidates:
            return _SourceMatch(match_quantity(quantity, _EMPTY_SOURCE), "")
        return max(candidates, key=lambda candidate: _rank_match(quantity, candidate.match))


def _rank_match(quantity: Quantity, match: Match) -> tuple[Support, bool, Fraction]:
    """Return a sort key that prefers better support, then a match that can name a figure, and then a closer figure."""
    distance = abs(match.nearest.size - quantity.size) if match.nearest else Fraction(0)
    return match.support, bool(match.nearest), -distance
