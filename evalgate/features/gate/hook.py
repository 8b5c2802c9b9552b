"""Installs and removes the git hooks that run the release gate before a merge, for the `hook` commands.

The hook scripts are the same for every workspace in a repository. The git config says which workspace gates which
branch, and at which stage.
"""

from pathlib import Path

from evalgate.features.gate.views import HookView
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.verdict import Stage
from evalgate.shared.watch_advice import describe_missing_watch, list_unwatched_rulesets, suggest_watch_line
from evalgate.store import hooks
from evalgate.store.formats.entry import display_path
from evalgate.store.git import Repository
from evalgate.store.merge_state import mark_merge_in_progress
from evalgate.store.workspace import Workspace

_FAST_FORWARD_NOTICE = (
    "A fast-forward runs no hook, so merges into {} now make a merge commit. Squash with `git merge --squash --ff`, "
    "and catch up with `git pull --ff-only`, which is not gated."
)


def install(branch: str | None = None, stage: Stage = Stage.MERGE, *, workspace: Path | str = ".") -> HookView:
    """Make git run this workspace's gate before each merge into a branch, by default the current one.

    Raises InputError if there is no branch to guard, or a hook cannot hold the workspace's path.
    """
    opened_workspace = Workspace.find(workspace)
    repository, folder = _locate_in_repository(opened_workspace)
    current_branch = hooks.current_branch(repository)
    if branch is None:
        branch = current_branch
    if not branch:
        raise InputError("no branch is checked out. Name the one that merges go into with --branch.")
    if branch != current_branch:
        _require_local_branch(repository, branch)
    if "\n" in folder:
        raise InputError("the workspace's path contains a line break, which a hook cannot read. Rename the folder.")

    scripts = hooks.list_hook_scripts(repository)
    for script in scripts:
        script.require_installable()
    file_actions = {}
    for script in scripts:
        script.install()
        file_actions[display_path(script.path)] = "written"
        if script.backup_path.exists():
            file_actions[display_path(script.backup_path)] = "kept"
    settings = hooks.HookSettings(repository)
    settings.set_gates(branch, settings.gates(branch) | {folder: stage})

    notices = []
    if f"branch.{branch}.mergeOptions" in settings.changed:
        notices.append(_FAST_FORWARD_NOTICE.format(branch))
    if any(hooks.is_in_worktree(repository, script) for script in scripts):
        notices.append("core.hooksPath is in the work tree. Commit the hooks, or install again for each new worktree.")
    if not (opened_workspace.runs / "release.yaml").is_file():
        notices.append("No merge passes until a release is named: `evalgate accept`.")
    unwatched_rulesets = list_unwatched_rulesets(opened_workspace)
    if unwatched_rulesets:
        notices.append(describe_missing_watch(unwatched_rulesets, suggest_watch_line(opened_workspace)))
    return HookView(folder, _find_gated_branches(settings, folder), file_actions, settings.changed, notices)


def uninstall(*, workspace: Path | str = ".") -> HookView:
    """Stop this workspace from gating any branch. The scripts are removed once no workspace uses them."""
    repository, folder = _locate_in_repository(Workspace.find(workspace))
    settings = hooks.HookSettings(repository)
    for branch in _find_gated_branches(settings, folder):
        other_gates = {other: stage for other, stage in settings.gates(branch).items() if other != folder}
        settings.set_gates(branch, other_gates)
    other_folders = sorted({other for branch in settings.gated_branches() for other in settings.gates(branch)})
    if other_folders:
        notice = f"The hooks stay, for the workspace in {', '.join(other_folders)}."
        return HookView(folder, gated={}, files={}, config=settings.changed, notices=[notice])

    file_actions = {}
    notices = []
    for script in hooks.list_hook_scripts(repository):
        if not script.is_installed:
            continue
        if hooks.is_in_git_folder(repository, script) or hooks.is_in_worktree(repository, script):
            file_actions[display_path(script.path)] = "restored" if script.backup_path.exists() else "removed"
            script.remove()
        else:
            undo = f"move {script.backup_path.name} over it" if script.backup_path.exists() else "delete it"
            notices.append(f"{script.path} stays, since other repositories may use it. If none does, {undo}.")
    return HookView(folder, gated={}, files=file_actions, config=settings.changed, notices=notices)


def should_run_gate(hook: str, branch: str | None) -> bool:
    """Return whether git is about to finish a merge into the branch, or with None into any branch.

    A hook manager, such as pre-commit, calls its hooks on every commit, and `hook run` asks this to skip the others.
    Raises InputError for an unknown hook.
    """
    if hook not in hooks.HOOKS:
        raise InputError(f"evalgate has no hook `{hook}`. {suggest_known_word(hook, hooks.HOOKS)}")
    repository = Repository.containing(Path())
    if hook == "pre-commit" and not hooks.is_merge_in_progress(repository):
        return False
    if branch in (None, hooks.current_branch(repository)):
        return True
    # A misspelt name would let every merge through, so the branch must exist here or on a remote.
    if branch not in _list_branches(repository, "refs/remotes", strip_parts=3):
        _require_local_branch(repository, branch)
    return False


def keep_merge_state(hook: str) -> None:
    """Make sure that the commit which finishes this merge is gated too, even if git is killed during the hook."""
    if hook == "pre-merge-commit":
        mark_merge_in_progress(Repository.containing(Path()))


def _locate_in_repository(workspace: Workspace) -> tuple[Repository, str]:
    """Return the repository around a workspace, and the workspace's folder from the top of it."""
    repository = Repository.containing(workspace.root)
    return repository, workspace.root.relative_to(repository.top).as_posix()


def _find_gated_branches(settings: hooks.HookSettings, folder: str) -> dict[str, str]:
    """Return each branch that the workspace in this folder gates, with its stage."""
    stages = {branch: settings.gates(branch).get(folder) for branch in settings.gated_branches()}
    return {branch: stage for branch, stage in stages.items() if stage}


def _list_branches(repository: Repository, prefix: str, strip_parts: int) -> list[str]:
    """Return the names of the refs under a prefix, each without its first `strip_parts` parts."""
    return (repository.run_git("for-each-ref", f"--format=%(refname:lstrip={strip_parts})", prefix) or "").split()


def _require_local_branch(repository: Repository, branch: str | None) -> None:
    local_branches = _list_branches(repository, "refs/heads", strip_parts=2)
    if branch not in local_branches:
        raise InputError(f"there is no branch `{branch}`. {suggest_known_word(branch, local_branches)}")
