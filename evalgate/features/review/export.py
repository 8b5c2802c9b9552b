"""Writes a reviewer's tasks to a file that `review import` takes back."""

import json
from pathlib import Path

from evalgate.features.review import sheet_columns
from evalgate.features.review.import_rows import rows_of
from evalgate.features.review.importing import submit
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.packets import Packets
from evalgate.features.review.tasks import Handout, hand_out
from evalgate.features.review.views.labels import GUIDANCE, ExportView
from evalgate.model.errors import Fault, InputError
from evalgate.shared.phrases import command, printable
from evalgate.store.formats.entry import shown
from evalgate.store.formats.sheet_writing import Column, is_open_elsewhere, write_csv, write_xlsx
from evalgate.store.writing import write_file

_WIDTHS = {"answer": 48, "claims": 64, "sources": 80, "item": 19, "case": 14, "criterion": 14, "reviewer": 16}
_WORDY = (*sheet_columns.SHOWN, "reason", "evidence", "revision")


def export_reviews(
    desk: OpenRun, file: Path, reviewer: str | None = None, role: str | None = None, adjudicate: bool = False
) -> ExportView:
    return write_handout(desk, hand_out(desk, reviewer, role, adjudicate), file)


def write_handout(desk: OpenRun, handout: Handout, file: Path) -> ExportView:
    _require_free(desk, file)
    packets = Packets(desk, handout)
    shared = {"reviewer": handout.reviewer or "", "adjudication": "yes" * handout.ruling}
    rows = [
        {"case": printable(task.case), "criterion": printable(task.criterion), "item": task.token}
        | shared
        | packets.of(task).parts()
        for task in handout.tasks
    ]
    layout = _layout(handout, {name for row in rows for name in row})
    if file.suffix.lower() == ".xlsx":
        names = {next(iter(GUIDANCE)), *(column.name for column in layout)}
        write_xlsx(file, layout, rows, {name: text for name, text in GUIDANCE.items() if name in names})
    elif file.suffix.lower() == ".csv":
        write_csv(file, layout, rows)
    else:
        # What is to be filled in comes first, where an editor shows it.
        keys = sorted((column.name for column in layout), key=sheet_columns.is_shown)
        lines = (json.dumps({key: row.get(key, "") for key in keys}, ensure_ascii=False) for row in rows)
        write_file(file, (f"{line}\n".encode() for line in lines))
    return ExportView(desk.run.header.name, shown(file), len(rows), handout.disputed)


def _layout(handout: Handout, filled: set[str]) -> list[Column]:
    """The whole sources come last, so that the verdict is near what it is about."""
    first = [name for name in sheet_columns.SHOWN if name in filled and name != "sources"]
    asked = [
        *sheet_columns.ASKED[:2],
        *sheet_columns.ASKED_OF_ADJUDICATOR * handout.ruling,
        *sheet_columns.ASKED[2:],
        "reviewer",
    ]
    last = ["sources"] * ("sources" in filled) + ["adjudication"] * handout.ruling + ["item"]
    return [
        Column(
            name, _WIDTHS.get(name, 30 if name in _WORDY else 13), name in asked, sheet_columns.CHOICES.get(name, ())
        )
        for name in (*sheet_columns.NAMING, *first, *asked, *last)
    ]


def _require_free(desk: OpenRun, file: Path) -> None:
    desk.workspace.refuse_as_output(file)
    problem = None
    if file.suffix.lower() not in (".xlsx", ".csv", ".jsonl"):
        problem = "does not say which format to write. End its name in .xlsx, .csv or .jsonl."
    elif is_open_elsewhere(file):
        problem = "is open in a spreadsheet program, and may have unsaved work. Close it, or choose another name."
    elif file.exists() and not _is_spent(desk, file):
        take = command("review", "import", desk.run.header.name, shown(file))
        problem = f"may hold work that is not on record. Choose another name, or first run `{take}`."
    if problem:
        raise InputError(Fault(problem, shown(file)))


def _is_spent(desk: OpenRun, file: Path) -> bool:
    """It is an earlier export with no notes, and each verdict in it is on record."""
    faults: list[Fault] = []
    try:
        rows = list(rows_of(file, faults))
        if any("item" not in row.value or any(key.startswith("_") for key in row.value) for row in rows):
            return False
        return not submit(desk, rows, faults, dry_run=True)[0].added
    except InputError:
        return False
