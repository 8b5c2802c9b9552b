"""Reads a file of reviews, in any of its formats, and finds the task that each row answers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from evalgate.decision.labels.consensus import Panel
from evalgate.features.review import sheet_columns
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.recording import Task
from evalgate.features.review.tasks import anchors, first_label
from evalgate.model.errors import Fault, InputError, suggest
from evalgate.model.labels import Purpose, Submission
from evalgate.model.ruleset import BUILT_IN, Grader
from evalgate.model.verdict import CaseStatus
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.sheet_writing import unguarded
from evalgate.store.formats.table_file import TABLE_SUFFIXES, column_key, read_tables

_KEYS = tuple(dict.fromkeys(("verdict", *Submission.model_fields)))
_STALE = "is stale: the answer, its case, its sources or the rubric changed since the export. Export again."
_NO_TOKEN = "is missing, and without it nothing says which answer was judged. Put it back, or export again."


def rows_of(file: Path, faults: list[Fault]) -> Iterator[Entry]:
    """Each row with its filled cells. A column whose name begins with `_` keeps that name, and is someone's notes."""
    if file.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(Fault("is in a format that evalgate cannot read. Save it as xlsx or CSV.", shown(file)))
    if file.suffix.lower() not in TABLE_SUFFIXES:
        for entry in read_jsonl(file, faults):
            filled = {k: v for k, v in entry.value.items() if v is not None and (not isinstance(v, str) or v.strip())}
            yield replace(entry, value=filled)
        return
    for table in read_tables(file, _KEYS, faults):
        keys = {name: name if name.startswith("_") else column_key(name) for name in table.header.value}
        strays = {name for name, key in keys.items() if not (key in _KEYS or is_aside(key))}
        for row in table.rows:
            for name in strays & row.value.keys():
                remedy = f"{suggest(name, _KEYS)} To keep notes in it, begin its name with `_`."
                faults.append(table.header.fault(f"unknown column. {remedy}", name))
            cells = {keys[name]: unguarded(text) for name, text in row.value.items() if name not in strays}
            if re.fullmatch(r"\d+,\d\d?", cells.get("minutes", "")):  # Too few digits after it to part thousands.
                cells["minutes"] = cells["minutes"].replace(",", ".")
            yield replace(row, value=cells)


def is_aside(key: str) -> bool:
    return key.startswith("_") or sheet_columns.is_shown(key)


def is_blank(row: dict[str, Any]) -> bool:
    """Nothing in it is a reviewer's word. A `no` that was filled down a column is not one."""
    return all(
        key in (*sheet_columns.PREFILLED, "minutes")
        or is_aside(key)
        or (key in ("outside", "conflict") and str(value).casefold() in ("no", "false"))
        for key, value in row.items()
    )


class Finder:
    """The token decides which task a row answers, because a spreadsheet may have changed the look of an id."""

    def __init__(self, desk: OpenRun) -> None:
        self._desk = desk
        self._anchors = {token: task for token, (task, _) in anchors(desk).items()}
        self._planted = {(anchor.case, anchor.criterion) for anchor in desk.ruleset.review.anchors}

    def task(self, entry: Entry, faults: list[Fault]) -> Task | None:
        """None where the row names none. A row that lacks a key for it is left for validation to fault."""
        case, criterion, token = (str(entry.value.get(key, "")).strip() for key in (*sheet_columns.NAMING, "item"))
        problem = self._desk.no_such_item(case, criterion)
        if token:
            named = {} if problem else self._both(case, criterion)
            task = named.get(token) or self._anchors.get(token) or self._handed_out.get(token)
            if not (problem := self._mismatch(task, case, criterion) if task else ("item", _STALE)):
                return task
        elif not case or not criterion:
            return None
        elif not problem:
            if (case, criterion) not in self._planted and not any(map(sheet_columns.is_shown, entry.value)):
                return self._desk.task(case, criterion)
            problem = "item", _NO_TOKEN
        faults.append(entry.fault(problem[1], problem[0]))
        return None

    def for_reviewer(self, task: Task, opinion: Submission) -> Task | tuple[str, str]:
        """The task as this person was given it, or else the key at fault and why."""
        if opinion.adjudication and task.purpose is not Purpose.LABEL:
            return "adjudication", "this row was not handed out for a ruling. Export again with --adjudicate."
        if task.purpose is not Purpose.RELABEL:
            return task
        if label := first_label(self._desk.state.panels.get((task.case, task.criterion), Panel()), opinion.reviewer):
            return replace(task, expected=label)
        return "reviewer", f"this row was exported for someone other than {opinion.reviewer}. Delete the row."

    @cached_property
    def _handed_out(self) -> dict[str, Task]:
        """The queue's items, and whatever a calibration sample could hold."""
        desk = self._desk
        graded = [name for name, criterion in desk.ruleset.criteria.items() if criterion.grader is Grader.JUDGE]
        answered = desk.standing.where(lambda case: case.terminal is not CaseStatus.EXCLUDED)
        keys = {*desk.state.reasons, *desk.state.panels, *product(answered, graded)}
        return {token: task for key in keys for token, task in self._both(*key).items()}

    def _both(self, case: str, criterion: str) -> dict[str, Task]:
        task = self._desk.task(case, criterion)
        return {one.token: one for one in (task, replace(task, purpose=Purpose.RELABEL))}

    def _mismatch(self, task: Task, case: str, criterion: str) -> tuple[str, str] | None:
        for key, typed, meant, known in (
            ("case", case, task.case, self._desk.standing.cases),
            ("criterion", criterion, task.criterion, (*self._desk.ruleset.criteria, *BUILT_IN)),
        ):
            if typed != meant and typed in known:
                return key, f"is `{typed}`, but the row's `item` belongs to `{meant}`. Put back the one that changed."
        return None
