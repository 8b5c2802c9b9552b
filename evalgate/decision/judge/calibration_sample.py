"""Chooses the answers that experts should label next, so that `evalgate calibrate` can compare a model judge with them.

The judge's own verdicts play no part in the choice, because labelling mostly what it failed would inflate its recall.
Each run has one fixed shuffle of its cases, and successive samples continue along it.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import takewhile
from math import ceil

from evalgate.decision.case_status import CaseState, awaits_review
from evalgate.decision.judge.qualification import Qualification
from evalgate.decision.labels.consensus import ReviewSubject
from evalgate.decision.labels.sampling import shuffle_sort_key

MIN_RANDOM_SAMPLE = 30
"""The fewest labels that count as a random sample. Fewer might fill the start of the shuffle by chance."""


def draw_calibration_sample(
    cases: Mapping[str, CaseState],
    subjects: Mapping[str, ReviewSubject],
    labelled: Collection[str],
    seed: str,
    size: int,
) -> list[str]:
    """Return the sorted ids of up to `size` cases to label, of those that are not yet labelled.

    Half are the next in the run's shuffle. The rest are the riskiest of the others, with duplicates of an answer last.
    `subjects` holds the digests of each case's outputs, by which duplicates are found.
    """
    unlabelled = [case_id for case_id in _shuffle(cases, seed) if case_id not in labelled]
    random_count = ceil(size / 2)
    random_ids = unlabelled[:random_count]
    riskiest_first = sorted(unlabelled[random_count:], key=lambda case_id: -_count_risk_signs(cases[case_id]))
    seen_outputs = {subjects[case_id].outputs for case_id in (*labelled, *random_ids)}
    distinct = []
    duplicates = []
    for case_id in riskiest_first:
        outputs = subjects[case_id].outputs
        if outputs in seen_outputs:
            duplicates.append(case_id)
        else:
            distinct.append(case_id)
            seen_outputs.add(outputs)
    return sorted((random_ids + distinct + duplicates)[:size])


def find_random_sample(cases: Collection[str], labelled: Collection[str], seed: str) -> list[str]:
    """Return the ids of the labelled cases that form a random sample, or an empty list if they are too few.

    They are the start of the run's shuffle, up to the first case that has no label.
    """
    sample = list(takewhile(lambda case_id: case_id in labelled, _shuffle(cases, seed)))
    return sample if len(sample) >= min(MIN_RANDOM_SAMPLE, len(cases)) else []


def estimate_labels_needed(qualification: Qualification) -> int | None:
    """Estimate how many more labels it takes to reach `min_failures`, the failed answers that a judge is tested on.

    This assumes that experts go on failing the same share. Returns None until they have failed one.
    """
    if not qualification.failures_needed:
        return 0
    failure_count = qualification.overall.recall.of
    label_count = qualification.overall.unknown.of  # This rate is over all the labelled and judged answers.
    return ceil(qualification.failures_needed * label_count / failure_count) if failure_count else None


def _shuffle(case_ids: Iterable[str], seed: str) -> list[str]:
    """Return the case ids in a random order that depends on the seed alone."""
    return sorted(case_ids, key=lambda case_id: shuffle_sort_key(seed, "calibration", case_id))


def _count_risk_signs(case: CaseState) -> int:
    """Return how many signs of trouble a case shows before any judge or person has looked at it."""
    escalated_or_abstained = any(case.boundaries)
    has_check_findings = not all(map(awaits_review, case.findings))
    has_unsupported_claims = case.supported < case.claims
    return sum((case.high_risk, escalated_or_abstained, has_check_findings, has_unsupported_claims))
