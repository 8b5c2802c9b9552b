"""Words parts of the release gate's result for people: its subject, a change of rules, and the command to run next.

The terminal output, the pull request summary and the reports share these phrases.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from evalgate.decision.comparison import is_rejection
from evalgate.decision.conditions.catalog import find_declaration
from evalgate.decision.conditions.next_steps import NextStep, StepContext, Urgency
from evalgate.decision.conditions.outcomes import OUTCOMES
from evalgate.decision.conditions.rates import AUTOMATION
from evalgate.model.verdict import Condition, ConditionState, Stage, Verdict, format_count
from evalgate.shared.phrases import format_command, format_origin, format_show_command, list_some

if TYPE_CHECKING:  # The views would load much that these phrases do not need.
    from evalgate.features.gate.views import DropView, GateView, LapsedReview, RulesetChange

_MAX_KNOWN_FAILURES_NAMED = 20


def format_subject(view: GateView) -> str:
    """Return what the verdict is about, such as "v2 against v1 (suite faq, stage merge, base main)"."""
    against = f" against {view.baseline.name}" if view.baseline else ""
    facts = [format_origin(view.run)]
    if not view.is_simple:
        facts.append(f"stage {view.stage}")
    if view.base:
        facts.append(f"base {view.base}")
    return f"{view.run.name}{against} ({', '.join(filter(None, facts))})"


def list_relevant_conditions(view: GateView) -> list[Condition]:
    """Return the conditions to show. A simple suite sees none about automation or outcomes, which it does not use."""
    unused = (AUTOMATION.id, OUTCOMES.id) if view.is_simple else ()
    return [
        condition
        for condition in view.conditions
        if condition.id not in unused or condition.state is ConditionState.FAIL
    ]


def describe_known_failures(view: GateView) -> list[str]:
    """Return one line for each acceptance of known failures: their cases, who accepted them, and why."""
    cases_by_acceptance: dict[tuple[str, str], list[str]] = {}
    for failure in view.known_failures:
        cases_by_acceptance.setdefault((failure.reviewer, failure.reason), []).append(failure.case)
    return [
        f"{list_some(cases, _MAX_KNOWN_FAILURES_NAMED)} (accepted by {reviewer}: {reason})"
        for (reviewer, reason), cases in cases_by_acceptance.items()
    ]


def describe_drop(drop: DropView) -> list[tuple[str, str]]:
    """Return the figures behind the `drop` condition, each as a label and a text."""
    lowest, highest = (f"{-100 * end:+.1f}" for end in reversed(drop.interval))
    change = f"{0 - 100 * drop.drop:+.1f} points against {drop.baseline}; 95% interval {lowest} to {highest}"
    trials = f"{drop.trials} of each case, against {drop.baseline_trials} in {drop.baseline}"
    if drop.further_runs:
        trials += f"; the committed answers of {list_some(drop.further_runs)} count too"
    rows = [("change", f"{change}; the limit is {0 - 100 * drop.max_drop:g}"), ("trials", trials)]
    suspects = [
        f"{case.case} ({sum(case.before)} of {len(case.before)} → {sum(case.after)} of {len(case.after)})"
        for case in drop.varying
        if case.case in drop.suspects
    ]
    if suspects:
        rows.append(("suspect", list_some(suspects)))
    return rows


def format_status_changes(change: RulesetChange) -> str:
    """Return how many cases a change of the ruleset makes better and worse."""
    if not change.better and not change.worse:
        return "no case changes its status"
    text = f"{format_count(len(change.better), 'case')} better and {len(change.worse)} worse"
    rejected = sum(is_rejection(move.gained) for move in change.worse)
    return f"{text}, {rejected} of them because a reviewer rejected the answer" if rejected else text


def list_lapses(change: RulesetChange) -> list[str]:
    """Return a phrase for each group of reviews, and each qualification of the judge, that a change makes lapse."""
    groups: dict[tuple[str, str], list[LapsedReview]] = {}
    for review in change.lapsed_reviews:
        groups.setdefault((review.criterion, review.reviewer), []).append(review)
    phrases = []
    for (criterion, reviewer), reviews in sorted(groups.items()):
        phrase = f"{format_count(len(reviews), 'review')} of {criterion} by {reviewer}"
        rejections = sum(review.verdict == "fail" for review in reviews)
        if rejections:
            phrase += f", with {format_count(rejections, 'rejection')}"
        phrases.append(f"{phrase}: {list_some([review.case for review in reviews])}")
    return phrases + [f"the judge's qualification for {criterion}" for criterion in change.lapsed_qualifications]


def suggest_next_command(view: GateView) -> str:
    """Return the command that the user should run after this verdict."""
    context = StepContext(
        run=view.run.name,
        suite=view.run.suite,
        baseline=view.baseline.name if view.baseline else None,
        was_compared=view.comparison is not None,
        base=view.base,
    )
    is_everyday_run = view.is_simple and view.is_latest
    if view.verdict is Verdict.PASS and is_everyday_run and not view.recorded:
        return format_command("accept")
    if view.verdict is Verdict.REVIEW_REQUIRED and is_everyday_run and view.queue:
        return format_command("review")
    if view.verdict is Verdict.PASS:
        return "git add runs reviews" if view.recorded else _record_command(context, view.stage)
    if view.verdict is Verdict.REVIEW_REQUIRED and view.drop and view.drop.more_trials and not view.queue:
        return view.drop.more_trials

    deciding = [condition for condition in view.conditions if condition.verdict is view.verdict]
    steps = []
    for condition in deciding:
        step = _suggest_step(condition, context)
        if step and (step.urgency is not Urgency.IN_TURN or condition is deciding[0]):
            steps.append(step)
    if steps:
        return min(steps, key=lambda step: step.urgency).command
    first_case = next((case for condition in deciding for case in condition.cases), None)
    if view.drop and view.drop.further_runs and first_case in view.drop.broken:  # This run may have that case right.
        return format_command("compare", view.drop.baseline, view.drop.further_runs[-1], view.run.name)
    return (
        format_show_command(context.run, first_case, context.baseline)
        if first_case
        else format_command("check", context.run)
    )


def _suggest_step(condition: Condition, context: StepContext) -> NextStep | None:
    """Return the step that a condition's declaration suggests, or else a sign-off if one would settle it."""
    declaration = find_declaration(condition.id)
    step = declaration.next_step(condition, context) if declaration.next_step else None
    if not step and declaration.can_be_signed_off and condition.state is ConditionState.INCONCLUSIVE:
        return NextStep(
            format_command("review", "signoff", context.run, condition.id, "--reviewer", "ID", "--reason", "TEXT")
        )
    return step


def _record_command(context: StepContext, stage: Stage) -> str:
    """Return the command that repeats this gate, and records its verdict."""
    options = []
    if context.baseline:
        options += ["--baseline", context.baseline]
    if context.base:
        options += ["--base", context.base]
    if stage is not Stage.RELEASE:
        options += ["--stage", stage]
    return format_command("gate", context.run, *options, "--record")
