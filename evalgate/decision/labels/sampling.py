"""The sample of passing cases that people check. It depends on the run and the ruleset, and on no review."""

import hashlib
from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from evalgate.decision.case_status import CaseState
from evalgate.decision.run_results import RunResults
from evalgate.model.roster import Route
from evalgate.model.verdict import CaseStatus


def lot(seed: str, *names: str) -> bytes:
    """A place in a shuffle that is the same on every machine and version."""
    return hashlib.sha256("\0".join((seed, *names)).encode()).digest()


def share_of(count: int, share: float) -> int:
    return ceil(Fraction(str(share)) * count)


def pool(standing: RunResults) -> list[CaseState]:
    """The cases that no rule faults, less those that go to a person anyway."""
    always = standing.ruleset.review.always
    return [
        case
        for case in standing.cases.values()
        if (case.terminal.correct or case.pending)
        and not (case.high_risk and Route.HIGH_RISK in always)
        and not (any(case.boundaries) and Route.BOUNDARY in always)
    ]


def sample(standing: RunResults, seed: str) -> set[str]:
    share = standing.ruleset.review.sample
    cases = pool(standing) if share else []
    return set(_spread(cases, seed)[: share_of(len(cases), share)])


def _spread(cases: Iterable[CaseState], seed: str) -> list[str]:
    """In an order of which every beginning holds one case of each stratum first, and then each in proportion."""
    strata: dict[str, list[tuple[bytes, str]]] = {}
    for case in cases:
        strata.setdefault(case.stratum, []).append((lot(seed, case.id), case.id))
    turns = ((n / len(drawn), *draw) for drawn in strata.values() for n, draw in enumerate(sorted(drawn)))
    return [case for _, _, case in sorted(turns)]


def kin(standing: RunResults, missed: CaseState) -> list[CaseState]:
    """The cases that may share a miss: those that cite one of its sources, or else its stratum."""
    others = [c for c in standing.cases.values() if c.id != missed.id and c.terminal is not CaseStatus.EXCLUDED]
    sharing = [case for case in others if {*case.cites} & {*missed.cites}]
    return sharing or [case for case in others if case.stratum == missed.stratum]
