"""Declares the gate's `drop` condition: the share of correct cases has not fallen by more than `gate.max_drop`.

It is for systems whose answers vary from one call to the next, and `decision/noise/` does the statistics. The baseline
is the earlier run that this one is compared with, and a trial is one answer to a case.
"""

from dataclasses import replace
from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility
from evalgate.decision.conditions.facts import GateFacts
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
    TOO_LITTLE_EVIDENCE = auto()
    NOT_ACCEPTED = auto()
    """Cases are wrong, and have no result in a baseline to be compared with."""


_HEADLINES = {
    DropReason.REGRESSED_WITHOUT_NOISE: "The answer got worse in {cases}, and this system shows no noise.",
    DropReason.BEYOND_NOISE: "Fewer answers are right than noise explains, above all in {cases}.",
    DropReason.SLICES_DROPPED: "A required group of cases got worse than noise explains, above all in {cases}.",
    DropReason.CASES_CONFIRMED: "Repeated calls confirm that the system broke in {cases}.",
    DropReason.NEVER_RIGHT: "The answer used to be right, and was wrong in every repeated call, in {cases}.",
    DropReason.TOO_LITTLE_EVIDENCE: "There are too few answers yet to tell noise from a real drop.",
    DropReason.NOT_ACCEPTED: "The answer is wrong at least once in {cases}, with no baseline to compare it with.",
}


def _measure_drop(facts: GateFacts) -> Measurement | None:
    assessment = facts.drop
    if assessment is None:
        return None
    measurement = _measure_against(assessment.worst) if assessment.worst else None
    unaccepted = _find_unaccepted_cases(facts, assessment)
    if unaccepted and (not measurement or measurement.state is ConditionState.PASS):
        detail = f"{format_count(len(unaccepted), 'case')} wrong at least once, with no baseline and not accepted"
        return Measurement(ConditionState.INCONCLUSIVE, detail, unaccepted, (Reason(DropReason.NOT_ACCEPTED),))
    if not measurement:
        return Measurement(ConditionState.PASS, "there is no baseline, and no wrong case that is not accepted")
    has_only_known_failures = facts.known_failure_ids.issuperset(case.id for case in list_major_failures(facts.run))
    if measurement.state is not ConditionState.PASS and facts.noise.is_accepted and has_only_known_failures:
        return Measurement(ConditionState.PASS, "a person accepted this run's results, with a reason")
    return measurement


def _find_unaccepted_cases(facts: GateFacts, assessment: DropAssessment) -> tuple[str, ...]:
    """Return the wrong cases that some baseline has no decided answer to, other than known failures."""
    tests = [comparison.test for comparison in assessment.comparisons if not comparison.is_anchor]
    uncompared = {pair.id for test in tests for pair in test.pairs if not pair.is_comparable}
    return tuple(
        case.id
        for case in list_major_failures(facts.run)
        if case.id not in facts.known_failure_ids and (not tests or case.id in uncompared)
    )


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
        phrases.append(f"{format_count(len(test.confirmed), 'case')} confirmed broken by repeated trials")
        reasons.append(Reason(DropReason.CASES_CONFIRMED))
    return Measurement(ConditionState.FAIL, "; ".join(phrases), tuple(test.broken), tuple(reasons))


def _describe_noise(test: DropTest) -> Measurement:
    """Return the measurement of a comparison that found no real drop."""
    if test.never_right:
        cases = tuple(pair.id for pair in test.never_right)
        detail = f"{format_count(len(cases), 'case')} never right now; the baseline has too few trials to be certain"
        return Measurement(ConditionState.INCONCLUSIVE, detail, cases, (Reason(DropReason.NEVER_RIGHT),))
    too_little = (Reason(DropReason.TOO_LITTLE_EVIDENCE),)
    if not test.spread:
        return Measurement(ConditionState.INCONCLUSIVE, "no case has a decided answer in both runs", (), too_little)

    change = _describe_change(test)
    is_fall = test.spread.drop >= _LEAST_CHANGE_SHOWN
    limit = format_percent(test.max_drop)
    if test.state is ConditionState.PASS:
        remark = ", which noise explains" if is_fall else ""
        return Measurement(ConditionState.PASS, f"{change}{remark}; a drop over {limit} is ruled out")
    remark = ", which may be noise" if is_fall else ""
    worst = format_percent(test.spread.bounds()[1])
    detail = f"{change}{remark}; the drop could be up to {worst}, and {limit} is allowed; {_describe_need(test)}"
    return Measurement(ConditionState.INCONCLUSIVE, detail, tuple(pair.id for pair in test.suspects), too_little)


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


def _choose_visibility(result: Condition) -> Visibility:
    """Keep a detail that names slices within the team, since a slice may be a customer."""
    return Visibility.TEAM_ONLY if result.find_reason(DropReason.SLICES_DROPPED) else Visibility.EVERYONE


DROP = ConditionDeclaration(
    id="drop",
    measure=_measure_drop,
    headline=_choose_headline,
    visibility=_choose_visibility,
    ruleset_key="gate.max_drop",
    explained_by_findings=True,
)
