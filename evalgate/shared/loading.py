"""Loads a suite from the workspace's current files: its cases, its sources and its ruleset.

The ruleset is the suite's file of checks and limits, and the sources are the documents that answers may rely on. A
suite is either loaded whole, or refused with every problem that was found in it. A run *pins* its suite: it stores the
three parts as canonical JSON lines, under their hashes, so that later edits of the files cannot change the run.
"""

from dataclasses import dataclass
from functools import cached_property

from evalgate.checks import catalog
from evalgate.model import canonical
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Inputs
from evalgate.model.source import Registry, Source
from evalgate.store import integrity, pinned_texts
from evalgate.store.definitions import DefinitionReader
from evalgate.store.workspace import Workspace


@dataclass(frozen=True)
class Suite:
    """A named set of test cases, with the sources that answers may cite and the ruleset that grades them."""

    name: str
    cases: dict[str, bytes]
    """Each case as a canonical JSON line, by id, in the order of the ids."""
    sources: list[Source]
    ruleset: Ruleset
    file_order: tuple[str, ...] = ()
    """The case ids in the order in which they are written, if the suite was read from its files."""
    warnings: tuple[str, ...] = ()
    """Sentences about the documents that are no source, if the suite was read from its files."""

    def lines_in_file_order(self) -> list[bytes]:
        """Return the cases' lines in the order of their files, which is the order in which a system is asked."""
        return [self.cases[case_id] for case_id in self.file_order or self.cases if case_id in self.cases]

    @cached_property
    def registry(self) -> Registry:
        """Return the sources for look-up, sorted as a run pins them so that no result depends on the order of files."""
        return Registry(source for _, source in self._pinned_sources)

    def digests(self) -> Inputs:
        """Return the hashes of the cases, the sources and the ruleset."""
        return Inputs(**{part: integrity.digest_lines(lines) for part, lines in self.pinned_lines().items()})

    def pinned_lines(self) -> dict[str, list[bytes]]:
        """Return the canonical JSON lines that a run stores for the cases, the sources and the ruleset."""
        return {
            "cases": list(self.cases.values()),
            "sources": [line for line, _ in self._pinned_sources],
            "ruleset": [canonical.to_line(self.ruleset.dump_written_keys())],
        }

    @cached_property
    def _pinned_sources(self) -> list[tuple[bytes, Source]]:
        """Return each source after its canonical JSON line, sorted by id and then by that line."""
        pairs = [(pinned_texts.to_pinned_line(source), source) for source in self.sources]
        return sorted(pairs, key=lambda pair: (pair[1].id, pair[0]))


def load_suite(workspace: Workspace, name: str) -> Suite:
    """Read and validate a suite, or raise an InputError that lists every problem in its files."""
    workspace.case_files(name)  # This raises if there is no such suite.
    reader = DefinitionReader(workspace, catalog.validate_options, [])
    ruleset = reader.read_ruleset(workspace.ruleset_file(name))
    sources = reader.read_sources()
    source_ids = None if sources is None else {source.id for source in sources}
    cases = reader.read_cases(name, source_ids)
    if reader.errors or ruleset is None or sources is None:
        raise combine_problems(reader.errors)
    warnings = tuple(map(str, reader.find_document_warnings()))
    return Suite(name, dict(sorted(cases.items())), sources, ruleset, file_order=tuple(cases), warnings=warnings)


def load_current_ruleset(workspace: Workspace, suite: str) -> Ruleset:
    """Read and validate only the suite's current ruleset, or raise an InputError that lists its problems."""
    reader = DefinitionReader(workspace, catalog.validate_options, [])
    ruleset = reader.read_ruleset(workspace.ruleset_file(suite))
    if reader.errors or ruleset is None:
        raise combine_problems(reader.errors)
    return ruleset


def hash_current_definitions(workspace: Workspace, suite: str) -> Inputs:
    """Return the hashes of the suite's current cases, sources and ruleset, to compare with those that a run pinned."""
    return load_suite(workspace, suite).digests()


def combine_problems(problems: list[InputProblem]) -> InputError:
    """Return one error that lists all the problems, by file and line."""
    return InputError(*sorted(problems, key=lambda problem: (problem.file or "", problem.line or 0)))
