"""Puts the comparison of two runs into phrases, which the terminal, Markdown and HTML output share.

A case can move because the system's answer changed, because a person decided something, because the case was edited,
or because the ruleset changed. These phrases never credit or blame one of them for what another did.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from evalgate.model.verdict import CaseStatus
from evalgate.shared.phrases import format_finding, format_status_change, list_some, sort_worst_first

if TYPE_CHECKING:  # Importing the views would load the statistics, and slow down commands that compare nothing.
    from evalgate.features.queries.views.compare import CaseChange, CompareView

_MAX_NOTES_OF_A_KIND = 10
_BY_SYSTEM = "by the system"
_WRONG = (CaseStatus.MAJOR_WRONG, CaseStatus.CRITICAL_WRONG)


def format_fixed_count(view: CompareView) -> str:
    """Return the number of fixed cases in words: "2 fixed", or "2 fixed by the system and 1 by measurement"."""
    counts = {cause: len(cases) for cause, cases in group_fixes_by_cause(view).items()}
    counts["by measurement"] = len(view.measurement.fixed)
    by_system = counts.pop(_BY_SYSTEM)
    others = [f"{count} {cause}" for cause, count in counts.items() if count]
    if not others:
        return f"{by_system} fixed"
    return f"{', '.join([f'{by_system} fixed {_BY_SYSTEM}', *others[:-1]])} and {others[-1]}"


def group_fixes_by_cause(view: CompareView) -> dict[str, list[str]]:
    """Return the fixed cases under a phrase for what fixed them, such as "by the system". A list may be empty."""
    reviewed = set(view.by_review.fixed)
    edited = set(view.edited) - reviewed
    return {
        _BY_SYSTEM: [case for case in view.fixed if case not in reviewed and case not in edited],
        "by a reviewer's decision": [case for case in view.fixed if case in reviewed],
        "after an edit to the case": [case for case in view.fixed if case in edited],
    }


def has_fixes_by_people(view: CompareView) -> bool:
    """Return whether a reviewer's decision or an edit to a case accounts for any fix."""
    return len(group_fixes_by_cause(view)[_BY_SYSTEM]) < len(view.fixed)


def comparison_notes(view: CompareView) -> list[tuple[str, str]]:
    """Return a (label, text) for everything that differs between the runs, besides the regressed and fixed cases."""
    lost_citations = [f"{case} no longer cites {list_some(sources)}" for case, sources in view.lost_citations.items()]
    tradeoffs = [
        f"{tradeoff.case}: {list_some(tradeoff.improved)} improved while {list_some(tradeoff.worsened)} got worse"
        for tradeoff in view.tradeoffs
    ]
    notes = [("retrieval", note) for note in _describe_retrieval_change(view)]
    notes += [("lost citation", note) for note in _limit_notes(lost_citations)]
    notes += [("trade-off", note) for note in _limit_notes(tradeoffs)]
    notes += [("checked less", str(coverage_drop)) for coverage_drop in view.thinned]

    cases_by_label = {
        "flaky": view.flaky,
        "pending": view.pending,
        "excluded": view.excluded,
        "added": view.added,
        "removed": view.removed,
        "edited": view.edited,
    }
    notes += [(label, list_some(cases)) for label, cases in cases_by_label.items() if cases]
    return notes + [("measurement", note) for note in _describe_measurement(view)]


def _describe_measurement(view: CompareView) -> list[str]:
    """Return lines on how the baseline's own answers fare under the new ruleset, with people's decisions set apart."""
    moves = view.measurement
    reviewed = set(view.by_review.measurement)
    cases_by_move = {
        "regressed by the ruleset's change alone": [case for case in moves.regressed if case not in reviewed],
        "fixed by the ruleset's change alone": [case for case in moves.fixed if case not in reviewed],
        "rejected by a reviewer under the new ruleset": [case for case in moves.regressed if case in reviewed],
        "passed by a reviewer under the new ruleset": [case for case in moves.fixed if case in reviewed],
        "no longer failed by the new ruleset, but waiting for review": list(moves.pending),
    }
    return [f"{len(cases)} {move}: {list_some(cases)}" for move, cases in cases_by_move.items() if cases]


def _describe_retrieval_change(view: CompareView) -> list[str]:
    """Return a line with each score of retrieval before and after, or no line if the scores are the same."""
    old = view.retrieval.get("baseline")
    new = view.retrieval.get("candidate")
    if not old or not new or not (old.measured.n or new.measured.n):
        return []
    from evalgate.decision.figures.retrieval import UnmatchedRetrievalScores, describe_unmatched_ids

    lines = [describe_unmatched_ids(*new.unmatched)] if isinstance(new, UnmatchedRetrievalScores) else []
    if old == new:
        return lines
    pairs = {
        "recall": (old.recall, new.recall),
        "precision": (old.precision, new.precision),
        "MRR": (old.mrr, new.mrr),
        "nDCG": (old.ndcg, new.ndcg),
    }
    changes = [f"{name} {_format_score(before)} → {_format_score(after)}" for name, (before, after) in pairs.items()]
    measured = f"cases measured {old.measured.n} → {new.measured.n}"
    return [*lines, f"in the top {new.k}: {', '.join(changes)}; {measured}"]


def _format_score(score: float | None) -> str:
    return "not measured" if score is None else f"{score:.2f}"


def describe_move(change: CaseChange) -> str:
    """Return a regressed or fixed case's two statuses, or how it got worse if its status did not."""
    statuses = format_status_change(change.before, change.after)
    return f"{statuses}, but with a new failure" if is_wrong_in_a_new_way(change) else statuses


def is_wrong_in_a_new_way(change: CaseChange) -> bool:
    """Return whether a case that was wrong already has gained a failure, without getting a worse status."""
    return change.after in _WRONG and change.before in _WRONG and change.after.rank >= change.before.rank


def explain_move(change: CaseChange) -> str:
    """Return why a case counts as regressed or as fixed, for a table that shows its two statuses."""
    if not is_wrong_in_a_new_way(change):
        return _format_worst_finding(change, was=change.after.correct)
    return f"It was wrong before, and now has a new failure: {_format_worst_finding(change, was=False)}"


def explain_status_change(change: CaseChange) -> str:
    """Return why a case's status changed: the worst finding that it gained, or "was" and the worst that it lost.

    The text is empty if there is no such finding.
    """
    return _format_worst_finding(change, was=change.after.rank > change.before.rank)


def _format_worst_finding(change: CaseChange, *, was: bool) -> str:
    findings = sort_worst_first(change.cleared if was else change.gained)
    if not findings:
        return ""
    line = format_finding(findings[0])
    return f"was {line}" if was else line


def _limit_notes(notes: list[str]) -> list[str]:
    """Return the first few notes, and then one that counts the rest."""
    if len(notes) <= _MAX_NOTES_OF_A_KIND:
        return notes
    return [*notes[:_MAX_NOTES_OF_A_KIND], f"and {len(notes) - _MAX_NOTES_OF_A_KIND} more cases"]
