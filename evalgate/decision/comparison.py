"""What moved between two runs, case by case. Totals would let a fix hide a regression."""

from dataclasses import dataclass

from evalgate.decision.case_status import CaseState
from evalgate.decision.run_results import RunResults
from evalgate.model.result import REVIEW
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True, slots=True)
class Moves:
    regressed: tuple[str, ...]
    fixed: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Remeasured(Moves):
    pending: tuple[str, ...]
    """Wrong before, and now only waiting for a review, so not yet fixed."""


@dataclass(frozen=True, slots=True)
class Tradeoff:
    """Soft findings that improved on a case while a hard one got worse."""

    case: str
    improved: tuple[str, ...]
    worsened: tuple[str, ...]


def moves(baseline: RunResults, candidate: RunResults) -> Moves:
    pairs = [(old, new) for old, new in paired(baseline, candidate) if not new.flaky and not new.pending]
    return Moves(
        regressed=tuple(new.id for old, new in pairs if _regressed(old, new)),
        fixed=tuple(new.id for old, new in pairs if new.terminal.correct and not old.terminal.correct),
    )


def remeasured(pinned: RunResults, today: RunResults) -> Remeasured:
    """The same answers under two rulesets."""
    moved, waiting = moves(pinned, today), ((old, new) for old, new in paired(pinned, today) if new.pending)
    freed = tuple(new.id for old, new in waiting if not old.terminal.correct and not old.pending)
    return Remeasured(moved.regressed, moved.fixed, freed)


def paired(baseline: RunResults, candidate: RunResults) -> list[tuple[CaseState, CaseState]]:
    """The cases that both runs hold, and the candidate answered."""
    answered = (case for case in candidate.cases.values() if case.terminal is not CaseStatus.EXCLUDED)
    return [(baseline.cases[new.id], new) for new in answered if new.id in baseline.cases]


def only_in(one: RunResults, other: RunResults) -> tuple[str, ...]:
    """Nothing where the other run is partial: a case that was not chosen has not been removed."""
    return () if other.partial else one.where(lambda case: case.id not in other.cases)


def lost_citations(baseline: RunResults, candidate: RunResults) -> dict[str, tuple[str, ...]]:
    """The sources that a case cited before, and no longer does."""
    lost = {new.id: tuple(s for s in old.cites if s not in new.cites) for old, new in paired(baseline, candidate)}
    return {case: sources for case, sources in lost.items() if sources}


def tradeoffs(baseline: RunResults, candidate: RunResults) -> list[Tradeoff]:
    found = []
    for old, new in paired(baseline, candidate):
        if not old.findings or not _regressed(old, new):
            continue
        # A soft check that is now skipped has not improved.
        improved = {criterion for criterion, _, _ in old.failed(hard=False)} - {f.criterion for f in new.findings}
        worsened = {criterion for criterion, _, _ in new.failed(hard=True) - old.failed(hard=True)}
        worsened = worsened or {finding.criterion for finding in new.findings if finding.severity.hard}
        if improved:
            found.append(Tradeoff(new.id, tuple(sorted(improved)), tuple(sorted(worsened))))
    return found


def _regressed(old: CaseState, new: CaseState) -> bool:
    if new.terminal.correct:
        return False
    # A baseline without an answer is given the benefit of the doubt, or losing its output would excuse a failure.
    if old.terminal is CaseStatus.EXCLUDED:
        return True
    # A reviewer who confirms a failure that the baseline had too has found nothing new.
    known = {criterion for criterion, _, _ in old.failed(hard=True)}
    gained = [c for c, check, _ in new.failed(hard=True) - old.failed(hard=True) if check != REVIEW or c not in known]
    return new.terminal.rank < old.terminal.rank or bool(gained)
