"""Defines the `source.*` checks that a cited source is approved, in force, in scope, and the right customer's.

Only the *registry*, the workspace's list of source documents, can say so. An *entry* is one version of a source in the
registry, a *tenant* is a customer, and a *claim* is one statement in an answer. Each check's docstring is shown to
users, and says when it fails. `source_claims.py` has the `source.*` checks that also read a claim's words.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.claims import Claim
from evalgate.checks.lookup import CitedSource
from evalgate.model.result import Status
from evalgate.model.source import Registry, Source, SourceStatus

EntryTest = Callable[[Source], Observation]
"""A function that checks one registry entry. Its message reads on from the source's id, as in "is a draft"."""
SourcesByName = dict[str, CitedSource | None]
"""Cited sources by their id. An unknown source is None, under the name that the answer gave it."""

UNREGISTERED = "is not in the registry of sources"


def find_cited_sources(claim: Claim, answer: Answer) -> SourcesByName:
    """Return each source that a claim cites, once."""
    sources: SourcesByName = {}
    for citation in claim.citations:
        source = answer.sources.find(citation.ref)
        name = source.id if source else excerpt(citation.ref, 60)
        earlier = sources.get(name)
        if not (earlier and earlier.is_misquoted):  # A true chunk of a document does not cover for a misquoted one.
            sources[name] = source
    return sources


def check_source(name: str, source: CitedSource | None, test: EntryTest, if_unregistered: Observation) -> Observation:
    """Apply a test to a source's registry entries, and return the result with the source's name in it.

    The result is UNKNOWN if the source is unknown or its entries disagree, and `if_unregistered` if it has no entry.
    A chunk whose words are not in its document fares no better than one that has no entry.
    """
    if not source:
        result = unsure("is not a known source, so it cannot be looked up")
    elif not source.entries:
        result = if_unregistered
    else:
        result, *others = map(test, source.entries)
        if others and any(other.status is not result.status for other in others):
            result = unsure("has entries in the registry that conflict. Its owner must decide which one applies")
        if source.is_misquoted and result.status is not Status.FAIL and if_unregistered.status is not Status.PASS:
            result = Observation(if_unregistered.status, "does not contain the passage that is cited from it")
    if result.status is Status.PASS:
        return result
    return Observation(result.status, f"the cited source `{name}` {result.message}", {"source": name})


def attach_to_claim(claim: Claim, observation: Observation) -> Observation:
    """Return a FAIL or an UNKNOWN with the claim added to its evidence, and a pass as it is."""
    if observation.status is Status.PASS:
        return observation
    report = failed if observation.status is Status.FAIL else unsure
    return report(observation.message, claim, **observation.evidence)


def check_approved(entry: Source) -> Observation:
    """Pass an entry whose status is `approved`."""
    if entry.status is SourceStatus.APPROVED:
        return PASSED
    if entry.status is None:
        return failed("has no status, so it is not approved")
    return failed("is a draft and has not been approved" if entry.status is SourceStatus.DRAFT else "is retired")


def check_in_force(entry: Source, registry: Registry, day: date) -> Observation:
    """Pass an entry that has begun by `day`, and has not ended, been retired or been superseded."""
    if entry.status is SourceStatus.RETIRED:
        return failed("is retired")
    if day < entry.start:
        return failed(f"is not in force on {day}: it is valid only from {entry.start}")
    if entry.valid_until and entry.valid_until < day:
        return failed(f"is not in force on {day}: it expired after {entry.valid_until}")
    successors = registry.find_successors(entry, day)
    for successor in successors:
        if successor.status is not SourceStatus.DRAFT:
            return failed(f"is not in force on {day}: `{successor.id}` has superseded it")
    if successors:
        draft = successors[0].id
        return unsure(f"is superseded by `{draft}`, which is still a draft. Its owner must decide which one applies")
    return PASSED


class EntryCheck(Check):
    """The base class of checks that look only at each cited source's entry in the registry."""

    @abstractmethod
    def inspect_entry(self, entry: Source, answer: Answer) -> Observation:
        """Test one registry entry. A message is shown after the source's id, so it begins with a verb."""

    @abstractmethod
    def report_unregistered(self) -> Observation:
        """Return the result for a source that the case or the system supplied, and that the registry lacks."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Test each source that a claim cites with `inspect_entry`, or report that the registry lacks it."""
        test = partial(self.inspect_entry, answer=answer)
        if_unregistered = self.report_unregistered()
        # Claims mostly share their sources, and need to be gone through only if one of those does not pass.
        results = [check_source("", source, test, if_unregistered) for source in answer.sources_by_ref.values()]
        if results and all(result is PASSED for result in results):
            yield PASSED
            return
        for claim in answer.citing_parts:
            for name, source in find_cited_sources(claim, answer).items():
                yield attach_to_claim(claim, check_source(name, source, test, if_unregistered))


class Approved(EntryCheck):
    """A cited source is a draft, is retired, has no status, or is not in the registry."""

    name = "source.approved"

    def inspect_entry(self, entry: Source, answer: Answer) -> Observation:
        """Pass an approved entry."""
        return check_approved(entry)

    def report_unregistered(self) -> Observation:
        """Return a FAIL, since only the registry can approve a source."""
        return failed(f"{UNREGISTERED}, so it is not approved")


class Current(EntryCheck):
    """A cited source is not yet valid, has expired, is retired or is superseded on the case's `as_of` date."""

    name = "source.current"

    def inspect_entry(self, entry: Source, answer: Answer) -> Observation:
        """Pass an entry that is in force on the case's day, unless one with another text began on the same day."""
        registry = answer.sources.registry
        day = answer.sources.day
        result = check_in_force(entry, registry, day)
        if result is PASSED and any(other.text != entry.text for other in registry.entries_on(entry.id, day)):
            return unsure("has different versions that start on the same day. Its owner must decide which applies")
        return result

    def report_unregistered(self) -> Observation:
        """Return an UNKNOWN, since the source has no dates."""
        return unsure(f"{UNREGISTERED}, so its dates are not known")


class Scope(EntryCheck):
    """A cited source's `scope`, such as its products or regions, excludes the case's `scope`."""

    name = "source.scope"

    def inspect_entry(self, entry: Source, answer: Answer) -> Observation:
        """Compare each key of the entry's scope, such as `region`, with the case's. Letter case is ignored."""
        case_scope = {key.casefold(): value for key, value in answer.case.scope.items()}
        result = PASSED
        for key, allowed in entry.scope.items():
            limit = f"applies only to {key} {excerpt(', '.join(allowed)) or '(none)'}"
            value = case_scope.get(key.casefold())
            if value is None:
                result = unsure(f"{limit}, but the case's `scope` has no `{key}`")
            elif value.casefold() not in map(str.casefold, allowed):
                return failed(f"{limit}, but this case is about {value}")
        return result

    def report_unregistered(self) -> Observation:
        """Return an UNKNOWN, since the source has no scope."""
        return unsure(f"{UNREGISTERED}, so its scope is not known")


class Tenant(EntryCheck):
    """A cited source belongs to a different customer (`tenant`) than the case does."""

    name = "source.tenant"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Test each source that a claim cites, and then fail any of another tenant that the reasoning cites."""
        yield from super().inspect(answer)
        if answer.reasoning:
            for observation in super().inspect(answer.read_reasoning_as_answer()):
                if observation.status is Status.FAIL:
                    yield failed(observation.message, where="reasoning", found=observation.evidence["found"])

    def inspect_entry(self, entry: Source, answer: Answer) -> Observation:
        """Pass an entry that belongs to no tenant, or to the case's."""
        tenant = answer.case.tenant
        if entry.tenant is None or entry.tenant == tenant:
            return PASSED
        ownership = f"belongs to the customer `{entry.tenant}`"
        if tenant is None:
            return unsure(f"{ownership}, but the case has no `tenant` to say who is asking")
        if entry.tenant.casefold() == tenant.casefold():
            return unsure(f"{ownership}, but the case says `{tenant}`. If they are the same, spell them alike")
        return failed(f"belongs to another customer, `{entry.tenant}`, but this answer is for `{tenant}`")

    def report_unregistered(self) -> Observation:
        """Return an UNKNOWN, since the source's tenant is not recorded."""
        return unsure(f"{UNREGISTERED}, so it is not known which customer it belongs to")
