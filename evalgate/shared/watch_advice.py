"""Suggests which files a ruleset should list under `watch`, for `init`, `accept` and `hook install`.

The watched files make up the system under test. Without them, the gate cannot tell that the system changed since a run.
"""

import glob
import json
import os
import shlex
from pathlib import Path

from evalgate.model.errors import InputError
from evalgate.model.run import Origin
from evalgate.shared.phrases import list_some
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.system_files import list_system_files
from evalgate.store.workspace import Workspace

EXAMPLE_WATCH_LINE = "watch: [app/, prompts/]"


def suggest_watch_line(workspace: Workspace) -> str | None:
    """Return a `watch` line with the workspace's only system file and the code that it runs, if that code is here."""
    system_files = list_system_files(workspace)
    if len(system_files) != 1:
        return None
    [system_file] = system_files
    return _build_watch_line(workspace, _read_keys(system_file), system_file)


def suggest_watch_line_for_run(workspace: Workspace, origin: Origin) -> str | None:
    """Return a `watch` line with the system file and the code that a run called, if that code is here."""
    if origin.file:
        system_file = workspace.root / origin.file
        return _build_watch_line(workspace, _read_keys(system_file), system_file)
    return _build_watch_line(workspace, {origin.adapter: origin.command}, system_file=None)


def list_unwatched_rulesets(workspace: Workspace) -> list[str]:
    """Return the ruleset files that list nothing under `watch`."""
    return [display_path(path) for path in workspace.ruleset_files() if not _read_keys(path).get("watch")]


def describe_missing_watch(ruleset_files: list[str], watch_line: str | None) -> str:
    """Return the notice that these rulesets watch nothing, with the line to add."""
    return (
        f"No file is watched, so a changed system can merge on an old run. List its code and prompts in "
        f"{list_some(ruleset_files)}, as in `{watch_line or EXAMPLE_WATCH_LINE}`. Then test and accept again."
    )


def _build_watch_line(workspace: Workspace, settings: dict[str, object], system_file: Path | None) -> str | None:
    """Return a `watch` line for a system with these settings, or None unless they name code in the workspace."""
    system_files = [system_file] if system_file else []
    folders = [*(path.parent for path in system_files), workspace.root]
    candidates = [
        Path(os.path.normpath(folder / name)) for name in _list_possible_code_files(settings) for folder in folders
    ]
    # Unlike Path.is_file, this does not raise on a word that is too long for a file's name.
    code_files = [path for path in candidates if path.is_relative_to(workspace.root) and os.path.isfile(path)]  # noqa: PTH113
    if not code_files:
        return None
    names = dict.fromkeys(path.relative_to(workspace.root).as_posix() for path in (*code_files, *system_files))
    return f"watch: {json.dumps([glob.escape(name) for name in names], ensure_ascii=False)}"


def _read_keys(path: Path) -> dict[str, object]:
    """Return the keys of a YAML file. One with errors has none here: the commands that need it report those."""
    try:
        value = read_yaml(path, []).value
    except InputError:
        return {}
    return value if isinstance(value, dict) else {}


def _list_possible_code_files(settings: dict[str, object]) -> list[str]:
    """Return the paths that a system's function or command may name."""
    if "python" in settings:
        module = str(settings["python"]).rpartition(":")[0]
        package = module.replace(".", "/")
        return [module, f"{package}.py", f"{package}/__init__.py"]
    try:
        words = shlex.split(str(settings.get("command", "")))
    except ValueError:
        return []
    # A script's interpreter, such as `.venv/bin/python`, may be in the workspace, but is not in git.
    has_interpreter = len(words) > 1 and Path(words[0]).parent.name in ("bin", ".bin", "Scripts")
    return words[1:] if has_interpreter else words
