"""The two sides of a change: the workspace as it would be merged, and as the target branch has it."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evalgate.model.errors import InputError
from evalgate.model.release import Release
from evalgate.model.ruleset import Ruleset
from evalgate.store.git import Repository, Tree, is_blob
from evalgate.store.releases import read_releases
from evalgate.store.snapshot import snapshot
from evalgate.store.workspace import Workspace
from evalgate.workflows.loading import todays_ruleset


@dataclass(frozen=True)
class Base:
    ref: str
    commit: str
    workspace: Workspace
    evidence: frozenset[str]
    """Each file of evidence that it holds, by its path in the workspace."""
    changed: list[str]
    deleted: list[str]
    """Those of them that the change alters, and removes."""

    @cached_property
    def releases(self) -> dict[str, Release]:
        return read_releases(self.workspace)

    def ruleset(self, suite: str) -> Ruleset | None:
        known = any(path.stem == suite for path in self.workspace.ruleset_files())
        return todays_ruleset(self.workspace, suite) if known else None

    def roster(self, suite: str) -> Ruleset:
        """A suite that is new answers to the reviewers of all the others, or renaming one would shed its own."""
        if ruleset := self.ruleset(suite):
            return ruleset
        others = (todays_ruleset(self.workspace, path.stem) for path in self.workspace.ruleset_files())
        people = {name.casefold(): listed.written() for other in others for name, listed in other.reviewers.items()}
        return Ruleset.model_validate({"reviewers": people} if people else {})


@contextmanager
def sides(workspace: Workspace, ref: str | None, staged: bool) -> Iterator[tuple[Workspace, Base | None]]:
    if ref is None and not staged:
        yield workspace, None
        return
    repository, ref = Repository.around(workspace.root), "HEAD" if ref is None else ref
    commit, index = _base_commit(repository, ref, staged), repository.index()
    tree = repository.tree(commit)
    held = _evidence(tree, repository, workspace.root)
    if staged:
        now = _evidence(index, repository, workspace.root)
        deleted, changed = (
            [name for name in held if name not in now],
            [n for n in held if now.get(n, held[n]) != held[n]],
        )
    else:
        deleted = [name for name in held if not (workspace.root / name).is_file()]
        changed = [name for name in held.keys() - deleted if not is_blob(workspace.root / name, held[name])]
    with ExitStack() as stack:
        base = stack.enter_context(snapshot(repository, tree, workspace.root, f"{ref}:"))
        own = stack.enter_context(snapshot(repository, index, workspace.root, "")) if staged else workspace
        yield own, Base(ref, commit, base, frozenset(held), sorted(changed), sorted(deleted))


def _base_commit(repository: Repository, ref: str, staged: bool) -> str:
    quoted, unshallow = shlex.quote(ref), "git fetch --unshallow" if repository.shallow else "git fetch"
    if not repository.commit("HEAD"):
        raise InputError("the repository has no commit yet, so there is no base. Make one with `git commit`.")
    if not (commit := repository.commit(ref)):
        branch = ref.removeprefix("origin/")
        fetch = f"{unshallow} origin {shlex.quote(f'{branch}:refs/remotes/origin/{branch}')}"
        raise InputError(
            f"git knows no commit {quoted} here. Check the name, or run `{fetch}` and use origin/{branch}."
        )
    tips = ["HEAD", *(["MERGE_HEAD"] if staged and repository.commit("MERGE_HEAD") else [])]
    if not any(repository.descends(tip, commit) for tip in tips):
        if repository.shallow and not repository.ask("merge-base", "HEAD", commit):
            raise InputError(f"this clone is too shallow to show that it holds {quoted}. Run `{unshallow}`.")
        raise InputError(f"this branch is behind {quoted}. Run `git merge {quoted}`, and try again.")
    return commit


def _evidence(tree: Tree, repository: Repository, root: Path) -> Tree:
    """Evidence is in the folders of `runs/` and `reviews/`. The files beside those are people's."""
    prefix = "".join(f"{part}/" for part in root.relative_to(repository.top).parts)
    own = {name.removeprefix(prefix): blob for name, blob in tree.items() if name.startswith(prefix)}
    kept = (name for name in own if name.startswith(("runs/", "reviews/")) and name.count("/") > 1)
    return {name: own[name] for name in kept if "/." not in name and not name.startswith("runs/_unfinished/")}
