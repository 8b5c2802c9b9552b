"""Chooses the other runs that may show a run to be only a lucky one, for the gate's `reruns` condition.

Two runs are of the same system if they have the same hashes for the watched files, which the ruleset names as making up
the system under test. The base is the branch that a change would be merged into.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.review.suite_evidence import SuiteEvidence, load_suite_evidence
from evalgate.model.errors import EvalgateError
from evalgate.model.run import Run
from evalgate.store import git
from evalgate.store.branch_runs import find_deleted_runs
from evalgate.store.runs import HEADER_FILE, StoredRun, open_run, read_unverified_header
from evalgate.store.workspace import Workspace


@dataclass(frozen=True)
class OtherRun:
    """A run besides the one that is gated, not yet checked against its hashes."""

    workspace: Workspace
    name: str
    header: Run | None
    """None if it cannot be read."""
    is_committed: bool
    """Whether git has it, or had it on this branch. It is False wherever git is not asked."""
    deleted_from: str | None = None
    """A commit that holds it, if the branch has deleted it since."""

    def __str__(self) -> str:
        return f"{self.name} (deleted since commit {self.deleted_from:.7})" if self.deleted_from else self.name

    def as_inputs(self, inputs: GateInputs) -> GateInputs:
        """Return the gate's inputs with this run as the candidate. Raises EvidenceError if it is damaged."""
        run = open_run(self.workspace, self.name)
        evidence = inputs.evidence
        if self.deleted_from:
            own_evidence = load_suite_evidence(self.workspace, run.header.suite, use_cache=False)
            evidence = SuiteEvidence(evidence.files | own_evidence.files)
        baselines = [baseline for baseline in inputs.baselines if baseline.digest != run.digest]
        return replace(inputs, run=run, baselines=baselines, evidence=evidence)


def find_other_runs(inputs: GateInputs, base: BaseBranch | None, is_release: bool) -> Iterator[OtherRun]:
    """Yield the runs that `reruns` has to examine. Use each before asking for the next, since it may be temporary.

    With `watch`, those are the runs of the same system. Without it, nothing says which those are, so they are the
    committed runs that are newer than the gated one. Git is asked only about a release or a merge, so that the verdict
    on a single run is the same in any copy of the workspace.
    """
    run = inputs.run
    is_watched = bool(inputs.ruleset.watch)
    asks_git = is_release or base is not None
    if not is_watched and not asks_git:
        return

    @cache
    def list_committed() -> set[str]:
        return list_committed_runs(run.workspace, base)

    def is_relevant(header: Run | None) -> bool:
        if is_watched:
            return may_be_same_system(header, run.header)
        return header is not None and header.suite == run.header.suite and header.created > run.header.created

    relevant = {name: header for name, header in _read_other_headers(run) if is_relevant(header)}
    for name, header in relevant.items():
        is_committed = asks_git and name in list_committed()
        if is_watched or is_committed:
            yield OtherRun(run.workspace, name, header, is_committed)

    if not base:
        return
    for deleted in find_deleted_runs(base.repository, base.root, base.commit, run.workspace, base.workspace):
        with deleted.open_workspace() as workspace:
            header = read_unverified_header(workspace, deleted.name)
            if is_relevant(header):
                yield OtherRun(workspace, deleted.name, header, is_committed=True, deleted_from=deleted.commit)


def find_runs_of_same_system(run: StoredRun) -> dict[str, Run | None]:
    """Return the header of each other run in the workspace that may be of the same suite and system, by name."""
    return {name: header for name, header in _read_other_headers(run) if may_be_same_system(header, run.header)}


def may_be_same_system(other: Run | None, header: Run) -> bool:
    """Return whether another run has this one's suite and watched files. One whose header is unreadable may have."""
    return other is None or (other.suite == header.suite and other.has_same_watched_files(header))


def settings_differ(one: Run, other: Run) -> bool:
    """Return whether two runs called the system with another model or other settings. An imported run does not say."""
    if one.origin.kind != "live" or other.origin.kind != "live":
        return False
    return (one.origin.model, one.origin.definition) != (other.origin.model, other.origin.definition)


def list_committed_runs(workspace: Workspace, base: BaseBranch | None) -> set[str]:
    """Return the runs that are staged or in HEAD. If git cannot read the repository, any run may be."""
    if base and base.is_staged:
        return set(workspace.run_names())
    try:
        return {path.parent.name for path in git.list_tracked_files(workspace.root, "runs")}
    except EvalgateError:
        return set(workspace.run_names())


def _read_other_headers(run: StoredRun) -> Iterator[tuple[str, Run | None]]:
    workspace = run.workspace
    for name in workspace.run_names():
        if name != run.header.name and workspace.files.is_file(workspace.run_folder(name) / HEADER_FILE):
            yield name, read_unverified_header(workspace, name)
