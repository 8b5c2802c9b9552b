"""Accepts a run, for `evalgate accept`: makes it the baseline and the release candidate, and records its verdict.

The baseline is the run that later ones are compared with, and the candidate is the run that a merge would release. Both
are named in `runs/release.yaml`. Cases that the run gets wrong need a reason, and then become known failures, which no
longer block. Nothing is written unless the whole run can be accepted.
"""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from evalgate.decision.case_status import CaseState
from evalgate.decision.comparison import case_ids_only_in
from evalgate.decision.conditions.drop import DROP
from evalgate.decision.conditions.rates import CRITICAL, MAJOR
from evalgate.decision.conditions.regression import REGRESSION
from evalgate.decision.conditions.trials import TRIALS
from evalgate.decision.known_failures import explain_refusal, list_failed_criteria, list_major_failures
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.gate import decide_on_release
from evalgate.features.gate.headline import explain_condition
from evalgate.features.gate.release import plan_release
from evalgate.features.gate.views import AcceptView, GateView
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.owner_decisions import build_statement
from evalgate.model.errors import InputError
from evalgate.model.labels import Acceptance, Signoff
from evalgate.model.roster import normalise_reviewer_id
from evalgate.model.verdict import Verdict, format_count
from evalgate.shared import phrases
from evalgate.shared.evaluating import reference_to_run
from evalgate.shared.progress import Progress, no_progress
from evalgate.shared.watch_advice import describe_missing_watch, suggest_watch_line_for_run
from evalgate.store import git
from evalgate.store.formats.entry import display_path
from evalgate.store.latest_run import find_latest_run
from evalgate.store.releases import write_release
from evalgate.store.workspace import Workspace

_MAX_CASES_EXPLAINED = 20
_ACCEPTABLE = (MAJOR.id, TRIALS.id, DROP.id)
"""The conditions that pass once a person has accepted the wrong answers."""
_DEFAULT_REASON = "Accepted as the baseline."
_PATHS_TO_COMMIT = (".schemas", "cases", "rulesets", "sources", "system.yaml", "runs", "reviews")


def accept(
    run: str | None = None,
    *,
    reviewer: str | None = None,
    reason: str | None = None,
    folder: Path | str = ".",
    progress: Progress = no_progress,
) -> AcceptView:
    """Accept a run, by default the latest, in the name of `reviewer`, by default git's user.

    Raises InputError if the run is blocked by anything but major failures, or if it needs a `reason` and has none.
    """
    workspace = Workspace.find(folder)
    run = find_latest_run(workspace) if run is None else run
    suite, release = plan_release(workspace, run)
    view, result = decide_on_release(workspace, release, progress=progress)
    if not result:
        raise _refusal(view, [condition.detail for condition in view.unmet_conditions()])
    has_reason = bool(reason and reason.strip())
    noise_problems = _describe_noise_problems(view) if result.drop else []
    # Under `max_drop`, wrong answers that noise explains need no reason, and become known failures only with one.
    new_failures = _find_new_failures(result) if has_reason or noise_problems or not result.drop else []
    removed_cases = _find_removed_cases(view, result)
    _require_nothing_else_blocks(view, result)
    if (new_failures or removed_cases or noise_problems) and not has_reason:
        raise InputError(_ask_for_reason(result, new_failures, removed_cases, noise_problems))

    author = normalise_reviewer_id(reviewer or _find_git_user(workspace))
    opened = OpenRun(workspace, result.inputs.run, result.candidate.before, result.candidate_context, datetime.now(UTC))
    _require_permission(opened, author, new_failures, bool(removed_cases or noise_problems))
    if has_reason:
        new_failures += _find_failures_to_confirm(opened, result, author)
    records = _build_records(opened, result, author, reason if has_reason else None, new_failures, removed_cases)
    if records:
        opened.store(records)
    write_release(workspace, suite, release)

    view, _ = decide_on_release(workspace, release, record=True, progress=progress)
    if not result.inputs.ruleset.watch:
        view = replace(view, notices=[*view.notices, *_advise_on_watch(workspace, suite, result)])
    paths = [workspace.root / name for name in (*_PATHS_TO_COMMIT, *result.inputs.run.header.watched)]
    return AcceptView(
        **vars(view),
        reviewer=author,
        accepted=[case.id for case in new_failures],
        commit=[display_path(path) for path in dict.fromkeys(paths) if path.exists()],
    )


def _advise_on_watch(workspace: Workspace, suite: str, result: GateResult) -> list[str]:
    """Return a notice with the `watch` line for the code that the run called, if that code is in the workspace."""
    line = suggest_watch_line_for_run(workspace, result.inputs.run.header.origin)
    return [describe_missing_watch([display_path(workspace.ruleset_file(suite))], line)] if line else []


def _find_new_failures(result: GateResult) -> list[CaseState]:
    """Return the cases with a major failure that nobody has accepted yet."""
    known = {failure.case for failure in result.known_failures}
    return [case for case in list_major_failures(result.candidate.after) if case.id not in known]


def _find_failures_to_confirm(opened: OpenRun, result: GateResult, author: str) -> list[CaseState]:
    """Return the failures that someone else accepted in this run, and that the author may accept too.

    The other person's word may not count on the target branch, if only this change makes them a reviewer.
    """
    cases = result.candidate.after.cases
    run = result.inputs.run.header.name
    theirs = [cases[known.case] for known in result.known_failures if known.run == run and known.reviewer != author]
    own = [one for one in opened.context.log.all(Acceptance) if one.run.name == run and one.reviewer == author]
    return [
        case
        for case in theirs
        if not explain_refusal(author, case, opened.context.authority)
        and not any(case.id in acceptance.failures for acceptance in own)
    ]


def _describe_noise_problems(view: GateView) -> list[str]:
    """Return a sentence on each limit on wrong answers that a run under `gate.max_drop` does not meet."""
    return [
        f"{explain_condition(condition)}\n  {condition.id}: {condition.detail}"
        for condition in view.unmet_conditions()
        if condition.id in _ACCEPTABLE or (condition.id == REGRESSION.id and condition.verdict is Verdict.BLOCKED)
    ]


def _find_removed_cases(view: GateView, result: GateResult) -> list[str]:
    """Return the baseline's cases that the run lacks, unless their removal is already signed off."""
    if any(condition.id == REGRESSION.id and condition.signed_off for condition in view.conditions):
        return []
    return [case for baseline in result.baselines for case in case_ids_only_in(baseline.after, result.candidate.after)]


def _require_nothing_else_blocks(view: GateView, result: GateResult) -> None:
    """Raise InputError if the run would still be blocked once its major failures are accepted."""
    problems = []
    for condition in view.conditions:
        if condition.verdict is not Verdict.BLOCKED or condition.id in _ACCEPTABLE:
            continue
        if condition.id == CRITICAL.id:
            cases = phrases.list_some(condition.cases)
            problems.append(
                f"A critical failure can never be accepted: {cases}. Fix it, and run `evalgate test` again."
            )
        elif condition.id == REGRESSION.id:
            problems += _describe_undecided_regressions(condition.cases, result)
        else:
            problems.append(f"{explain_condition(condition)} ({condition.id}: {condition.detail})")
    if problems:
        raise _refusal(view, problems)


def _describe_undecided_regressions(regressed: tuple[str, ...], result: GateResult) -> list[str]:
    """Return a sentence on the regressed cases that are undecided, if there are more than the ruleset allows."""
    cases = result.candidate.after.cases
    undecided = [case for case in regressed if not cases[case].failed_checks(hard=True)]
    if len(undecided) <= result.inputs.ruleset.gate.max_regressed:
        return []
    names = phrases.list_some(undecided)
    return [f"An undecided case cannot be accepted as a failure: {names}. Decide it with `evalgate review` first."]


def _refusal(view: GateView, problems: list[str]) -> InputError:
    return InputError("\n".join([f"`{view.run.name}` cannot be accepted.", *problems]))


def _ask_for_reason(
    result: GateResult, new_failures: list[CaseState], removed_cases: list[str], problems: list[str]
) -> str:
    """Return the message that lists what the user would be accepting, and asks for `--reason`."""
    run = result.inputs.run.header.name
    lines = list(problems)
    if new_failures:
        lines.append(f"`{run}` gets {format_count(len(new_failures), 'case')} wrong:")
        for case in new_failures[:_MAX_CASES_EXPLAINED]:
            lines.append(f"  {case.id}: {phrases.finding_rows(case.findings)[0].line}")
        others = [case.id for case in new_failures[_MAX_CASES_EXPLAINED:]]
        if others:
            lines.append(f"  also {', '.join(others)}")
    if removed_cases:
        count = format_count(len(removed_cases), "case")
        lines.append(f"`{run}` lacks {count} of the baseline: {phrases.list_some(removed_cases)}.")
    lines.append("To accept it all the same, repeat the command with --reason TEXT.")
    if result.drop:
        lines.append("Later runs are then compared with this one, and no longer with any earlier baseline.")
    elif new_failures:
        lines.append("A wrong case is then a known failure: it blocks only if it is fixed and breaks again.")
    return "\n".join(lines)


def _find_git_user(workspace: Workspace) -> str:
    user = git.find_user(workspace.root)
    if not user:
        raise InputError("git knows no user here, so say who accepts the run with --reviewer NAME.")
    return user


def _require_permission(opened: OpenRun, author: str, new_failures: list[CaseState], signs_more: bool) -> None:
    """Raise InputError unless the ruleset lets the author accept these. Anyone may accept a run with nothing new.

    `signs_more` says that they also accept a removal of cases, or a drop.
    """
    authority = opened.context.authority
    for case in new_failures:
        refusal = explain_refusal(author, case, authority)
        if refusal:
            raise InputError(f"the failure of `{case.id}` cannot be accepted: {refusal} Name a person with --reviewer.")
    refusal = authority.refusal_reason(author) if signs_more else None
    if refusal:
        raise InputError(f"the run cannot be accepted: {refusal} Name a person with --reviewer.")


def _build_records(
    opened: OpenRun,
    result: GateResult,
    author: str,
    given_reason: str | None,
    new_failures: list[CaseState],
    removed_cases: list[str],
) -> list[Acceptance | Signoff]:
    """Return the acceptance, and a sign-off for any removed cases. Accepting a run again adds only what is new."""
    run = reference_to_run(opened.run)
    records: list[Acceptance | Signoff] = []
    reason = given_reason or _DEFAULT_REASON
    earlier = [acceptance for acceptance in opened.context.log.all(Acceptance) if acceptance.run == run]
    further_runs = tuple(map(reference_to_run, result.inputs.further_runs))
    adds_reason = given_reason and not any(
        one.has_reason and one.reviewer == author and set(further_runs) <= set(one.further_runs) for one in earlier
    )
    if new_failures or adds_reason or not earlier:
        failures = {case.id: list_failed_criteria(case) for case in new_failures}
        records.append(
            build_statement(
                Acceptance,
                opened,
                author,
                reason,
                kind="acceptance",
                run=run,
                failures=failures,
                has_reason=bool(given_reason),
                further_runs=further_runs,
            )
        )
    if removed_cases:
        fields = {"run": run, "condition": REGRESSION.id, "definitions": result.inputs.definitions}
        records.append(build_statement(Signoff, opened, author, reason, kind="signoff", **fields))
    return records
