"""The release decision: on one run, or on every release that a merge would make."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path

from evalgate.decision.gate import untrusted, worst
from evalgate.features.gate.conditions.history import history
from evalgate.features.gate.evaluation import GateResult, evaluate_gate, verdict_record
from evalgate.features.gate.gather import Setting, gather
from evalgate.features.gate.merge_base import refuse_open_merge, sides
from evalgate.features.gate.ruleset_change import ruleset_change
from evalgate.features.gate.uncounted import uncounted
from evalgate.features.gate.views import GateView, ReleasesView
from evalgate.features.queries.compare import compared
from evalgate.features.review.context import today
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, Fault, InputError, suggest
from evalgate.model.verdict import CaseStatus, Condition, Stage, State, Verdict
from evalgate.shared.evaluating import info, notices_on
from evalgate.shared.progress import Progress, silent
from evalgate.shared.views import CaseView, Measures, RunInfo
from evalgate.store import evidence, hashed
from evalgate.store.formats.entry import shown
from evalgate.store.releases import read_releases, release_file
from evalgate.store.runs import peek
from evalgate.store.workspace import Workspace


def gate(
    run: str,
    *,
    baseline: str | None = None,
    base: str | None = None,
    stage: Stage | str = Stage.RELEASE,
    at: date | str | None = None,
    record: bool = False,
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> GateView:
    """Decides whether a run may be released. Damaged evidence gives BLOCKED, and does not raise."""
    with setting_of(workspace, base, False, stage, at, progress) as setting:
        view, weighed = decided(setting, run, baseline)
        return _recorded(view, weighed) if record else view


def gate_releases(
    *,
    base: str | None = None,
    staged: bool = False,
    stage: Stage | str = Stage.RELEASE,
    at: date | str | None = None,
    record: bool = False,
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> ReleasesView:
    """Decides on each suite's candidate in `runs/release.yaml`. The verdict is the worst of them."""
    if staged and record:
        raise InputError("--staged writes nothing, so it cannot --record. Leave one out.")
    with setting_of(workspace, base, staged, stage, at, progress) as setting:
        place = setting.workspace
        if not setting.base:
            refuse_open_merge(place)
        if not (releases := read_releases(place)):
            message = "names no release. Name one with `evalgate release RUN`, or give `gate` a RUN."
            raise InputError(Fault(message, shown(release_file(place))))
        for suite, release in releases.items():
            if (header := peek(place, release.candidate)) and header.suite != suite:
                message = f"`{header.name}` is a run of the suite `{header.suite}`. Name a run of `{suite}`."
                raise InputError(Fault(message, shown(release_file(place)), key=suite))
        results = {
            suite: decided(replace(setting, release=True), r.candidate, r.baseline) for suite, r in releases.items()
        }
        views = {suite: _recorded(*result) if record else result[0] for suite, result in results.items()}
        unreleased = sorted(place.suites().keys() - releases.keys())
    return ReleasesView(worst(view.verdict for view in views.values()), views, unreleased)


@contextmanager
def setting_of(
    workspace: Path | str, base: str | None, staged: bool, stage: Stage | str, at: date | str | None, progress: Progress
) -> Iterator[Setting]:
    if stage not in list(Stage):
        raise InputError(f"there is no stage `{stage}`. {suggest(stage, Stage)}")
    with sides(Path(workspace), base, staged) as (place, target):
        yield Setting(place, target, Stage(stage), today(at), progress)


def decided(setting: Setting, run: str, baseline: str | None) -> tuple[GateView, GateResult | None]:
    """A run is never its own baseline: that would excuse each of its failures."""
    notices = ["A run cannot be its own baseline, so none was used."] * (baseline == run)
    baseline, base = None if baseline == run else baseline, setting.base
    runs = _described(setting.workspace, run), _described(setting.workspace, baseline) if baseline else None
    verdicts, nothing = (Verdict.BLOCKED, Verdict.BLOCKED), dict.fromkeys(CaseStatus, 0)
    view = GateView(*verdicts, setting.stage, setting.at, *runs, [], nothing, base=base.ref if base else None)
    try:
        weighed = evaluate_gate(gather(setting, run, baseline), setting.standing)
        view = replace(view, ruleset_change=ruleset_change(setting, weighed))
        return _filled(view, weighed, notices, setting.progress), weighed
    except EvidenceError as error:
        seen = [Condition("history", found.state, found.detail) for found in ([history(base)] if base else [])]
        return replace(view, conditions=[untrusted(map(str, error.faults)), *seen]), None


def _filled(view: GateView, weighed: GateResult, notices: list[str], progress: Progress) -> GateView:
    grounds, new = weighed.grounds, weighed.candidate
    olds = zip(grounds.baselines, weighed.baselines, strict=True)
    comparisons = [compared(run, grounds.run, old, new, grounds.said.ledger, grounds.at, progress) for run, old in olds]
    telling = max(comparisons, key=lambda c: (bool(c.regressed), bool(c.removed)), default=None)
    if withdrawn := weighed.hearings[0].events.withdrawn_in_words:
        notices = [*notices, f"In real work, {withdrawn}. See `evalgate outcomes summary {grounds.run.header.name}`."]
    return replace(
        view,
        verdict=weighed.verdict,
        automatic_verdict=weighed.automatic_verdict,
        run=info(grounds.run),
        baseline=telling.baseline if telling else view.baseline,
        conditions=weighed.conditions,
        terminals=new.after.terminals(),
        metrics=new.after.metrics(),
        cases=[CaseView.of(case) for case in new.after.cases.values() if case.findings],
        queue=new.items,
        exceptions=new.exceptions,
        measures=Measures.of(new.after),
        comparison=telling,
        notices=notices + uncounted(weighed, view.base) + notices_on(grounds.run, grounds.ruleset),
    )


def _recorded(view: GateView, weighed: GateResult | None) -> GateView:
    altered = any(condition.id == "history" and condition.state is State.INVALID for condition in view.conditions)
    if not weighed or weighed.grounds.damage or altered:
        return replace(view, notices=[*view.notices, "Nothing was recorded, because it could not be verified again."])
    grounds = weighed.grounds
    for ruleset in filter(None, (grounds.ruleset, grounds.roster)):
        hashed.pin(grounds.run.workspace, [canonical.line(ruleset.written())])
    return replace(view, recorded=shown(evidence.add(grounds.run.workspace, view.run.name, [verdict_record(weighed)])))


def _described(workspace: Workspace, name: str) -> RunInfo:
    return RunInfo.of(name, peek(workspace, name), finished=workspace.run_folder(name).is_dir())
