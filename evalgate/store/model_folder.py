"""Finds and hashes the folder of a model that runs on this machine as a judge, where the ruleset names a folder."""

from pathlib import Path

from evalgate.model import canonical
from evalgate.store.files import list_visible
from evalgate.store.integrity import file_sha256
from evalgate.store.workspace import Workspace


def find_model_folder(workspace: Workspace, name: str) -> Path | None:
    """Return the folder that a model's name refers to, or None. A relative path starts at the workspace's root."""
    folder = workspace.root / name
    return folder if folder.is_dir() else None


def folder_digest(folder: Path) -> str:
    """Return one digest of the files directly in a folder: the weights, configuration, tokenizer and any others."""
    hashes = {path.name: file_sha256(path) for path in list_visible(folder) if path.is_file()}
    return canonical.digest(canonical.to_line(hashes))
