"""Reads the rows of a filled-in review sheet (xlsx, CSV or JSONL), and finds the task that each row answers.

A task asks for a verdict on one criterion of one case. An exported row names its task by a token, in the `item` column.
Some tasks are unmarked tests of the reviewer: an anchor is a planted answer, and a relabel repeats an earlier item.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from itertools import product
from pathlib import Path

from evalgate.decision.labels.consensus import ItemReviews
from evalgate.features.review import sheet_columns
from evalgate.features.review.corrections import RefusedRow
from evalgate.features.review.expert_words import is_comment_column, read_verdict
from evalgate.features.review.open_run import KeyProblem, OpenRun
from evalgate.features.review.recording import Task
from evalgate.features.review.tasks import build_anchors, find_first_label
from evalgate.features.review.views.labels import FORM_SUFFIX
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.labels import Purpose, Submission
from evalgate.model.ruleset import BUILT_IN_CRITERIA, CASE
from evalgate.model.verdict import CaseStatus
from evalgate.store.formats.entry import TOO_MANY_ERRORS, Entry, display_path
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.sheet_writing import strip_formula_guard
from evalgate.store.formats.table_file import TABLE_SUFFIXES, column_key, read_tables
from evalgate.store.formats.text_file import read_lines

_KEYS = tuple(dict.fromkeys(("verdict", *Submission.model_fields)))
"""The keys that a row may have, with `verdict` first."""
_DECIDING_KEYS = ("verdict", "outside", "conflict")
"""The keys that can keep an item from passing."""
_MIN_SIMILARITY = 0.8
"""How like a key a column's name must be, on difflib's scale from 0 to 1, to count as a misspelling of it."""
_STALE_TOKEN = "is stale: the answer, its case, its sources or the rubric changed since the export. Export again."
_MISSING_TOKEN = "is missing, and without it nothing says which answer was judged. Put it back, or export again."
# A number such as "1,5" or "12,25". It has too few digits after the comma for that to separate thousands.
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?")


def read_rows(file: Path, errors: list[InputProblem], unreadable: list[RefusedRow] | None = None) -> Iterator[Entry]:
    """Yield each row of the file with its non-empty cells, and add what cannot be read to `errors`.

    If `unreadable` is given, it takes the problems that concern only one row, together with that row.
    """
    suffix = file.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(
            InputProblem("is in a format that evalgate cannot read. Save it as xlsx or CSV.", display_path(file))
        )
    if suffix == FORM_SUFFIX:
        message = "is a form, which holds no verdicts. Import the .jsonl file that its button “Save file” makes."
        raise InputError(InputProblem(message, display_path(file)))
    left_out: list[Entry] = []
    if suffix in TABLE_SUFFIXES:
        yield from _read_table_rows(file, errors, left_out)
    else:
        yield from _read_jsonl_rows(file, errors, left_out)
    if unreadable is None or any(error.message.startswith(TOO_MANY_ERRORS) for error in errors):
        return
    for row in left_out:
        own_errors = [
            error for error in errors if error.line == row.line and error.message.endswith(row.worksheet_note)
        ]
        unreadable.append(RefusedRow(row, own_errors))
        errors[:] = [error for error in errors if error not in own_errors]


def _read_jsonl_rows(file: Path, errors: list[InputProblem], left_out: list[Entry]) -> Iterator[Entry]:
    """Yield the lines that are JSON objects, and add the text of each other line to `left_out`."""
    has_rows = False
    for entry in read_jsonl(file, errors):
        has_rows = True
        yield replace(entry, value={key: value for key, value in entry.value.items() if not _is_empty(value)})
    bad_lines = {error.line for error in errors}
    if bad_lines and has_rows:  # Without a single row, it is the file that is wrong.
        lines = enumerate(read_lines(file), 1)
        left_out += (Entry(line.strip(), file, number) for number, line in lines if number in bad_lines)


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _read_table_rows(file: Path, errors: list[InputProblem], left_out: list[Entry]) -> Iterator[Entry]:
    """Yield the rows of a spreadsheet, and add those that cannot be read to `left_out`."""
    for table in read_tables(file, _KEYS, errors):
        keys = {name: _key_for_column(name) for name in table.header.value}
        misspelt = {name: known for name, key in keys.items() if (known := _find_intended_key(key))}
        for row in table.rows:
            for name in misspelt.keys() & row.value.keys():
                remedy = f"Did you mean `{misspelt[name]}`? If it holds comments, put `comments` in its name."
                errors.append(table.header.error_at(f"unknown column. {remedy}", name))
            cells = {keys[name]: strip_formula_guard(text) for name, text in row.value.items() if name not in misspelt}
            if _DECIMAL_COMMA.fullmatch(cells.get("minutes", "")):
                cells["minutes"] = cells["minutes"].replace(",", ".")
            yield replace(row, value=cells)
        for row in table.faulty_rows:
            left_out.append(replace(row, value={keys.get(name, name): text for name, text in row.value.items()}))


def _key_for_column(name: str) -> str:
    """Return the key that a column's name spells. A column that a reviewer added keeps its name as it is written."""
    key = column_key(name)
    is_ours = key in _KEYS or sheet_columns.is_reading_column(key)
    return key if is_ours and not name.startswith("_") else name


def _find_intended_key(name: str) -> str | None:
    """Return the key that an unknown column was probably meant to be. Taking that for a comment could lose a `fail`."""
    if name in _KEYS or is_ignored_column(name) or is_comment_column(name):
        return None
    key = column_key(name)
    contained = [known for known in _DECIDING_KEYS if known in key]
    matches = contained or get_close_matches(key, _KEYS, n=1, cutoff=_MIN_SIMILARITY)
    return matches[0] if matches else None


def is_ignored_column(key: str) -> bool:
    """Return whether an import ignores this column, because it holds private notes or the material under review."""
    return key.startswith("_") or sheet_columns.is_reading_column(key)


def find_comments(row: Entry) -> dict[str, str]:
    """Return the row's text in the columns that a reviewer added, by their names.

    JSONL is written by programs, so there an unknown key is an error unless its name says that it holds a comment.
    """
    is_sheet = row.file.suffix.lower() in TABLE_SUFFIXES
    return {
        name: str(text).strip()
        for name, text in row.value.items()
        if name not in _KEYS and not is_ignored_column(name) and (is_sheet or is_comment_column(name))
    }


def is_unanswered(row: Entry) -> bool:
    """Return whether the reviewer skipped this row. Minutes, a comment or a `no` filled down a column is no answer."""
    comments = find_comments(row)
    for key, value in row.value.items():
        if key in sheet_columns.PREFILLED or key == "minutes" or key in comments or is_ignored_column(key):
            continue
        if key in ("outside", "conflict") and str(value).casefold() in ("no", "false"):
            continue
        return False
    # Someone who answered in a column of their own has not skipped the row, and must be told where verdicts go.
    return not any(read_verdict(text) for text in comments.values())


class TaskFinder:
    """Matches rows to tasks. A row's token decides, because a spreadsheet may have reformatted its case id."""

    def __init__(self, opened: OpenRun) -> None:
        self._opened = opened
        self._anchors_by_token = {token: anchor.task for token, anchor in build_anchors(opened).items()}
        self._items_with_anchors = {(anchor.case, anchor.criterion) for anchor in opened.ruleset.review.anchors}

    def find(self, row: Entry, errors: list[InputProblem]) -> Task | None:
        """Return the task that the row answers, or else add the reason to `errors` and return None.

        A row without a token that lacks its case or criterion adds no error here, since validation reports that.
        """
        case_id = str(row.value.get("case", "")).strip()
        criterion = str(row.value.get("criterion", "")).strip()
        token = str(row.value.get("item", "")).strip()
        if token:
            found = self._find_by_token(token, case_id, criterion)
        elif case_id and criterion:
            found = self._find_by_name(row, case_id, criterion)
        else:
            return None
        if isinstance(found, Task):
            return found
        errors.append(row.error_at(found.message, found.key))
        return None

    def match_to_reviewer(self, task: Task, opinion: Submission) -> Task | KeyProblem:
        """Return the task as this reviewer was given it, or else why it cannot have been theirs.

        A relabel comes back with the reviewer's first label as the expected one.
        """
        if opinion.adjudication and task.purpose is not Purpose.LABEL:
            message = "this row was not exported for an adjudicator. Export again with --adjudicate."
            return KeyProblem("adjudication", message)
        if task.purpose is not Purpose.RELABEL:
            return task
        panel = self._opened.review_state.panels.get((task.case, task.criterion), ItemReviews())
        first_label = find_first_label(panel, opinion.reviewer)
        if first_label:
            return replace(task, expected=first_label)
        message = f"this row was exported for someone other than {opinion.reviewer}. Delete the row."
        return KeyProblem("reviewer", message)

    def _find_by_token(self, token: str, case_id: str, criterion: str) -> Task | KeyProblem:
        """Return the token's task, unless the row names another existing case or criterion."""
        task = None
        if not self._opened.find_item_problem(case_id, criterion):  # Try the row's own item first, which is quickest.
            task = self._label_and_relabel_tasks(case_id, criterion).get(token)
        task = task or self._anchors_by_token.get(token) or self._exportable_tasks.get(token)
        if not task:
            return KeyProblem("item", _STALE_TOKEN)
        if case_id != task.case and case_id in self._opened.results.cases:
            return _mismatch("case", case_id, task.case)
        if criterion != task.criterion and criterion in (*self._opened.ruleset.criteria, *BUILT_IN_CRITERIA):
            return _mismatch("criterion", criterion, task.criterion)
        return task

    def _find_by_name(self, row: Entry, case_id: str, criterion: str) -> Task | KeyProblem:
        """Return the task of a row without a token, unless the row could be about another answer than the run's."""
        problem = self._opened.find_item_problem(case_id, criterion)
        if problem:
            return problem
        was_exported = any(sheet_columns.is_reading_column(key) for key in row.value)
        if was_exported or (case_id, criterion) in self._items_with_anchors:
            return KeyProblem("item", _MISSING_TOKEN)
        return self._opened.build_task(case_id, criterion)

    @cached_property
    def _exportable_tasks(self) -> dict[str, Task]:
        """Return, by token, the tasks of the queue, the plain questions, and any that could calibrate the judge."""
        opened = self._opened
        answered_cases = opened.results.case_ids_where(lambda case: case.status is not CaseStatus.EXCLUDED)
        # A sheet from an earlier version can hold any criterion of a sampled case.
        criteria = opened.ruleset.criteria if opened.ruleset.review.sample else opened.ruleset.judged_criteria()
        tasks: dict[str, Task] = {}
        for case_id, criterion in {
            *opened.review_state.reasons,
            *opened.review_state.panels,
            *product(answered_cases, [CASE, *criteria]),
        }:
            tasks |= self._label_and_relabel_tasks(case_id, criterion)
        return tasks

    def _label_and_relabel_tasks(self, case_id: str, criterion: str) -> dict[str, Task]:
        label = self._opened.build_task(case_id, criterion)
        relabel = replace(label, purpose=Purpose.RELABEL)
        return {label.token: label, relabel.token: relabel}


def _mismatch(key: str, in_row: str, in_token: str) -> KeyProblem:
    message = f"is `{in_row}`, but the row's `item` belongs to `{in_token}`. Restore the cell that was changed."
    return KeyProblem(key, message)
