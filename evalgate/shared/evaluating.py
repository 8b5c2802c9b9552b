"""A stored run under a ruleset: the step that `check`, `compare`, `gate`, `show` and `verify` share."""

from collections.abc import Iterable, Iterator, Sequence
from threading import Lock

from evalgate.checks import catalog
from evalgate.checks.engine import Engine
from evalgate.decision.run_results import RunResults, stand
from evalgate.model.case import Case
from evalgate.model.errors import InputError
from evalgate.model.labels import RunRef
from evalgate.model.output import Output
from evalgate.model.result import CaseResult
from evalgate.model.ruleset import Ruleset
from evalgate.shared.execution.executor import HERE, Executor, read_ahead
from evalgate.shared.execution.job import Job
from evalgate.shared.progress import Progress
from evalgate.shared.views import RunInfo
from evalgate.store.runs import StoredRun

Answered = tuple[Case, bytes, list[Output]]

_turn = Lock()
"""A check need not be safe in threads, which would not make it faster."""


class _Checking(Job[Sequence[Answered], list[CaseResult]]):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __call__(self, batch: Sequence[Answered]) -> list[CaseResult]:
        with _turn:
            return [self._engine.result(case, outputs) for case, _, outputs in batch]


def engine_for(run: StoredRun, ruleset: Ruleset) -> Engine:
    return Engine(ruleset, run.registry, run.header.created.date(), run.header.trials)


def checked(
    engine: Engine, answered: Iterable[Answered], total: int, executor: Executor = HERE
) -> Iterator[tuple[Case, bytes, CaseResult]]:
    return ((case, line, result) for (case, line, _), result in executor.compute(_Checking(engine), answered, total))


def recomputed(run: StoredRun, ruleset: Ruleset) -> Iterator[tuple[Case, bytes, CaseResult]]:
    return checked(engine_for(run, ruleset), run.answered(), run.header.cases)


def standing_of(run: StoredRun, ruleset: Ruleset, progress: Progress, trust: bool = True) -> RunResults:
    """The stored results serve while the ruleset and the code behind them are the same."""
    reusable = trust and ruleset.digest == run.header.inputs.ruleset and same_revisions(run)
    results = read_ahead(run.results()) if reusable else recomputed(run, ruleset)
    counted = progress(results, f"Checking {run.header.name}", run.header.cases)
    return stand(ruleset, counted, partial=bool(run.header.partial))


def same_revisions(run: StoredRun) -> bool:
    return run.header.revisions == catalog.revisions(run.header.revisions)


def revisions_behind(ruleset: Ruleset, *runs: StoredRun) -> dict[str, str]:
    """Of all the code that a decision on these runs depends on, as it is today."""
    from evalgate.decision.gate_revision import GATE_REVISION

    names = ruleset.check_names().union(*(run.header.revisions for run in runs))
    return catalog.revisions(names) | {"gate": str(GATE_REVISION)}


def require_one_suite(baseline: StoredRun, candidate: StoredRun) -> None:
    old, new = baseline.header, candidate.header
    if old.suite != new.suite:
        raise InputError(
            f"`{old.name}` is a run of the suite `{old.suite}`, and `{new.name}` of `{new.suite}`. "
            "Name two runs of one suite: `evalgate runs` lists them."
        )


def notices_on(run: StoredRun, ruleset: Ruleset) -> list[str]:
    if ruleset.digest == run.header.inputs.ruleset:
        return []
    return [f"The ruleset has changed since {run.header.name} was made. This is under today's."]


def info(run: StoredRun) -> RunInfo:
    return RunInfo.of(run.header.name, run.header)


def reference(run: StoredRun) -> RunRef:
    return RunRef(name=run.header.name, digest=run.digest)
