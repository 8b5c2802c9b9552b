"""Prints the result of `evalgate import` in the terminal."""

from evalgate.console.drawing import draw, format_main_finding, summary_rows
from evalgate.console.screen import Screen
from evalgate.features.importing.views import ImportView, UnimportedAssertion
from evalgate.features.run.views import RunView
from evalgate.model.verdict import format_count
from evalgate.shared import phrases

_MAX_ASSERTIONS_SHOWN = 20
_MAX_CASES_PER_ASSERTION = 2
_MAX_UNANSWERED_SHOWN = 5


@draw.register
def _draw_import(view: ImportView, screen: Screen) -> None:
    """Print what was imported and written, what could not be imported, and how the run did."""
    screen.line(
        (f"Imported {format_count(view.cases, 'case')}", "bold"), f"from {view.tool} into the suite {view.suite}"
    )
    screen.line(f"Wrote {', '.join(view.files)}" if view.files else "The suite's files stay as they are.", indent=2)
    if view.not_imported:
        _draw_unimported(view.not_imported, screen)
    if view.sealed:
        _draw_run(view.sealed, screen)
    screen.notices(view.notices)
    screen.next_commands(*view.next)


def _draw_unimported(assertions: list[UnimportedAssertion], screen: Screen) -> None:
    """Print the assertions that have no equivalent check, each with the reason and some of its cases."""
    screen.heading((f"{format_count(len(assertions), 'assertion')} not imported", "bold yellow"))
    for unimported in assertions[:_MAX_ASSERTIONS_SHOWN]:
        screen.line(unimported.assertion, indent=2)
        screen.line(
            f"{unimported.reason}; in {phrases.list_some(unimported.cases, _MAX_CASES_PER_ASSERTION)}", indent=4
        )
    if len(assertions) > _MAX_ASSERTIONS_SHOWN:
        screen.line(f"and {len(assertions) - _MAX_ASSERTIONS_SHOWN} more", indent=2)
    screen.line("Such a case cannot pass until you replace its `imported.unknown` check.", indent=2)


def _draw_run(view: RunView, screen: Screen) -> None:
    """Print the stored run's rates and its count of cases by status, then the cases that have no answer."""
    screen.gap()
    screen.line((f"Stored the run {view.run.name}", "bold"), f"({phrases.format_origin(view.run)})")
    screen.rows(summary_rows(view.terminals, view.metrics))
    if view.unanswered:
        screen.heading((f"{format_count(len(view.unanswered), 'case')} without an output", "bold red"))
        screen.rows((case.id, format_main_finding(case.findings)) for case in view.unanswered[:_MAX_UNANSWERED_SHOWN])
