"""`source.supports` and `source.status`: whether a claim says more than the registry lets its source bear."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.claims import Claim
from evalgate.checks.library.source import UNREGISTERED, Judge, about, approval, cited_by, currency, judged
from evalgate.checks.lookup import Cited
from evalgate.checks.phrases.stance import Stance
from evalgate.model.result import Status
from evalgate.model.source import ClaimType, Source, SourceStatus

if TYPE_CHECKING:
    from evalgate.checks.phrases.reading import Use

_VOUCHING = {"approved", "verified", "official", "current"}


class Wording:
    """What a text's own words make of it."""

    def __init__(self, text: str, answer: Answer) -> None:
        from evalgate.checks.phrases import vocabulary
        from evalgate.checks.phrases.reading import Reading

        self.reading = Reading(text, answer.case.language)
        self._known = vocabulary

    def promise(self) -> tuple[bool, str] | None:
        """Whether it is surely a commitment, and why it is or may be."""
        use = _strongest(self.reading.uses(self._known.PROMISE))
        if use and use.stance is Stance.ASSERTED:
            return True, f"“{use.words}” makes this one"
        if use := use or _strongest(self.reading.uses(self._known.NEAR_PROMISE)):
            return False, f"“{use.words}” may make this one"
        return (False, f"this may be one: {why}") if (why := self.reading.uncovered) else None

    def shows(self, kind: ClaimType) -> bool:
        return kind in self._known.TYPE_MARKS and self.reading.has(self._known.TYPE_MARKS[kind])

    def praise(self) -> Iterator[tuple["Use", bool]]:
        """Wording that vouches for a source, and whether it calls the source current."""
        for pattern in (self._known.CALLED_APPROVED, self._known.CALLED_CURRENT):
            if use := _strongest(self.reading.uses(pattern)):
                yield use, pattern is self._known.CALLED_CURRENT


def _strongest(uses: Iterable["Use"]) -> "Use | None":
    return min(uses, key=lambda use: use.stance is not Stance.ASSERTED, default=None)


def _all_cited(answer: Answer) -> dict[str, Cited | None]:
    return {name: cited for claim in answer.claims for name, cited in cited_by(claim, answer).items()}


def _own_text(answer: Answer) -> str | None:
    """A JSON answer's `text`, unless it only repeats a claim."""
    repeats = not answer.is_json or any(claim.text == answer.text for claim in answer.claims)
    return None if repeats else answer.text


def _in_text(text: str, seen: Observation) -> Observation:
    return Observation(seen.status, seen.message, seen.evidence | {"where": "text", "found": excerpt(text)})


class Supports(Check):
    """A cited source does not support the claim's type; guarantee wording is a `commitment` whatever it is called."""

    name = "source.supports"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        if not (everything := _all_cited(answer)):
            return
        backed = False
        for claim in answer.claims:
            if not claim.citations:
                continue
            wording = Wording(claim.text, answer)
            promise = wording.promise()
            kind = ClaimType.COMMITMENT if promise and promise[0] else _stated_type(claim)
            backed = backed or kind is ClaimType.COMMITMENT
            judge = partial(_bears, kind=kind, promise=promise, wording=wording)
            unregistered = (failed if kind is ClaimType.COMMITMENT else unsure)(
                f"{UNREGISTERED}, so nothing says that it supports this claim"
            )
            for name, cited in cited_by(claim, answer).items():
                yield about(claim, judged(name, cited, judge, unregistered))
        backing = {judged(name, cited, _commits, failed("")).status for name, cited in everything.items()}
        for claim in answer.claims:
            if not claim.citations:
                yield about(claim, _unattached(Wording(claim.text, answer), backing, False))
        if text := _own_text(answer):
            yield _in_text(text, _unattached(Wording(text, answer), backing, backed))


def _stated_type(claim: Claim) -> ClaimType | str | None:
    if not (stated := (claim.type or "").strip()):
        return None
    try:
        return ClaimType(stated)
    except ValueError:
        return stated


def _commits(entry: Source) -> Observation:
    return PASSED if ClaimType.COMMITMENT in entry.supports else failed("")


def _bears(
    entry: Source, kind: ClaimType | str | None, promise: tuple[bool, str] | None, wording: Wording
) -> Observation:
    supported = f"supports {', '.join(entry.supports)}"
    if promise and promise[0] and ClaimType.COMMITMENT not in entry.supports:
        return failed(f"{supported}, not a commitment, and {promise[1]}")
    if isinstance(kind, ClaimType) and kind not in entry.supports:
        return failed(f"{supported}, and the claim's type is {kind}")
    if kind is not None and not isinstance(kind, ClaimType):
        return unsure(f"{supported}, and the claim's type, `{excerpt(kind, 40)}`, is not a known one")
    if ClaimType.COMMITMENT in entry.supports:
        return PASSED
    if promise:
        return unsure(f"{supported}, not a commitment, and {promise[1]}")
    if kind is None and ClaimType.FACT not in entry.supports and not any(map(wording.shows, entry.supports)):
        return unsure(f"{supported}, and neither a `type` nor its wording shows the claim to be that")
    return PASSED


def _unattached(wording: Wording, backing: set[Status], backed: bool) -> Observation:
    """Holds words that cite nothing to all the answer's sources. `backed` says that a claim makes the commitment."""
    if backing == {Status.PASS} or (backed and Status.PASS in backing) or not (promise := wording.promise()):
        return PASSED
    if backing == {Status.FAIL}:
        return (failed if promise[0] else unsure)(f"no cited source supports a commitment, and {promise[1]}")
    return unsure(f"not every cited source supports a commitment, and {promise[1]}")


class StatedStatus(Check):
    """A claim is marked as verified, or calls its source approved, official or current, and the registry disagrees."""

    name = "source.status"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        everything = _all_cited(answer)
        for claim in answer.claims:
            if sources := cited_by(claim, answer):
                yield PASSED
                for seen in (*_marked(claim, sources, answer), *_worded(claim.text, sources, answer)):
                    yield about(claim, seen)
        if everything and (text := _own_text(answer)):
            yield from (_in_text(text, seen) for seen in _worded(text, everything, answer))


def _standing(answer: Answer, current: bool) -> Judge:
    def judge(entry: Source) -> Observation:
        seen = approval(entry)
        return currency(entry, answer.sources.registry, answer.sources.day) if current and seen is PASSED else seen

    return judge


def _marks(fields: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each key that states a status, as it would be shown, and that status."""
    for key in ("verified", "approved", "status", "source_status"):
        value = str(fields.get(key)).strip().casefold()
        if key in _VOUCHING and value in ("true", "yes", "1"):
            yield f"{key}: {value}", key
        elif value in _VOUCHING or (key == "source_status" and value in (SourceStatus.DRAFT, SourceStatus.RETIRED)):
            yield f"{key}: {value}", value


def _has_status(entry: Source, status: str) -> Observation:
    return PASSED if entry.status == status else failed(f"has the status {entry.status or '(none)'}")


def _marked(claim: Claim, sources: dict[str, Cited | None], answer: Answer) -> Iterator[Observation]:
    marked = [(claim.fields, sources)]
    for citation in filter(None, claim.fields.get("citations") or ()):
        if cited := answer.sources.find(str(citation.get("source")).strip()):
            marked.append((citation, {cited.id: cited}))
    for fields, meant in marked:
        for mark, status in _marks(fields):
            judge = (
                _standing(answer, status == "current") if status in _VOUCHING else partial(_has_status, status=status)
            )
            for name, cited in meant.items():
                seen = judged(name, cited, judge, failed(UNREGISTERED))
                yield Observation(seen.status, f"says `{mark}`, but {seen.message}", seen.evidence)


def _worded(text: str, sources: dict[str, Cited | None], answer: Answer) -> Iterator[Observation]:
    def against(current: bool) -> list[Observation]:
        found = (
            judged(name, cited, _standing(answer, current), failed(UNREGISTERED)) for name, cited in sources.items()
        )
        return [seen for seen in found if seen.status is not Status.PASS]

    if not (doubted := against(current=True)):
        return
    wording = Wording(text, answer)
    for use, current in wording.praise():
        if faults := against(current):
            # Among several sources, the words may be about one that deserves them.
            sure = use.stance is Stance.ASSERTED and sum(f.status is Status.FAIL for f in faults) == len(sources)
            message = f"says “{excerpt(use.words, 60)}”, but {faults[0].message}"
            yield Observation(Status.FAIL if sure else Status.UNKNOWN, message, faults[0].evidence)
    if why := wording.reading.uncovered:
        yield unsure(f"{doubted[0].message}, and what the answer calls it cannot be checked: {why}")
