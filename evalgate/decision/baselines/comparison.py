"""Computes the observed difference in cycle time within matched pairs, and how alike the paired documents are.

A cycle is the time from a document's assignment until it is ready. Matching evens out only the declared traits, so the
difference says nothing of its cause.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, median, pvariance

from evalgate.decision.baselines.pairing import Document, Unmatched, pair_documents
from evalgate.decision.figures.intervals import Interval
from evalgate.decision.figures.paired_mean import paired_mean_interval
from evalgate.decision.work_log import WorkLog
from evalgate.model.outcomes import Arm
from evalgate.model.traits import SAME
from evalgate.model.verdict import Rate, format_count

_MAX_STANDARDISED_DIFFERENCE = 0.25
"""Beyond this, the paired documents are said to differ in a trait."""
_DECIMAL_PLACES = 6


@dataclass(frozen=True)
class MatchedPair:
    """An assisted document and its baseline, with the hours of their cycles."""

    assisted: str
    baseline: str
    assisted_hours: float
    baseline_hours: float
    difference: float


@dataclass(frozen=True)
class PairedDifference:
    """The observed difference in hours, assisted less baseline. It is negative where assisted work was quicker."""

    mean: float
    interval: Interval | None
    """The 95% paired t interval of the mean. It is None for a single pair, and if all pairs differ alike."""
    median: float


@dataclass(frozen=True)
class ArmMeans:
    """The mean of a trait in each arm, or the share of each arm's documents that have one of its values."""

    assisted: float
    baseline: float
    standardised_difference: float | None
    """Their difference in standard deviations of all documents. It is None if they differ and neither arm varies."""


@dataclass(frozen=True)
class TraitBalance:
    """How alike the arms are in one numeric trait, or in one value of any other trait."""

    trait: str
    value: str | None
    """None for a numeric trait."""
    before: ArmMeans
    """Over all documents that could be matched."""
    after: ArmMeans | None
    """Over the paired documents. It is None if an arm has none with this trait."""


@dataclass(frozen=True)
class MatchedBaselines:
    """The comparison of assisted documents with matched baseline ones."""

    rules: dict[str, str]
    matched: dict[Arm, Rate]
    """How many of each arm's documents are in a pair."""
    observed_difference: PairedDifference | None
    """None if there is no pair."""
    pairs: list[MatchedPair]
    balance: list[TraitBalance]
    unmatched: list[Unmatched]
    warnings: list[str]
    """Reasons to doubt the difference. They name no document."""


def compare_matched(work: WorkLog, rules: Mapping[str, str]) -> MatchedBaselines:
    """Pair a run's documents by the rules, and return the difference, the balance and what found no match."""
    pairs, candidates, unmatched = pair_documents(work, rules)
    paired = {Arm.ASSISTED: [assisted for assisted, _ in pairs], Arm.BASELINE: [baseline for _, baseline in pairs]}
    balance = [row for trait, rule in rules.items() for row in _measure_balance(trait, rule, candidates, paired)]
    return MatchedBaselines(
        rules=dict(rules),
        matched={
            arm: Rate(len(pairs), len(pairs) + sum(one.arm is arm for one in unmatched), "document") for arm in Arm
        },
        observed_difference=_summarise([assisted.hours - baseline.hours for assisted, baseline in pairs]),
        pairs=[
            MatchedPair(one.name, other.name, _round(one.hours), _round(other.hours), _round(one.hours - other.hours))
            for one, other in pairs
        ],
        balance=balance,
        unmatched=unmatched,
        warnings=list(_list_warnings(work, balance)),
    )


def _summarise(differences: list[float]) -> PairedDifference | None:
    if not differences:
        return None
    # Times that were rounded can differ alike in every pair. An interval without width would claim certainty.
    interval = paired_mean_interval(differences) if len(set(map(_round, differences))) > 1 else None
    return PairedDifference(
        mean=_round(fmean(differences)),
        interval=(_round(interval[0]), _round(interval[1])) if interval else None,
        median=_round(median(differences)),
    )


def _measure_balance(
    trait: str, rule: str, candidates: Mapping[Arm, list[Document]], paired: Mapping[Arm, list[Document]]
) -> Iterator[TraitBalance]:
    """Yield one row for a numeric trait, or else one for each of its values."""
    having = [document for documents in candidates.values() for document in documents if trait in document.traits]
    is_numeric = rule != SAME and all(trait in document.numbers for document in having)
    values: Sequence[str | None] = [None] if is_numeric else sorted({document.traits[trait] for document in having})
    for value in values:
        before = [_list_measurements(candidates[arm], trait, value) for arm in Arm]
        after = [_list_measurements(paired[arm], trait, value) for arm in Arm]
        if all(before):
            # One scale serves both, so that a smaller figure after matching means that the means came closer.
            scale = sqrt(fmean(map(pvariance, before)))
            yield TraitBalance(trait, value, _compare(before, scale), _compare(after, scale) if all(after) else None)


def _list_measurements(documents: list[Document], trait: str, value: str | None) -> list[float]:
    """Return each document's number for a trait, or with a `value`, 1 for each that has it and 0 for the others."""
    return [
        document.numbers[trait] if value is None else float(document.traits[trait] == value)
        for document in documents
        if trait in document.traits
    ]


def _compare(measurements_by_arm: list[list[float]], scale: float) -> ArmMeans:
    assisted, baseline = (_round(fmean(measurements)) for measurements in measurements_by_arm)
    if assisted == baseline:
        return ArmMeans(assisted, baseline, 0.0)
    return ArmMeans(assisted, baseline, _round((assisted - baseline) / scale) if scale else None)


def _list_warnings(work: WorkLog, balance: list[TraitBalance]) -> Iterator[str]:
    differences = [(row.trait, row.after.standardised_difference) for row in balance if row.after]
    uneven = [trait for trait, size in differences if size is None or abs(size) > _MAX_STANDARDISED_DIFFERENCE]
    if uneven:
        traits = " and ".join(dict.fromkeys(uneven))
        yield f"The paired documents still differ in {traits}, which may account for a part of the difference."
    open_count = sum(not cycle.finished for cycles in work.cycles.values() for cycle in cycles)
    if open_count:
        documents = format_count(open_count, "document")
        yield f"Not ready, and in no pair: {documents}. The slowest finish last, so the difference may yet change."
    assisted, baseline = ({cycle.document for cycle in work.cycles[arm]} for arm in Arm)
    if assisted & baseline:
        documents = format_count(len(assisted & baseline), "document")
        yield f"Timed in both arms: {documents}. Whoever does a document a second time already knows its answers."


def _round(number: float) -> float:
    return round(number, _DECIMAL_PLACES)
