"""Lists a workspace's system files, each of which says how to call one system under test."""

from pathlib import Path

from evalgate.store.files import list_visible
from evalgate.store.workspace import YAML_SUFFIXES, Workspace


def list_system_files(workspace: Workspace) -> list[Path]:
    """Return `system.yaml` if it exists, and then the YAML files in `systems/`."""
    default_files = [path for path in list_visible(workspace.root) if path.stem == "system"]
    named_files = list_visible(workspace.root / "systems")
    return [path for path in default_files + named_files if path.suffix.lower() in YAML_SUFFIXES]
