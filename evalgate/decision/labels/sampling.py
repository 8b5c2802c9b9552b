"""Draws the stratified sample of passing cases that people spot-check.

The draw depends only on the run and the ruleset, so no review can change it. A stratum is a group of cases with the
same scope and the same types of claim.
"""

import hashlib
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from evalgate.decision.case_status import CaseState
from evalgate.decision.run_results import RunResults
from evalgate.model.roster import Route
from evalgate.model.ruleset import Ruleset
from evalgate.model.sample_rates import SampleRate, find_entry, find_rate, list_rates
from evalgate.model.verdict import CaseStatus


class SampledCase(NamedTuple):
    """The criteria on which one case was drawn."""

    usual: list[str]
    """Those at the general rate or under it. One question may stand for several of them."""
    singled_out: list[str]
    """Those that the ruleset names for a closer look. Each is asked by itself, of its own owner."""


def shuffle_sort_key(seed: str, *names: str) -> bytes:
    """Return a sort key that shuffles things by name, in the same way on every machine and in every version."""
    return hashlib.sha256("\0".join((seed, *names)).encode()).digest()


def share_rounded_up(count: int, share: float) -> int:
    """Return `share` of `count`, rounded up. The arithmetic is exact, so that 0.07 of 100 is 7 and not 8."""
    return ceil(Fraction(str(share)) * count)


def eligible_cases(results: RunResults) -> list[CaseState]:
    """Return the cases that can be drawn: those that no rule fails, less those that always go to a person."""
    always_reviewed = results.ruleset.review.always
    eligible = []
    for case in results.cases.values():
        if case.high_risk and Route.HIGH_RISK in always_reviewed:
            continue
        if any(case.boundaries) and Route.BOUNDARY in always_reviewed:
            continue
        if case.status.correct or case.pending:
            eligible.append(case)
    return eligible


def criteria_to_check(case: CaseState, ruleset: Ruleset) -> list[str]:
    """Return the major and critical criteria that applied to the case or, if none did, all that applied."""
    major_or_critical = [criterion for criterion in case.applied if ruleset.severity(criterion).affects_status]
    return major_or_critical or list(case.applied)


def list_rates_for(ruleset: Ruleset, criterion: str) -> list[SampleRate]:
    """Return the entries of `review.sample` that bear on a criterion.

    An info or warning criterion is sampled only by an entry that names it, unless the ruleset has no others.
    """
    has_major_criteria = any(one.severity.affects_status for one in ruleset.criteria.values())
    must_be_named = has_major_criteria and not ruleset.severity(criterion).affects_status
    names = (criterion,) if must_be_named else (criterion, None)
    return [entry for entry in list_rates(ruleset.review.sample) if entry.criterion in names]


def draw_sample(results: RunResults, seed: str) -> dict[str, SampledCase]:
    """Return what is asked of each sampled case, by its id. The ruleset's `review.sample` says what shares to draw.

    Every criterion is drawn from the same shuffle, so the cases of a lower rate are among those of a higher one, and
    people read as few answers as they can.
    """
    ruleset = results.ruleset
    sample = ruleset.review.sample
    if not sample:
        return {}
    cases = eligible_cases(results)
    if not isinstance(sample, tuple):
        drawn_ids = _draw(cases, sample, seed)
        return {case_id: SampledCase(criteria_to_check(results.cases[case_id], ruleset), []) for case_id in drawn_ids}

    drawn: dict[str, SampledCase] = {}
    for criterion in sorted({criterion for case in cases for criterion in case.applied}):
        for entry, group in _group_by_entry(cases, criterion, ruleset):
            for case_id in _draw(group, entry.rate, seed):
                case = results.cases[case_id]
                is_usual = criterion in criteria_to_check(case, ruleset)
                if entry.criterion and (not is_usual or entry.rate > find_rate(sample, "", case.labels)):
                    drawn.setdefault(case_id, SampledCase([], [])).singled_out.append(criterion)
                elif is_usual:
                    drawn.setdefault(case_id, SampledCase([], [])).usual.append(criterion)
    return drawn


def _group_by_entry(
    cases: Iterable[CaseState], criterion: str, ruleset: Ruleset
) -> Iterable[tuple[SampleRate, list[CaseState]]]:
    """Return each entry of `review.sample` with the cases for which it sets a criterion's rate."""
    general_entries = [entry for entry in list_rates(ruleset.review.sample) if not entry.criterion]
    entries = list_rates_for(ruleset, criterion)
    groups: dict[int, tuple[SampleRate, list[CaseState]]] = {}
    for case in cases:
        entry = find_entry(entries, criterion, case.labels) or find_entry(general_entries, criterion, case.labels)
        if entry and (criterion in case.applied or not entry.criterion):
            groups.setdefault(id(entry), (entry, []))[1].append(case)
    return groups.values()


def _draw(cases: Sequence[CaseState], share: float, seed: str) -> list[str]:
    return _stratified_order(cases, seed)[: share_rounded_up(len(cases), share)]


def _stratified_order(cases: Iterable[CaseState], seed: str) -> list[str]:
    """Return the case ids shuffled so that any prefix takes one of each stratum first, and then each in proportion."""
    strata: dict[str, list[str]] = {}
    for case in cases:
        strata.setdefault(case.stratum, []).append(case.id)
    sort_keys = {}
    for case_ids in strata.values():
        shuffled = sorted((shuffle_sort_key(seed, case_id), case_id) for case_id in case_ids)
        for index, (shuffle_key, case_id) in enumerate(shuffled):
            share_already_drawn = index / len(shuffled)
            sort_keys[case_id] = (share_already_drawn, shuffle_key)
    return sorted(sort_keys, key=lambda case_id: sort_keys[case_id])


def similar_cases(results: RunResults, missed: CaseState) -> list[CaseState]:
    """Return the cases that may share a failure that a person found in a sampled case.

    They are those that cite one of its sources or, if there are none, the rest of its stratum.
    """
    others = [
        case for case in results.cases.values() if case.id != missed.id and case.status is not CaseStatus.EXCLUDED
    ]
    missed_sources = set(missed.cites)
    citing_same_source = [case for case in others if missed_sources.intersection(case.cites)]
    return citing_same_source or [case for case in others if case.stratum == missed.stratum]
