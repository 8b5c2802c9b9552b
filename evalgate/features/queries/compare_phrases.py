"""Words the comparison of two runs for people."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evalgate.shared.phrases import finding_line, some, worst_first

if TYPE_CHECKING:  # `run` uses this module, and should not load the gate for it.
    from evalgate.features.queries.views.compare import Change, CompareView


def comparison_notes(view: CompareView) -> list[tuple[str, str]]:
    """Everything that moved, besides the regressed and fixed cases."""
    lost = [f"{case} no longer cites {some(sources)}" for case, sources in view.lost_citations.items()]
    trades = [f"{t.case}: {some(t.improved)} improved while {some(t.worsened)} got worse" for t in view.tradeoffs]
    lists = {
        "flaky": view.flaky,
        "pending": view.pending,
        "excluded": view.excluded,
        "added": view.added,
        "removed": view.removed,
        "edited": view.edited,
    }
    by_ruleset = {"regressed": view.measurement.regressed, "fixed": view.measurement.fixed}
    by_ruleset["no longer failed, pending review,"] = view.measurement.pending
    return [
        *(("lost citation", note) for note in _first(lost)),
        *(("trade-off", note) for note in _first(trades)),
        *(("applies less", str(thinning)) for thinning in view.thinned),
        *((label, some(cases)) for label, cases in lists.items() if cases),
        *(
            ("measurement", f"{len(c)} {move} by the ruleset's change alone: {some(c)}")
            for move, c in by_ruleset.items()
            if c
        ),
    ]


def flip_cause(flip: Change) -> str:
    better = flip.after.rank > flip.before.rank
    findings = worst_first(flip.cleared if better else flip.gained)
    return "was " * better + finding_line(findings[0]) if findings else ""


def _first(notes: list[str], most: int = 10) -> list[str]:
    return notes[:most] + [f"and {len(notes) - most} more cases"] * (len(notes) > most)
