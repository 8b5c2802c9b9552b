"""Deletes finished runs, with the stored copies of cases, sources and rulesets (*pinned inputs*) that only they used.

An interruption at any step leaves the evidence valid. A run first moves to a trash folder, in one rename. Its header
stays there until its inputs are dealt with, so that the next deletion finishes what an interrupted one began. Call
these functions under `drafts.lock_runs_folder`.
"""

import re
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from evalgate.store import integrity, pinned_texts, scratch_runs
from evalgate.store.drafts import draft_lock_file
from evalgate.store.files import list_visible
from evalgate.store.runs import HEADER_FILE
from evalgate.store.workspace import Workspace
from evalgate.store.writing import rename_durably, write_file

_DIGEST = re.compile(rb"sha256:[0-9a-f]{64}")


def move_evidence(workspace: Workspace, runs: Sequence[str], target_run: str) -> None:
    """Move every record under `reviews/` of these runs into one file of the target run. No record changes."""
    folders = [workspace.reviews / run for run in runs]
    files = [path for folder in folders for path in list_visible(folder)]
    lines = list(dict.fromkeys(line.rstrip() + b"\n" for path in files for line in path.read_bytes().splitlines()))
    if lines:
        file_name = integrity.digest_lines(lines).removeprefix("sha256:") + ".jsonl"
        write_file(workspace.reviews / target_run / file_name, lines)
    for folder in folders:
        if folder.is_dir():
            shutil.rmtree(folder)


def delete_runs(workspace: Workspace, runs: Sequence[str], tracked_files: Collection[Path]) -> None:
    """Delete runs that have no folder under `reviews/`, and each of their inputs that is untracked and unused."""
    trash = workspace.drafts / ".trash"
    trash.mkdir(exist_ok=True)
    for name in runs:
        rename_durably(workspace.run_folder(name), trash / name)
        scratch_runs.unmark(workspace, name)
        draft_lock_file(workspace, name).unlink(missing_ok=True)

    headers = trash.glob(f"*/{HEADER_FILE}")
    digests = {digest for path in headers for digest in _DIGEST.findall(path.read_bytes())}
    unused = {digest.decode() for digest in _select_unused(workspace, digests)}
    doomed = {digest for digest in unused if integrity.pinned_path(workspace, digest) not in tracked_files}
    # The texts go first, since only the files that refer to them tell which they are.
    for digest in [*_select_unused_texts(workspace, doomed), *doomed]:
        path = integrity.pinned_path(workspace, digest)
        if path not in tracked_files:
            path.unlink(missing_ok=True)
    shutil.rmtree(trash)


def _select_unused_texts(workspace: Workspace, doomed: set[str]) -> set[str]:
    """Return the digests of the documents' texts that no pinned input but the doomed ones refers to."""
    texts = {text for digest in doomed for text in pinned_texts.list_text_digests(workspace, digest)}
    if not texts:
        return texts
    staying = {f"sha256:{path.stem}" for path in list_visible(workspace.inputs)} - doomed - texts
    return texts.difference(*(pinned_texts.list_text_digests(workspace, digest) for digest in staying))


def _select_unused(workspace: Workspace, digests: set[bytes]) -> set[bytes]:
    """Return the digests that no run, finished or not, and no record under `reviews/` mentions."""
    unused = {digest for digest in digests if integrity.pinned_path(workspace, digest.decode()).exists()}
    referrers = [
        *workspace.runs.glob(f"*/{HEADER_FILE}"),
        *workspace.drafts.glob(f"*/{HEADER_FILE}"),
        *workspace.reviews.glob("*/*.jsonl"),
    ]
    for path in referrers:
        if not unused:
            break
        content = path.read_bytes()
        unused = {digest for digest in unused if digest not in content}
    return unused
