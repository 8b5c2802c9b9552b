"""Breaks a run's results down by slice, and checks each slice against the ruleset's limits.

A slice is the group of cases that share a label of the form `key=value`, such as `language=de`. A ruleset can require
slices, so that a total cannot hide a group that does badly, or that nobody tested. The `slices` command and the reports
show the breakdown, and the gate's `slices` condition uses the checks. The ruleset is the suite's configuration file.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.uncertainty import estimate_case_rates
from evalgate.decision.run_results import RunResults
from evalgate.model.errors import find_closest_word
from evalgate.model.slicing import SliceLimits
from evalgate.model.verdict import MEASURED_STATES_WORST_FIRST, CaseStatus, ConditionState, Rate, format_count

MAX_VALUES_LISTED = 30
"""A key with more values than this is listed only when it is asked for."""
_RATES_SHOWN = ("correct", "automation", "critical", "major", "claim_support", "checks_passed")

_CasesByLabel = dict[str, list[CaseState]]


@dataclass(frozen=True, slots=True)
class Slice:
    """The results of one slice. The fields are keys of the JSON output."""

    name: str
    """`key=value`, or a required key that no case has."""
    required: bool
    state: ConditionState | None
    """None where it is large enough, and the ruleset asks nothing of it."""
    detail: str
    terminals: dict[CaseStatus, int]
    """How many of its cases ended in each status."""
    metrics: dict[str, Rate]
    intervals: dict[str, Estimate]
    cases: tuple[str, ...]
    not_correct: tuple[str, ...]


@dataclass(frozen=True)
class SliceBreakdown:
    """A run broken down by slice. The fields are keys of the JSON output."""

    slices: list[Slice]
    without: dict[str, int]
    """For each key listed, the number of cases that have no value for it."""
    left_out: dict[str, int]
    """The keys with too many values to list unasked, and how many values each has."""


@dataclass(frozen=True, slots=True)
class SliceCheck:
    """The result of checking a slice against its limits, or against one of them."""

    state: ConditionState
    detail: str = ""
    cases: tuple[str, ...] = ()
    """The cases that keep it from passing."""

    @property
    def rank(self) -> int:
        """Return a key that sorts the worst result first."""
        return MEASURED_STATES_WORST_FIRST.index(self.state)


def break_down_by_slice(run: RunResults, keys: Collection[str] = ()) -> SliceBreakdown:
    """Break a run down by the given keys.

    Without keys, list the required slices, and those of each key that divides the cases into a few groups.
    """
    cases_by_label = _group_by_label(run)
    limits = _limits_by_slice(run, cases_by_label)
    left_out: dict[str, int] = {}
    if keys:
        names = {name for name in (*cases_by_label, *limits) if slice_key(name) in keys}
    else:
        value_counts = Counter(slice_key(label) for label in cases_by_label)
        left_out = {key: count for key, count in sorted(value_counts.items()) if count > MAX_VALUES_LISTED}
        names = set(limits)
        for label, cases in cases_by_label.items():
            if slice_key(label) not in left_out and len(cases) < len(run.cases):
                names.add(label)
    return SliceBreakdown(
        slices=[_build_slice(run, name, cases_by_label, limits.get(name, [])) for name in sorted(names)],
        without=_count_cases_without(run, {slice_key(name) for name in names}),
        left_out=left_out,
    )


def check_required_slices(run: RunResults) -> dict[str, SliceCheck]:
    """Check each slice that the ruleset requires, and return the results in the order of the slices' names."""
    cases_by_label = _group_by_label(run)
    limits = _limits_by_slice(run, cases_by_label)
    return {name: _check_slice(run, name, cases_by_label, limits[name]) for name in sorted(limits)}


def slice_key(name: str) -> str:
    """Return the key of a slice's name: `language` for `language=de`."""
    return name.partition("=")[0]


def _group_by_label(run: RunResults) -> _CasesByLabel:
    cases_by_label = defaultdict(list)
    for case in run.cases.values():
        for label in case.labels:
            cases_by_label[label].append(case)
    return dict(cases_by_label)


def _count_cases_without(run: RunResults, keys: set[str]) -> dict[str, int]:
    """Count, for each key, the cases that have no value for it. A key that every case has is left out."""
    label_set_counts = Counter(case.labels for case in run.cases.values())
    counts = {}
    for key in sorted(keys):
        count = sum(cases for labels, cases in label_set_counts.items() if key not in map(slice_key, labels))
        if count:
            counts[key] = count
    return counts


def _limits_by_slice(run: RunResults, labels: Collection[str]) -> dict[str, list[SliceLimits]]:
    """Return the limits of each required slice. One that is required both by key and by value must meet both."""
    limits_by_slice = defaultdict(list)
    for name, limits in run.ruleset.slices.list_slices():
        labels_of_key = [label for label in labels if slice_key(label) == name]
        for label in labels_of_key or [name]:
            limits_by_slice[label].append(limits)
    return dict(limits_by_slice)


def _build_slice(run: RunResults, name: str, cases_by_label: _CasesByLabel, limits: list[SliceLimits]) -> Slice:
    cases = cases_by_label.get(name, [])
    check = _check_slice(run, name, cases_by_label, limits)
    status_counts = Counter(case.status for case in cases)
    all_estimates = estimate_case_rates(cases, run.ruleset)
    intervals = {rate: all_estimates[rate] for rate in _RATES_SHOWN if rate in all_estimates}
    return Slice(
        name=name,
        required=bool(limits),
        state=check.state if limits or check.state is not ConditionState.PASS else None,
        detail=check.detail,
        terminals={status: status_counts[status] for status in CaseStatus},
        metrics={"correct": Rate(0, 0, "case")} | {rate: estimate.rate for rate, estimate in intervals.items()},
        intervals=intervals,
        cases=tuple(case.id for case in cases),
        not_correct=tuple(case.id for case in cases if not case.status.correct),
    )


def _check_slice(run: RunResults, name: str, cases_by_label: _CasesByLabel, limits: list[SliceLimits]) -> SliceCheck:
    """Check that a slice has enough cases, and that they meet each of its limits."""
    if name not in cases_by_label:
        known_names = cases_by_label if "=" in name else {slice_key(label) for label in cases_by_label}
        nearest = find_closest_word(name, known_names)
        hint = f" (the nearest is {nearest})" if nearest else ""
        return SliceCheck(ConditionState.NOT_MEASURED, f"no case is in it{hint}")

    cases = [case for case in cases_by_label[name] if case.status is not CaseStatus.EXCLUDED]
    if not cases:
        return SliceCheck(ConditionState.NOT_MEASURED, "all of its cases are excluded")
    own_minimums = [limit.min_cases for limit in limits if limit.min_cases is not None]
    min_cases = max(own_minimums, default=run.ruleset.slices.min_cases)
    if len(cases) < min_cases:
        return SliceCheck(
            ConditionState.INCONCLUSIVE, f"it has only {format_count(len(cases), 'case')} of the {min_cases} needed"
        )

    misses = [miss for limit in limits for miss in _find_missed_limits(cases, limit)]
    if not misses:
        return SliceCheck(ConditionState.PASS)
    misses.sort(key=lambda miss: miss.rank)
    detail = ", and ".join(miss.detail for miss in misses)
    return SliceCheck(misses[0].state, detail, tuple(case for miss in misses for case in miss.cases))


def _find_missed_limits(cases: list[CaseState], limits: SliceLimits) -> list[SliceCheck]:
    checks = [
        _check_major_failures(cases, limits.max_major_wrong),
        _check_minimum(cases, limits.min_correct, "correct", can_count=lambda case: True),
        _check_minimum(cases, limits.min_automation, "acceptable", can_count=lambda case: not any(case.boundaries)),
    ]
    return [check for check in checks if check.state is not ConditionState.PASS]


def _check_major_failures(cases: list[CaseState], max_share: float) -> SliceCheck:
    wrong = tuple(case.id for case in cases if case.status is CaseStatus.MAJOR_WRONG and not case.flaky)
    rate = Rate(len(wrong), len(cases), "case")
    if rate.compare_to(max_share) > 0:
        return SliceCheck(
            ConditionState.FAIL, f"{rate} had a major failure, over the limit of {max_share * 100:g}%", wrong
        )
    return SliceCheck(ConditionState.PASS)


def _check_minimum(
    cases: list[CaseState], min_share: float, adjective: str, can_count: Callable[[CaseState], bool]
) -> SliceCheck:
    """Check that enough cases are correct and satisfy `can_count`.

    A minimum that the undecided cases could still reach has not been missed yet, so it is INCONCLUSIVE.
    """
    not_counted = [case for case in cases if not (case.status.correct and can_count(case))]
    rate = Rate(len(cases) - len(not_counted), len(cases), "case")
    if rate.compare_to(min_share) >= 0:
        return SliceCheck(ConditionState.PASS)
    detail = f"it got {rate} {adjective}, under the minimum of {min_share * 100:g}%"
    case_ids = tuple(case.id for case in not_counted)
    undecided = sum(case.status is CaseStatus.INCOMPLETE and can_count(case) for case in not_counted)
    best_possible = Rate(rate.n + undecided, rate.of, rate.unit)
    if best_possible.compare_to(min_share) < 0:
        return SliceCheck(ConditionState.FAIL, detail, case_ids)
    return SliceCheck(ConditionState.INCONCLUSIVE, f"{detail}, with {undecided} undecided", case_ids)
