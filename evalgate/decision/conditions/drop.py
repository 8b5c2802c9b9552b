"""Declares the gate's `drop` condition: the share of correct cases has not fallen by more than `gate.max_drop`.

It is for systems whose answers vary from one call to the next, and `decision/noise/` does the statistics. The baseline
is the earlier run that this one is compared with, and a trial is one answer to a case.
"""

from dataclasses import replace
from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.conditions.next_steps import NextStep, StepContext, format_command
from evalgate.decision.known_failures import list_major_failures
from evalgate.decision.noise.assessing import DropAssessment, DropComparison
from evalgate.decision.noise.comparing import DropTest
from evalgate.decision.noise.planning import estimate_evidence_needed
from evalgate.model.verdict import Condition, ConditionState, Reason, ReasonKind, format_count, format_percent

_LEAST_CHANGE_SHOWN = 0.05


class DropReason(ReasonKind):
    """Why the `drop` condition does not pass."""

    REGRESSED_WITHOUT_NOISE = auto()
    BEYOND_NOISE = auto()
    SLICES_DROPPED = auto()
    """It names the slices."""
    CASES_CONFIRMED = auto()
    NEVER_RIGHT = auto()
    UNDECIDED = auto()
    """A drop over the limit is possible if the undecided answers are wrong."""
    TOO_LITTLE_EVIDENCE = auto()
    NOT_ACCEPTED = auto()
    """Cases are wrong, and have no result in a baseline to be compared with."""


_HEADLINES = {
    DropReason.REGRESSED_WITHOUT_NOISE: "The answer got worse in {cases}, and no result varies by chance.",
    DropReason.BEYOND_NOISE: "The system got worse by more than noise explains, most of all in {cases}.",
    DropReason.SLICES_DROPPED: "A required slice got worse by more than noise explains, most of all in {cases}.",
    DropReason.CASES_CONFIRMED: "Repeated calls confirm that the system broke in {cases}.",
    DropReason.NEVER_RIGHT: "The answer used to be right, and now is wrong call after call, in {cases}.",
    DropReason.UNDECIDED: "A real drop could hide among the undecided answers of {cases}.",
    DropReason.TOO_LITTLE_EVIDENCE: "There are too few answers yet to tell noise from a real drop.",
    DropReason.NOT_ACCEPTED: "The answer is wrong at least once in {cases}, and has no baseline to be compared with.",
}


def _measure_drop(facts: GateFacts) -> Measurement | None:
    assessment = facts.drop
    if assessment is None:
        return None
    measurement = _measure_against(assessment.worst) if assessment.worst else None
    unaccepted = _find_unaccepted_cases(facts, assessment)
    if unaccepted and (not measurement or measurement.state is ConditionState.PASS):
        detail = f"{format_count(len(unaccepted), 'case')} failed at least once, with no baseline and no acceptance"
        if any(facts.run.cases[case].status.correct for case in unaccepted):
            detail += "; other committed runs of this system count too"
        return Measurement(ConditionState.INCONCLUSIVE, detail, unaccepted, (Reason(DropReason.NOT_ACCEPTED),))
    if not measurement:
        return Measurement(ConditionState.PASS, "there is no baseline, and every wrong case has been accepted")
    if measurement.state is not ConditionState.PASS and _is_accepted(facts, assessment):
        return Measurement(ConditionState.PASS, "a person accepted this run's results, with a reason")
    return measurement


def _is_accepted(facts: GateFacts, assessment: DropAssessment) -> bool:
    """Return whether a person has accepted the run with all its wrong cases, and no later run has made it worse."""
    noise = facts.noise
    wrong_cases = (case.id for case in list_major_failures(facts.run))
    if not noise.is_accepted or not facts.known_failure_ids.issuperset(wrong_cases):
        return False
    if len(noise.accepted_further_runs) == len(noise.further_runs):
        return True
    as_accepted = replace(facts, noise=replace(noise, further_runs=noise.accepted_further_runs)).drop
    assert as_accepted
    return not assessment.is_worse_than(as_accepted)


def _find_unaccepted_cases(facts: GateFacts, assessment: DropAssessment) -> tuple[str, ...]:
    """Return the wrong cases that some baseline has no decided answer to, other than known failures.

    Until the run is accepted with a reason, a case that only a further run has wrong counts too.
    """
    tests = [comparison.test for comparison in assessment.comparisons if not comparison.is_anchor]
    uncompared = {pair.id for test in tests for pair in test.pairs if not pair.is_comparable}
    wrong_cases = {case.id for case in list_major_failures(facts.run)}
    if not facts.noise.is_accepted:
        for further in facts.noise.further_runs:
            wrong_cases |= {case.id for case in list_major_failures(further.results)} & further.copied_trials.keys()
    unaccepted = wrong_cases - facts.known_failure_ids
    return tuple(case for case in facts.run.cases if case in unaccepted and (not tests or case in uncompared))


def _measure_against(comparison: DropComparison) -> Measurement:
    if comparison.regressed:
        detail = f"{format_count(len(comparison.regressed), 'case')} regressed, and no case varies between its trials"
        reasons = (Reason(DropReason.REGRESSED_WITHOUT_NOISE),)
        measurement = Measurement(ConditionState.FAIL, detail, comparison.regressed, reasons)
    elif comparison.state is ConditionState.FAIL:
        measurement = _describe_real_drop(comparison.test)
    else:
        measurement = _describe_noise(comparison.test)
    if comparison.is_anchor:
        return replace(measurement, detail=f"since the last baseline accepted with a reason, {measurement.detail}")
    return measurement


def _describe_real_drop(test: DropTest) -> Measurement:
    phrases = []
    reasons = []
    if test.is_beyond_noise:
        phrases.append(f"{_describe_change(test)}, which is more than noise explains")
        reasons.append(Reason(DropReason.BEYOND_NOISE))
    if test.dropped_slices:
        phrases.append(f"{', '.join(test.dropped_slices)} dropped by more than noise explains")
        reasons.append(Reason(DropReason.SLICES_DROPPED, tuple(test.dropped_slices)))
    if test.confirmed:
        phrases.append(f"repeated trials confirmed that {format_count(len(test.confirmed), 'case')} broke")
        reasons.append(Reason(DropReason.CASES_CONFIRMED))
    return Measurement(ConditionState.FAIL, "; ".join(phrases), tuple(test.broken), tuple(reasons))


def _describe_noise(test: DropTest) -> Measurement:
    """Return the measurement of a comparison that found no real drop."""
    if test.never_right:
        cases = tuple(pair.id for pair in test.never_right)
        count = format_count(len(cases), "case")
        detail = f"{count} failed in all or nearly all trials; the baseline has too few trials to confirm a regression"
        return Measurement(ConditionState.INCONCLUSIVE, detail, cases, (Reason(DropReason.NEVER_RIGHT),))

    limit = format_percent(test.max_drop)
    if test.state is ConditionState.PASS:
        return Measurement(ConditionState.PASS, f"{_interpret_change(test)}; a drop over {limit} is ruled out")

    detail = "no case has a decided answer in both runs"
    if test.spread:
        worst = format_percent(test.spread.bounds()[1])
        detail = f"{_interpret_change(test)}; the drop could be up to {worst}, and {limit} is allowed"
    undecided = tuple(pair.id for pair in test.newly_undecided)
    if undecided:
        return Measurement(ConditionState.INCONCLUSIVE, detail, undecided, (Reason(DropReason.UNDECIDED),))
    if test.spread:
        detail += f"; {_describe_need(test)}"
    suspects = tuple(pair.id for pair in test.suspects)
    return Measurement(ConditionState.INCONCLUSIVE, detail, suspects, (Reason(DropReason.TOO_LITTLE_EVIDENCE),))


def _interpret_change(test: DropTest) -> str:
    """Return the change, and if it is a fall that is not certain, what it may be due to."""
    change = _describe_change(test)
    spread = test.spread
    if not spread or spread.drop < _LEAST_CHANGE_SHOWN:
        return change
    if test.newly_undecided:
        return f"{change} if the undecided answers are wrong"
    if test.state is ConditionState.PASS and spread.bounds()[0] <= 0:
        return f"{change}, which noise explains"
    return f"{change}, which may be noise"


def _describe_change(test: DropTest) -> str:
    """Return a phrase such as "2 cases fewer are correct". With several trials, the number is an average."""
    drop = test.spread.drop if test.spread else 0
    if abs(drop) < _LEAST_CHANGE_SHOWN:
        return "as many cases are correct as before"
    number = f"{abs(drop):,.1f}".removesuffix(".0")
    direction = "fewer" if drop > 0 else "more"
    return f"1 case {direction} is correct" if number == "1" else f"{number} cases {direction} are correct"


def _describe_need(test: DropTest) -> str:
    """Say about how many trials or cases would decide an inconclusive comparison."""
    needed = estimate_evidence_needed(test)
    ways = []
    if needed.trials:
        ways.append(f"{format_count(needed.trials - test.trials_after, 'more trial')} of each case")
    elif needed.trials_in_both:
        ways.append(f"{needed.trials_in_both} trials of each case in both runs")
    if needed.cases:
        ways.append(f"a suite of {needed.cases:,} cases")
    if not ways:
        return "the change is so near the limit that no likely number of trials or cases would decide it"
    return f"about {', or '.join(ways)}{',' if len(ways) > 1 else ''} would decide it"


def _choose_headline(result: Condition) -> str:
    return next(headline for kind, headline in _HEADLINES.items() if result.find_reason(kind))


def _suggest_step(result: Condition, context: StepContext) -> NextStep | None:
    """Suggest a look at the noise. The gate puts the command that adds trials before this, where there is one."""
    if result.find_reason(DropReason.TOO_LITTLE_EVIDENCE):
        return NextStep(format_command("noise", context.run))
    return None


def _choose_visibility(result: Condition) -> Visibility:
    """Keep a detail that names slices within the team, since a slice may be a customer."""
    return Visibility.TEAM_ONLY if result.find_reason(DropReason.SLICES_DROPPED) else Visibility.EVERYONE


DROP = ConditionDeclaration(
    id="drop",
    measure=_measure_drop,
    headline=_choose_headline,
    visibility=_choose_visibility,
    next_step=_suggest_step,
    ruleset_key="gate.max_drop",
    explained_by_findings=True,
)
