"""Starts a workspace: a small one to edit, or a worked example."""

from pathlib import Path

from evalgate.model.errors import InputError, suggest
from evalgate.report.views import FilesView
from evalgate.report.words import command
from evalgate.store import hashed
from evalgate.store.runs import open_run, peek
from evalgate.store.scaffold import EXAMPLES, STARTER, add_files, read_files
from evalgate.store.workspace import Workspace
from evalgate.workflows.init_github import with_workflow
from evalgate.workflows.schemas import schema_files


def init(folder: Path, example: str | None = None, github: str | None = None) -> FilesView:
    """Never replaces a file. `github` is where a workflow is to take evalgate from."""
    if github is not None and not example and (root := _workspace_around(folder)):
        return with_workflow(root, {}, github, [])
    if example:
        files, runs = _example(example)
        steps = [command("gate", runs[-1], "--baseline", runs[0]), command("check", runs[0])]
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


def _example(name: str) -> tuple[dict[str, bytes], list[str]]:
    examples = Workspace(EXAMPLES)
    if name not in examples.suites():
        raise InputError(f"there is no example `{name}`. {suggest(name, examples.suites())}")
    patterns = [f"cases/{name}/*", f"rulesets/{name}.*", f"sources/{name}.*", "r*s/.gitattributes"]
    runs = [run for run in examples.run_names() if (header := peek(examples, run)) and header.suite == name]
    for run in runs:
        pinned = (hashed.pinned_path(examples, d) for d in open_run(examples, run).header.inputs.written().values())
        patterns += [f"runs/{run}/*", f"reviews/{run}/*", *(f"runs/_inputs/{path.name}" for path in pinned)]
    return read_files(EXAMPLES, *patterns), runs
