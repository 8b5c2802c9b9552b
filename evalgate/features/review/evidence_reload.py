"""Reads a suite's evidence again during a review, parsing only the files that are new.

Every file is still checked against its hash, since a damaged one might hold a rejection.
"""

from pathlib import Path

from evalgate.features.review.suite_evidence import SuiteEvidence, load_suite_evidence
from evalgate.store import evidence, integrity
from evalgate.store.files import list_visible
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace


def reload_suite_evidence(workspace: Workspace, suite: str, known: SuiteEvidence) -> SuiteEvidence:
    """Return the suite's evidence as it is now, which is `known` itself if nothing has changed.

    Raises EvidenceError if a file is damaged.
    """
    if any(integrity.find_hash_errors(path, path.stem) for path in known.files):
        return load_suite_evidence(workspace, suite)
    added = {}
    for folder in filter(Path.is_dir, list_visible(workspace.reviews)):
        new_paths = [path for path in list_visible(folder) if path not in known.files]
        if new_paths and not _is_of_another_suite(workspace, folder.name, suite):
            for path in new_paths:
                added[path] = evidence.open_file(path, known.facts)
                added[path].keep_suite(suite)
    if not added:
        return known
    return SuiteEvidence(dict(sorted((known.files | added).items())), known.facts)


def _is_of_another_suite(workspace: Workspace, run: str, suite: str) -> bool:
    header = read_unverified_header(workspace, run) if run in workspace.run_names() else None
    return header is not None and header.suite != suite
