"""Starts a workspace: a small one to edit, or a worked example."""

from pathlib import Path

from evalgate.features.onboarding.github import with_workflow
from evalgate.features.onboarding.schemas import schema_files
from evalgate.model.errors import InputError
from evalgate.shared.phrases import command
from evalgate.shared.progress import Progress, silent
from evalgate.shared.views import FilesView
from evalgate.store.scaffold import STARTER, add_files, read_files
from evalgate.store.workspace import Workspace


def init(folder: Path, example: str | None = None, github: str | None = None, progress: Progress = silent) -> FilesView:
    """Never replaces a file. `github` is where a workflow is to take evalgate from."""
    if github is not None and not example and (root := _workspace_around(folder)):
        return with_workflow(root, {}, github, [])
    if example:
        from evalgate.features.onboarding.example import example_files

        files, steps = example_files(example, folder, progress)
    else:
        files = read_files(STARTER, "*/starter.*")
        run = command("run", "starter", "--name", "first", "--outputs", "answers/starter.jsonl", "--synthetic")
        steps = [run, command("gate", "first")]
    if github is not None:
        return with_workflow(folder.resolve(), files | schema_files(), github, steps)
    return FilesView(str(folder), add_files(folder, files | schema_files()), next=steps)


def _workspace_around(folder: Path) -> Path | None:
    try:
        return Workspace.find(folder).root
    except InputError:
        return None
