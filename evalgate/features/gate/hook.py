"""Puts the gate before merges into a branch, and takes it away again."""

from pathlib import Path

from evalgate.features.gate.views import HookView
from evalgate.model.errors import InputError, suggest
from evalgate.model.verdict import Stage
from evalgate.store import hooks
from evalgate.store.formats.entry import shown
from evalgate.store.git import Repository
from evalgate.store.workspace import Workspace

_FAST_FORWARD = (
    "A fast-forward fires no hook, so merges into {} now make a merge commit. Squash with `git merge --squash --ff`, "
    "and catch up with `git pull --ff-only`, which is not gated."
)


def install(branch: str | None = None, stage: Stage = Stage.MERGE, *, workspace: Path | str = ".") -> HookView:
    place = Workspace.find(workspace)
    repository, folder = _located(place)
    current = hooks.current_branch(repository)
    if not (branch := current if branch is None else branch):
        raise InputError("no branch is checked out. Name the one that merges go into with --branch.")
    if branch != current:
        _require_branch(repository, branch)
    if "\n" in folder:
        raise InputError("the workspace's path holds a line break, which a hook cannot read. Rename the folder.")
    scripts, settings, files = hooks.scripts(repository), hooks.Settings(repository), {}
    for script in scripts:
        script.require_room()
    for script in scripts:
        script.install()
        files[shown(script.path)] = "written"
        if script.earlier.exists():
            files[shown(script.earlier)] = "kept"
    settings.set_gates(branch, settings.gates(branch) | {folder: stage})
    notices = [_FAST_FORWARD.format(branch)] * (f"branch.{branch}.mergeOptions" in settings.changed)
    if any(hooks.in_a_worktree(repository, script) for script in scripts):
        notices.append("core.hooksPath is in the work tree. Commit the hooks, or install again for each new worktree.")
    if not (place.runs / "release.yaml").is_file():
        notices.append("No merge passes until a release is named: `evalgate release RUN`.")
    return HookView(folder, _gated(settings, folder), files, settings.changed, notices)


def uninstall(*, workspace: Path | str = ".") -> HookView:
    """For this workspace, on every branch. The scripts go with the last workspace."""
    repository, folder = _located(Workspace.find(workspace))
    settings, files, notices = hooks.Settings(repository), {}, []
    for branch in _gated(settings, folder):
        settings.set_gates(branch, {other: stage for other, stage in settings.gates(branch).items() if other != folder})
    if others := sorted({other for branch in settings.branches() for other in settings.gates(branch)}):
        return HookView(
            folder, {}, {}, settings.changed, [f"The hooks stay, for the workspace in {', '.join(others)}."]
        )
    for script in (script for script in hooks.scripts(repository) if script.installed):
        if hooks.in_git_folder(repository, script) or hooks.in_a_worktree(repository, script):
            files[shown(script.path)] = "restored" if script.earlier.exists() else "removed"
            script.remove()
        else:
            undo = f"move {script.earlier.name} over it" if script.earlier.exists() else "delete it"
            notices.append(f"{script.path} stays, since other repositories may use it. If none does, {undo}.")
    return HookView(folder, {}, files, settings.changed, notices)


def is_due(hook: str, branch: str | None) -> bool:
    """For a hook manager: whether git is about to finish a merge into the branch, or with None into any."""
    if hook not in hooks.HOOKS:
        raise InputError(f"evalgate has no hook `{hook}`. {suggest(hook, hooks.HOOKS)}")
    repository = Repository.around(Path())
    if hook == "pre-commit" and not hooks.merge_waits(repository):
        return False
    if branch in (None, hooks.current_branch(repository)):
        return True
    # A misspelt name would let every merge through.
    if branch not in _branches(repository, "refs/remotes", 3):
        _require_branch(repository, branch)
    return False


def _located(workspace: Workspace) -> tuple[Repository, str]:
    repository = Repository.around(workspace.root)
    return repository, workspace.root.relative_to(repository.top).as_posix()


def _gated(settings: hooks.Settings, folder: str) -> dict[str, str]:
    return {branch: stage for branch in settings.branches() if (stage := settings.gates(branch).get(folder))}


def _branches(repository: Repository, under: str, strip: int) -> list[str]:
    return (repository.ask("for-each-ref", f"--format=%(refname:lstrip={strip})", under) or "").split()


def _require_branch(repository: Repository, branch: str | None) -> None:
    if branch not in (known := _branches(repository, "refs/heads", 2)):
        raise InputError(f"there is no branch `{branch}`. {suggest(branch, known)}")
