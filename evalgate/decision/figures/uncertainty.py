"""Gives each rate of a run its 95% confidence interval, and does the same for the change between two runs.

The rates count cases, claims (the statements in answers) or checks. A document is a group of cases that are answered
together, and so tend to be alike. Each document is therefore one cluster, and so is each case that is in no document. A
trial is one attempt of the system at a case.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState
from evalgate.decision.comparison import pair_cases
from evalgate.decision.figures.intervals import (
    Clusters,
    Estimate,
    Interval,
    estimate_rate,
    paired_change_interval,
    sum_clusters,
)
from evalgate.decision.run_results import RunResults
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.model.verdict import CLAIM_TYPE_PREFIX, CaseStatus

_CaseCounts = dict[tuple[str, str], tuple[int, int]]
"""What one case adds to each rate: (successes, units), keyed by the rate's (name, unit)."""


@dataclass(frozen=True, slots=True)
class Difference:
    """The change in the share of correct cases from one run to another, among the cases that both answered."""

    change: float
    interval: Interval
    pairs: int
    """The number of cases that both runs answered."""
    clusters: int
    """The number of clusters that those cases form."""
    by: str | None
    """What a cluster is: `document`, or None if no two cases share one."""


def estimate_run_rates(run: RunResults) -> dict[str, Estimate]:
    """Return every rate of a run with its interval, by the rate's name. A rate with no units is left out."""
    by_name = estimate_case_rates(run.cases.values(), run.ruleset)
    ready = run.documents_ready()
    documents = Clusters({(1, 1): ready.n, (0, 1): ready.of - ready.n})
    documents_ready = estimate_rate(documents, "document", "document")
    if documents_ready:
        by_name["documents_ready"] = documents_ready
    return by_name


def estimate_case_rates(cases: Iterable[CaseState], ruleset: Ruleset) -> dict[str, Estimate]:
    """Return the rates by case, claim and check of some cases with their intervals, by the rate's name."""
    profiles, cluster_shapes = _group_into_clusters(cases)
    cluster_name = "document" if any(len(members) > 1 for members in cluster_shapes) else "case"
    by_name = {}
    for name, unit in sorted(set().union(*profiles)):
        if not _is_measurable(name, ruleset):
            continue
        successes, units = zip(*(profile.get((name, unit), (0, 0)) for profile in profiles), strict=True)
        clusters = Clusters()
        for members, count in cluster_shapes.items():
            cluster_successes = sum([successes[member] for member in members])
            cluster_size = sum([units[member] for member in members])
            clusters[cluster_successes, cluster_size] += count
        rate = estimate_rate(clusters, unit, cluster_name)
        if rate:
            by_name[name] = rate
    return by_name


def estimate_difference(baseline: RunResults, candidate: RunResults) -> Difference | None:
    """Return the change in the share of correct cases with its interval, or None if no case was answered in both."""
    changes_by_document: dict[str, list[int]] = defaultdict(list)
    lone_changes: list[int] = []
    pairs = 0
    changed = 0
    for old, new in pair_cases(baseline, candidate):
        if old.status is CaseStatus.EXCLUDED:
            continue
        pairs += 1
        change = int(new.status.correct) - int(old.status.correct)
        changed += abs(change)
        if new.document:
            changes_by_document[new.document].append(change)
        else:
            lone_changes.append(change)
    if not pairs:
        return None

    clusters = Clusters((sum(changes), len(changes)) for changes in changes_by_document.values())
    clusters.update((change, 1) for change in lone_changes)
    net_change, _ = sum_clusters(clusters)
    return Difference(
        change=net_change / pairs,
        interval=paired_change_interval(clusters, changed),
        pairs=pairs,
        clusters=clusters.total(),
        by="document" if clusters.total() < pairs else None,
    )


def _group_into_clusters(cases: Iterable[CaseState]) -> tuple[list[_CaseCounts], Counter[tuple[int, ...]]]:
    """Return the distinct profiles of the cases that are not excluded, and how many clusters have each shape.

    A profile is what a case adds to each rate. Even a large run has few distinct ones, so each is computed once. A
    cluster's shape is the sorted indexes of its cases' profiles.
    """
    profiles: list[_CaseCounts] = []
    profile_indexes: dict[object, int] = {}
    members_by_document: dict[str, list[int]] = defaultdict(list)
    lone_members: list[int] = []
    for case in cases:
        if case.status is CaseStatus.EXCLUDED:
            continue
        # The key must have every field that `_count_case` reads.
        key = (case.status, case.trial_statuses, case.flaky, case.claims, case.supported, case.by_type, case.checks)
        index = profile_indexes.get(key)
        if index is None:
            index = profile_indexes[key] = len(profiles)
            profiles.append(_count_case(case))
        if case.document:
            members_by_document[case.document].append(index)
        else:
            lone_members.append(index)

    shapes = Counter(tuple(sorted(members)) for members in members_by_document.values())
    shapes.update({(index,): count for index, count in Counter(lone_members).items()})
    return profiles, shapes


def _count_case(case: CaseState) -> _CaseCounts:
    """Return what one case adds to each rate."""
    is_success = {
        "correct": case.status.correct,
        "automation": case.status is CaseStatus.ACCEPTABLE,
        "critical": case.status is CaseStatus.CRITICAL_WRONG,
        "major": case.status is CaseStatus.MAJOR_WRONG and not case.flaky,
        "incomplete": case.status is CaseStatus.INCOMPLETE and not case.flaky,
        "flaky": case.flaky,
        "first_try": case.trial_statuses[0].correct,
        "every_try": case.status.correct,
        "any_try": any(trial.correct for trial in case.trial_statuses),
    }
    counts = {(name, "case"): (int(success), 1) for name, success in is_success.items()}
    counts["checks_passed", "check"] = case.checks
    counts["claim_support", "claim"] = (case.supported, case.claims)

    # A claim of no other type is a `fact`.
    supported_facts = case.supported
    all_facts = case.claims
    for claim_type, (supported, total) in case.by_type:
        counts[CLAIM_TYPE_PREFIX + claim_type, "claim"] = (supported, total)
        supported_facts -= supported
        all_facts -= total
    counts[CLAIM_TYPE_PREFIX + "fact", "claim"] = (supported_facts, all_facts)
    return counts


def _is_measurable(rate_name: str, ruleset: Ruleset) -> bool:
    """Return whether the ruleset looks for what the rate counts. If it does not, seeing none of it proves nothing."""
    if rate_name == "critical":
        return any(criterion.severity is Severity.CRITICAL for criterion in ruleset.criteria.values())
    if rate_name == "flaky":
        return ruleset.gate.max_flaky > 0 or ruleset.gate.min_correct_trials is not None
    return True
