"""Today's cases, sources and rulesets, read whole or refused with every fault."""

from dataclasses import dataclass
from functools import cached_property

from evalgate.checks import catalog
from evalgate.model import canonical
from evalgate.model.errors import Fault, InputError
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Inputs
from evalgate.model.source import Registry, Source
from evalgate.store import hashed
from evalgate.store.definitions import Reader
from evalgate.store.workspace import Workspace


@dataclass(frozen=True)
class Suite:
    name: str
    cases: dict[str, bytes]
    """Each case's canonical line, by id in order."""
    sources: list[Source]
    ruleset: Ruleset

    @cached_property
    def registry(self) -> Registry:
        """In the order in which a run pins it, so that no result depends on the order of files."""
        return Registry(sorted(self.sources, key=_source_order))

    def digests(self) -> Inputs:
        return Inputs(**{kind: hashed.digest_of(lines) for kind, lines in self.pinned_lines().items()})

    def pinned_lines(self) -> dict[str, list[bytes]]:
        return {
            "cases": list(self.cases.values()),
            "sources": [line for _, line in sorted(map(_source_order, self.sources))],
            "ruleset": [canonical.line(self.ruleset.written())],
        }


def load_suite(workspace: Workspace, name: str) -> Suite:
    workspace.case_files(name)
    reader = Reader(workspace, catalog.vet, [])
    ruleset = reader.ruleset(workspace.ruleset_file(name))
    sources = reader.sources()
    cases = reader.cases(name, None if sources is None else {source.id for source in sources})
    if reader.faults or ruleset is None or sources is None:
        raise refused(reader.faults)
    return Suite(name, cases, sources, ruleset)


def todays_ruleset(workspace: Workspace, suite: str) -> Ruleset:
    reader = Reader(workspace, catalog.vet, [])
    ruleset = reader.ruleset(workspace.ruleset_file(suite))
    if reader.faults or ruleset is None:
        raise refused(reader.faults)
    return ruleset


def todays_definitions(workspace: Workspace, suite: str) -> Inputs:
    return load_suite(workspace, suite).digests()


def refused(faults: list[Fault]) -> InputError:
    return InputError(*sorted(faults, key=lambda fault: (fault.file or "", fault.line or 0)))


def _source_order(source: Source) -> tuple[str, bytes]:
    return source.id, canonical.line(source.written())
