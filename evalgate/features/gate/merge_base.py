"""Opens the two sides of a change: the workspace as it would be merged, and as the target branch has it.

The target branch is called the base. `gate --base` and `gate --staged` check a change against the base's rules,
reviewers and evidence, so that a change cannot loosen what it is graded by. Evidence means the files in the folders of
`runs/` and `reviews/`. The rules and reviewers are in each suite's configuration file, its ruleset.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evalgate.features.gate.git_checks import (
    is_permanent,
    refuse_conflict_markers,
    refuse_linked_evidence,
    resolve_base_commit,
)
from evalgate.model.errors import InputError
from evalgate.model.release import Release
from evalgate.model.roster import normalise_reviewer_id
from evalgate.model.ruleset import Ruleset
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.phrases import list_some
from evalgate.store.git import Repository, Tree, file_matches_blob
from evalgate.store.releases import read_releases
from evalgate.store.snapshot import open_snapshot
from evalgate.store.workspace import Workspace


@dataclass(frozen=True)
class BaseBranch:
    """The branch that a change would be merged into, and what the change does to its evidence."""

    ref: str
    """Its name, as the user gave it."""
    commit: str
    workspace: Workspace
    """A temporary copy of the workspace as that commit has it."""
    evidence_files: frozenset[str]
    """Each file of evidence that it holds, by its path in the workspace."""
    changed_files: list[str]
    """The files of evidence that the change alters."""
    deleted_files: list[str]
    """The files of evidence that the change removes."""
    repository: Repository
    root: Path
    """The folder of the change's workspace in the work tree."""
    is_staged: bool
    """Whether the change is read from git's index, and not from the work tree."""

    @cached_property
    def releases(self) -> dict[str, Release]:
        """Return the base's `runs/release.yaml`, by suite."""
        return read_releases(self.workspace)

    @cached_property
    def unchanged_files(self) -> frozenset[str]:
        """Return the files of evidence that the base holds and the change leaves as they are."""
        return self.evidence_files.difference(self.changed_files, self.deleted_files)

    def find_dropped_releases(self, changed: Workspace) -> list[str]:
        """Return the suites that the base releases, and the changed workspace does not."""
        return sorted(self.releases.keys() - read_releases(changed).keys())

    def load_ruleset(self, suite: str) -> Ruleset | None:
        """Return the base's ruleset for a suite, or None if it has none."""
        exists = any(path.stem == suite for path in self.workspace.ruleset_files())
        return load_current_ruleset(self.workspace, suite) if exists else None

    def find_baseline(self, suite: str, run: str) -> str | None:
        """Return the name of the base's run that a run must be compared with, if there is one.

        That is the base's candidate. If the run is that candidate itself, it is the baseline that the base gives it.
        Raises InputError if the base releases a run that it does not hold.
        """
        release = self.releases.get(suite)
        if not release:
            return None
        if release.candidate == run:
            return release.baseline if release.baseline in self.workspace.run_names() else None
        if release.candidate not in self.workspace.run_names():
            raise InputError(
                f"{self.ref} releases `{release.candidate}`, and lacks that run. `git add` and commit it there first."
            )
        return release.candidate

    def load_roster(self, suite: str) -> Ruleset:
        """Return the ruleset whose `reviewers` count for a suite.

        A suite that is new gets the reviewers of all the base's suites. Otherwise renaming one would shed its own.
        """
        ruleset = self.load_ruleset(suite)
        if ruleset:
            return ruleset
        other_rulesets = [load_current_ruleset(self.workspace, path.stem) for path in self.workspace.ruleset_files()]
        entries = [entry for other in other_rulesets for entry in other.reviewers.items()]
        # If a person is listed twice, the later entry wins. So those with signing keys go last.
        entries.sort(key=lambda entry: bool(entry[1].keys))
        reviewers = {normalise_reviewer_id(name): reviewer.dump_written_keys() for name, reviewer in entries}
        return Ruleset.model_validate({"reviewers": reviewers} if reviewers else {})


@contextmanager
def open_workspace_and_base(
    start: Path, ref: str | None, staged: bool
) -> Iterator[tuple[Workspace, BaseBranch | None]]:
    """Yield the workspace that contains the folder `start`, and the base that `ref` names.

    With `staged`, the workspace is a temporary copy of git's index, and `ref` defaults to HEAD. With neither `ref` nor
    `staged` there is no base, and git is not used.
    """
    if ref is None and not staged:
        yield Workspace.find(start), None
        return
    if ref is None:
        ref = "HEAD"
    start = start.resolve() if staged else Workspace.find(start).root
    repository = Repository.containing(start)
    commit = resolve_base_commit(repository, ref)
    index = repository.read_index()
    base_tree = repository.read_tree(commit)
    root = _find_workspace_in_index(repository, index, start) if staged else start
    refuse_conflict_markers(repository, commit, root, staged=staged)
    refuse_linked_evidence(repository, root, staged=staged)

    base_root = _find_workspace_in_base(repository, base_tree, index if staged else None, root)
    base_evidence = _select_evidence(base_tree, repository, base_root)
    if staged:
        changed, deleted = _compare_with_index(base_evidence, _select_evidence(index, repository, root))
    else:
        untouched = _select_evidence(repository.read_untouched_files(index), repository, root)
        changed, deleted = _compare_with_work_tree(base_evidence, untouched, root)
    with ExitStack() as stack:
        base_workspace = stack.enter_context(open_snapshot(repository, base_tree, base_root, f"{ref}:"))
        workspace = stack.enter_context(open_snapshot(repository, index, root, "")) if staged else Workspace(root)
        base = BaseBranch(
            ref, commit, base_workspace, frozenset(base_evidence), changed, deleted, repository, root, staged
        )
        yield workspace, base


def _compare_with_index(base_evidence: Tree, staged_evidence: Tree) -> tuple[list[str], list[str]]:
    """Return the base's evidence files that are changed in the index, and those that are deleted."""
    kept = base_evidence.keys() & staged_evidence.keys()
    changed = [name for name in kept if staged_evidence[name].id != base_evidence[name].id]
    return sorted(changed), sorted(base_evidence.keys() - kept)


def _compare_with_work_tree(base_evidence: Tree, untouched: Tree, root: Path) -> tuple[list[str], list[str]]:
    """Return the base's evidence files that are changed on disk, and those that are deleted.

    `untouched` has the files that are still as git's index has them. Only the others need to be read.
    """
    doubtful = {name for name, blob in base_evidence.items() if untouched.get(name) != blob}
    kept = {name for name in doubtful if (root / name).is_file()}
    changed = [name for name in kept if not file_matches_blob(root / name, base_evidence[name])]
    return sorted(changed), sorted(doubtful - kept)


def _find_workspaces(repository: Repository, tree: Tree) -> set[Path]:
    """Return the folders of a git tree that are workspaces: those with both `cases/` and `rulesets/`."""
    folders = _find_parents_of(tree, "cases") & _find_parents_of(tree, "rulesets")
    return {repository.top / folder for folder in folders}


def _find_parents_of(tree: Tree, subfolder: str) -> set[str]:
    """Return each folder of a git tree that has a subfolder of this name, such as "evals/", or "" for the top."""
    parents: set[str] = set()
    for name in tree:
        if f"{subfolder}/" in name:
            # The added slash lets a subfolder at the top match too, and shifts each match by one character.
            parents.update(name[: match.start()] for match in re.finditer(f"/{subfolder}(?=/)", f"/{name}"))
    return parents


def _find_workspace_in_index(repository: Repository, index: Tree, start: Path) -> Path:
    """Return the nearest folder at or above `start` that is a workspace in git's index."""
    workspaces = _find_workspaces(repository, index)
    for folder in (start, *start.parents):
        if folder in workspaces:
            return folder
    raise InputError(
        f"git's index holds no cases/ and rulesets/ in or above {start}. "
        "Stage them with `git add`, or name the workspace with `evalgate -C DIR`."
    )


def _find_workspace_in_base(repository: Repository, base_tree: Tree, index: Tree | None, root: Path) -> Path:
    """Return the workspace's folder in the base commit, even if the change moves it.

    So a workspace that is moved keeps its rules and its evidence. `index` is None if the change is the work tree.
    """
    in_base = _find_workspaces(repository, base_tree)
    if root in in_base:
        return root
    if index is None:
        remaining = {folder for folder in in_base if Workspace(folder).ruleset_files()}
    else:
        remaining = _find_workspaces(repository, index)
    gone = sorted(in_base - remaining)
    if len(gone) > 1:
        names = list_some([str(folder.relative_to(repository.top)) for folder in gone])
        raise InputError(f"this workspace is new, and several are gone: {names}. Move one in each change.")
    return gone[0] if gone else root


def _select_evidence(tree: Tree, repository: Repository, root: Path) -> Tree:
    """Return the evidence files of the workspace at `root` in a git tree, by their paths in the workspace.

    Files directly in `runs/` or `reviews/`, such as `runs/release.yaml`, are for people to edit and are left out.
    """
    prefix = "".join(f"{part}/" for part in root.relative_to(repository.top).parts)
    evidence = {}
    for full_name, blob in tree.items():
        if full_name.startswith((f"{prefix}runs/", f"{prefix}reviews/")):
            name = full_name.removeprefix(prefix)
            if name.count("/") > 1 and is_permanent(name):
                evidence[name] = blob
    return evidence
