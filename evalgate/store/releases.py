"""Reads and edits `runs/release.yaml`."""

import io
from dataclasses import replace
from functools import partial
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from evalgate.model.errors import Fault, InputError
from evalgate.model.release import Release
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.text_file import read_text
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_HEADER = "# What a merge would release, for each suite. `evalgate release RUN` edits this file.\n"


def release_file(workspace: Workspace) -> Path:
    return workspace.runs / "release.yaml"


def read_releases(workspace: Workspace) -> dict[str, Release]:
    """Nothing where there is no such file."""
    if not (path := release_file(workspace)).is_file():
        return {}
    faults: list[Fault] = []
    whole = read_yaml(path, faults)
    if not isinstance(listed := whole.value or {}, dict):
        raise InputError(whole.fault("must map each suite to `{candidate: RUN, baseline: RUN}`."))
    found = {
        suite: replace(whole, value=value, locate=partial(_line, whole, suite)).to(Release, faults)
        for suite, value in sorted(listed.items())
    }
    if faults:
        raise InputError(*faults)
    return {suite: release for suite, release in found.items() if release}


def write_release(workspace: Workspace, suite: str, release: Release) -> None:
    """Keeps the other suites' entries, and the comments."""
    path, yaml, text = release_file(workspace), YAML(), io.StringIO()
    listed = yaml.load(read_text(path)) if path.is_file() else None
    if not listed:
        listed = CommentedMap()
        text.write(_HEADER)
    listed[suite] = release.written()
    yaml.dump(listed, text)
    write_file(path, [text.getvalue().encode()])


def _line(whole: Entry, suite: str, path: tuple[str | int, ...]) -> int:
    return whole.fault("", suite, *path).line or whole.line
