"""Reads and edits `runs/release.yaml`, which names each suite's candidate run and the baseline to compare it with."""

import io
from dataclasses import replace
from functools import partial
from pathlib import Path

from evalgate.model.errors import InputError, InputProblem
from evalgate.model.record import KeyPath
from evalgate.model.release import Release
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.text_file import read_text
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_HEADER = "# What a merge would release, for each suite. `evalgate accept` and `evalgate release` edit this file.\n"


def release_file(workspace: Workspace) -> Path:
    """Return the path of the workspace's `release.yaml`, which need not exist."""
    return workspace.runs / "release.yaml"


def read_releases(workspace: Workspace) -> dict[str, Release]:
    """Return each suite's release, or none if there is no such file. Raises InputError if the file is invalid."""
    path = release_file(workspace)
    if not path.is_file():
        return {}
    errors: list[InputProblem] = []
    document = read_yaml(path, errors)
    values_by_suite = document.value or {}
    if not isinstance(values_by_suite, dict):
        raise InputError(document.error_at("must map each suite to `{candidate: RUN, baseline: RUN}`."))
    releases = {}
    for suite, value in sorted(values_by_suite.items()):
        entry = replace(document, value=value, locate=partial(_find_line_in_suite, document, suite))
        release = entry.validate_as(Release, errors)
        if release:
            releases[suite] = release
    if errors:
        raise InputError(*errors)
    return releases


def write_release(workspace: Workspace, suite: str, release: Release) -> None:
    """Set one suite's release. The other suites' entries and the file's comments are kept."""
    from ruamel.yaml import YAML  # It keeps comments, but is slow to import and is not needed for reading.
    from ruamel.yaml.comments import CommentedMap

    path = release_file(workspace)
    yaml = YAML()
    text = io.StringIO()
    document = yaml.load(read_text(path)) if path.is_file() else None
    if not document:
        document = CommentedMap()
        text.write(_HEADER)
    document[suite] = release.dump_written_keys()
    yaml.dump(document, text)
    write_file(path, [text.getvalue().encode()])


def _find_line_in_suite(document: Entry, suite: str, key_path: KeyPath) -> int:
    return document.line_of((suite, *key_path))
