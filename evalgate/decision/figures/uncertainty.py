"""Each rate of a run with its interval, and the interval of a change between two runs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from evalgate.decision import comparison
from evalgate.decision.case_status import CaseState
from evalgate.decision.figures.intervals import Clusters, Estimate, Interval, estimate, paired, totals
from evalgate.decision.run_results import RunResults
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.model.verdict import CaseStatus

BY_TYPE = "claim_support."
"""Before a type of claim, in the name of its rate."""
_ALIKE = attrgetter("terminal", "trials", "flaky", "claims", "supported", "by_type", "checks")
"""All that `_counts` reads. A run has few distinct values of it, so each is counted once."""
_Counts = dict[tuple[str, str], tuple[int, int]]
"""Hits and units, by the rate's name and unit."""


@dataclass(frozen=True, slots=True)
class Difference:
    """In the share of correct cases, among those that both runs answered."""

    change: float
    interval: Interval
    pairs: int
    clusters: int
    by: str | None


def intervals(run: RunResults) -> dict[str, Estimate]:
    """By the rate's name. A rate of nothing has no interval, and is left out."""
    ready = run.documents_ready()
    whole = estimate(Counter({(1, 1): ready.n, (0, 1): ready.of - ready.n}), "document", "document")
    return estimates(run.cases.values(), run.ruleset) | ({"documents_ready": whole} if whole else {})


def estimates(cases: Iterable[CaseState], ruleset: Ruleset) -> dict[str, Estimate]:
    """The rates by case, claim and check. A cluster is a document, or a case that is in none."""
    kinds: dict[object, int] = {}
    counts: list[_Counts] = []
    documents: dict[str, list[int]] = defaultdict(list)
    alone: list[int] = []
    for case in cases:
        if case.terminal is not CaseStatus.EXCLUDED:
            if (kind := kinds.setdefault(_ALIKE(case), len(kinds))) == len(counts):
                counts.append(_counts(case))
            (documents[case.document] if case.document else alone).append(kind)
    groups = Counter(tuple(sorted(members)) for members in documents.values())
    groups.update({(kind,): times for kind, times in Counter(alone).items()})
    by, found = "document" if any(len(members) > 1 for members in groups) else "case", {}
    for name, unit in sorted({rate for one in counts for rate in one}):
        hits, units = zip(*(one.get((name, unit), (0, 0)) for one in counts), strict=True)
        clusters = Clusters()
        for members, times in groups.items():
            clusters[sum(map(hits.__getitem__, members)), sum(map(units.__getitem__, members))] += times
        if _could_be_seen(name, ruleset) and (estimated := estimate(clusters, unit, by)):
            found[name] = estimated
    return found


def difference(baseline: RunResults, candidate: RunResults) -> Difference | None:
    """None where no case was answered in both."""
    pairs = [pair for pair in comparison.paired(baseline, candidate) if pair[0].terminal is not CaseStatus.EXCLUDED]
    if not pairs:
        return None
    documents: dict[str, list[int]] = defaultdict(list)
    alone: list[int] = []
    for old, new in pairs:
        (documents[new.document] if new.document else alone).append(new.terminal.correct - old.terminal.correct)
    clusters = Clusters((sum(moves), len(moves)) for moves in documents.values())
    clusters.update({(move, 1): times for move, times in Counter(alone).items()})
    moved, count = sum(old.terminal.correct != new.terminal.correct for old, new in pairs), clusters.total()
    by = "document" if count < len(pairs) else None
    return Difference(totals(clusters)[0] / len(pairs), paired(clusters, moved), len(pairs), count, by)


def _could_be_seen(rate: str, ruleset: Ruleset) -> bool:
    """Seeing none of what the ruleset never looks for bounds nothing."""
    if rate == "critical":
        return any(criterion.severity is Severity.CRITICAL for criterion in ruleset.criteria.values())
    return rate != "flaky" or ruleset.gate.max_flaky > 0


def _counts(case: CaseState) -> _Counts:
    holds = {
        "correct": case.terminal.correct,
        "automation": case.terminal is CaseStatus.ACCEPTABLE,
        "critical": case.terminal is CaseStatus.CRITICAL_WRONG,
        "major": case.terminal is CaseStatus.MAJOR_WRONG and not case.flaky,
        "incomplete": case.terminal is CaseStatus.INCOMPLETE and not case.flaky,
        "flaky": case.flaky,
        "first_try": case.trials[0].correct,
        "every_try": case.terminal.correct,
        "any_try": any(trial.correct for trial in case.trials),
    }
    typed = dict(case.by_type)
    facts = case.supported - sum(n for n, _ in typed.values()), case.claims - sum(of for _, of in typed.values())
    return {
        **{(name, "case"): (int(held), 1) for name, held in holds.items()},
        ("checks_passed", "check"): case.checks,
        ("claim_support", "claim"): (case.supported, case.claims),
        **{(BY_TYPE + kind, "claim"): counted for kind, counted in (typed | {"fact": facts}).items()},
    }
