"""The two sides of a change: the workspace as it would be merged, and as the target branch has it."""

import re
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evalgate.model.errors import Fault, InputError
from evalgate.model.release import Release
from evalgate.model.roster import person
from evalgate.model.ruleset import Ruleset
from evalgate.shared.loading import todays_ruleset
from evalgate.shared.phrases import some
from evalgate.store.formats.entry import shown
from evalgate.store.git import Repository, Tree, is_blob
from evalgate.store.releases import read_releases
from evalgate.store.snapshot import snapshot
from evalgate.store.workspace import Workspace, visible

_BRANCH = re.compile(r"(?!-|[0-9a-f]{40}$)[^\s~^:?*\[\\{]+")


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

    def baseline(self, suite: str, run: str) -> str | None:
        """What a run is held to: the base's candidate, or where it is that candidate, the baseline it had there."""
        if not (release := self.releases.get(suite)):
            return None
        name = release.baseline if release.candidate == run else release.candidate
        if name and name not in self.workspace.run_names():
            if release.candidate == run:
                return None
            raise InputError(f"{self.ref} releases `{name}`, and lacks that run. `git add` and commit it there first.")
        return name

    def roster(self, suite: str) -> Ruleset:
        """A suite that is new answers to the reviewers of all the others, or renaming one would shed its own."""
        if ruleset := self.ruleset(suite):
            return ruleset
        others = (todays_ruleset(self.workspace, path.stem) for path in self.workspace.ruleset_files())
        listed = sorted((item for other in others for item in other.reviewers.items()), key=lambda i: bool(i[1].keys))
        people = {person(name): reviewer.written() for name, reviewer in listed}
        return Ruleset.model_validate({"reviewers": people} if people else {})


@contextmanager
def sides(start: Path, ref: str | None, staged: bool) -> Iterator[tuple[Workspace, Base | None]]:
    """`start` is a folder of the workspace."""
    if ref is None and not staged:
        yield Workspace.find(start), None
        return
    start = start.resolve() if staged else Workspace.find(start).root
    repository, ref = Repository.around(start), "HEAD" if ref is None else ref
    commit, index = _base_commit(repository, ref), repository.index()
    tree, root = repository.tree(commit), _staged_root(repository, index, start) if staged else start
    _refuse_conflicts(repository, commit, staged, root)
    _refuse_links(repository, staged, root)
    origin = _find_workspace_in_base(repository, tree, index if staged else None, root)
    held = _evidence(tree, repository, origin)
    if staged:
        now = _evidence(index, repository, root)
        deleted = [name for name in held if name not in now]
        changed = [name for name in held.keys() & now.keys() if now[name].id != held[name].id]
    else:
        deleted = [name for name in held if not (root / name).is_file()]
        changed = [name for name in held.keys() - deleted if not is_blob(root / name, held[name])]
    with ExitStack() as stack:
        base = stack.enter_context(snapshot(repository, tree, origin, f"{ref}:"))
        own = stack.enter_context(snapshot(repository, index, root, "")) if staged else Workspace(root)
        yield own, Base(ref, commit, base, frozenset(held), sorted(changed), sorted(deleted))


def refuse_open_merge(workspace: Workspace) -> None:
    """Without a base, for the markers that are not yet committed. A run may have been made of them."""
    try:
        repository = Repository.around(workspace.root)
    except InputError:
        return
    if head := repository.commit("HEAD"):
        _refuse_conflicts(repository, head, False, workspace.root)


def _workspaces(repository: Repository, tree: Tree) -> set[Path]:
    def holding(folder: str) -> set[str]:
        paths = (f"/{name}" for name in tree if f"{folder}/" in name)
        return {path[1 : found.start() + 1] for path in paths for found in re.finditer(f"/{folder}(?=/)", path)}

    return {repository.top / name for name in holding("cases") & holding("rulesets")}


def _staged_root(repository: Repository, index: Tree, start: Path) -> Path:
    staged = _workspaces(repository, index)
    if root := next((folder for folder in (start, *start.parents) if folder in staged), None):
        return root
    raise InputError(
        f"git's index holds no cases/ and rulesets/ in or above {start}. "
        "Stage them with `git add`, or name the workspace with `evalgate -C DIR`."
    )


def _find_workspace_in_base(repository: Repository, tree: Tree, index: Tree | None, root: Path) -> Path:
    """Where the base has this workspace. One that is moved to another folder keeps its rules and its evidence."""
    if root in (before := _workspaces(repository, tree)):
        return root
    kept = {f for f in before if Workspace(f).ruleset_files()} if index is None else _workspaces(repository, index)
    if len(gone := sorted(before - kept)) > 1:
        names = some([str(folder.relative_to(repository.top)) for folder in gone])
        raise InputError(f"this workspace is new, and several are gone: {names}. Move one in each change.")
    return gone[0] if gone else root


def _refuse_conflicts(repository: Repository, commit: str, staged: bool, root: Path) -> None:
    remedy = "holds the markers of a merge conflict. Resolve it, and run `git add {}`."
    found = {shown(repository.top / name): line for name, line in repository.conflicted(commit, staged, root).items()}
    if found:
        raise InputError(*(Fault(remedy.format(shlex.quote(file)), file, line) for file, line in found.items()))


def _refuse_links(repository: Repository, staged: bool, root: Path) -> None:
    """Behind one, a rejection could be deleted and `history` would not see it."""
    folders = root / "runs", root / "reviews"
    paths = [] if staged else [path for folder in folders for path in (folder, *visible(folder)) if path.is_symlink()]
    links = {path.relative_to(root).as_posix() for path in (*paths, *repository.links(*folders))}
    if hiding := sorted(n for n in links if n != "runs/release.yaml" and _is_kept(f"{n}/")):
        message = "is a link or a submodule, so git cannot vouch for the evidence in it. Commit the files themselves."
        raise InputError(*(Fault(message, shown(root / name)) for name in hiding))


def _base_commit(repository: Repository, ref: str) -> str:
    quoted, unshallow = shlex.quote(ref), "git fetch --unshallow" if repository.shallow else "git fetch"
    if not repository.commit("HEAD"):
        raise InputError("the repository has no commit yet, so there is no base. Make one with `git commit`.")
    if not (commit := repository.commit(ref)):
        if not _BRANCH.fullmatch(branch := ref.removeprefix("origin/")):
            deeper = f", or run `{unshallow}`" * repository.shallow
            raise InputError(f"git knows no commit {quoted} here. Name a branch that `git branch --all` lists{deeper}.")
        fetch = f"{unshallow} origin {shlex.quote(f'{branch}:refs/remotes/origin/{branch}')}"
        raise InputError(
            f"git knows no commit {quoted} here. Check the name, or run `{fetch}` and use origin/{branch}."
        )
    tips = ["HEAD", *(["MERGE_HEAD"] if repository.commit("MERGE_HEAD") else [])]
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
    return {name: own[name] for name in kept if _is_kept(name)}


def _is_kept(name: str) -> bool:
    return "/." not in name and not name.startswith(("runs/_unfinished/", "runs/_examples/"))
