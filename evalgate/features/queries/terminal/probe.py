"""Draws the result of `probe` in a terminal: which planted errors the checks caught, and which changes alarmed them.

It shows a table by kind of change, what each criterion caught, and an example of each kind that the checks got wrong.
"""

from dataclasses import replace

from evalgate.console.drawing import draw, format_main_finding
from evalgate.console.screen import Cell, Screen
from evalgate.decision.probing import Reaction
from evalgate.features.queries.views.probe import MutationKindView, ProbeView

_REACTION_WORDS = {
    Reaction.FAILED: "failed",
    Reaction.REFERRED: "to a person",
    Reaction.BROKE: "broke",
    Reaction.WARNED: "only warned",
}
_BLANK_ROW = ("", "", "", "", "")


@draw.register
def _draw_probe(view: ProbeView, screen: Screen) -> None:
    caught = replace(view.caught, unit="mistake")  # The JSON keeps its own name for the unit.
    screen.line((f"Caught {caught}, with false alarms on {view.false_alarms}.", "bold"))
    screen.line(f"In {view.run}, {view.passing} pass. Probed {view.probed}, with seed {view.seed}.")
    screen.gap()
    error_rows = [_header_row("Mistake", "Missed"), *map(_kind_row, view.faults)]
    harmless_rows = [_header_row("Harmless change", "Alarms"), *map(_kind_row, view.harmless)]
    screen.rows([*error_rows, _BLANK_ROW, *harmless_rows], indent=0)

    criteria = set(view.idle)
    for kind in view.faults:
        criteria.update(kind.criteria)
    if criteria:
        screen.heading("By criterion")
        screen.rows((name, _describe_reactions(name, view.faults)) for name in sorted(criteria))

    for kind in view.faults:
        _draw_example("Missed", kind, screen)
    for kind in view.harmless:
        _draw_example("False alarm", kind, screen)
    unmeasured = [kind for kind in (*view.faults, *view.harmless) if not kind.planted]
    if unmeasured:
        screen.heading("Not measured")
        screen.rows((_display_name(kind), kind.hint or "") for kind in unmeasured)
    screen.notices(view.notices)


def _display_name(kind: MutationKindView) -> str:
    return kind.kind.replace("_", " ")


def _header_row(first_title: str, last_title: str) -> list[Cell]:
    return [(title, "bold") for title in (first_title, "Planted", "Failed", "To a person", last_title)]


def _kind_row(kind: MutationKindView) -> list[Cell]:
    """Return the table's row for one kind of change. Its last cell counts the changes that the checks got wrong."""
    if not kind.planted:
        return [_display_name(kind), "0", "-", "-", ("not measured", "yellow")]
    counts = kind.reactions
    weak_reactions = {reaction: counts[reaction] for reaction in (Reaction.WARNED, Reaction.BROKE) if counts[reaction]}
    mistakes = str(kind.wrong)
    if weak_reactions:
        mistakes += f" ({_format_counts(weak_reactions)})"
    return [
        _display_name(kind),
        str(kind.planted),
        str(counts[Reaction.FAILED]),
        str(counts[Reaction.REFERRED]),
        (mistakes, "bold red" if kind.wrong else "green"),
    ]


def _describe_reactions(criterion: str, kinds: list[MutationKindView]) -> str:
    """Return how one criterion reacted to each kind of error, such as "changed number 3 failed, 1 to a person"."""
    parts = []
    for kind in kinds:
        counts = kind.criteria.get(criterion)
        if counts:
            parts.append(f"{_display_name(kind)} {_format_counts(counts)}")
    return "; ".join(parts) if parts else "caught none of these"


def _format_counts(counts: dict[Reaction, int]) -> str:
    return ", ".join(f"{count} {_REACTION_WORDS[reaction]}" for reaction, count in counts.items())


def _draw_example(title: str, kind: MutationKindView, screen: Screen) -> None:
    """Draw the first change of this kind that the checks got wrong, if there is one."""
    example = kind.example
    if not example:
        return
    screen.heading(f"{title}: {_display_name(kind)}")
    fields = {
        "case": example.case,
        "change": example.change,
        "found": format_main_finding(example.findings),
        "hint": kind.hint,
    }
    screen.rows((label, text) for label, text in fields.items() if text)
