"""Creates the files of a new workspace, for `evalgate init`.

A workspace is the folder that holds a team's cases, rulesets and runs. A new one is either a small starter to edit or
a worked example.
"""

from pathlib import Path

from evalgate.features.onboarding.github import add_github_workflow
from evalgate.features.onboarding.schemas import build_schema_files
from evalgate.model.errors import InputError
from evalgate.shared.phrases import format_command
from evalgate.shared.progress import Progress, no_progress
from evalgate.shared.views import FilesView
from evalgate.store.scaffold import STARTER_FOLDER, add_files, read_files
from evalgate.store.workspace import Workspace


def init_workspace(
    folder: Path, example: str | None = None, action_source: str | None = None, progress: Progress = no_progress
) -> FilesView:
    """Write the starter, or the worked example named `example`, into `folder`. No file is ever replaced.

    With `action_source`, also write a GitHub workflow that takes evalgate from there (OWNER/REPO@REF or ./FOLDER).
    If `folder` is already in a workspace and no example is named, only the GitHub files are written.
    """
    if action_source is not None and not example:
        existing_root = _find_workspace_root(folder)
        if existing_root:
            return add_github_workflow(existing_root, {}, action_source, [])

    if example:
        from evalgate.features.onboarding.example import build_example  # Slow to import: it loads most features.

        files, next_commands = build_example(example, folder, progress)
    else:
        files = read_files(STARTER_FOLDER, "*/starter.*")
        next_commands = [
            format_command("run", "starter", "--name", "first", "--outputs", "answers/starter.jsonl", "--synthetic"),
            format_command("gate", "first"),
        ]
    files |= build_schema_files()
    if action_source is not None:
        return add_github_workflow(folder.resolve(), files, action_source, next_commands)
    return FilesView(str(folder), add_files(folder, files), next=next_commands)


def _find_workspace_root(folder: Path) -> Path | None:
    """Return the root of the workspace that contains `folder`, or None if there is none."""
    try:
        return Workspace.find(folder).root
    except InputError:
        return None
