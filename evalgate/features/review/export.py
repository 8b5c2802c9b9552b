"""Writes a reviewer's tasks to an xlsx, CSV or JSONL file, which `review import` takes back once it is filled in.

An HTML file is a form, which `html_form` renders. What comes back from it is a JSONL file.

A task asks for a verdict on one criterion of one case, and takes one row. A handout is a reviewer's list of tasks,
and a packet is the text that they read for one. Users know a task as an *item*, and the column `item` holds a token
that identifies it. An adjudicator's handout asks for *rulings* on the items that reviewers disagree on. An `OpenRun` is
a run that is loaded with its results and its suite's reviews.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from evalgate.features.review import html_form, sheet_columns
from evalgate.features.review.import_rows import find_comments, is_unanswered, read_rows
from evalgate.features.review.importing import import_rows
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.packets import PacketBuilder
from evalgate.features.review.selection import ALL_THAT_WAITS, Selection, explain_empty_handout
from evalgate.features.review.tasks import Handout, build_handout
from evalgate.features.review.views.labels import FORM_SUFFIX, ExportView
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.ruleset import Ruleset
from evalgate.shared.phrases import format_command, printable
from evalgate.store import scratch_runs
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.sheet_writing import Column, is_open_elsewhere
from evalgate.store.writing import write_file


def export_reviews(
    opened: OpenRun,
    file: Path,
    reviewer: str | None = None,
    role: str | None = None,
    adjudicate: bool = False,
    selection: Selection = ALL_THAT_WAITS,
) -> ExportView:
    """Write the open items of a reviewer or a role to a file. With `adjudicate`, write the disputed items instead."""
    handout = build_handout(opened, reviewer, role, adjudicate, selection)
    view = write_handout(opened, handout, file)
    if handout.tasks:
        return view
    return replace(view, why_empty=explain_empty_handout(opened, selection, handout.ruling, handout.disputed))


def write_handout(opened: OpenRun, handout: Handout, file: Path) -> ExportView:
    """Write one row for each task, in the format that the file's suffix names. It never overwrites unimported work."""
    _require_safe_to_write(opened, file)
    if file.suffix.lower() == FORM_SUFFIX:
        write_file(file, [html_form.render_form(opened, handout)])
    else:
        _write_rows(opened, handout, file)
    if handout.tasks:
        # `evalgate test` deletes the runs of earlier tests, but this one must still exist when the sheet comes back.
        scratch_runs.keep(opened.workspace, opened.run.header.name)
    return ExportView(
        run=opened.run.header.name,
        file=display_path(file),
        rows=len(handout.tasks),
        disputed=handout.disputed,
        reviewer=handout.reviewer,
        over_limit=handout.over_limit,
    )


def _write_rows(opened: OpenRun, handout: Handout, file: Path) -> None:
    rows = _build_rows(opened, handout)
    is_jsonl = file.suffix.lower() == ".jsonl"
    columns = _choose_columns(handout, rows, with_further_inputs=is_jsonl or _organises_review(opened.ruleset))
    if is_jsonl:
        write_file(file, _jsonl_lines(columns, rows))
    else:
        sheet_columns.write_sheet(file, columns, rows)


def _build_rows(opened: OpenRun, handout: Handout) -> list[dict[str, str]]:
    packets = PacketBuilder(opened, handout)
    rows = []
    for task in handout.tasks:
        prefilled = {
            "case": printable(task.case),
            "criterion": printable(task.criterion),
            "item": task.token,
            "reviewer": handout.reviewer or "",
            "adjudication": "yes" if handout.ruling else "",
        }
        rows.append(prefilled | packets.build(task).sections())
    return rows


def _jsonl_lines(columns: list[Column], rows: list[dict[str, str]]) -> Iterator[bytes]:
    """Yield each row as JSON. The long texts come last, so that an editor shows the keys that are to be filled in."""
    keys = sorted((column.name for column in columns), key=sheet_columns.is_reading_column)
    for row in rows:
        line = json.dumps({key: row.get(key, "") for key in keys}, ensure_ascii=False)
        yield f"{line}\n".encode()


def _choose_columns(handout: Handout, rows: list[dict[str, str]], with_further_inputs: bool) -> list[Column]:
    """Return the sheet's columns. Those that no row fills are left out, and those that only an import needs, hidden."""
    filled = {name for row in rows for name in row}
    names = [*sheet_columns.BASIC_INPUTS, *sheet_columns.IDENTIFYING, "item"]
    names += (name for name in sheet_columns.READING if name in filled)
    if with_further_inputs:
        names += sheet_columns.FURTHER_INPUTS
    if handout.ruling:
        names += [*sheet_columns.ADJUDICATOR_INPUTS, "adjudication"]
    hidden = ["item", "adjudication"]
    if len({task.criterion for task in handout.tasks}) == 1:
        hidden.append("criterion")
    if handout.reviewer:
        hidden.append("reviewer")
    return sheet_columns.arrange(names, hidden)


def _organises_review(ruleset: Ruleset) -> bool:
    """Return whether the ruleset lists reviewers or budgets their hours, and so has a use for the further inputs."""
    return bool(ruleset.reviewers or ruleset.review.capacity)


def _require_safe_to_write(opened: OpenRun, file: Path) -> None:
    """Raise InputError if the file's format is unknown, or if writing it could destroy someone's work."""
    opened.workspace.require_safe_output_path(file)
    problem = None
    if file.suffix.lower() == FORM_SUFFIX:
        if file.exists() and not html_form.is_form(file):
            problem = "exists, and is not a review form. Choose another name."
    elif file.suffix.lower() not in (".xlsx", ".csv", ".jsonl"):
        problem = "does not say which format to write. End its name in .html, .xlsx, .csv or .jsonl."
    elif is_open_elsewhere(file):
        problem = "is open in a spreadsheet program, and may have unsaved work. Close it, or choose another name."
    elif file.exists() and not _is_fully_imported(opened, file):
        import_command = format_command("review", "import", opened.run.header.name, display_path(file))
        problem = (
            f"may hold verdicts that have not been imported. Choose another name, or first run `{import_command}`."
        )
    if problem:
        raise InputError(InputProblem(problem, display_path(file)))


def _is_fully_imported(opened: OpenRun, file: Path) -> bool:
    """Return whether the file is an earlier export with no notes, all of whose verdicts are already stored."""
    errors: list[InputProblem] = []
    try:
        rows = list(read_rows(file, errors))
        for row in rows:
            # A column whose name begins with "_" holds a reviewer's own notes, which an import does not store.
            has_notes = any(column.startswith("_") for column in row.value)
            has_unstored_comments = is_unanswered(row) and bool(find_comments(row))
            if has_notes or has_unstored_comments or "item" not in row.value:
                return False
        return import_rows(opened, rows, errors, dry_run=True).added == 0
    except InputError:
        return False
