"""Lists the releases that `runs/release.yaml` names, for the web workbench. It does not run the gate on them."""

from pathlib import Path

from evalgate.features.gate.views import ReleaseView
from evalgate.store.releases import read_releases
from evalgate.store.workspace import Workspace


def list_releases(workspace: Path | str = ".") -> list[ReleaseView]:
    """Return each suite's candidate run and its baseline."""
    releases = read_releases(Workspace.find(workspace))
    return [ReleaseView(suite, release.candidate, release.baseline) for suite, release in releases.items()]
