"""The releases that `runs/release.yaml` names. Nothing is decided."""

from pathlib import Path

from evalgate.features.gate.views import ReleaseView
from evalgate.store.releases import read_releases
from evalgate.store.workspace import Workspace


def list_releases(workspace: Path | str = ".") -> list[ReleaseView]:
    named = read_releases(Workspace.find(workspace))
    return [ReleaseView(suite, release.candidate, release.baseline) for suite, release in named.items()]
