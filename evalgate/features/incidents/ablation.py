"""A series of runs, step by step, with the system's change kept apart from that of the measurement."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.failures.ablation import Split, split
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.regrading import on_merit, regraded
from evalgate.features.incidents.views import AblationStep, AblationView
from evalgate.features.review.context import build_review_context, today
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.errors import InputError
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus
from evalgate.shared.evaluating import require_one_suite, standing_of
from evalgate.shared.progress import Progress, silent
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def ablation(names: Sequence[str], *, workspace: Path | str = ".", progress: Progress = silent) -> AblationView:
    """In the order given. Each run is under the ruleset that it pinned, so today's files do not change the table."""
    if len(names) < 2:
        raise InputError("an ablation needs two runs or more. Name them in order: `evalgate runs` lists them.")
    place = Workspace.find(workspace)
    runs = [open_run(place, name) for name in names]
    for old, new in pairwise(runs):
        require_one_suite(old, new)
    ledger = load_suite_evidence(place, runs[0].header.suite).ledger
    before = _standing(runs[0], runs[0].ruleset, ledger, progress)
    steps = [_step(runs[0], before, [], None)]
    for old, new in pairwise(runs):
        after = _standing(new, new.ruleset, ledger, progress)
        moved = _moved(old, new, before, after, ledger, progress)
        steps.append(_step(new, after, list(_changes(old.header, new.header)), moved))
        before = after
    splits = [step.moved for step in steps if step.moved]
    return AblationView(
        runs[0].header.suite,
        steps,
        system=sum(moved.system.net for moved in splits),
        measurement=sum(moved.measurement for moved in splits),
        undecided=sum(moved.undecided.net for moved in splits),
        notices=[f"{r.header.name} is partial: what it lacks counts as measurement." for r in runs if r.header.partial],
    )


def _standing(run: StoredRun, ruleset: Ruleset, ledger: EvidenceLog, progress: Progress) -> RunResults:
    return on_merit(standing_of(run, ruleset, progress), build_review_context(run, ruleset, ledger, today()))


def _moved(
    old: StoredRun, new: StoredRun, before: RunResults, after: RunResults, ledger: EvidenceLog, progress: Progress
) -> Split:
    then, now = old.header, new.header
    ruled = before if then.inputs.ruleset == now.inputs.ruleset else _standing(old, new.ruleset, ledger, progress)
    if len({(run.inputs.cases, run.inputs.sources, run.created.date()) for run in (then, now)}) == 1:
        return split(before, ruled, ruled, after, ())
    cases = {case.id: case for case, _ in new.cases()}
    reasked = {case.id for case, _ in old.cases() if case.id in cases and case.input != cases[case.id].input}
    engine = Engine(new.ruleset, new.registry, now.created.date(), then.trials)
    answered = ((cases[case.id], outputs) for case, _, outputs in old.answered() if case.id in cases)
    hearing = build_review_context(old, new.ruleset, ledger, today())
    recased = regraded(engine, progress(answered, f"Checking {then.name}", None), hearing)
    return split(before, ruled, recased, after, reasked)


def _step(run: StoredRun, standing: RunResults, changed: list[str], moved: Split | None) -> AblationStep:
    counts = standing.terminals()
    critical, excluded = counts[CaseStatus.CRITICAL_WRONG], counts[CaseStatus.EXCLUDED]
    return AblationStep(run.header.name, standing.metrics()["correct"], critical, excluded, changed, moved)


def _changes(old: Run, new: Run) -> Iterator[str]:
    if old.origin.model != new.origin.model:
        yield "model"
    elif old.origin.definition != new.origin.definition:
        yield "settings"
    yield from sorted({name for name, _ in old.watched.items() ^ new.watched.items()})
    yield from (kind for kind, digest in new.inputs if digest != getattr(old.inputs, kind))
    if old.trials != new.trials:
        yield "trials"
