"""Creates the files of a new workspace, for `evalgate init`.

A workspace is the folder that holds a team's cases, rulesets and runs. A new one is either a small starter to edit or
a worked example.
"""

from dataclasses import replace
from pathlib import Path

from evalgate.features.onboarding import starter_rules
from evalgate.features.onboarding.github import add_github_workflow
from evalgate.features.onboarding.schemas import build_schema_files
from evalgate.features.testing.defaults import suggest_test_command
from evalgate.model.errors import InputError
from evalgate.model.judge_policy import JudgePolicy
from evalgate.shared.progress import Progress, no_progress
from evalgate.shared.views import FilesView
from evalgate.store.scaffold import STARTER_FOLDER, add_files, read_files
from evalgate.store.system_files import list_system_files
from evalgate.store.workspace import Workspace

_RULESET_FILE = "rulesets/starter.yaml"


def init_workspace(
    folder: Path,
    example: str | None = None,
    action_source: str | None = None,
    progress: Progress = no_progress,
    judge: JudgePolicy | None = None,
) -> FilesView:
    """Write the starter, or the worked example named `example`, into `folder`. No file is ever replaced.

    With `action_source`, also write a GitHub workflow that takes evalgate from there (OWNER/REPO@REF or ./FOLDER).
    If `folder` is already in a workspace and no example is named, only the GitHub files are written.
    """
    existing_root = _find_workspace_root(folder)
    if judge and existing_root and (action_source is not None or existing_root == folder.resolve()):
        raise starter_rules.existing_ruleset_error("the workspace's ruleset")
    if existing_root and action_source is not None and not example:
        return add_github_workflow(existing_root, {}, action_source, [])

    notices = []
    if example:
        from evalgate.features.onboarding.example import build_example  # Slow to import: it loads most features.

        files, next_commands = build_example(example, folder, progress)
    else:
        files = read_files(STARTER_FOLDER, "*/starter.*")
        ruleset = starter_rules.fill_ruleset(files[_RULESET_FILE], (), judge)
        files[_RULESET_FILE], watch_notice = starter_rules.add_watch(
            ruleset, _RULESET_FILE, Workspace(folder.resolve())
        )
        notices.append(watch_notice)
        files |= _build_stand_in_system(folder)
        if judge:
            notices.append(starter_rules.describe_judge(judge, _RULESET_FILE))
        next_commands = [suggest_test_command(Workspace(folder.resolve()), "starter")]
    files |= build_schema_files()
    if action_source is not None:
        view = add_github_workflow(folder.resolve(), files, action_source, next_commands)
        return replace(view, notices=[*notices, *view.notices])
    return FilesView(str(folder), add_files(folder, files), notices, next_commands)


def _build_stand_in_system(folder: Path) -> dict[str, bytes]:
    """Return a bot that answers the starter's cases and a `system.yaml` that calls it, unless a system is described."""
    if list_system_files(Workspace(folder)):
        return {}
    templates = read_files(STARTER_FOLDER / "bot", "*")
    return {name.removesuffix(".txt"): content for name, content in templates.items()}


def _find_workspace_root(folder: Path) -> Path | None:
    """Return the root of the workspace that contains `folder`, or None if there is none."""
    try:
        return Workspace.find(folder).root
    except InputError:
        return None
