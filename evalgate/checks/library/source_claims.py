"""Defines `source.supports` and `source.status`, which test whether a claim overstates what its source can back.

A *claim* is one statement in an answer. It has a type, such as fact, target or commitment, and the *registry* (the
workspace's list of source documents) says which types each source supports, and whether it is approved and in force.
`source.supports` catches a promise that rests on a mere target, and `source.status` a draft that is called official.

The phrase grammar in `checks/phrases/` is slow to load, so it is imported only where it is used. Each check's docstring
is shown to users, and says when it fails.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.claims import Claim
from evalgate.checks.library.source import (
    UNREGISTERED,
    EntryTest,
    SourcesByName,
    attach_to_claim,
    check_approved,
    check_in_force,
    check_source,
    find_cited_sources,
)
from evalgate.checks.phrases.stance import Stance
from evalgate.model.result import Status
from evalgate.model.source import ClaimType, Source, SourceStatus

if TYPE_CHECKING:
    from evalgate.checks.phrases.claim_wording import ClaimWording, Promise

_STATUS_KEYS = ("verified", "approved", "status", "source_status")
"""The keys with which a JSON claim or citation can state its source's status."""
_CLAIM_TYPE_NAMES = {
    ClaimType.FACT: "statements of fact",
    ClaimType.OBSERVED: "observed results",
    ClaimType.TARGET: "targets",
    ClaimType.PLANNED: "planned work",
    ClaimType.COMMITMENT: "commitments",
}
"""How a message names each type of claim that a source can support."""
_ENDORSING_WORDS = {"approved", "verified", "official", "current"}


def _find_all_cited_sources(answer: Answer) -> SourcesByName:
    sources: SourcesByName = {}
    for claim in answer.claims:
        sources |= find_cited_sources(claim, answer)
    return sources


def _find_text_beside_claims(answer: Answer) -> str | None:
    """Return a JSON answer's `text`, unless it only repeats a claim."""
    if not answer.is_json or any(claim.text == answer.text for claim in answer.claims):
        return None
    return answer.text


def _attach_to_text(text: str, observation: Observation) -> Observation:
    evidence = observation.evidence | {"where": "text", "found": excerpt(text)}
    return Observation(observation.status, observation.message, evidence)


class Supports(Check):
    """A claim's type is not in the cited source's `supports`. Any claim worded as a guarantee is a `commitment`."""

    name = "source.supports"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Check each claim against its own sources, and the words that cite nothing against all the answer's."""
        cited = [(claim, find_cited_sources(claim, answer)) for claim in answer.claims if claim.citations]
        if not cited:
            return
        from evalgate.checks.phrases.claim_wording import ClaimWording

        all_sources: SourcesByName = {}
        has_cited_commitment = False
        message = f"{UNREGISTERED}, so nothing says that it supports this claim"
        unregistered_commitment = failed(message)
        unregistered_other = unsure(message)
        for claim, sources in cited:
            all_sources |= sources
            wording = ClaimWording(claim.text, answer.case.language)
            promise = wording.find_promise()
            claim_type = ClaimType.COMMITMENT if promise and promise.is_certain else _parse_claim_type(claim.type)
            if claim_type is ClaimType.COMMITMENT:
                has_cited_commitment = True
                if_unregistered = unregistered_commitment
            else:
                if_unregistered = unregistered_other
            test = partial(_check_supports_type, claim_type=claim_type, promise=promise, wording=wording)
            for name, source in sources.items():
                yield attach_to_claim(claim, check_source(name, source, test, if_unregistered))
        yield from _check_uncited_words(answer, all_sources, has_cited_commitment)


@lru_cache(maxsize=64)
def _parse_claim_type(written: str | None) -> ClaimType | str | None:
    """Return the type that a claim states, its own word for a type that is unknown, or None if it states none."""
    stated = (written or "").strip()
    if not stated:
        return None
    try:
        return ClaimType(stated)
    except ValueError:
        return stated


def _check_supports_type(
    entry: Source, claim_type: ClaimType | str | None, promise: "Promise | None", wording: "ClaimWording"
) -> Observation:
    """Pass a registry entry that supports both the claim's type and any promise in its wording."""
    if not promise and isinstance(claim_type, ClaimType) and claim_type in entry.supports:
        return PASSED
    supported = f"supports only {_describe_claim_types(entry.supports)}"
    supports_commitment = ClaimType.COMMITMENT in entry.supports
    if promise and promise.is_certain and not supports_commitment:
        return failed(f"{supported}, but {promise.reason}")
    if isinstance(claim_type, ClaimType):
        if claim_type not in entry.supports:
            return failed(f"{supported}, but the claim's type is `{claim_type}`")
    elif claim_type is not None:
        return unsure(f"{supported}, and the claim's type, `{excerpt(claim_type, 40)}`, is not a known one")
    if supports_commitment:
        return PASSED
    if promise:
        return unsure(f"{supported}, but {promise.reason}")
    if claim_type is None and ClaimType.FACT not in entry.supports and not any(map(wording.indicates, entry.supports)):
        return unsure(f"{supported}, but neither a `type` nor its wording shows that the claim is of that kind")
    return PASSED


def _describe_claim_types(claim_types: Iterable[ClaimType]) -> str:
    """Return the types of claim that a source supports, as in "statements of fact and targets"."""
    return " and ".join(_CLAIM_TYPE_NAMES[claim_type] for claim_type in claim_types)


def _check_uncited_words(answer: Answer, sources: SourcesByName, has_cited_commitment: bool) -> Iterator[Observation]:
    """Yield a result for each claim that cites nothing, and for a JSON answer's `text`.

    If a claim makes a commitment and cites sources, a promise in the `text` is taken to repeat it. One source that
    supports commitments is then enough.
    """
    statuses = {check_source(name, source, _check_commits, failed("")).status for name, source in sources.items()}
    for claim in answer.claims:
        if not claim.citations:
            yield attach_to_claim(claim, _check_uncited_promise(claim.text, answer, statuses))
    text = _find_text_beside_claims(answer)
    if text:
        repeats_a_claim = has_cited_commitment and Status.PASS in statuses
        yield _attach_to_text(text, PASSED if repeats_a_claim else _check_uncited_promise(text, answer, statuses))


def _check_commits(entry: Source) -> Observation:
    """Pass an entry that supports commitments. Only the status of the result is used."""
    return PASSED if ClaimType.COMMITMENT in entry.supports else failed("")


def _check_uncited_promise(text: str, answer: Answer, statuses: set[Status]) -> Observation:
    """Pass a text that makes no promise. `statuses` says whether the answer's sources support commitments."""
    if statuses == {Status.PASS}:
        return PASSED
    from evalgate.checks.phrases.claim_wording import ClaimWording

    promise = ClaimWording(text, answer.case.language).find_promise()
    if not promise:
        return PASSED
    if statuses == {Status.FAIL}:
        message = f"no cited source supports commitments, but {promise.reason}"
        return failed(message) if promise.is_certain else unsure(message)
    return unsure(f"not every cited source supports commitments, but {promise.reason}")


class StatedStatus(Check):
    """A claim is marked as verified, or calls its source approved, official or current, and the registry disagrees."""

    name = "source.status"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Check the keys and words of each claim against its sources, and a JSON `text` against all the answer's."""
        for claim in answer.claims:
            sources = find_cited_sources(claim, answer)
            if not sources:
                continue
            yield PASSED
            observations = [*_check_status_keys(claim, sources, answer), *_check_words(claim.text, sources, answer)]
            for observation in observations:
                yield attach_to_claim(claim, observation)
        all_sources = _find_all_cited_sources(answer)
        text = _find_text_beside_claims(answer) if all_sources else None
        if text:
            for observation in _check_words(text, all_sources, answer):
                yield _attach_to_text(text, observation)


def _check_status_keys(claim: Claim, sources: SourcesByName, answer: Answer) -> Iterator[Observation]:
    """Yield a result for each key of a JSON claim, or of one of its citations, that states a source's status."""
    fields_and_sources = [(claim.fields, sources)]
    for citation in filter(None, claim.fields.get("citations") or ()):
        source = answer.sources.find(str(citation.get("source")).strip())
        if source:
            fields_and_sources.append((citation, {source.id: source}))
    for fields, described_sources in fields_and_sources:
        for shown, status in _find_stated_statuses(fields):
            test: EntryTest
            if status in _ENDORSING_WORDS:
                test = partial(_check_endorsement, answer=answer, called_current=status == "current")
            else:
                test = partial(_check_has_status, status=status)
            for name, source in described_sources.items():
                result = check_source(name, source, test, failed(UNREGISTERED))
                yield Observation(result.status, f"the answer says `{shown}`, but {result.message}", result.evidence)


def _find_stated_statuses(fields: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each key that states a status as a message shows it, such as `verified: true`, and that status."""
    for key in _STATUS_KEYS:
        value = str(fields.get(key)).strip().casefold()
        names_other_status = key == "source_status" and value in (SourceStatus.DRAFT, SourceStatus.RETIRED)
        if key in _ENDORSING_WORDS and value in ("true", "yes", "1"):
            yield f"{key}: {value}", key
        elif value in _ENDORSING_WORDS or names_other_status:
            yield f"{key}: {value}", value


def _check_endorsement(entry: Source, answer: Answer, called_current: bool) -> Observation:
    """Pass an entry that is approved and, if the answer calls it current, is in force as well."""
    result = check_approved(entry)
    if called_current and result is PASSED:
        return check_in_force(entry, answer.sources.registry, answer.sources.day)
    return result


def _check_has_status(entry: Source, status: str) -> Observation:
    return PASSED if entry.status == status else failed(f"has the status {entry.status or '(none)'}")


def _check_words(text: str, sources: SourcesByName, answer: Answer) -> Iterator[Observation]:
    """Yield a problem where a text calls the sources approved or current, and the registry disagrees."""
    any_objections = _find_objections(sources, answer, called_current=True)
    if not any_objections:
        return
    from evalgate.checks.phrases.claim_wording import ClaimWording

    wording = ClaimWording(text, answer.case.language)
    for use, called_current in wording.find_endorsements():
        objections = _find_objections(sources, answer, called_current)
        if not objections:
            continue
        # Among several sources, the words may be about one that deserves them.
        all_fail = sum(objection.status is Status.FAIL for objection in objections) == len(sources)
        status = Status.FAIL if all_fail and use.stance is Stance.ASSERTED else Status.UNKNOWN
        message = f"the answer says “{excerpt(use.words, 60)}”, but {objections[0].message}"
        yield Observation(status, message, objections[0].evidence)
    reason = wording.unreadable_reason
    if reason:
        yield unsure(f"{any_objections[0].message}, and the answer may call it approved or current: {reason}")


def _find_objections(sources: SourcesByName, answer: Answer, called_current: bool) -> list[Observation]:
    """Return the result for each source that does not deserve to be called approved, or approved and current."""
    test = partial(_check_endorsement, answer=answer, called_current=called_current)
    results = [check_source(name, source, test, failed(UNREGISTERED)) for name, source in sources.items()]
    return [result for result in results if result.status is not Status.PASS]
