"""Writes the workflow that gates a workspace's pull requests, and a suggestion for CODEOWNERS."""

import json
import re
from pathlib import Path
from string import Template

from evalgate.model.errors import InputError
from evalgate.shared.views import FilesView
from evalgate.store.formats.entry import shown
from evalgate.store.git import Repository
from evalgate.store.scaffold import STARTER, add_files, read_files

_ACTION = ".github/actions/gate"
_REMOTE = re.compile(r"(\w[\w.-]*/[\w.-]+)@([\w./+-]+)", re.ASCII)
_LOCAL = re.compile(r"\.(/[\w-][\w.-]*|/\.\w[\w.-]*)*/?", re.ASCII)


def with_workflow(root: Path, files: dict[str, bytes], source: str, steps: list[str]) -> FilesView:
    """`files` are the workspace's own, if it is new. GitHub reads workflows at the top of the repository alone."""
    top = Repository.around(root).top
    parts = root.relative_to(top).parts
    prefix = "".join(f"{part}/" for part in parts)
    if "${{" in prefix or not prefix.isprintable():
        raise InputError("a workflow would not read the workspace's path as text. Rename the folder.")
    name = "-".join(["evalgate", *re.findall(r"\w+", prefix)])
    values = {
        "name": name,
        "action": _action(source, top),
        "submodules": json.dumps(source.startswith(".")),
        "workspace": json.dumps("/".join(parts) or ".", ensure_ascii=False),
        "prefix": re.sub(r"[ *?\[\]\\]", r"\\\g<0>", prefix),
    }
    targets = {"workflow.yml": f".github/workflows/{name}.yml", "CODEOWNERS": f".github/CODEOWNERS.{name}"}
    written = {prefix + path: content for path, content in files.items()} | {
        targets[path]: Template(text.decode()).substitute(values).encode()
        for path, text in read_files(STARTER / "git", *targets).items()
    }
    notices = [
        f"GitHub does not read {targets['CODEOWNERS']}. Name the owners in it, and move its lines to CODEOWNERS.",
        f"In the target branch's protection, require the check `{name}`, an up-to-date branch, and the owners' review.",
    ]
    if "runs/release.yaml" not in files and not (root / "runs/release.yaml").is_file():
        notices.append("The check fails until a release is named: `evalgate release RUN`.")
    return FilesView(shown(top), add_files(top, written), notices, steps)


def _action(source: str, top: Path) -> str:
    if remote := _REMOTE.fullmatch(source):
        return f"{remote[1]}/{_ACTION}@{remote[2]}"
    if not _LOCAL.fullmatch(source):
        raise InputError(
            "--github takes the place of evalgate's source: OWNER/REPO@REF for your copy on GitHub, "
            "or ./FOLDER for a copy or a submodule in this repository."
        )
    if not (top / source / _ACTION / "action.yml").is_file():
        raise InputError(f"{source} holds no {_ACTION}/action.yml. Name evalgate's folder, from the repository's top.")
    return f"{source.rstrip('/')}/{_ACTION}"
