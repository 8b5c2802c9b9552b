"""Refuses the states of a git repository in which the release gate could not give a sound verdict.

Those are an unresolved merge, evidence behind a link, and a branch that does not contain its base, which is the branch
that it would be merged into. Each error says which git command fixes it.
"""

import re
import shlex
from pathlib import Path

from evalgate.model.errors import InputError, InputProblem
from evalgate.store.files import list_visible
from evalgate.store.formats.entry import display_path
from evalgate.store.git import Repository
from evalgate.store.workspace import Workspace

# A name that could be fetched as a branch, such as "release/2.1". It is no option ("-x"), no full commit hash, and no
# revision expression ("main~2").
_BRANCH_NAME = re.compile(r"(?!-|[0-9a-f]{40}$)[^\s~^:?*\[\\{]+")


def resolve_base_commit(repository: Repository, ref: str) -> str:
    """Return the commit that `ref` names. Raise unless HEAD, or the branch that is being merged, contains it."""
    quoted_ref = shlex.quote(ref)
    fetch = "git fetch --unshallow" if repository.is_shallow else "git fetch"
    if not repository.resolve_commit("HEAD"):
        raise InputError("the repository has no commit yet, so there is no base. Make one with `git commit`.")
    commit = repository.resolve_commit(ref)
    if not commit:
        raise InputError(f"git knows no commit {quoted_ref} here. {_advise_on_unknown_ref(repository, ref, fetch)}")

    tips = ["HEAD", "MERGE_HEAD"] if repository.resolve_commit("MERGE_HEAD") else ["HEAD"]
    if any(repository.descends_from(tip, commit) for tip in tips):
        return commit
    if repository.is_shallow and not repository.run_git("merge-base", "HEAD", commit):
        raise InputError(f"this clone is too shallow to show that it contains {quoted_ref}. Run `{fetch}`.")
    raise InputError(f"this branch is behind {quoted_ref}. Run `git merge {quoted_ref}`, and try again.")


def refuse_unresolved_merge(workspace: Workspace) -> None:
    """Raise if a file of the workspace has conflict markers that are not yet committed. A run may be made of them.

    This is the check for a gate without a base. It does nothing outside a git repository.
    """
    try:
        repository = Repository.containing(workspace.root)
    except InputError:
        return
    head = repository.resolve_commit("HEAD")
    if head:
        refuse_conflict_markers(repository, head, workspace.root, staged=False)


def refuse_conflict_markers(repository: Repository, commit: str, root: Path, *, staged: bool) -> None:
    """Raise if a file under `root` has gained the markers of a merge conflict since `commit`."""
    errors = []
    for name, line in repository.find_conflict_markers(commit, staged, root).items():
        file = display_path(repository.top / name)
        message = f"contains the markers of a merge conflict. Resolve it, and run `git add {shlex.quote(file)}`."
        errors.append(InputProblem(message, file, line))
    if errors:
        raise InputError(*errors)


def refuse_linked_evidence(repository: Repository, root: Path, *, staged: bool) -> None:
    """Raise if the evidence of the workspace at `root` is behind a symbolic link or a submodule.

    A rejection could be deleted there, and the gate's `history` condition would not see it.
    """
    folders = (root / "runs", root / "reviews")
    links = list(repository.find_links(*folders))
    if not staged:
        for folder in folders:
            links += [path for path in (folder, *list_visible(folder)) if path.is_symlink()]
    names = {link.relative_to(root).as_posix() for link in links}
    evidence_links = sorted(name for name in names if name != "runs/release.yaml" and is_permanent(f"{name}/"))
    if evidence_links:
        message = "is a link or a submodule, so git does not track the evidence in it. Commit the files themselves."
        raise InputError(*(InputProblem(message, display_path(root / name)) for name in evidence_links))


def is_permanent(path: str) -> bool:
    """Return whether a path under `runs/` or `reviews/` must be kept: it is not hidden, unfinished or an example."""
    return "/." not in path and not path.startswith(("runs/_unfinished/", "runs/_examples/"))


def _advise_on_unknown_ref(repository: Repository, ref: str, fetch: str) -> str:
    branch = ref.removeprefix("origin/")
    if _BRANCH_NAME.fullmatch(branch):
        refspec = shlex.quote(f"{branch}:refs/remotes/origin/{branch}")
        return f"Check the name, or run `{fetch} origin {refspec}` and use origin/{branch}."
    or_deepen = f", or run `{fetch}`" if repository.is_shallow else ""
    return f"Name a branch that `git branch --all` lists{or_deepen}."
