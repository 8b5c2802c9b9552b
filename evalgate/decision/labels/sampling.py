"""Draws the stratified sample of passing cases that people spot-check.

The draw depends only on the run and the ruleset, so no review can change it. A stratum is a group of cases with the
same scope and the same types of claim.
"""

import hashlib
from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from evalgate.decision.case_status import CaseState
from evalgate.decision.run_results import RunResults
from evalgate.model.roster import Route
from evalgate.model.verdict import CaseStatus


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


def draw_sample(results: RunResults, seed: str) -> set[str]:
    """Return the ids of the sampled cases. The ruleset's `review.sample` says what share to draw."""
    share = results.ruleset.review.sample
    if not share:
        return set()
    cases = eligible_cases(results)
    return set(_stratified_order(cases, seed)[: share_rounded_up(len(cases), share)])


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
