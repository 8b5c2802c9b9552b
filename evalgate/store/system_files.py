"""Where a workspace keeps the files that describe its systems."""

from pathlib import Path

from evalgate.store.workspace import YAML_SUFFIXES, Workspace, visible


def system_files(workspace: Workspace) -> list[Path]:
    """`system.yaml`, and those in `systems/`."""
    found = [path for path in visible(workspace.root) if path.stem == "system"] + visible(workspace.root / "systems")
    return [path for path in found if path.suffix.lower() in YAML_SUFFIXES]
