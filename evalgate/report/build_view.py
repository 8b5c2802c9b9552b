"""Gathers what a report shows. Nothing is written."""

from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path

from evalgate.decision.figures.trend import Point
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.gate import decided, setting_of
from evalgate.features.gate.views import GateView
from evalgate.features.judge.calibrate import calibrate
from evalgate.features.judge.views.calibration import CalibrationView
from evalgate.features.outcomes.summary import summarised
from evalgate.features.outcomes.views import OutcomeSummaryView
from evalgate.features.queries.cost import cost_of
from evalgate.features.queries.show import Side, details
from evalgate.features.queries.trend import trend
from evalgate.features.queries.views.case import CaseDetail
from evalgate.features.review.open_run import OpenRun
from evalgate.model import canonical
from evalgate.model.ruleset import Grader
from evalgate.model.verdict import CaseStatus, Stage
from evalgate.report.audiences import Audience, filtered
from evalgate.report.release_note import release_note
from evalgate.report.shares import share_of
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import json_output
from evalgate.shared.progress import Progress, silent

_WHOLE_CASES, _WHOLE_BYTES = 1000, 4_000_000
"""At most so many cases are shown whole, in about so much JSON."""
_QUESTION = 100


def report_view(
    run: str,
    *,
    baseline: str | None = None,
    stage: Stage | str = Stage.RELEASE,
    at: date | str | None = None,
    audience: str | None = None,
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> ReportView:
    """A damaged run has a view too, which says INVALID."""
    with setting_of(workspace, None, False, stage, at, progress) as setting:
        return viewed(*decided(setting, run, baseline), None if audience is None else Audience.named(audience))


def viewed(
    gate: GateView,
    weighed: GateResult | None,
    audience: Audience | None = None,
    *,
    figures: bool = True,
    with_trend: bool = True,
) -> ReportView:
    """Without `figures` it lacks the calibration, outcomes, cost and trend."""
    view, share = ReportView(**vars(gate), note=release_note(gate, weighed)), audience and share_of(audience, weighed)
    if weighed:
        rows = _rows(weighed)
        view = replace(
            view,
            cases=rows,
            details=_details([row for row in rows if not share or row.id in share.cases], gate, weighed),
        )
    if weighed and figures and not (audience and audience.outside):
        view = replace(
            view,
            calibration=_calibration(weighed),
            outcomes=_outcomes(weighed),
            cost=cost_of(weighed.grounds.run, weighed.candidate.after, weighed.grounds.said.ledger),
            trend=_trend(weighed) if with_trend else [],
        )
    return filtered(view, share, weighed) if share else view


def _rows(weighed: GateResult) -> list[CaseRow]:
    new, old = weighed.candidate, weighed.baselines[0].after.cases if weighed.baselines else {}
    questions = {case.id: _question(case.input) for case, _ in weighed.grounds.run.cases()}
    return [
        CaseRow(
            *(case.id, case.terminal, case.findings),
            automatic_terminal=new.before.cases[case.id].terminal,
            baseline_terminal=old[case.id].terminal if case.id in old else None,
            question=questions[case.id],
            labels=case.labels,
            trials=case.trials,
            flaky=case.flaky,
            pending=case.pending,
            claims=case.claims,
            supported=case.supported,
        )
        for case in new.after.cases.values()
    ]


def _question(given: object) -> str:
    text = given if isinstance(given, str) else canonical.text(given)
    return " ".join(text[:_QUESTION].split()) + "…" * (len(text) > _QUESTION)


def _details(rows: list[CaseRow], view: GateView, weighed: GateResult) -> list[CaseDetail]:
    regressed, queued = {*(view.comparison.regressed if view.comparison else ())}, {item.case for item in view.queue}

    def urgency(case: CaseRow) -> tuple[int | bool, ...]:
        wrong = 0 if case.terminal.correct else case.terminal.rank - len(CaseStatus)
        moved = {case.automatic_terminal, case.baseline_terminal} - {case.terminal, None}
        return wrong, case.id not in regressed, case.id not in queued, not case.findings, not moved

    ids = [case.id for case in sorted(rows, key=urgency)[:_WHOLE_CASES]]
    runs, states = [weighed.grounds.run, *weighed.grounds.baselines], [weighed.candidate, *weighed.baselines]
    new, *old = map(Side, runs, states, weighed.hearings)
    whole, kept, size = details(new, old[0] if old else None, set(ids)), [], 0
    for case in ids:
        kept.append(whole[case])
        if (size := size + len(json_output.render(whole[case]))) > _WHOLE_BYTES:
            break
    return kept


def _outcomes(weighed: GateResult) -> OutcomeSummaryView | None:
    grounds, events = weighed.grounds, weighed.hearings[0].events
    if not events.standing and not events.withdrawn:
        return None
    return summarised(grounds.run.header.name, events, grounds.ruleset.outcomes, grounds.at)


def _calibration(weighed: GateResult) -> CalibrationView | None:
    run, ruleset = weighed.grounds.run, weighed.grounds.ruleset
    if not ruleset.judge or all(criterion.grader is not Grader.JUDGE for criterion in ruleset.criteria.values()):
        return None
    now = datetime.combine(weighed.grounds.at, time(), UTC)
    return calibrate(OpenRun(run.workspace, run, weighed.candidate.before, weighed.hearings[0], now))


def _trend(weighed: GateResult) -> list[Point]:
    run = weighed.grounds.run
    runs, states = [run, *weighed.grounds.baselines], [weighed.candidate, *weighed.baselines]
    known = {one.header.name: state.after for one, state in zip(runs, states, strict=True)}
    points = trend(run.header.suite, workspace=run.workspace.root, known=known).suites.get(run.header.suite, [])
    names = [point.run for point in points]
    return points[: names.index(run.header.name) + 1] if run.header.name in names else []
