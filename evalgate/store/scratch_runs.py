"""Keeps track of *scratch runs*, which `evalgate test` named itself and may delete, and of the tests in progress.

A scratch run is an ordinary run, plus a marker file in `runs/_unfinished/.tests/`, which git ignores. So a run that
came from another machine is never one, and losing a marker only means that its run is kept. The marker is empty until
the test ends. Then it holds the hash of the run's SHA256SUMS, so that it cannot pass for another run of the same name.
"""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evalgate.model.errors import InputError
from evalgate.store.drafts import lock_runs_folder
from evalgate.store.files import list_visible
from evalgate.store.integrity import file_sha256
from evalgate.store.runs import CHECKSUMS_FILE
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_NAME_CHARACTERS = "23456789abcdefghjkmnpqrstuvwxyz"
"""Digits and letters, without those that look alike."""
_NAME_LENGTH = 7


def generate_name() -> str:
    """Return a name such as `test-k3f9x2a`. It is one of 27 billion, so that two branches do not choose the same."""
    return "test-" + "".join(secrets.choice(_NAME_CHARACTERS) for _ in range(_NAME_LENGTH))


def is_generated_name(name: str) -> bool:
    """Return whether a run has the kind of name that `evalgate test` gives, on any machine."""
    return re.fullmatch(f"test-[{_NAME_CHARACTERS}]{{{_NAME_LENGTH}}}", name) is not None


@contextmanager
def test_in_progress(workspace: Workspace, name: str, is_scratch: bool) -> Iterator[set[str]]:
    """Show other processes that a test is making this run. Yield the scratch runs whose tests were over before it.

    The operating system releases the lock of a process that dies.
    """
    from filelock import FileLock, Timeout

    run_folder = workspace.run_folder(name)
    marker = _marker_folder(workspace) / name
    lock = FileLock(_lock_folder(workspace) / name)
    with lock_runs_folder(workspace):
        earlier_runs = _list_marked(workspace) - list_tests_in_progress(workspace)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise InputError(f"another process is writing the run `{name}`. Wait for it.") from None
    try:
        if is_scratch:
            write_file(marker, [])
        elif not run_folder.exists():
            keep(workspace, name)
        yield earlier_runs
        if is_scratch and marker.exists():
            write_file(marker, [_hash_run(workspace, name)])
    finally:
        if name not in workspace.run_names():
            marker.unlink(missing_ok=True)
        with lock_runs_folder(workspace):
            lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)


def list_tests_in_progress(workspace: Workspace) -> set[str]:
    """Return the runs that a test is making, judging or gating now. Call it under `lock_runs_folder`."""
    from filelock import FileLock, Timeout

    names = set()
    for path in list_visible(_lock_folder(workspace)):
        try:
            with FileLock(path, timeout=0):
                pass
        except Timeout:
            names.add(path.name)
        else:
            path.unlink(missing_ok=True)  # Its process was killed.
    return names


def list_interrupted(workspace: Workspace) -> list[str]:
    """Return the scratch runs, finished or not, whose tests stopped before they gave a verdict."""
    with lock_runs_folder(workspace):
        idle = _list_marked(workspace) - list_tests_in_progress(workspace)
        return sorted(name for name in idle if not (_marker_folder(workspace) / name).read_bytes())


def is_scratch(workspace: Workspace, name: str) -> bool:
    """Return whether this is a finished run that a test named, and that nobody has asked to keep."""
    try:
        run_hash = _hash_run(workspace, name)
        return (_marker_folder(workspace) / name).read_bytes() in (b"", run_hash)
    except FileNotFoundError:
        return False


def keep(workspace: Workspace, name: str) -> None:
    """Make sure that no test deletes this run."""
    unmark(workspace, name)


def unmark(workspace: Workspace, name: str) -> None:
    """Remove the marker that makes a run a scratch run, if it has one."""
    marker = _marker_folder(workspace) / name
    if marker.exists():  # The workspace may be read-only, and then has no marker.
        marker.unlink(missing_ok=True)


def _list_marked(workspace: Workspace) -> set[str]:
    return {path.name for path in list_visible(_marker_folder(workspace))}


def _hash_run(workspace: Workspace, name: str) -> bytes:
    return file_sha256(workspace.run_folder(name) / CHECKSUMS_FILE).encode()


def _marker_folder(workspace: Workspace) -> Path:
    return workspace.drafts / ".tests"


def _lock_folder(workspace: Workspace) -> Path:
    return workspace.drafts / ".testing"
