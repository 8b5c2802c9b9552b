"""Which answers experts should label next. The judge has no say: labelling what it failed would raise its recall."""

from collections.abc import Collection, Iterable, Mapping
from itertools import takewhile
from math import ceil

from evalgate.decision.case_status import CaseState, awaits_review
from evalgate.decision.judge.qualification import Qualification
from evalgate.decision.labels.consensus import Subject
from evalgate.decision.labels.sampling import lot

LEAST_RANDOM = 30
"""Fewer labels might fill the start of the shuffle by chance, however they were picked."""


def draw(
    cases: Mapping[str, CaseState], subjects: Mapping[str, Subject], labelled: Collection[str], seed: str, size: int
) -> list[str]:
    """Half goes on with the run's shuffle. The rest is the riskiest of the other answers, and copies come last."""
    waiting = [case for case in _shuffled(cases, seed) if case not in labelled]
    half = ceil(size / 2)
    seen = {subjects[case].outputs for case in (*labelled, *waiting[:half])}
    distinct, copies = list[str](), list[str]()
    for case in sorted(waiting[half:], key=lambda case: -_risk(cases[case])):
        (copies if subjects[case].outputs in seen else distinct).append(case)
        seen.add(subjects[case].outputs)
    return sorted((waiting[:half] + distinct + copies)[:size])


def random_part(cases: Collection[str], labelled: Collection[str], seed: str) -> list[str]:
    """The labelled cases that are a random sample: the start of the shuffle, as far as none was left out."""
    start = list(takewhile(lambda case: case in labelled, _shuffled(cases, seed)))
    return start if len(start) >= min(LEAST_RANDOM, len(cases)) else []


def labels_needed(found: Qualification) -> int | None:
    """To reach `min_failures`, if experts go on failing the same share. None until they have failed one."""
    failures, labels = found.overall.recall.of, found.overall.unknown.of
    if not found.failures_needed:
        return 0
    return ceil(found.failures_needed * labels / failures) if failures else None


def _shuffled(cases: Iterable[str], seed: str) -> list[str]:
    return sorted(cases, key=lambda case: lot(seed, "calibration", case))


def _risk(case: CaseState) -> int:
    """How many signs of trouble the case shows before any judge or person has looked."""
    doubted = not all(map(awaits_review, case.findings))
    return sum((case.high_risk, any(case.boundaries), doubted, case.supported < case.claims))
