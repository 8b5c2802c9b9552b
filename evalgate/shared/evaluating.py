"""Gets the results of a stored run under a ruleset, by reading them or by checking its answers again.

A ruleset is a suite's file of checks and limits. `check`, `compare`, `gate`, `show` and `verify` all start here. A run
stores the results that its answers had under the ruleset of that time. It also stores the *revision* of each check, a
number that is raised when the check's behaviour changes. The stored results are reused only while the ruleset and those
revisions are the same.
"""

from collections.abc import Iterable, Iterator, Sequence
from threading import Lock
from weakref import WeakValueDictionary

from evalgate.checks import catalog
from evalgate.checks.engine import Engine
from evalgate.decision.run_results import RunResults, build_run_results
from evalgate.model.case import Case
from evalgate.model.errors import InputError
from evalgate.model.output import Output
from evalgate.model.result import CaseResult
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Run, RunRef
from evalgate.shared.execution.executor import LOCAL_EXECUTOR, Executor, read_ahead
from evalgate.shared.execution.job import Job
from evalgate.shared.progress import Progress
from evalgate.shared.views import RunInfo
from evalgate.store.runs import StoredRun

CaseWithOutputs = tuple[Case, bytes, list[Output]]
"""A case, its stored JSON line, and the system's output for each of its trials."""

_checking_lock = Lock()
"""Lets one thread check at a time. A check need not be thread-safe, and threads would not make it faster."""
_results_in_use: WeakValueDictionary[str, RunResults] = WeakValueDictionary()
"""By suite, the results of one run that something still holds. No result is taken from here, only memory shared."""


class _CheckBatchJob(Job[Sequence[CaseWithOutputs], list[CaseResult]]):
    """Checks a batch of cases. An executor may run it in this process, in another, or on a cluster."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __call__(self, batch: Sequence[CaseWithOutputs]) -> list[CaseResult]:
        with _checking_lock:
            return self._engine.check_cases([(case, outputs) for case, _, outputs in batch])


def engine_for(run: StoredRun, ruleset: Ruleset) -> Engine:
    """Return an engine that applies the ruleset with the run's own sources, date and number of trials."""
    return Engine(ruleset, run.registry, run.header.created.date(), run.header.trials)


def check_outputs(
    engine: Engine, answered: Iterable[CaseWithOutputs], total: int, executor: Executor = LOCAL_EXECUTOR
) -> Iterator[tuple[Case, bytes, CaseResult]]:
    """Check the outputs of `total` cases. Yield each case in order, with its stored line and its result."""
    results = executor.compute(_CheckBatchJob(engine), answered, total)
    return ((case, line, result) for (case, line, _), result in results)


def recompute_results(run: StoredRun, ruleset: Ruleset) -> Iterator[tuple[Case, bytes, CaseResult]]:
    """Check a stored run's outputs again. Yield each case with its stored line and its new result."""
    return check_outputs(engine_for(run, ruleset), run.cases_with_outputs(), run.header.cases)


def load_run_results(run: StoredRun, ruleset: Ruleset, progress: Progress, reuse_stored: bool = True) -> RunResults:
    """Return the status of every case of a run under the ruleset, before any review.

    The stored results are reused if the ruleset and the checks are unchanged, unless `reuse_stored` is off.
    """
    can_reuse = reuse_stored and ruleset.digest == run.header.inputs.ruleset and has_current_revisions(run.header)
    results = read_ahead(run.cases_with_results()) if can_reuse else recompute_results(run, ruleset)
    results_with_progress = progress(results, f"Checking {run.header.name}", run.header.cases)
    return collect_results(run, ruleset, results_with_progress)


def collect_results(run: StoredRun, ruleset: Ruleset, results: Iterable[tuple[Case, bytes, CaseResult]]) -> RunResults:
    """Build a stored run's results from those of its cases.

    A gate holds several runs of one suite at once, and most of their cases end alike. So they share their memory.
    """
    suite = run.header.suite
    collected = build_run_results(ruleset, results, bool(run.header.partial), similar=_results_in_use.get(suite))
    _results_in_use.setdefault(suite, collected)
    return collected


def has_current_revisions(header: Run) -> bool:
    """Return whether every check that a run used is still at the revision that it had then."""
    return header.revisions == catalog.find_revisions(header.revisions)


def current_revisions(ruleset: Ruleset, *runs: StoredRun) -> dict[str, str]:
    """Return the current revision of the gate, and of each check that the ruleset or one of the runs uses."""
    from evalgate.decision.gate_revision import GATE_REVISION

    names = ruleset.check_names().union(*(run.header.revisions for run in runs))
    return catalog.find_revisions(names) | {"gate": str(GATE_REVISION)}


def require_one_suite(baseline: StoredRun, candidate: StoredRun) -> None:
    """Raise InputError unless the two runs are of the same suite."""
    old = baseline.header
    new = candidate.header
    if old.suite != new.suite:
        raise InputError(
            f"`{old.name}` is a run of the suite `{old.suite}`, and `{new.name}` of `{new.suite}`. "
            "Name two runs of one suite: `evalgate runs` lists them."
        )


def ruleset_change_notices(run: StoredRun, ruleset: Ruleset) -> list[str]:
    """Return a notice for the user if the ruleset has changed since the run was made, or else an empty list."""
    if ruleset.digest == run.header.inputs.ruleset:
        return []
    return [f"The ruleset has changed since {run.header.name} was made. These results use the current rules."]


def summarise_run(run: StoredRun) -> RunInfo:
    """Return the summary of a run that commands show: its name, suite, date, size and origin."""
    return RunInfo.of(run.header.name, run.header)


def reference_to_run(run: StoredRun) -> RunRef:
    """Return the name and hash by which a stored record refers to this run."""
    return RunRef(name=run.header.name, digest=run.digest)
