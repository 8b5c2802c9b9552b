"""Finds the baseline that a run is compared with when the user names none.

That is the run which `evalgate accept` last made the suite's release. A suite that never used `accept` has none.
"""

from evalgate.model.labels import Acceptance
from evalgate.store import evidence
from evalgate.store.fact_cache import FactCache
from evalgate.store.releases import read_releases
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace


def find_accepted_baseline(workspace: Workspace, run: str) -> str | None:
    """Return the name of the accepted run that came before this one, or None if there is none."""
    header = read_unverified_header(workspace, run)
    release = read_releases(workspace).get(header.suite) if header else None
    if not header or not release:
        return None
    existing_runs = workspace.run_names()
    for name in (release.candidate, release.baseline):
        if name is None or name == run or name not in existing_runs:
            continue
        earlier = read_unverified_header(workspace, name)
        if earlier and earlier.created < header.created and was_accepted(workspace, name):
            return name
    return None


def was_accepted(workspace: Workspace, run: str) -> bool:
    """Return whether `evalgate accept` was used on this run."""
    files = evidence.open_run_files(workspace, run, FactCache())
    return any(isinstance(record, Acceptance) for file in files for record in file.general_records)
