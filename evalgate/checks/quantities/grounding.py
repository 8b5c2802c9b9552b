"""Holds the quantities of an answer to the texts that it cites."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation, excerpt, failed, unsure
from evalgate.checks.claims import Claim
from evalgate.checks.quantities.cleaning import without_numbering
from evalgate.checks.quantities.index import Index, index_of, statement
from evalgate.checks.quantities.matching import Fit, Match, look_up
from evalgate.checks.quantities.quantity import Kind, Quantity
from evalgate.checks.quantities.reading import Reading

_NO_TEXT = Index("")


@dataclass(frozen=True, slots=True)
class Passage:
    """A claim, or a sentence of a JSON answer's `text`, which has no index among the claims."""

    claim: Claim
    quantities: list[Quantity]
    is_claim: bool

    def observe(self, fails: bool, message: str, **evidence: Any) -> Observation:
        say = failed if fails else unsure
        if self.is_claim:
            return say(message, self.claim, **evidence)
        return say(message, where="text", found=excerpt(self.claim.text), **evidence)


def passages(answer: Answer, ignore: Sequence[str]) -> Iterator[Passage]:
    if answer.boundary and not answer.claims:
        return
    phrases = "|".join(map(re.escape, sorted(ignore, key=len, reverse=True)))
    ignored = re.compile(rf"(?<![a-z\d])(?<!\d[.,])(?:{phrases})(?![a-z\d]|[.,]\d)", re.IGNORECASE) if ignore else None
    for claims, is_claim in ((answer.claims, True), (answer.sentences if answer.is_json else [], False)):
        for claim, text in zip(claims, without_numbering([claim.text for claim in claims]), strict=True):
            found = Reading(ignored.sub("|", text) if ignored else text).quantities
            yield Passage(
                claim, [q for q in found if not (q.kind is Kind.CODE and answer.sources.by_id(q.shown))], is_claim
            )


def ground(answer: Answer, ignore: Sequence[str]) -> Iterator[Observation]:
    shelves: dict[tuple[str, ...] | None, _Shelf] = {}
    reported: set[Hashable] = set()
    for passage in passages(answer, ignore):
        if not passage.quantities:
            continue
        key = _refs([passage.claim]) if passage.is_claim else None
        if key not in shelves:
            shelves[key] = _Shelf(answer, _refs([*answer.claims, *answer.sentences]) if key is None else key)
        said = set()
        for quantity in passage.quantities:
            if not passage.is_claim and statement(quantity) in reported:
                continue
            if (seen := shelves[key].observe(passage, quantity)) and seen.message not in said:
                said.add(seen.message)
                reported.update([] if seen is PASSED else [statement(quantity)])
                yield seen


def _refs(claims: Sequence[Claim]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(citation.ref for claim in claims for citation in claim.citations))


class _Shelf:
    """The sources that some claims are held to."""

    def __init__(self, answer: Answer, refs: tuple[str, ...]) -> None:
        cited = list(filter(None, map(answer.sources.find, refs))) if refs else answer.sources.offered()
        self.unknown = next((excerpt(ref, 60) for ref in refs if not answer.sources.find(ref)), None)
        self.indexes = {source.id: list(map(index_of, source.texts)) for source in cited}
        self.name = "the cited sources" if refs else "the case's sources"
        if len(self.indexes) == 1:
            self.name = f"source `{excerpt(cited[0].id, 60)}`"
        self._known: dict[Hashable, tuple[Match, str]] = {}

    def observe(self, passage: Passage, quantity: Quantity) -> Observation | None:
        if (key := statement(quantity)) not in self._known:
            self._known[key] = self._best(quantity)
        (match, source), shown = self._known[key], f"“{quantity.shown}”"
        evidence = {"quantity": quantity.shown}
        if match.fit is Fit.IGNORED or (match.fit is Fit.SAME and quantity.weak):
            return None
        if self.unknown is not None and (match.fit is Fit.SAME or not self.indexes):
            message = f"{shown} cites `{self.unknown}`, which is no known source"
            return passage.observe(match.fit is Fit.ABSENT, message, **evidence)
        if match.fit is Fit.SAME:
            return PASSED
        message = f"{shown} {match.reason or f'is not in {self.name}'}"
        if not self.indexes:
            message = f"{shown} has no source: nothing is cited, and the case has no source text"
        elif match.nearest and match.nearest.shown:
            message += f". The nearest in `{excerpt(source, 60)}` is “{match.nearest.shown}”"
            evidence |= {"nearest": match.nearest.shown, "source": source}
        return passage.observe(match.fit in (Fit.ABSENT, Fit.DIFFERENT), message, **evidence)

    def _best(self, quantity: Quantity) -> tuple[Match, str]:
        found = []
        for source, entries in self.indexes.items():
            matches = sorted((look_up(quantity, entry) for entry in entries), key=lambda match: match.fit)
            best = matches[-1]
            if best.fit is Fit.SAME and matches[0].fit is Fit.SAME:
                return best, source
            if best.fit is Fit.SAME and not quantity.weak:
                best = Match(Fit.DOUBTFUL, f"is in only some of the entries for `{excerpt(source, 60)}`")
            found.append((best, source))
        return max(found, key=lambda pair: _rank(quantity, pair[0]), default=(look_up(quantity, _NO_TEXT), ""))


def _rank(quantity: Quantity, match: Match) -> tuple[Any, ...]:
    return match.fit, bool(match.nearest), -abs(match.nearest.size - quantity.size) if match.nearest else 0
