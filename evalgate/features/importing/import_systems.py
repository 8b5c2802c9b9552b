"""Works out where the system files of an import go. A file that exists is never replaced."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalgate.store.formats.case_writing import render_yaml
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.system_files import list_system_files
from evalgate.store.workspace import Workspace

_HEADER = "# Imported. Edit it freely: no import replaces it.\n"


@dataclass
class SystemsPlan:
    """The system files that an import is about to write."""

    files: dict[Path, bytes] = field(default_factory=dict)
    usable: list[Path] = field(default_factory=list)
    """The files that hold the imported systems, whether they are new or not."""
    notices: list[str] = field(default_factory=list)


def plan_systems(workspace: Workspace, suite: str, systems: list[dict[str, Any]]) -> SystemsPlan:
    """Give each system a file, unless one holds it already: `system.yaml` if it is the only one, or one in systems/."""
    plan = SystemsPlan()
    if not systems:
        return plan
    existing = {path: read_yaml(path, []).value for path in list_system_files(workspace)}
    for number, keys in enumerate(systems, 1):
        same = [path for path, written in existing.items() if written == keys]
        if same:
            plan.usable.append(same[0])
            continue
        path = workspace.root / "systems" / (f"{suite}-{number}.yaml" if len(systems) > 1 else f"{suite}.yaml")
        if len(systems) == 1 and not existing:
            path = workspace.root / "system.yaml"
        if path.exists():
            plan.notices.append(
                f"{display_path(path)} differs from the config's prompt and provider, and stays as it is. "
                "To have it written again, delete it and import again."
            )
        else:
            plan.files[path] = (_HEADER + render_yaml(keys)).encode()
            plan.usable.append(path)
    return plan
