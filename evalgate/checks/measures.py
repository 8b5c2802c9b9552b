"""Takes the measurements that the engine stores beside an answer's findings.

They are the number of claims (statements) and how many of those are supported, and the values of *facts*: things, such
as a currency, that all answers of one document must agree on. `ranking.py` measures retrieval.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import Observation, as_text, excerpt
from evalgate.checks.claims import Claim, WrongShapeError, are_plainly_cited
from evalgate.checks.phrases.stance import Stance
from evalgate.model.plain_text import to_comparable_text
from evalgate.model.result import Status
from evalgate.model.ruleset import Fact
from evalgate.model.source import ClaimType

SUPPORT_CHECK_PREFIXES = ("citation.", "source.", "number.", "claim.grounded")
"""The families of checks that test whether a claim rests on its sources."""
_NEGATION_REACH = 12
"""How many words before a fact's phrase are searched for a negation."""


@dataclass(slots=True)
class ClaimSupport:
    """Tracks which claims of one answer the citation, source, number and claim checks have objected to."""

    objected_indexes: set[object] = field(default_factory=set)
    has_unfinished_check: bool = False
    """Whether one of those checks was skipped or broke, in which case no claim counts as supported."""

    def add_problems(self, check_name: str, problems: Iterable[Observation]) -> None:
        """Take note of the problems that a check found, if it is one of those checks."""
        if not check_name.startswith(SUPPORT_CHECK_PREFIXES):
            return
        for problem in problems:
            self.objected_indexes.add(problem.evidence.get("claim"))
            if problem.status in (Status.SKIPPED, Status.ERROR):
                self.has_unfinished_check = True

    def select_supported(self, claims: Iterable[Claim]) -> list[Claim]:
        """Return the claims that cite a source, and that no check has objected to."""
        if self.has_unfinished_check:
            return []
        return [claim for claim in claims if claim.has_own_citation and claim.index not in self.objected_indexes]


def measure_claims(answer: Answer, support: ClaimSupport) -> dict[str, Any]:
    """Return the fields of a `TrialResult` that describe the answer's claims. Unreadable ones are left out."""
    fields: dict[str, Any] = {}
    try:
        fields["boundary"] = answer.escalates_or_abstains
        count = 0 if support.objected_indexes else _count_unread_claims(answer)
        if count:
            return fields | {"claims": count, "supported": count}
        claims = answer.claims
    except (WrongShapeError, TimeoutError):
        return fields
    supported = support.select_supported(claims)
    fields["claims"] = len(claims)
    fields["supported"] = len(supported)
    if not answer.sources.is_empty:
        fields["cites"] = tuple(sorted({source.id for source in answer.sources_by_ref.values() if source}))
    stated_types = {claim.type for claim in claims if claim.type}
    if stated_types:
        shown_types = {excerpt(stated_type, 20).casefold() for stated_type in stated_types}
        fields["types"] = tuple(sorted(shown_types - {"fact"}))
        fields["by_type"] = _count_by_type(claims, supported)
    return fields


def _count_unread_claims(answer: Answer) -> int:
    """Return the number of a JSON answer's claims without building them, if there is nothing else to measure, or 0.

    That is so where no check has read them, there are no sources to look up, and each has a citation and no type.
    """
    if not answer.is_json or "claims" in vars(answer) or answer.shape.paths.claims or not answer.sources.is_empty:
        return 0
    data = None if answer.json_error else answer.data
    return len(data["claims"]) if isinstance(data, dict) and are_plainly_cited(data.get("claims")) else 0


def _count_by_type(claims: list[Claim], supported: list[Claim]) -> dict[str, tuple[int, int]]:
    """Return the numbers of supported claims and of all claims, for each type but `fact`."""
    all_types = [_normalize_type(claim.type) for claim in claims if claim.type]
    supported_types = [_normalize_type(claim.type) for claim in supported if claim.type]
    return {
        claim_type: (supported_types.count(claim_type), all_types.count(claim_type))
        for claim_type in sorted(set(all_types) - {ClaimType.FACT.value})
    }


@lru_cache(maxsize=64)
def _normalize_type(stated_type: str) -> str:
    """Return the known claim type that a text names: `fact` if it is blank, and `other` if it names none."""
    try:
        return ClaimType(stated_type.strip() or ClaimType.FACT).value
    except ValueError:
        return "other"


def find_stated_facts(answer: Answer, facts: dict[str, Fact]) -> dict[str, tuple[str, ...]]:
    """Return the values that the answer gives each of the ruleset's facts, leaving out facts that it gives none."""
    stated = {}
    for name, fact in facts.items():
        try:
            values = _read_values_at_path(answer, fact.path) if fact.path else _find_phrase_values(answer, fact.phrases)
        except WrongShapeError:
            continue
        if values:
            stated[name] = tuple(sorted(values))
    return stated


def _read_values_at_path(answer: Answer, path: str) -> set[str]:
    """Return the values at a JMESPath as text, in a form in which letter case, spacing and 1.0 for 1 do not count."""
    selected = patterns.select(path, answer.data)
    items = selected if isinstance(selected, list) else [selected]
    values = set()
    for item in items:
        if item is None:
            continue
        is_whole_float = isinstance(item, float) and item.is_integer()
        text = as_text(int(item) if is_whole_float else item)
        values.add(to_comparable_text(text, keep_markup=True))
    return values - {""}


def _find_phrase_values(answer: Answer, spellings_by_value: dict[str, tuple[str, ...]]) -> set[str]:
    """Return the values of which the answer's text or claims use a spelling, other than to deny it."""
    from evalgate.checks.phrases.mentions import find_phrase_stances
    from evalgate.checks.phrases.reading import PhraseSearcher

    texts = []
    with suppress(WrongShapeError):
        texts.append(answer.blank_out_markers(answer.text or ""))
    if answer.is_json:
        with suppress(WrongShapeError):
            texts += [claim.text for claim in answer.claims]
    phrases = tuple(phrase for spellings in spellings_by_value.values() for phrase in spellings)
    mentions = find_phrase_stances(PhraseSearcher("\n\n".join(texts), answer.case.language), phrases, _NEGATION_REACH)
    used = {phrase for phrase, stance in mentions if stance is not Stance.NEGATED}
    return {value for value, spellings in spellings_by_value.items() if used.intersection(spellings)}
