"""Cases whole: input, answers, sources, findings, and the baseline's answer as a diff."""

import json
import re
from collections.abc import Collection
from difflib import unified_diff
from pathlib import Path
from typing import Any, NamedTuple

from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, Unreadable
from evalgate.decision.judge.advice import judged
from evalgate.decision.review.reviewed import ReviewContext, Reviewed
from evalgate.decision.work import distinct
from evalgate.features.queries.passages import build_passage_view
from evalgate.features.queries.views.case import (
    BaselineView,
    CaseDetail,
    ClaimView,
    EventView,
    JudgementView,
    ReviewView,
    TrialView,
)
from evalgate.features.review.open_run import load_open_run
from evalgate.model.errors import InputError, suggest
from evalgate.model.verdict import CaseStatus
from evalgate.shared.evaluating import engine_for, require_one_suite
from evalgate.shared.phrases import cut
from evalgate.shared.sources import LONGEST_TEXT, sources_of
from evalgate.store.runs import StoredRun

_MOST_CLAIMS, _MOST_PASSAGES = 200, 5


class Side(NamedTuple):
    run: StoredRun
    state: Reviewed
    hearing: ReviewContext


def show(run: str, case: str, *, baseline: str | None = None, workspace: Path | str = ".") -> CaseDetail:
    desks = [load_open_run(name, workspace=workspace) for name in filter(None, (run, baseline))]
    new, *old = (Side(desk.run, desk.state, desk.hearing) for desk in desks)
    if old:
        require_one_suite(old[0].run, new.run)
    if case not in (cases := desks[0].standing.cases):
        raise InputError(f"the run `{run}` has no case `{case}`. {suggest(case, cases)}")
    return details(new, old[0] if old else None, {case})[case]


def details(side: Side, baseline: Side | None, ids: Collection[str]) -> dict[str, CaseDetail]:
    (run, state, hearing), before = side, details(baseline, None, ids) if baseline else {}
    engine, found = engine_for(run, state.before.ruleset), {}
    judgements, reviews, events = _judgements(side), _reviews(state), _events(hearing)
    for case, _, outputs in run.answered():
        if case.id not in ids:
            continue
        automatic = state.before.cases[case.id]
        answers = {output.trial: engine.read(case, output) for output in outputs}
        trials = [_trial(n, terminal, answers.get(n)) for n, terminal in enumerate(automatic.trials, 1)]
        found[case.id] = CaseDetail(
            run=run.header.name,
            id=case.id,
            terminal=state.after.cases[case.id].terminal,
            automatic_terminal=automatic.terminal,
            case=_bounded(case.written()),
            findings=automatic.findings,
            reviews=reviews.get(case.id, []),
            trials=trials,
            sources=sources_of(list(answers.values())),
            baseline=_against(baseline.run.header.name, before.get(case.id), trials) if baseline else None,
            applied=automatic.applied,
            judgements=judgements.get(case.id, []),
            events=[view for document, view in events.get(case.id, []) if case.document in (None, document)],
        )
    return found


def _judgements(side: Side) -> dict[str, list[JudgementView]]:
    found: dict[str, list[JudgementView]] = {}
    for (case, _), said in judged(side.state.before.ruleset, side.hearing.ledger, side.hearing.subjects).items():
        views = (JudgementView(j.criterion, j.verdict, _cut(j.reason), _cut(j.passage)) for j in said)
        found.setdefault(case, []).extend(dict.fromkeys(views))
    return found


def _events(hearing: ReviewContext) -> dict[str, list[tuple[str, EventView]]]:
    told = [(event, event.what, event.reviewer, event.reason) for event in distinct(hearing.events.standing)]
    told += [(event, f"{event.what}, withdrawn", by.reviewer, by.reason) for event, by in hearing.events.withdrawn]
    found: dict[str, list[tuple[str, EventView]]] = {}
    for event, what, reviewer, reason in sorted(told, key=lambda one: one[0].key):
        view = EventView(what, event.happened.isoformat(), reviewer, reason and _cut(reason))
        found.setdefault(event.answer or "", []).append((event.document, view))
    return found


def _reviews(state: Reviewed) -> dict[str, list[ReviewView]]:
    found: dict[str, list[ReviewView]] = {}
    for (case, _), panel in state.panels.items():
        for standing, reviews in (("", panel.votes), ("ruling", panel.rulings), ("lapsed", panel.lapsed)):
            views = (
                ReviewView(r.criterion, r.reviewer, r.verdict, _cut(r.reason), standing or r.purpose) for r in reviews
            )
            found.setdefault(case, []).extend(sorted(views, key=lambda view: view.reviewer))
    for one in state.exceptions:
        view = ReviewView(one.criterion, one.reviewer, f"until {one.until}", _cut(one.reason), "override")
        found.setdefault(one.case, []).append(view)
    return found


def _trial(number: int, terminal: CaseStatus, answer: Answer | None) -> TrialView:
    if not answer:
        return TrialView(number, terminal, None, "there is no output", [])
    output = answer.output
    if output.error:
        return TrialView(number, terminal, None, _cut(output.error), [], output.attempts)
    try:
        claims = [_claim(claim, answer) for claim in answer.claims[:_MOST_CLAIMS]]
    except (Unreadable, TimeoutError):
        claims = []
    text = answer.raw
    if not answer.json_fault and isinstance(answer.data, dict | list):
        text = json.dumps(answer.data, ensure_ascii=False, indent=2, sort_keys=True)
    calls = None if output.tool_calls is None else [_bounded(call.written()) for call in output.tool_calls]
    return TrialView(number, terminal, _cut(text), None, claims, output.attempts, calls, output.latency_ms, output.cost)


def _claim(claim: Claim, answer: Answer) -> ClaimView:
    text, citations = _cut(claim.text), claim.citations
    passages = [build_passage_view(text, cited, answer.sources.find(cited.ref)) for cited in citations[:_MOST_PASSAGES]]
    return ClaimView(claim.where, text, [citation.ref for citation in citations], claim.type, passages)


def _against(run: str, old: CaseDetail | None, trials: list[TrialView]) -> BaselineView:
    if not old:
        return BaselineView(run, None, [])
    diff = unified_diff(_lines(old.trials), _lines(trials), lineterm="", n=2)
    return BaselineView(run, old.terminal, list(diff)[3:])


def _lines(trials: list[TrialView]) -> list[str]:
    """The answer that decided the case. Prose is compared sentence by sentence."""
    text = min(trials, key=lambda trial: trial.terminal.rank).answer or ""
    return (
        text.splitlines()
        if text.startswith(("{\n", "[\n"))
        else re.split(r"\n|(?<=[.!?]) +(?!\[)|(?<=[。！？])(?!$|\[)", text)
    )


def _bounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _bounded(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_bounded, value))
    return _cut(value) if isinstance(value, str) else value


def _cut(text: str) -> str:
    return cut(text, LONGEST_TEXT)
