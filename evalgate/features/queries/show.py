"""Implements `show`: gathers everything about one case of a run. The reports use it for their cases too.

That is the case's definition, the answer of each trial (attempt) with its claims and sources, what the checks, the
judge and the reviewers said, what happened in real work, and a diff against the answer in a baseline run.
"""

import json
import re
from collections.abc import Collection
from dataclasses import replace
from difflib import unified_diff
from pathlib import Path
from typing import Any, NamedTuple

from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, WrongShapeError
from evalgate.decision.judge.advice import find_current_judgements
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.work_log import deduplicate_events
from evalgate.features.queries.case_chats import add_chats, find_deciding_trial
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
from evalgate.model.case import Case
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.outcomes import Event
from evalgate.model.output import Output
from evalgate.model.verdict import CaseStatus
from evalgate.shared.evaluating import engine_for, require_one_suite
from evalgate.shared.phrases import truncate
from evalgate.shared.sources import LONGEST_TEXT, describe_sources
from evalgate.store.runs import StoredRun

_MAX_CLAIMS = 200
_MAX_PASSAGES_PER_CLAIM = 5
_DIFF_CONTEXT_LINES = 2
_DIFF_HEADER_LINES = 3
"""A unified diff starts with `---`, `+++` and its first `@@` line, none of which is shown."""

# The end of a line or of a sentence, unless a citation follows it: "Yes. [1] No. Maybe." splits only after "No.".
_SENTENCE_BREAK = re.compile(r"\n|(?<=[.!?]) +(?!\[)|(?<=[。！？])(?!$|\[)")


class GradedRun(NamedTuple):
    """A stored run with its results, from which the details of its cases are built."""

    run: StoredRun
    results: ReviewedRun
    """Its results both before and after review."""
    context: ReviewContext
    """The reviews, judgements and events that were applied."""


class _BaselineCase(NamedTuple):
    """A case as it ended in the baseline, with the trial that decided it."""

    status: CaseStatus
    trial: TrialView
    evidence: tuple[Case, Output] | None
    """None if that trial has no output."""


def show_case(run: str, case_id: str, *, baseline: str | None = None, workspace: Path | str = ".") -> CaseDetail:
    """Return the details of one case of the named run. With `baseline`, they include a diff against that run.

    Raises InputError if the run has no such case.
    """
    graded_run = _load_graded_run(run, workspace)
    graded_baseline = _load_graded_run(baseline, workspace) if baseline else None
    if graded_baseline:
        require_one_suite(graded_baseline.run, graded_run.run)
    cases = graded_run.results.before.cases
    if case_id not in cases:
        raise InputError(f"the run `{run}` has no case `{case_id}`. {suggest_known_word(case_id, cases)}")
    return build_case_details(graded_run, graded_baseline, {case_id})[case_id]


def build_case_details(
    graded_run: GradedRun, baseline: GradedRun | None, case_ids: Collection[str]
) -> dict[str, CaseDetail]:
    """Return the details of each of these cases that the run has, by case id. Very long texts are cut short."""
    run, results, context = graded_run
    earlier_cases = _read_baseline_cases(baseline, case_ids) if baseline else {}
    engine = engine_for(run, results.before.ruleset)
    judgements = _judgements_by_case(results, context)
    reviews = _reviews_by_case(results)
    events = _events_by_answer(context)
    provisional = {criterion: set(cleared) for criterion, cleared in results.provisional_cases().items()}

    details_by_id = {}
    for case, outputs in run.find_cases_with_outputs(case_ids):
        before_review = results.before.cases[case.id]
        answers = {output.trial: engine.read_answer(case, output) for output in outputs}
        trials = [
            _build_trial_view(number, status, answers.get(number))
            for number, status in enumerate(before_review.trial_statuses, 1)
        ]
        earlier = earlier_cases.get(case.id)
        trials, partings = add_chats(
            case, outputs, trials, before_review.findings, earlier.evidence if earlier else None
        )
        baseline_view = None
        if baseline:
            baseline_view = replace(_build_baseline_view(baseline.run.header.name, earlier, trials), partings=partings)
        details_by_id[case.id] = CaseDetail(
            run=run.header.name,
            id=case.id,
            terminal=results.after.cases[case.id].status,
            automatic_terminal=before_review.status,
            case=_shorten_strings(case.dump_written_keys() | {"input": case.input}),
            findings=before_review.findings,
            reviews=reviews.get(case.id, []),
            trials=trials,
            sources=describe_sources(list(answers.values())),
            baseline=baseline_view,
            applied=before_review.applied,
            judgements=judgements.get(case.id, []),
            events=[view for event, view in events.get(case.id, []) if case.document in (None, event.document)],
            provisional=[criterion for criterion, cleared in provisional.items() if case.id in cleared],
        )
    return details_by_id


def _read_baseline_cases(baseline: GradedRun, case_ids: Collection[str]) -> dict[str, _BaselineCase]:
    """Return what is needed to compare with each of these cases that the baseline has, by case id."""
    run, results, _ = baseline
    engine = engine_for(run, results.before.ruleset)
    by_id = {}
    for case, outputs in run.find_cases_with_outputs(case_ids):
        statuses = enumerate(results.before.cases[case.id].trial_statuses, 1)
        number, status = min(statuses, key=lambda trial: trial[1].rank)
        output = next((output for output in outputs if output.trial == number), None)
        trial = _build_trial_view(number, status, engine.read_answer(case, output) if output else None)
        by_id[case.id] = _BaselineCase(results.after.cases[case.id].status, trial, (case, output) if output else None)
    return by_id


def _load_graded_run(name: str, workspace: Path | str) -> GradedRun:
    opened = load_open_run(name, workspace=workspace)
    return GradedRun(opened.run, opened.review_state, opened.context)


def _judgements_by_case(results: ReviewedRun, context: ReviewContext) -> dict[str, list[JudgementView]]:
    """Return the judge's verdicts that apply to the run, without repeats."""
    by_case: dict[str, list[JudgementView]] = {}
    for (case_id, _), judgements in find_current_judgements(
        results.before.ruleset, context.log, context.subjects
    ).items():
        views = [
            JudgementView(
                judgement.criterion, judgement.verdict, _shorten(judgement.reason), _shorten(judgement.passage)
            )
            for judgement in judgements
        ]
        by_case.setdefault(case_id, []).extend(dict.fromkeys(views))
    return by_case


def _reviews_by_case(results: ReviewedRun) -> dict[str, list[ReviewView]]:
    """Return what reviewers said: for each criterion its votes, rulings and lapsed reviews, and then any overrides."""
    by_case: dict[str, list[ReviewView]] = {}
    for (case_id, _), panel in results.panels.items():
        views = by_case.setdefault(case_id, [])
        by_kind = {None: panel.votes, "ruling": panel.rulings, "lapsed": panel.lapsed, "earlier": panel.earlier}
        for kind, reviews in by_kind.items():
            for review in sorted(reviews, key=lambda review: review.reviewer):
                reason = _shorten(review.reason)
                views.append(
                    ReviewView(review.criterion, review.reviewer, review.verdict, reason, kind or review.purpose)
                )
    for override in results.exceptions:
        expiry = f"until {override.until}"
        view = ReviewView(override.criterion, override.reviewer, expiry, _shorten(override.reason), "override")
        by_case.setdefault(override.case, []).append(view)
    return by_case


def _events_by_answer(context: ReviewContext) -> dict[str, list[tuple[Event, EventView]]]:
    """Return the events from real work with their views, by answer id and in the order of time.

    The view of a withdrawn event names who withdrew it, and why.
    """

    def build_view(event: Event, action: str, person: str | None, reason: str | None) -> EventView:
        return EventView(action, event.happened.isoformat(), person, _shorten(reason) if reason else reason)

    entries = []
    for event in deduplicate_events(context.events.active):
        entries.append((event, build_view(event, event.action_label, event.reviewer, event.reason)))
    for event, withdrawal in context.events.withdrawn:
        entries.append(
            (event, build_view(event, f"{event.action_label}, withdrawn", withdrawal.reviewer, withdrawal.reason))
        )

    by_answer: dict[str, list[tuple[Event, EventView]]] = {}
    for event, view in sorted(entries, key=lambda entry: entry[0].key):
        by_answer.setdefault(event.answer or "", []).append((event, view))
    return by_answer


def _build_trial_view(number: int, status: CaseStatus, answer: Answer | None) -> TrialView:
    if not answer:
        return TrialView(number, status, answer=None, error="there is no output", claims=[])
    output = answer.output
    if output.error:
        return TrialView(number, status, answer=None, error=_shorten(output.error), claims=[], attempts=output.attempts)

    try:
        claims = [_build_claim_view(claim, answer) for claim in answer.claims[:_MAX_CLAIMS]]
    except (WrongShapeError, TimeoutError):
        claims = []
    text = answer.raw
    if not answer.json_error and isinstance(answer.data, dict | list):
        text = json.dumps(answer.data, ensure_ascii=False, indent=2, sort_keys=True)
    tool_calls = None
    if output.tool_calls is not None:
        tool_calls = [_shorten_strings(call.dump_written_keys()) for call in output.tool_calls]
    return TrialView(
        number,
        status,
        answer=_shorten("\n".join([text, *answer.list_asides()]).lstrip("\n")),
        error=None,
        claims=claims,
        attempts=output.attempts,
        tool_calls=tool_calls,
        latency_ms=output.latency_ms,
        first_token_ms=output.find_first_token_ms(),
        cost=output.cost,
        state=None if output.state is None else _shorten(json.dumps(output.state, ensure_ascii=False, sort_keys=True)),
        rendered=_shorten("\n\n".join(output.list_renderings())) if output.list_renderings() else None,
    )


def _build_claim_view(claim: Claim, answer: Answer) -> ClaimView:
    text = _shorten(claim.text)
    passages = [
        build_passage_view(text, citation, answer.sources.find(citation.ref))
        for citation in claim.citations[:_MAX_PASSAGES_PER_CLAIM]
    ]
    return ClaimView(claim.where, text, [citation.ref for citation in claim.citations], claim.type, passages)


def _build_baseline_view(baseline_name: str, old: _BaselineCase | None, trials: list[TrialView]) -> BaselineView:
    """Return the diff from the baseline's answer to this run's. `old` is None if the baseline lacks the case."""
    if not old:
        return BaselineView(baseline_name, terminal=None, diff=[])
    diff = unified_diff(
        _split_worst_answer([old.trial]), _split_worst_answer(trials), lineterm="", n=_DIFF_CONTEXT_LINES
    )
    return BaselineView(baseline_name, terminal=old.status, diff=list(diff)[_DIFF_HEADER_LINES:])


def _split_worst_answer(trials: list[TrialView]) -> list[str]:
    """Split the answer that decided the case into the pieces to diff: lines of JSON, or sentences of prose."""
    text = find_deciding_trial(trials).answer or ""
    is_indented_json = text.startswith(("{\n", "[\n"))
    return text.splitlines() if is_indented_json else _SENTENCE_BREAK.split(text)


def _shorten_strings(value: Any) -> Any:
    """Return a copy of JSON data in which each very long string is cut short."""
    if isinstance(value, dict):
        return {key: _shorten_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_shorten_strings(item) for item in value]
    return _shorten(value) if isinstance(value, str) else value


def _shorten(text: str) -> str:
    return truncate(text, LONGEST_TEXT)
