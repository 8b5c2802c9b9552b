"""Words the gate's test for a drop under `gate.max_drop`, for the reports and the pull request summary.

A case that moved between two runs of such a system has not "regressed" or been "fixed". It is *broken* if the gate
blames a real drop on it, *suspect* if it was always right and now is mostly wrong, and otherwise it only *varies*.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from evalgate.decision.conditions.drop import DROP
from evalgate.features.gate.gate_phrases import describe_drop
from evalgate.features.queries.compare_phrases import comparison_notes
from evalgate.model.verdict import Condition, format_count
from evalgate.shared.markdown import escape_markdown, table
from evalgate.shared.trial_phrases import format_marks, format_right_count

if TYPE_CHECKING:
    from evalgate.features.gate.views import DropView, GateView, VaryingCase

_NOTES_THAT_NOISE_CAUSES = ("lost citation", "trade-off", "flaky")


class LabelledCase(NamedTuple):
    """A case whose trials differ, with the word for it: `broken`, `suspect` or `varies`."""

    label: str
    trials: VaryingCase


def find_drop_condition(view: GateView) -> Condition | None:
    """Return the `drop` condition, which a verdict has if its ruleset sets `gate.max_drop`."""
    return next((condition for condition in view.conditions if condition.id == DROP.id), None)


def label_cases(drop: DropView) -> list[LabelledCase]:
    """Return the broken cases, then the suspects, and then those that only vary, each from the largest fall."""
    labels = dict.fromkeys(drop.suspects, "suspect") | dict.fromkeys(drop.broken, "broken")
    cases = [LabelledCase(labels.get(case.case, "varies"), case) for case in drop.varying]
    return sorted(cases, key=lambda case: ("broken", "suspect", "varies").index(case.label))


def list_other_changes(view: GateView) -> list[tuple[str, str]]:
    """Return the differences from the baseline that noise cannot cause, such as added cases, as (label, text)."""
    notes = comparison_notes(view.comparison) if view.comparison else []
    return [(label, note) for label, note in notes if label not in _NOTES_THAT_NOISE_CAUSES]


def render_drop_section(view: GateView, level: str, max_rows: int) -> Iterator[str]:
    """Yield the Markdown blocks that take the place of the lists of regressed and fixed cases.

    `level` starts the heading, as in "##".
    """
    notes = [*(describe_drop(view.drop) if view.drop else []), *list_other_changes(view)]
    if not notes:
        return
    yield f"{level} Drop and noise"
    yield "\n".join(f"- **{label}**: {escape_markdown(note)}" for label, note in notes)
    cases = label_cases(view.drop) if view.drop else []
    if cases:
        rows = [
            (trials.case, label, _format_trials(trials.before), _format_trials(trials.after))
            for label, trials in cases[:max_rows]
        ]
        yield table(("Case", "Result", "Right before", "Right now"), rows)
    if len(cases) > max_rows:
        yield f"Left out: {format_count(len(cases) - max_rows, 'more case')}. The JSON output lists all."


def _format_trials(trials: tuple[bool, ...]) -> str:
    return f"{format_right_count(trials)} {format_marks(trials)}"
