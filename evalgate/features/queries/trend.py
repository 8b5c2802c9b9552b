"""Each suite's runs in order, every one under the ruleset that it pinned, and after review."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from evalgate.decision.figures.trend import Answers, Point, line
from evalgate.decision.figures.uncertainty import intervals
from evalgate.decision.run_results import RunResults
from evalgate.features.queries.list_runs import list_runs
from evalgate.features.queries.views.figures import TrendView
from evalgate.features.review.context import build_review_context, today
from evalgate.features.review.qualification_cache import reviewed
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError
from evalgate.shared.evaluating import info, standing_of
from evalgate.shared.progress import Progress, silent
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace

_GIVEN = {"id", "input", "tenant", "scope", "sources"}
"""What a system sees of a case."""


def trend(
    suite: str | None = None,
    *,
    workspace: Path | str = ".",
    progress: Progress = silent,
    known: Mapping[str, RunResults] | None = None,
) -> TrendView:
    """`known` holds runs, by name, that have been reviewed already. One serves if it is under the run's own ruleset."""
    place, left_out = Workspace.find(workspace), {}
    suites: dict[str, list[StoredRun]] = {}
    for listed in list_runs(suite, workspace=workspace).runs:
        try:
            run = open_run(place, listed.name)
        except EvidenceError:
            left_out[listed.name] = "it is damaged" if listed.finished else "it is unfinished"
            continue
        if run.header.partial:
            left_out[listed.name] = "it holds only a part of its suite"
        else:
            suites.setdefault(run.header.suite, []).append(run)
    lines = {name: _line(runs, left_out, progress, known or {}) for name, runs in sorted(suites.items())}
    return TrendView({name: points for name, points in lines.items() if points}, left_out)


def _line(
    runs: list[StoredRun], left_out: dict[str, str], progress: Progress, known: Mapping[str, RunResults]
) -> list[Point]:
    ledger, day = load_suite_evidence(runs[0].workspace, runs[0].header.suite).ledger, today()
    named, cited, points = {run.header.name: run for run in runs}, dict[str, set[str]](), []
    for name, run in sorted(named.items(), key=lambda item: item[1].header.created):
        if not (after := known.get(name)) or after.ruleset.digest != run.header.inputs.ruleset:
            after = reviewed(
                standing_of(run, run.ruleset, progress), build_review_context(run, run.ruleset, ledger, day)
            ).after
        if not (metrics := after.metrics())["correct"].of:
            left_out[name] = "all of its cases are excluded"
            continue
        cited[name] = {source for case in after.cases.values() for source in case.cites}
        points.append(Point(name, str(info(run).created), after.terminals(), metrics, intervals(after)))

    @cache
    def differences(one: str, other: str) -> tuple[str, ...]:
        """Suites share the registry, so only a source that one of the two cites counts."""
        old, new = named[one], named[other]
        kinds = [kind for kind, digest in old.header.inputs if digest != getattr(new.header.inputs, kind)]
        if "sources" in kinds and all(_entries(old, s) == _entries(new, s) for s in cited[one] | cited[other]):
            kinds.remove("sources")
        return tuple(kinds)

    return line(points, differences, cache(lambda name: _answers(named[name]))) if points else []


def _entries(run: StoredRun, source: str) -> list[object]:
    return [entry.written() for entry in run.registry.versions.get(source, ())]


def _answers(run: StoredRun) -> Answers:
    def digest(value: object) -> str:
        return canonical.digest(canonical.line(value))

    return {
        digest(case.model_dump(mode="json", include=_GIVEN)): digest(sorted({digest(o.output) for o in outputs}))
        for case, _, outputs in run.answered()
        if outputs and not any(output.error for output in outputs)
    }
