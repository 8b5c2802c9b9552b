"""Puts the comparison of two runs into phrases, which the terminal, Markdown and HTML output share.

A change "by measurement" is one that the ruleset's change alone caused, as opposed to a change in the system's answers.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from evalgate.shared.phrases import format_finding, list_some, sort_worst_first

if TYPE_CHECKING:  # Importing the views would load the statistics, and slow down commands that compare nothing.
    from evalgate.features.queries.views.compare import CaseChange, CompareView

_MAX_NOTES_OF_A_KIND = 10


def format_fixed_count(view: CompareView) -> str:
    """Return the number of fixed cases in words: "2 fixed", or "2 fixed by the system and 1 by measurement"."""
    text = f"{len(view.fixed)} fixed"
    if view.measurement.fixed:
        text += f" by the system and {len(view.measurement.fixed)} by measurement"
    return text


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
    notes += [("applies less", str(coverage_drop)) for coverage_drop in view.thinned]

    cases_by_label = {
        "flaky": view.flaky,
        "pending": view.pending,
        "excluded": view.excluded,
        "added": view.added,
        "removed": view.removed,
        "edited": view.edited,
    }
    notes += [(label, list_some(cases)) for label, cases in cases_by_label.items() if cases]

    moved_by_ruleset = {
        "regressed": view.measurement.regressed,
        "fixed": view.measurement.fixed,
        "no longer failed, pending review,": view.measurement.pending,
    }
    for move, cases in moved_by_ruleset.items():
        if cases:
            notes.append(("measurement", f"{len(cases)} {move} by the ruleset's change alone: {list_some(cases)}"))
    return notes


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
    return [*lines, f"at {new.k}: {', '.join(changes)}; cases measured {old.measured.n} → {new.measured.n}"]


def _format_score(score: float | None) -> str:
    return "not measured" if score is None else f"{score:.2f}"


def explain_status_change(change: CaseChange) -> str:
    """Return why a case's status changed: the worst finding that it gained, or "was" and the worst that it lost.

    The text is empty if there is no such finding.
    """
    improved = change.after.rank > change.before.rank
    findings = sort_worst_first(change.cleared if improved else change.gained)
    if not findings:
        return ""
    line = format_finding(findings[0])
    return f"was {line}" if improved else line


def _limit_notes(notes: list[str]) -> list[str]:
    """Return the first few notes, and then one that counts the rest."""
    if len(notes) <= _MAX_NOTES_OF_A_KIND:
        return notes
    return [*notes[:_MAX_NOTES_OF_A_KIND], f"and {len(notes) - _MAX_NOTES_OF_A_KIND} more cases"]
