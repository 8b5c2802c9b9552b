"""Writes a GitHub workflow that gates pull requests, and a suggested CODEOWNERS, for `evalgate init --github`."""

import json
import re
from pathlib import Path
from string import Template

from evalgate.model.errors import InputError
from evalgate.shared.views import FilesView
from evalgate.store.formats.entry import display_path
from evalgate.store.git import Repository
from evalgate.store.scaffold import STARTER_FOLDER, add_files, read_files

_ACTION_FOLDER = ".github/actions/gate"
"""Where the gate action is, within evalgate's source."""
_RELEASE_FILE = "runs/release.yaml"

# A repository on GitHub and a ref, such as "acme/evalgate@v1.2".
_REMOTE_SOURCE = re.compile(r"(?P<repository>\w[\w.-]*/[\w.-]+)@(?P<ref>[\w./+-]+)", re.ASCII)
# A folder of the user's repository, such as "." or "./vendor/evalgate". No part of it may be "..".
_LOCAL_SOURCE = re.compile(r"\.(/[\w-][\w.-]*|/\.\w[\w.-]*)*/?", re.ASCII)
# A character that needs a backslash in a CODEOWNERS pattern.
_CODEOWNERS_SPECIAL = re.compile(r"[ *?\[\]\\]")


def add_github_workflow(
    workspace_root: Path, workspace_files: dict[str, bytes], action_source: str, next_commands: list[str]
) -> FilesView:
    """Write the workflow and the CODEOWNERS suggestion at the top of the repository, where GitHub looks for them.

    `workspace_files` are the files of a new workspace, by their paths in it. They are written in the same step, so that
    a clash with an existing file leaves nothing behind. `action_source` is where the workflow takes evalgate from:
    OWNER/REPO@REF or ./FOLDER. `next_commands` are passed on as suggestions to the user.

    Raises InputError if the workspace's path cannot be written safely in a workflow.
    """
    repository_root = Repository.containing(workspace_root).top
    folders = workspace_root.relative_to(repository_root).parts
    prefix = "".join(f"{folder}/" for folder in folders)
    if "${{" in prefix or not prefix.isprintable():
        raise InputError(
            "the workspace's path has characters with a special meaning in a GitHub workflow. Rename the folder."
        )
    workflow_name = "-".join(["evalgate", *re.findall(r"\w+", prefix)])
    template_values = {
        "name": workflow_name,
        "action": _resolve_action(action_source, repository_root),
        "submodules": json.dumps(action_source.startswith(".")),
        "workspace": json.dumps("/".join(folders) or ".", ensure_ascii=False),
        "prefix": _CODEOWNERS_SPECIAL.sub(r"\\\g<0>", prefix),
    }
    codeowners_path = f".github/CODEOWNERS.{workflow_name}"
    destinations = {"workflow.yml": f".github/workflows/{workflow_name}.yml", "CODEOWNERS": codeowners_path}

    files = {prefix + path: content for path, content in workspace_files.items()}
    for name, template in read_files(STARTER_FOLDER / "git", *destinations).items():
        files[destinations[name]] = Template(template.decode()).substitute(template_values).encode()

    notices = [
        f"GitHub does not read {codeowners_path}. Name the owners in it, and move its lines to CODEOWNERS.",
        f"In the target branch's protection, require the check `{workflow_name}`, an up-to-date branch, "
        "and the owners' review.",
    ]
    if _RELEASE_FILE not in workspace_files and not (workspace_root / _RELEASE_FILE).is_file():
        notices.append("The check fails until a release is named: `evalgate accept`.")
    return FilesView(display_path(repository_root), add_files(repository_root, files), notices, next_commands)


def _resolve_action(source: str, repository_root: Path) -> str:
    """Return the `uses:` value with which the workflow runs the gate action from `source`."""
    remote = _REMOTE_SOURCE.fullmatch(source)
    if remote:
        return f"{remote['repository']}/{_ACTION_FOLDER}@{remote['ref']}"
    if not _LOCAL_SOURCE.fullmatch(source):
        raise InputError(
            "--github needs to know where evalgate's source is. Give OWNER/REPO@REF for your copy on GitHub, "
            "or ./FOLDER for a copy or a submodule in this repository."
        )
    if not (repository_root / source / _ACTION_FOLDER / "action.yml").is_file():
        raise InputError(
            f"{source} holds no {_ACTION_FOLDER}/action.yml. Name evalgate's folder, from the repository's top."
        )
    return f"{source.rstrip('/')}/{_ACTION_FOLDER}"
