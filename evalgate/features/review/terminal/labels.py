"""`review export`, `import` and `start`."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.review.views.labels import ExportView, IntakeView, SittingView
from evalgate.model.verdict import quantity
from evalgate.shared import phrases


@draw.register
def _export(view: ExportView, screen: Screen) -> None:
    screen.heading(f"Wrote {quantity(view.rows, 'row')} to {view.file}")
    _disputed(view.disputed, screen)
    screen.next(phrases.command("review", *(("import", view.run, view.file) if view.rows else ("queue", view.run))))


@draw.register
def _intake(view: IntakeView, screen: Screen) -> None:
    screen.heading(f"{'Would store' if view.dry_run else 'Stored'} {quantity(view.added, 'review')}")
    counts = {"corrections": view.corrections, "on record already": view.known, "without a verdict": view.blank}
    rows = [(label, str(count)) for label, count in counts.items() if count]
    screen.rows([*rows, ("open items", f"{view.open_before} → {view.open_after}")])
    again = ["A row on record counts once. To give a verdict anew, reword its reason."]
    screen.notices(view.notices + again * bool(view.known and view.open_after))
    if not view.dry_run:
        screen.next(phrases.command(*(("review", "queue") if view.open_after else ("gate",)), view.run))


@draw.register
def _sitting(view: SittingView, screen: Screen) -> None:
    if view.given or view.left:
        screen.heading(f"Stored {quantity(view.given, 'verdict')} in {view.minutes:.1f} minutes")
        screen.line(
            f"{view.left} left. The same command goes on from here." if view.left else "None is left.", indent=2
        )
    else:
        screen.heading("Nothing waits for you")
    _disputed(view.disputed, screen)
    if view.given:
        screen.next("git add runs reviews")


def _disputed(count: int, screen: Screen) -> None:
    if count:
        screen.notices([f"Left out for an adjudicator (--adjudicate): {quantity(count, 'item')}."])
