"""Collects the right and wrong trials of each case from one or more runs of a system, and pairs two systems' cases.

A trial is one answer of the system to a case. A *planned* trial was made whatever the results. An *extra* trial was
made because the case had failed, so it says something about that case, but would bias a rate of the whole suite.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from evalgate.decision.case_status import CaseState
from evalgate.decision.run_results import RunResults
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True)
class CaseTrials:
    """The trials of one case. True stands for a right answer, and False for a wrong one."""

    planned: tuple[bool, ...] = ()
    extra: tuple[bool, ...] = ()
    undecided: int = 0
    """The number of planned trials that nobody has decided yet. They are in neither of the lists."""

    @cached_property
    def right(self) -> int:
        """Return the number of right trials, planned or extra."""
        return sum(self.planned) + sum(self.extra)

    @cached_property
    def total(self) -> int:
        """Return the number of decided trials, planned or extra."""
        return len(self.planned) + len(self.extra)

    @cached_property
    def wrong(self) -> int:
        """Return the number of wrong trials, planned or extra."""
        return self.total - self.right

    @property
    def varies(self) -> bool:
        """Return whether the case was both right and wrong."""
        return 0 < self.right < self.total

    @property
    def undecided_share(self) -> float:
        """Return the share of the planned trials that are undecided."""
        return self.undecided / (len(self.planned) + self.undecided) if self.undecided else 0.0

    def __add__(self, other: "CaseTrials") -> "CaseTrials":
        return CaseTrials(self.planned + other.planned, self.extra + other.extra, self.undecided + other.undecided)


@dataclass(frozen=True)
class FurtherRun:
    """Another run of the same system, whose answers count as further trials."""

    results: RunResults
    copied_trials: Mapping[str, int]
    """For each case that it asks as the new run does, how many of its first trials are already counted elsewhere."""


@dataclass(frozen=True, slots=True)
class PairedCase:
    """One case, with its trials in the baseline and in the new run."""

    id: str
    before: CaseTrials
    after: CaseTrials
    document: str | None = None
    """Cases of one document tend to fail together, so they count as one cluster."""
    labels: tuple[str, ...] = ()
    """The slices that the case is in, each as `key=value`."""

    @property
    def is_comparable(self) -> bool:
        """Return whether both runs have a decided, planned trial."""
        return bool(self.before.planned and self.after.planned)

    @property
    def fall(self) -> float:
        """Return by how much the share of right trials fell, counting extra trials too. The case must be comparable."""
        return self.before.right / self.before.total - self.after.right / self.after.total


def collect_trials(run: RunResults, further_runs: Sequence[FurtherRun] = ()) -> dict[str, CaseTrials]:
    """Return the trials of each of a run's cases, together with those that further runs have of the same case."""
    trials = _split_trials(run, {})
    for further in further_runs:
        for case_id, more in _split_trials(further.results, further.copied_trials).items():
            if case_id not in trials or case_id not in further.copied_trials:
                continue
            if further.results.partial:  # Somebody chose its cases, perhaps because they had failed.
                trials[case_id] += CaseTrials(extra=more.planned + more.extra)
            else:
                trials[case_id] += more
    return trials


def pair_trials(before: Mapping[str, CaseTrials], after: Mapping[str, CaseTrials], run: RunResults) -> list[PairedCase]:
    """Return each of the new run's cases with both sets of trials. A case that the baseline lacks has none before."""
    return [
        PairedCase(case.id, before.get(case.id, CaseTrials()), after[case.id], case.document, case.labels)
        for case in run.cases.values()
    ]


def group_by_document(pairs: Iterable[PairedCase]) -> list[list[PairedCase]]:
    """Return the clusters: the cases of each document together, and each other case alone."""
    clusters: dict[tuple[bool, str], list[PairedCase]] = {}
    for pair in pairs:
        clusters.setdefault((pair.document is None, pair.document or pair.id), []).append(pair)
    return list(clusters.values())


def find_usual_count(trials: Iterable[CaseTrials]) -> int:
    """Return the number of planned trials that most cases have, or 0 if there are no cases."""
    return _find_most_common(len(case.planned) + case.undecided for case in trials)


def _split_trials(run: RunResults, copied_trials: Mapping[str, int]) -> dict[str, CaseTrials]:
    """Return each case's trials as planned and extra ones, without the copies."""
    ordinary = _count_planned([case for case in run.cases.values() if not case.high_risk])
    risky_cases = [case for case in run.cases.values() if case.high_risk]  # A ruleset can plan more trials for these.
    risky = _count_planned(risky_cases)
    if ordinary and not any(case.status.correct for case in risky_cases):  # Each of them may have extra trials.
        risky = min(risky, max(ordinary, run.ruleset.trials.high_risk))
    planned_counts = {False: ordinary, True: risky}
    return {
        case.id: _split_statuses(case.trial_statuses, planned_counts[case.high_risk], copied_trials.get(case.id, 0))
        for case in run.cases.values()
    }


def _count_planned(cases: list[CaseState]) -> int:
    """Return how many of each case's first trials were planned.

    A case that never failed got no extra trial, so those cases show the plan, even for answers that were imported.
    """
    never_failed = [len(case.trial_statuses) for case in cases if case.status.correct]
    return _find_most_common(never_failed) or min((len(case.trial_statuses) for case in cases), default=0)


@lru_cache(maxsize=4096)  # Most cases have the same results, and then share one object.
def _split_statuses(statuses: tuple[CaseStatus, ...], planned_count: int, copied: int) -> CaseTrials:
    planned = statuses[copied:planned_count]
    extra = statuses[max(copied, planned_count) :]
    return CaseTrials(_list_decided(planned), _list_decided(extra), planned.count(CaseStatus.INCOMPLETE))


def _list_decided(statuses: tuple[CaseStatus, ...]) -> tuple[bool, ...]:
    return tuple(status.correct for status in statuses if status not in (CaseStatus.INCOMPLETE, CaseStatus.EXCLUDED))


def _find_most_common(counts: Iterable[int]) -> int:
    """Return the most frequent number, and of two as frequent the larger. Return 0 if there is none."""
    frequencies = Counter(counts)
    return max(frequencies, key=lambda count: (frequencies[count], count), default=0)
