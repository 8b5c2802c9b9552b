"""Validates the rows of a review sheet, and sorts them into those that can be stored and those that cannot.

Each row answers one task: a request for a verdict on one criterion of one case. It is either a reviewer's label, or a
ruling, by which an adjudicator settles a disagreement.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from evalgate.features.review.corrections import RefusedRow
from evalgate.features.review.earlier import confirm_in_row
from evalgate.features.review.expert_words import is_comment_column, means_same, read_verdict
from evalgate.features.review.import_rows import TaskFinder, find_comments, is_ignored_column, is_unanswered
from evalgate.features.review.open_run import KeyProblem, OpenRun
from evalgate.features.review.recording import Task, describe_missing_reason
from evalgate.model.errors import InputProblem
from evalgate.model.labels import Submission
from evalgate.model.roster import Label
from evalgate.store.formats.entry import Entry


class ParsedRow(NamedTuple):
    """A row of the file, the opinion in it, and the task that it answers."""

    entry: Entry
    opinion: Submission
    task: Task


@dataclass
class SortedRows:
    """The rows of one file, by what can be done with them."""

    valid: list[ParsedRow] = field(default_factory=list)
    refused: list[RefusedRow] = field(default_factory=list)
    unanswered: list[Entry] = field(default_factory=list)

    def refuse(self, rows: list[ParsedRow], message: str, *key: str) -> None:
        """Move these valid rows to the refused ones."""
        self.refused += (RefusedRow(row.entry, [row.entry.error_at(message, *key)]) for row in rows)
        moved = {id(row) for row in rows}
        self.valid = [row for row in self.valid if id(row) not in moved]


def sort_rows(opened: OpenRun, entries: Iterable[Entry]) -> SortedRows:
    """Validate each row. Of a reviewer's rows on one task, the first counts, and any that differs is refused."""
    finder = TaskFinder(opened)
    rows = SortedRows()
    first_rows: dict[tuple[str, str, bool], ParsedRow] = {}
    for entry in entries:
        if is_unanswered(entry):
            rows.unanswered.append(entry)
            continue
        errors: list[InputProblem] = []
        row = _parse_row(opened, finder, entry, errors)
        if row and not errors:
            first = first_rows.setdefault((row.task.token, row.opinion.reviewer, row.opinion.adjudication), row)
            if first.opinion != row.opinion:
                message = (
                    f"{row.opinion.reviewer} also gives a verdict on this item at line {first.entry.line}. Keep one."
                )
                errors.append(entry.error_at(message))
        if errors:
            rows.refused.append(RefusedRow(entry, errors))
    rows.valid = list(first_rows.values())
    return rows


def hold_back_contested_passes(opened: OpenRun, rows: SortedRows) -> None:
    """Refuse each pass and ruling on an item that a refused row is about, since that row may be an objection."""
    finder = TaskFinder(opened)
    contested = set()
    for entry, _ in rows.refused:
        if isinstance(entry.value, dict):
            task = finder.find(entry, [])
            named_item = (str(entry.value.get("case")), str(entry.value.get("criterion")))
            contested.add((task.case, task.criterion) if task else named_item)
    held_back = [
        row
        for row in rows.valid
        if (row.task.case, row.task.criterion) in contested
        and (row.opinion.verdict is Label.PASS or row.opinion.adjudication)
    ]
    rows.refuse(held_back, "waits for another row on the same item, which must be corrected first.")


def _parse_row(opened: OpenRun, finder: TaskFinder, entry: Entry, errors: list[InputProblem]) -> ParsedRow | None:
    """Return the row's opinion and task if both can be read, and add all that is wrong with it to `errors`."""
    task = finder.find(entry, errors)
    comments = find_comments(entry)
    cells = {key: value for key, value in entry.value.items() if not is_ignored_column(key) and key not in comments}
    if task:
        cells |= {"case": task.case, "criterion": task.criterion}
    # A placeholder lets validation report the row's other errors without reporting the same one again.
    placeholders = {}
    if "reviewer" not in cells:
        errors.append(entry.error_at("is missing. Fill it in, or give --reviewer ID.", "reviewer"))
        placeholders["reviewer"] = "nobody"
    if means_same(cells.get("verdict")):
        confirmation = confirm_in_row(opened, task, entry.value) if task else None
        if confirmation:
            cells = confirmation | cells | {"verdict": confirmation["verdict"]}
        else:
            message = "the row shows no earlier verdict of this reviewer to confirm. Write pass, fail or unknown."
            errors.append(entry.error_at(message, "verdict"))
            placeholders["verdict"] = Label.UNKNOWN
    elif "verdict" in cells:
        verdict = read_verdict(cells["verdict"])
        if verdict:
            cells["verdict"] = verdict
        else:
            message = (
                f"`{str(cells['verdict'])[:60]}` is not a verdict. Write pass, fail or unknown, or leave the row empty."
            )
            errors.append(entry.error_at(message, "verdict"))
            placeholders["verdict"] = Label.UNKNOWN
    opinion = replace(entry, value=cells | placeholders).validate_as(Submission, errors)
    if not task or not opinion or placeholders:
        return None

    # A comment can stand in for the reason. What is in some other added column, such as a date, cannot.
    missing_reason = describe_missing_reason(opinion, opened.ruleset.severity(task.criterion))
    if missing_reason and not any(map(is_comment_column, comments)):
        errors.append(entry.error_at(missing_reason, "reason"))
    authority = opened.context.authority
    role = authority.role_for(task.criterion, opinion.adjudication)
    refusal = authority.refusal_reason(opinion.reviewer, role, opened.results.cases[task.case], opened.context.day)
    if refusal:
        errors.append(entry.error_at(refusal, "reviewer"))
    matched = finder.match_to_reviewer(task, opinion)
    if isinstance(matched, KeyProblem):
        errors.append(entry.error_at(matched.message, matched.key))
        return None
    return ParsedRow(entry, _add_comments(opinion, comments), matched)


def _add_comments(opinion: Submission, comments: dict[str, str]) -> Submission:
    """Return the opinion with each comment after its reason, so that they are shown wherever the reason is."""
    if not comments:
        return opinion
    parts = [opinion.reason, *(f"{name}: {text}" for name, text in comments.items())]
    return opinion.model_copy(update={"reason": "\n".join(parts).strip()})
