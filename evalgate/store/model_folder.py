"""A local judge's model, where the ruleset gives it as a folder."""

from pathlib import Path

from evalgate.model import canonical
from evalgate.store.hashed import sha256
from evalgate.store.workspace import Workspace, visible


def model_folder(workspace: Workspace, name: str) -> Path | None:
    """A relative path starts at the workspace, wherever the command is typed."""
    folder = workspace.root / name
    return folder if folder.is_dir() else None


def folder_digest(folder: Path) -> str:
    """Of the weights, the configuration, the tokenizer and whatever else lies beside them."""
    return canonical.digest(canonical.line({path.name: sha256(path) for path in visible(folder) if path.is_file()}))
