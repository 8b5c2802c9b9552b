"""Keeps a run's results under a changed ruleset in `.evalgate_cache/results/`, so that a review starts quickly.

A run's stored results are of the ruleset that it was made with. Under any other, every answer has to be checked again,
which takes seconds. The gate, which usually comes first, leaves its results here. Only a review screen reads them.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from evalgate.decision.run_results import RunResults, build_run_results
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import EvidenceError
from evalgate.model.result import CaseResult, Status
from evalgate.model.ruleset import Ruleset
from evalgate.model.version import VERSION
from evalgate.shared.evaluating import current_revisions, has_current_revisions, load_run_results, recompute_results
from evalgate.shared.progress import Progress
from evalgate.store.result_lines import ResultSerialiser
from evalgate.store.runs import StoredRun
from evalgate.store.writing import prepare_ignored_folder, write_file

_MAX_CACHED_CASES = 20_000
_MAX_CACHED_RUNS = 8


def load_results(run: StoredRun, ruleset: Ruleset, progress: Progress, from_cache: bool) -> RunResults:
    """Return a run's results under the ruleset. Those that had to be computed are left in the cache.

    With `from_cache`, they are taken from there if they can be.
    """
    path = _find_cache_file(run, ruleset)
    if not path or (not from_cache and _is_cached(path)):
        return load_run_results(run, ruleset, progress)
    is_partial = bool(run.header.partial)
    if from_cache:
        with suppress(OSError, EvidenceError):  # A file that is missing or damaged is written anew.
            return build_run_results(ruleset, run.cases_with_results(path), is_partial)

    lines: list[bytes] = []
    serialiser = ResultSerialiser()

    def check_and_keep() -> Iterator[tuple[Case, bytes, CaseResult]]:
        for case, line, result in recompute_results(run, ruleset):
            lines.append(serialiser.serialise(result))
            yield case, line, result

    checked = progress(check_and_keep(), f"Checking {run.header.name}", run.header.cases)
    results = build_run_results(ruleset, checked, is_partial)
    if not any(status is Status.ERROR for _, _, status in results.tally):  # A check may break only this once.
        _write(path, lines)
    return results


def _find_cache_file(run: StoredRun, ruleset: Ruleset) -> Path | None:
    """Return the file for these results, named by all that they depend on, or None if they are not to be cached."""
    has_stored_results = ruleset.digest == run.header.inputs.ruleset and has_current_revisions(run.header)
    if has_stored_results or run.header.cases > _MAX_CACHED_CASES:
        return None
    revisions = current_revisions(ruleset, run)
    # Only a built-in check has a number. A plugin has its package's version, under which its code may still change.
    if not all(revision.isdigit() for revision in revisions.values()):
        return None
    key = canonical.digest(canonical.to_line([VERSION, run.digest, ruleset.digest, revisions]))
    return run.workspace.cache / "results" / f"{key.removeprefix('sha256:')}.jsonl"


def _write(path: Path, lines: list[bytes]) -> None:
    """Write one file, and delete the oldest ones. A failure is ignored, so a read-only workspace is only slower."""
    with suppress(OSError):
        prepare_ignored_folder(path.parent.parent)
        write_file(path, lines)
        oldest_first = sorted(path.parent.glob("*.jsonl"), key=lambda file: file.stat().st_mtime)
        for old in oldest_first[:-_MAX_CACHED_RUNS]:
            old.unlink()


def _is_cached(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # The cache may belong to another user.
        return False
