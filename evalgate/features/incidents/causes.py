"""Implements `cause add` and `cause list`, which record why cases fail and rank what to fix first.

A diagnosis is the stored record of one failing case's root cause, with an owner and a due date. An `OpenRun` is a run
that has been loaded with its results under the current ruleset, and with the suite's reviews and other records.
"""

from collections.abc import Sequence

from evalgate.decision.failures.causes import (
    InterfaceFailure,
    RunFailures,
    can_be_cause,
    explain_failures,
    find_applicable_diagnoses,
    find_failures,
    rank_causes,
)
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.features.incidents.options import clean_text_options
from evalgate.features.incidents.views.causes import CauseAddedView, CausesView
from evalgate.features.review.context import build_review_context, decision_date
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.model.causes import Diagnosis, RootCause
from evalgate.model.errors import EvidenceError, InputError, InputProblem, suggest_known_word
from evalgate.model.ruleset import Severity
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import load_run_results, reference_to_run, ruleset_change_notices
from evalgate.shared.phrases import format_status, list_some
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.runs import StoredRun, open_run, read_unverified_header


def add_cause(
    opened: OpenRun,
    case_ids: Sequence[str],
    primary: Sequence[str],
    also: Sequence[str],
    owner: str,
    due: str,
    reason: str,
) -> CauseAddedView:
    """Store a diagnosis for each of these failing cases, in place of any that it had.

    `primary` and `also` are the causes as the user typed them. There must be exactly one primary cause. Raises
    InputError if the diagnosis or any of the cases is invalid.
    """
    primary_causes = _parse_causes(primary, "--primary")
    if len(primary_causes) != 1:
        raise InputError("a failure has exactly one --primary cause. Give the others with --also.")
    [primary_cause] = primary_causes
    further_causes = tuple(cause for cause in _parse_causes(also, "--also") if cause is not primary_cause)
    options = clean_text_options(owner=owner, reason=reason, due=due)

    case_ids = sorted(set(case_ids))
    failures = _find_run_failures(opened.run, opened.review_state.after, opened.context).failures
    errors = [_explain_why_not_failing(opened, case_id) for case_id in case_ids if case_id not in failures]
    errors += [
        f"`{case_id}` fails only in what the interface showed, so its cause is not generation. Use --primary interface."
        for case_id in case_ids
        if case_id in failures and not can_be_cause(primary_cause, failures[case_id])
    ]
    if errors:
        raise InputError(*errors)

    earlier_diagnoses = opened.context.log.all(Diagnosis)
    already_diagnosed = find_applicable_diagnoses(earlier_diagnoses, failures)
    records = [
        Diagnosis(
            format=FORMAT,
            suite=opened.run.header.suite,
            at=opened.now,
            kind="cause",
            run=reference_to_run(opened.run),
            case=case_id,
            criteria=failures[case_id].criteria,
            primary=primary_cause,
            also=further_causes,
            owner=options["owner"],
            due=decision_date(options["due"]),
            reason=options["reason"],
            # Every earlier one is superseded, so that none comes back in a run where its correction does not apply.
            supersedes=tuple(diagnosis.id for diagnosis in earlier_diagnoses if diagnosis.case == case_id),
        )
        for case_id in case_ids
    ]
    record_path = opened.store(records)
    return CauseAddedView(
        run=opened.run.header.name,
        cases=case_ids,
        primary=primary_cause,
        corrected=[case_id for case_id in case_ids if case_id in already_diagnosed],
        recorded=record_path,
    )


def list_causes(opened: OpenRun, progress: Progress = no_progress) -> CausesView:
    """Return the ranked causes of a run's failures, and the failures that have no cause yet.

    Earlier runs are graded under the current ruleset too, so that a change of rules never looks like growth.
    """
    diagnoses = opened.context.log.all(Diagnosis)
    notices = ruleset_change_notices(opened.run, opened.ruleset)
    current = _find_run_failures(opened.run, opened.review_state.after, opened.context)
    explained = explain_failures(diagnoses, current.failures)
    unexplained = [
        failure
        for case_id, failure in current.failures.items()
        if case_id not in explained and not isinstance(failure, InterfaceFailure)
    ]
    has_causes = len(unexplained) < len(current.failures)
    earlier = _load_earlier_failures(opened, progress, notices) if has_causes else []

    conflicts = sorted(find_applicable_diagnoses(diagnoses, current.failures).keys() - explained.keys())
    if conflicts:
        notices.append(f"Causes from different branches conflict on {list_some(conflicts)}. Add the right one again.")
    return CausesView(
        run=current.run,
        failing=len(current.failures),
        causes=rank_causes(diagnoses, [*earlier, current], opened.context.day),
        unexplained=sorted(unexplained, key=lambda failure: failure.severity is not Severity.CRITICAL),
        notices=notices,
    )


def _parse_causes(values: Sequence[str], option: str) -> list[RootCause]:
    """Return the distinct causes in an option's values, each of which may list several with commas."""
    causes = set()
    for value in values:
        for word in value.split(","):
            try:
                causes.add(RootCause(word))
            except ValueError:
                raise InputError(
                    InputProblem(f"`{word}` is not a known cause. {suggest_known_word(word, RootCause)}", key=option)
                ) from None
    return sorted(causes)


def _explain_why_not_failing(opened: OpenRun, case_id: str) -> str:
    """Return the error message for a case that cannot be given a cause."""
    run_name = opened.run.header.name
    cases = opened.review_state.after.cases
    if case_id not in cases:
        return f"the run `{run_name}` has no case `{case_id}`. {suggest_known_word(case_id, cases)}"
    status = (
        "waits for a review" if cases[case_id].pending else f"has the status {format_status(cases[case_id].status)}"
    )
    return (
        f"`{case_id}` {status} in `{run_name}`, so it has no failure to explain. See `evalgate cause list {run_name}`."
    )


def _find_run_failures(run: StoredRun, results: RunResults, context: ReviewContext) -> RunFailures:
    return RunFailures(run.header.name, results.partial, find_failures(results, context.events.active))


def _load_earlier_failures(opened: OpenRun, progress: Progress, notices: list[str]) -> list[RunFailures]:
    """Return the failures of each earlier run of the suite, oldest first. A damaged run adds to `notices` instead."""
    history = []
    for name in _list_earlier_runs(opened):
        try:
            run = open_run(opened.workspace, name)
            context = build_review_context(run, opened.ruleset, opened.context.log, opened.context.day)
            results = apply_reviews_with_cache(load_run_results(run, opened.ruleset, progress), context).after
            history.append(_find_run_failures(run, results, context))
        except EvidenceError:
            notices.append(f"{name} is damaged, and was left out. See `evalgate verify {name}`.")
    return history


def _list_earlier_runs(opened: OpenRun) -> list[str]:
    """Return the names of the suite's finished runs that were made before this one, oldest first."""
    workspace = opened.workspace
    current = opened.run.header
    earlier = []
    for name in workspace.run_names():
        header = read_unverified_header(workspace, name) if workspace.has_finished_run(name) else None
        if header and header.suite == current.suite and (header.created, header.name) < (current.created, current.name):
            earlier.append((header.created, header.name))
    return [name for _, name in sorted(earlier)]
