"""`probe`."""

from evalgate.console.drawing import draw, main_finding
from evalgate.console.screen import Cell, Screen
from evalgate.decision.probing import Reaction
from evalgate.features.queries.views.probe import KindView, ProbeView

_WORDS = {
    Reaction.FAILED: "failed",
    Reaction.REFERRED: "to a person",
    Reaction.BROKE: "broke",
    Reaction.WARNED: "only warned",
}


@draw.register
def _probe(view: ProbeView, screen: Screen) -> None:
    screen.line((f"Caught {view.caught}, with false alarms on {view.false_alarms}.", "bold"))
    screen.line(f"{view.run}: {view.passing} pass. Probed {view.probed}, with seed {view.seed}.")
    screen.gap()
    screen.rows(
        [
            _head("Fault", "Missed"),
            *map(_row, view.faults),
            ("",) * 5,
            _head("Harmless change", "Alarms"),
            *map(_row, view.harmless),
        ],
        indent=0,
    )
    criteria = sorted({name for kind in view.faults for name in kind.criteria}.union(view.idle))
    if criteria:
        screen.heading("By criterion")
        screen.rows((name, _reactions(name, view.faults) or "caught none of these") for name in criteria)
    for label, kinds in (("Missed", view.faults), ("False alarm", view.harmless)):
        for kind in kinds:
            if example := kind.example:
                screen.heading(f"{label}: {_name(kind)}")
                rows = {
                    "case": example.case,
                    "change": example.change,
                    "found": main_finding(example.findings),
                    "hint": kind.hint,
                }
                screen.rows((head, text) for head, text in rows.items() if text)
    if unmeasured := [kind for kind in (*view.faults, *view.harmless) if not kind.planted]:
        screen.heading("Not measured")
        screen.rows((_name(kind), kind.hint or "") for kind in unmeasured)
    screen.notices(view.notices)


def _name(kind: KindView) -> str:
    return kind.kind.replace("_", " ")


def _head(first: str, last: str) -> list[Cell]:
    return [(word, "bold") for word in (first, "Planted", "Failed", "To a person", last)]


def _row(kind: KindView) -> list[Cell]:
    if not kind.planted:
        return [_name(kind), "0", "-", "-", ("not measured", "yellow")]
    counts = kind.reactions
    weak = ", ".join(f"{counts[r]} {_WORDS[r]}" for r in (Reaction.WARNED, Reaction.BROKE) if counts[r])
    wrong = f"{kind.wrong}" + f" ({weak})" * bool(weak), "bold red" if kind.wrong else "green"
    return [_name(kind), *map(str, (kind.planted, counts[Reaction.FAILED], counts[Reaction.REFERRED])), wrong]


def _reactions(criterion: str, kinds: list[KindView]) -> str:
    return "; ".join(
        f"{_name(kind)} " + ", ".join(f"{n} {_WORDS[reaction]}" for reaction, n in counts.items())
        for kind in kinds
        if (counts := kind.criteria.get(criterion))
    )
