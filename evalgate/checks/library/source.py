"""`source.*`: whether a cited source has the authority that the answer gives it. Only the registry can say."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.claims import Claim
from evalgate.checks.lookup import Cited
from evalgate.model.result import Status
from evalgate.model.source import Registry, Source, SourceStatus

Judge = Callable[[Source], Observation]
"""Its message goes on from the source's id, as in "is a draft"."""

UNREGISTERED = "is not in the registry"


def cited_by(claim: Claim, answer: Answer) -> dict[str, Cited | None]:
    """Each source of a claim once, by its id, or by what the claim wrote where that is unknown."""
    found = ((citation.ref, answer.sources.find(citation.ref)) for citation in claim.citations)
    return {cited.id if cited else excerpt(ref, 60): cited for ref, cited in found}


def judged(name: str, cited: Cited | None, judge: Judge, unregistered: Observation) -> Observation:
    """What all the entries for a source agree on."""
    if not cited:
        seen = unsure("is no known source, so it cannot be looked up")
    elif not cited.entries:
        seen = unregistered
    else:
        seen, *others = map(judge, cited.entries)
        if any(other.status is not seen.status for other in others):
            seen = unsure("has entries in the registry that conflict. Its owner must settle which one holds")
    return (
        seen if seen.status is Status.PASS else Observation(seen.status, f"`{name}` {seen.message}", {"source": name})
    )


def about(claim: Claim, seen: Observation) -> Observation:
    if seen.status is Status.PASS:
        return seen
    return (failed if seen.status is Status.FAIL else unsure)(seen.message, claim, **seen.evidence)


def approval(entry: Source) -> Observation:
    if entry.status is SourceStatus.APPROVED:
        return PASSED
    if entry.status is None:
        return failed("has no status, so it is not approved")
    return failed("is a draft" if entry.status is SourceStatus.DRAFT else "is retired")


def currency(entry: Source, registry: Registry, day: date) -> Observation:
    if entry.status is SourceStatus.RETIRED:
        return failed("is retired")
    if day < entry.start:
        return failed(f"is not in force on {day}: it begins on {entry.start}")
    if entry.valid_until and entry.valid_until < day:
        return failed(f"is not in force on {day}: it ended on {entry.valid_until}")
    successors = registry.successors(entry, day)
    if successor := next((source for source in successors if source.status is not SourceStatus.DRAFT), None):
        return failed(f"is not in force on {day}: `{successor.id}` has superseded it")
    if successors:
        return unsure(f"is superseded by `{successors[0].id}`, which is a draft. Its owner must settle which one holds")
    return PASSED


class EntryCheck(Check):
    """Holds each cited source to its entry in the registry."""

    @abstractmethod
    def judge(self, entry: Source, answer: Answer) -> Observation: ...

    @abstractmethod
    def unregistered(self) -> Observation: ...

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        judge, unregistered = partial(self.judge, answer=answer), self.unregistered()
        for claim in answer.claims:
            for name, cited in cited_by(claim, answer).items():
                yield about(claim, judged(name, cited, judge, unregistered))


class Approved(EntryCheck):
    """A cited source is a draft, is retired, has no status, or is not in the registry."""

    name = "source.approved"

    def judge(self, entry: Source, answer: Answer) -> Observation:
        return approval(entry)

    def unregistered(self) -> Observation:
        return failed(f"{UNREGISTERED}, so it is not approved")


class Current(EntryCheck):
    """A cited source has not begun, has ended, is retired or is superseded on the case's `as_of`."""

    name = "source.current"

    def judge(self, entry: Source, answer: Answer) -> Observation:
        registry, day = answer.sources.registry, answer.sources.day
        seen = currency(entry, registry, day)
        if seen is PASSED and any(other.text != entry.text for other in registry.on(entry.id, day)):
            return unsure("has different texts that begin on one day. Its owner must settle which one holds")
        return seen

    def unregistered(self) -> Observation:
        return unsure(f"{UNREGISTERED}, so its dates are not known")


class Scope(EntryCheck):
    """A cited source's `scope` excludes the case's."""

    name = "source.scope"

    def judge(self, entry: Source, answer: Answer) -> Observation:
        stated, seen = {key.casefold(): value for key, value in answer.case.scope.items()}, PASSED
        for key, allowed in entry.scope.items():
            limit = f"is for {key} {excerpt(', '.join(allowed)) or '(none)'}"
            if (value := stated.get(key.casefold())) is None:
                seen = unsure(f"{limit}, and the case's `scope` has no `{key}`")
            elif value.casefold() not in map(str.casefold, allowed):
                return failed(f"{limit}, not {value}")
        return seen

    def unregistered(self) -> Observation:
        return unsure(f"{UNREGISTERED}, so its scope is not known")


class Tenant(EntryCheck):
    """A cited source belongs to another tenant than the case's."""

    name = "source.tenant"

    def judge(self, entry: Source, answer: Answer) -> Observation:
        tenant = answer.case.tenant
        if entry.tenant is None or entry.tenant == tenant:
            return PASSED
        if tenant is None:
            return unsure(f"belongs to `{entry.tenant}`, and the case has no `tenant`")
        if entry.tenant.casefold() == tenant.casefold():
            return unsure(
                f"belongs to `{entry.tenant}`, and the case says `{tenant}`. Spell them alike if they are one"
            )
        return failed(f"belongs to `{entry.tenant}`, not to `{tenant}`")

    def unregistered(self) -> Observation:
        return unsure(f"{UNREGISTERED}, so its tenant is not known")
