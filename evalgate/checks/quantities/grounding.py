"""Implements the check `number.grounded`: each quantity of an answer must be in a source that the answer cites.

A claim (one statement of the answer) is checked against the sources that it cites. If it cites none, it is checked
against all the sources of the test case. Suppose that source KB-10 says "Backups are kept for 30 days":

- "Kept for 30 days [KB-10]" passes.
- "Kept for 60 days [KB-10]" fails, and the message names "30 days" as the nearest figure.
- "Kept for at least 30 days [KB-10]" is unknown, which leaves it to a person.

In a conversation, a number that only the user or the system prompt gave is unknown too. The reply may be reading it
back, or agreeing with a mistake.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import NamedTuple

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation, excerpt
from evalgate.checks.claim_sources import MAX_ID_LENGTH, collect_refs, select_sources
from evalgate.checks.lookup import UNREADABLE
from evalgate.checks.quantities import foreign
from evalgate.checks.quantities.index import SourceIndex, get_source_index, meaning_key
from evalgate.checks.quantities.matching import match_quantity
from evalgate.checks.quantities.passages import AnswerPassage, extract_lead_ins, extract_passages
from evalgate.checks.quantities.quantity import Kind, Quantity
from evalgate.checks.quantities.support import SAME, Match, Support
from evalgate.checks.tool_results import spell_out_results

_EMPTY_SOURCE = SourceIndex("")
_LATEST_RESULTS = 8


def check_quantities_grounded(
    answer: Answer, ignore: Sequence[str], *, changes_only: bool = False
) -> Iterator[Observation]:
    """Check each quantity of the answer against its sources, and yield what passes, fails or needs a person.

    The numbers in the phrases of `ignore` are not checked. A sentence of a JSON answer's `text` is checked against all
    that the answer cites, and does not repeat a problem that has been reported already. With
    `changes_only`, doubts about a number that has not visibly changed are left out.
    """
    sources_by_refs: dict[tuple[str, ...] | None, _CitedSources] = {}  # None is the key for the sentences of `text`.
    reported: set[Hashable] = set()
    for passage in chain(extract_passages(answer, ignore, for_numbers=True), extract_lead_ins(answer, ignore)):
        if not passage.quantities:
            continue
        if answer.sources.tool_results and _rests_on_latest_results(passage, answer):
            if not all(quantity.is_weak for quantity in passage.quantities):
                yield PASSED
            continue
        key = collect_refs([passage.claim]) if passage.is_claim else None
        if key not in sources_by_refs:
            refs = collect_refs([*answer.claims, *answer.sentences]) if key is None else key
            sources_by_refs[key] = _CitedSources(answer, refs, changes_only)
        sources = sources_by_refs[key]

        is_foreign = _is_foreign(passage, answer)
        messages = set()
        for quantity in passage.quantities:
            if reported and not passage.is_claim and meaning_key(quantity) in reported:
                continue
            observation = sources.check_quantity(passage, quantity, is_foreign)
            if not observation or observation.message in messages:
                continue
            messages.add(observation.message)
            if observation is not PASSED:
                reported.add(meaning_key(quantity))
            yield observation


def _rests_on_latest_results(passage: AnswerPassage, answer: Answer) -> bool:
    """Return whether the last few results of tools state all the quantities of a claim that cites nothing.

    Most replies quote those, and so need not be looked up in every result of a long conversation.
    """
    if not passage.is_claim or passage.claim.citations or _is_foreign(passage, answer):
        return False
    results = spell_out_results(answer.sources.tool_results[-_LATEST_RESULTS:], answer.raw)
    indexes = [get_source_index(result.texts[0]) for result in reversed(results)]
    return all(_is_stated_in_any(quantity, indexes) for quantity in passage.quantities)


def _is_stated_in_any(quantity: Quantity, indexes: Sequence[SourceIndex]) -> bool:
    return any(not index.is_foreign and match_quantity(quantity, index).support is Support.SAME for index in indexes)


def _is_foreign(passage: AnswerPassage, answer: Answer) -> bool:
    """Return whether a passage is in a language that cannot be read, by its words or else by its case's `language`."""
    if foreign.is_english_or_chinese(passage.scanner.lowered):
        return False
    from evalgate.checks.phrases.language import is_supported

    language = answer.case.language
    return bool(language and not is_supported(language)) or foreign.is_foreign(passage.scanner.text)


class _SourceMatch(NamedTuple):
    match: Match
    source_id: str


class _CitedSources:
    """The sources that some citations refer to, or all of the case's sources if there is no citation."""

    def __init__(self, answer: Answer, refs: tuple[str, ...], changes_only: bool) -> None:
        sources, self._unknown_refs, self._description = select_sources(answer, refs)
        self._changes_only = changes_only
        self._prompts = () if refs else answer.sources.prompts
        if refs:
            self._has_unreadable_source = any(map(answer.sources.is_unreadable, self._unknown_refs))
        else:
            self._has_unreadable_source = bool(answer.sources.list_unknown_keys())
        # One id can have several entries, each with its own text.
        self._indexes = {source.id: [get_source_index(text) for text in source.texts] for source in sources}
        self._retrieved = {
            source.id: [get_source_index(text) for text in answer.sources.list_retrieved_texts(source.id, refs)]
            for source in sources
        }
        self._has_foreign_source = any(index.is_foreign for indexes in self._indexes.values() for index in indexes)
        self._best_matches: dict[Hashable, _SourceMatch] = {}

    def check_quantity(self, passage: AnswerPassage, quantity: Quantity, is_foreign: bool) -> Observation | None:
        """Return the observation on one quantity of a passage, or None if it is probably no quantity."""
        if is_foreign or self._has_foreign_source:
            match_in = partial(_match_in_any_language, passage, quantity, is_foreign)
            match, source_id = self._find_best_match(quantity, match_in)
        else:
            meaning = meaning_key(quantity)
            if meaning not in self._best_matches:
                self._best_matches[meaning] = self._find_best_match(quantity, partial(match_quantity, quantity))
            match, source_id = self._best_matches[meaning]
        if match.support is Support.IGNORED or (match.support is Support.SAME and quantity.is_weak):
            return None
        if self._changes_only and _is_not_visibly_changed(quantity, match):
            return None
        if match.support is Support.SAME and not self._unknown_refs:
            return PASSED

        quoted = f"the answer's “{quantity.excerpt}”"
        evidence = {"quantity": quantity.excerpt}
        if self._has_unreadable_source and match.support is not Support.SAME:
            return passage.report(f"{quoted} {UNREADABLE}", is_failure=False, **evidence)
        if self._unknown_refs and (match.support is Support.SAME or not self._indexes):
            ref = excerpt(self._unknown_refs[0], MAX_ID_LENGTH)
            message = f"{quoted} is cited to `{ref}`, which is not a known source"
            return passage.report(message, is_failure=match.support is Support.ABSENT, **evidence)

        reason = match.reason or f"is not in {self._description}"
        if not self._indexes:
            reason = "has no source: nothing is cited, and the case has no source text"
        elif match.nearest and match.nearest.excerpt:
            reason += f". The nearest figure in `{excerpt(source_id, MAX_ID_LENGTH)}` is “{match.nearest.excerpt}”"
            evidence |= {"nearest": match.nearest.excerpt, "source": source_id}
        is_failure = match.support in (Support.ABSENT, Support.DIFFERENT)
        if is_failure and self._is_in_prompts(passage, quantity, is_foreign):
            reason = f"repeats what the user or the system prompt said, but {reason}"
            is_failure = False
        return passage.report(f"{quoted} {reason}", is_failure=is_failure, **evidence)

    def _is_in_prompts(self, passage: AnswerPassage, quantity: Quantity, is_foreign: bool) -> bool:
        """Return whether the user or the system prompt gave a quantity, or something that may mean the same."""
        indexes = map(get_source_index, reversed(self._prompts))
        matches = (_match_in_any_language(passage, quantity, is_foreign, index) for index in indexes)
        return any(match.support in (Support.SAME, Support.DOUBTFUL) for match in matches)

    def _find_best_match(self, quantity: Quantity, match_in: Callable[[SourceIndex], Match]) -> _SourceMatch:
        """Return the best match among the sources. A source gives full support only if all its entries do."""
        candidates = []
        for source_id, indexes in self._indexes.items():
            matches = sorted(map(match_in, indexes), key=lambda match: match.support)
            best = matches[-1]
            if matches[0].support is Support.SAME:
                best = _hold_to_retrieved(quantity, list(map(match_in, self._retrieved[source_id])), source_id)
                if best.support is Support.SAME:
                    return _SourceMatch(best, source_id)
            elif best.support is Support.SAME and not quantity.is_weak:
                reason = f"is in only some versions of the source `{excerpt(source_id, MAX_ID_LENGTH)}`"
                best = Match(Support.DOUBTFUL, reason)
            candidates.append(_SourceMatch(best, source_id))
        if not candidates:
            return _SourceMatch(match_quantity(quantity, _EMPTY_SOURCE), "")
        return max(candidates, key=lambda candidate: _rank_match(quantity, candidate.match))


def _match_in_any_language(passage: AnswerPassage, quantity: Quantity, is_foreign: bool, source: SourceIndex) -> Match:
    """Match a quantity word for word if either text is foreign. Codes, and dates in digits, are alike everywhere."""
    is_universal = quantity.kind is Kind.CODE or (quantity.kind is Kind.DATE_TIME and " " not in quantity.excerpt)
    if is_universal or not (is_foreign or source.is_foreign):
        return match_quantity(quantity, source)
    match = source.worded_numbers.match(passage.scanner.lowered, quantity.start, quantity.end)
    if match.support is Support.IGNORED and not is_foreign and not quantity.is_weak:  # It is in English words.
        return Match(Support.UNCONFIRMED, "cannot be looked up in a source that is neither English nor Chinese")
    return match


def _hold_to_retrieved(quantity: Quantity, matches: list[Match], source_id: str) -> Match:
    """Return the match of a quantity that a document has, given its matches in the retrieved passages of it.

    The system read only those passages, so a number from elsewhere in the document is probably about something else.
    """
    best = max(matches, key=lambda match: match.support) if matches else SAME
    if best.support in (Support.SAME, Support.IGNORED) or quantity.is_weak:
        return SAME
    if best.support in (Support.DOUBTFUL, Support.DIFFERENT):
        return best
    rival = next((match.nearest for match in matches if match.nearest), None)
    reason = f"is in `{excerpt(source_id, MAX_ID_LENGTH)}`, but not in the passage that was retrieved from it"
    return Match(Support.DIFFERENT if rival and best.support is Support.ABSENT else Support.DOUBTFUL, reason, rival)


def _is_not_visibly_changed(quantity: Quantity, match: Match) -> bool:
    """Return whether a doubt is only about wording, as "in 5 days" for "within 5 days", or about "two reasons"."""
    if match.nearest is None:
        return match.support is Support.UNCONFIRMED and quantity.kind is not Kind.CODE and not quantity.pointer
    is_same_amount = (quantity.value, quantity.unit) == (match.nearest.value, match.nearest.unit)
    return match.support is Support.DOUBTFUL and quantity.kind is Kind.AMOUNT and is_same_amount


def _rank_match(quantity: Quantity, match: Match) -> tuple[Support, bool, Fraction]:
    """Return a sort key that prefers better support, then a match that can name a figure, and then a closer figure."""
    distance = abs(match.nearest.size - quantity.size) if match.nearest else Fraction(0)
    return match.support, bool(match.nearest), -distance
