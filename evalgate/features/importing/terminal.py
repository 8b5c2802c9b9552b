"""`import`."""

from evalgate.console.drawing import draw, figures, main_finding
from evalgate.console.screen import Screen
from evalgate.features.importing.views import ImportView
from evalgate.model.verdict import quantity
from evalgate.shared import phrases

_OMISSIONS = 20
_UNANSWERED = 5


@draw.register
def _import(view: ImportView, screen: Screen) -> None:
    screen.line((f"Imported {quantity(view.cases, 'case')}", "bold"), f"from {view.tool} into the suite {view.suite}")
    screen.line(f"Wrote {' and '.join(view.files)}" if view.files else "The suite's files stay as they are.", indent=2)
    if view.not_imported:
        screen.heading((f"{quantity(len(view.not_imported), 'assertion')} not imported", "bold yellow"))
        for omission in view.not_imported[:_OMISSIONS]:
            screen.line(omission.assertion, indent=2)
            screen.line(f"{omission.reason}; in {phrases.some(omission.cases, 2)}", indent=4)
        if len(view.not_imported) > _OMISSIONS:
            screen.line(f"and {len(view.not_imported) - _OMISSIONS} more", indent=2)
        screen.line("Such a case cannot pass until you replace its `imported.unknown` check.", indent=2)
    if run := view.sealed:
        screen.gap()
        screen.line((f"Sealed {run.run.name}", "bold"), f"({phrases.origin(run.run)})")
        screen.rows(figures(run.terminals, run.metrics))
        if run.unanswered:
            screen.heading((f"{quantity(len(run.unanswered), 'case')} without an output", "bold red"))
            screen.rows((case.id, main_finding(case.findings)) for case in run.unanswered[:_UNANSWERED])
    screen.notices(view.notices)
    screen.next(*view.next)
