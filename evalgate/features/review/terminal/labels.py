"""Prints the results of `review`, `review export`, `review import` and `review start` in a terminal.

`draw` picks one of these functions by the type of the view.
"""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.review.views.labels import FORM_SUFFIX, ExportView, ReviewImportView, SessionView, WaitingView
from evalgate.model.verdict import format_count
from evalgate.shared import phrases

_MAX_ITEMS_SHOWN = 20
_SHEET = "review.csv"


@draw.register
def _draw_export(view: ExportView, screen: Screen) -> None:
    """Print how many rows were written, and the command to run next."""
    is_form = view.file.lower().endswith(FORM_SUFFIX)
    screen.heading(f"Wrote {format_count(view.rows, 'item' if is_form else 'row')} to {view.file}")
    if view.why_empty:
        screen.line(view.why_empty, indent=2)
        screen.next_commands(phrases.format_command("review", "queue", view.run))
        return
    if is_form:
        screen.line("Send it to the reviewer. It opens in a browser, and saves a FILE for them to send back.", indent=2)
    else:
        screen.line("Write pass, fail or unknown as each row's `verdict`, and give a `reason`.", indent=2)
    _draw_disputed_notice(view.disputed, screen)
    if view.over_limit:
        screen.notices([f"Left out by --limit: {format_count(view.over_limit, 'item')}."])
    if is_form:
        screen.next_commands(phrases.format_command("review", "import", view.run, "FILE"))
        return
    reviewer_option = () if view.reviewer else ("--reviewer", "NAME")
    screen.next_commands(phrases.format_command("review", "import", view.run, view.file, *reviewer_option))


@draw.register
def _draw_import(view: ReviewImportView, screen: Screen) -> None:
    """Print how many reviews were stored or skipped, and how many items are still open."""
    if view.problems:
        screen.problems(view.problems, "error")
    verb = "Would store" if view.dry_run else "Stored"
    screen.heading(f"{verb} {format_count(view.added, 'review')}")
    counts = {
        "corrections": view.corrections,
        "already stored": view.known,
        "without a verdict": view.blank,
        "to correct": view.refused,
    }
    rows = [(label, str(count)) for label, count in counts.items() if count]
    screen.rows([*rows, ("open items", f"{view.open_before} → {view.open_after}")])
    notices = list(view.notices)
    if view.known and view.open_after:
        notices.append("A row that is already stored counts once. To give the verdict again, write a new reason.")
    if view.to_correct:
        notices.append(f"The rows in {view.to_correct} do not count until they are corrected and imported.")
    screen.notices(notices)
    if view.dry_run:
        return
    if view.to_correct:
        screen.next_commands(phrases.format_command("review", "import", view.run, view.to_correct))
    elif view.open_after:
        screen.next_commands(phrases.format_command("review", "queue", view.run))
    else:
        screen.next_commands(phrases.format_command("gate", view.run))


@draw.register
def _draw_session(view: SessionView, screen: Screen) -> None:
    """Print what an interactive session stored, once it has ended."""
    if view.given or view.left:
        screen.heading(f"Stored {format_count(view.given, 'verdict')} in {view.minutes:.1f} minutes")
        remaining = (
            f"{view.left} left. Run the same command to continue." if view.left else "Nothing is left to review."
        )
        screen.line(remaining, indent=2)
    else:
        screen.heading("Nothing waits for you")
        screen.line("To see or correct your earlier verdicts, add --earlier.", indent=2)
    _draw_disputed_notice(view.disputed, screen)
    if view.given:
        screen.next_commands("git add runs reviews")


@draw.register
def _draw_waiting(view: WaitingView, screen: Screen) -> None:
    """Print what the reviewer stored, what still waits in the latest run, and how to go on."""
    session = view.session
    if session and session.given:
        screen.heading(f"Stored {format_count(session.given, 'verdict')}")
    if not view.items:
        screen.heading(f"Nothing waits for review in the latest run, {view.run}.")
        export_command = phrases.format_command("review", "export", view.run, "--all", "-o", _SHEET)
        if session is None:
            screen.notices([f"To have a person read the answers anyway, run `{export_command}`."])
        screen.next_commands(phrases.format_command("gate", view.run))
        return

    case_count = len({item.case for item in view.items})
    screen.heading(f"Waiting for review in the latest run, {view.run}: {format_count(case_count, 'case')}")
    screen.rows((item.case, item.criterion, item.why) for item in view.items[:_MAX_ITEMS_SHOWN])
    if len(view.items) > _MAX_ITEMS_SHOWN:
        screen.line(f"and {len(view.items) - _MAX_ITEMS_SHOWN} more: --json lists them all.", indent=2)
    if session is None:
        screen.notices(["Run `evalgate review` in a terminal to decide them, or fill in a sheet and import it."])
        screen.next_commands(
            phrases.format_command("review", "export", view.run, "-o", _SHEET),
            phrases.format_command("review", "import", view.run, _SHEET, "--reviewer", "NAME"),
        )
    elif session.given or session.left:
        screen.next_commands(phrases.format_command("review"))
    else:
        screen.notices(["These need a review by someone else. `review start --earlier` corrects your own verdicts."])
        screen.next_commands(phrases.format_command("review", "queue", view.run))


def _draw_disputed_notice(count: int, screen: Screen) -> None:
    if count:
        screen.notices(
            [
                f"Left out {format_count(count, 'item')} on which reviewers disagree. "
                "An adjudicator decides those, with --adjudicate."
            ]
        )
