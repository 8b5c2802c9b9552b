"""Validates the rows of a review sheet and stores them as reviews, for `review import`.

If any row is invalid, nothing is stored. Each row answers one task: a request for a verdict on one criterion of one
case. It is either a reviewer's label, or a ruling, by which an adjudicator settles a disagreement.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.consensus import ItemReviews
from evalgate.decision.review.applying import failed_by_rule
from evalgate.features.review.import_rows import TaskFinder, is_ignored_column, is_unanswered, read_rows
from evalgate.features.review.open_run import KeyProblem, OpenRun
from evalgate.features.review.recording import Task, build_review, content_key, describe_missing_reason
from evalgate.features.review.views.labels import ReviewImportView
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.labels import Opinion, Purpose, Review, Submission
from evalgate.model.roster import Label
from evalgate.shared import phrases
from evalgate.shared.loading import combine_problems
from evalgate.store.formats.entry import Entry


class _ParsedRow(NamedTuple):
    """A row of the file, the opinion in it, and the task that it answers."""

    entry: Entry
    opinion: Submission
    task: Task


def import_reviews(opened: OpenRun, file: Path, dry_run: bool = False, reviewer: str | None = None) -> ReviewImportView:
    """Store the verdicts in an xlsx, CSV or JSONL file. `reviewer` is the author of any row that names nobody."""
    errors: list[InputProblem] = []
    defaults = {"reviewer": reviewer} if reviewer else {}
    entries = (replace(entry, value=defaults | entry.value) for entry in read_rows(file, errors))
    return import_rows(opened, entries, errors, dry_run)


def import_rows(
    opened: OpenRun, entries: Iterable[Entry], errors: list[InputProblem], dry_run: bool = False
) -> ReviewImportView:
    """Store the rows as one submission, or raise InputError with all their errors and those already in `errors`.

    A row that is already stored adds nothing, even if it has been corrected since.
    """
    finder = TaskFinder(opened)
    rows = []
    unanswered_count = 0
    for entry in entries:
        if is_unanswered(entry.value):
            unanswered_count += 1
            continue
        row = _parse_row(opened, finder, entry, errors)
        if row:
            rows.append(row)
    rows = _drop_duplicates(rows, errors)
    errors += _find_repeated_objections(opened, rows)
    if errors:
        raise combine_problems(errors)

    reviews, after_import = _build_new_reviews(opened, rows)
    stored_path = None
    if reviews and not dry_run:
        stored_path = opened.store(sorted(reviews, key=lambda review: review.id))
    return ReviewImportView(
        run=opened.run.header.name,
        added=len(reviews),
        corrections=sum(1 for review in reviews if review.supersedes),
        known=len(rows) - len(reviews),
        blank=unanswered_count,
        open_before=len(opened.review_state.open_items),
        open_after=len(after_import.review_state.open_items),
        dry_run=dry_run,
        stored=stored_path,
        notices=list(_warn_of_ineffective_labels(after_import, reviews)),
    )


def review_from_opinion(opened: OpenRun, opinion: Opinion, task: Task, now: datetime) -> Review:
    """Return the record of an opinion on a task, linked to the earlier reviews of that task. Nothing is stored.

    Raises InputError if the opinion lacks a reason that it needs.
    """
    missing_reason = describe_missing_reason(opinion, opened.ruleset.severity(task.criterion))
    if missing_reason:
        raise InputError(InputProblem(missing_reason, key="reason"))
    if task.purpose is Purpose.ANCHOR:
        panel = ItemReviews(votes=_earlier_anchor_reviews(opened, task))
        reasons = []
    else:
        panel = opened.review_state.panels.get((task.case, task.criterion), ItemReviews())
        reasons = opened.review_state.reasons.get((task.case, task.criterion), [])
    return build_review(opinion, task, panel, reasons, opened.run.header, opened.ruleset.digest, now)


def _earlier_anchor_reviews(opened: OpenRun, task: Task) -> tuple[Review, ...]:
    """Return the reviews of this anchor, an answer planted to test reviewers. They belong to no item of the run."""
    return tuple(
        review
        for review in opened.context.log.current_reviews
        if review.purpose is Purpose.ANCHOR
        and (review.case, review.criterion, review.binding) == (task.case, task.criterion, task.binding)
    )


def _parse_row(opened: OpenRun, finder: TaskFinder, entry: Entry, errors: list[InputProblem]) -> _ParsedRow | None:
    """Return the row's opinion and task if both can be read, and add all that is wrong with it to `errors`."""
    task = finder.find(entry, errors)
    cells = {key: value for key, value in entry.value.items() if not is_ignored_column(key)}
    if task:
        cells |= {"case": task.case, "criterion": task.criterion}
    has_reviewer = "reviewer" in cells
    if not has_reviewer:
        errors.append(entry.error_at("is missing. Fill it in, or give --reviewer ID.", "reviewer"))
    # The placeholder lets validation report the row's other errors without reporting that one again.
    opinion = replace(entry, value={"reviewer": "nobody"} | cells).validate_as(Submission, errors)
    if not task or not opinion:
        return None
    missing_reason = describe_missing_reason(opinion, opened.ruleset.severity(task.criterion))
    if missing_reason:
        errors.append(entry.error_at(missing_reason, "reason"))
    if missing_reason or not has_reviewer:
        return None

    authority = opened.context.authority
    role = authority.role_for(task.criterion, opinion.adjudication)
    refusal = authority.refusal_reason(opinion.reviewer, role, opened.results.cases[task.case], opened.context.day)
    if refusal:
        errors.append(entry.error_at(refusal, "reviewer"))
    matched = finder.match_to_reviewer(task, opinion)
    if isinstance(matched, KeyProblem):
        errors.append(entry.error_at(matched.message, matched.key))
        return None
    return _ParsedRow(entry, opinion, matched)


def _drop_duplicates(rows: list[_ParsedRow], errors: list[InputProblem]) -> list[_ParsedRow]:
    """Return each reviewer's first row for each task. A later row that differs from it is an error.

    Each such row is reported in `errors`.
    """
    first_rows: dict[tuple[str, str, bool], _ParsedRow] = {}
    for row in rows:
        first = first_rows.setdefault((row.task.token, row.opinion.reviewer, row.opinion.adjudication), row)
        if first.opinion != row.opinion:
            message = f"{row.opinion.reviewer} speaks on this item at line {first.entry.line} too. Keep one."
            errors.append(row.entry.error_at(message))
    return list(first_rows.values())


def _find_repeated_objections(opened: OpenRun, rows: list[_ParsedRow]) -> Iterator[InputProblem]:
    """Yield an error for each `fail` or `unknown` that repeats a review which its author has since corrected.

    It may come from an old file or from a change of mind, and the two look alike. Skipping it could lose an objection.
    """
    log = _log_about(opened, rows)
    stored_keys = {content_key(review) for review in log.all(Review)}
    corrected_keys = stored_keys - {content_key(review) for review in log.current_reviews}
    if not corrected_keys:
        return
    for entry, opinion, task in rows:
        if opinion.verdict is Label.PASS:
            continue
        if content_key(review_from_opinion(opened, opinion, task, opened.now)) in corrected_keys:
            yield entry.error_at(
                "was given before, and corrected since. Remove the row, or reword its reason.", "verdict"
            )


def _build_new_reviews(opened: OpenRun, rows: list[_ParsedRow]) -> tuple[list[Review], OpenRun]:
    """Return the reviews that are not yet stored, and the run as it would be with them."""
    stored_keys = {content_key(review) for review in _log_about(opened, rows).all(Review)}
    labels = [row for row in rows if not row.opinion.adjudication]
    rulings = [row for row in rows if row.opinion.adjudication]
    new_reviews: list[Review] = []
    updated = opened
    for batch in (labels, rulings):  # Labels go first, so that a ruling in the same file records them.
        reviews = [review_from_opinion(updated, row.opinion, row.task, opened.now) for row in batch]
        unstored = [review for review in reviews if content_key(review) not in stored_keys]
        if unstored:
            new_reviews += unstored
            updated = updated.with_records(unstored)
    return new_reviews, updated


def _log_about(opened: OpenRun, rows: list[_ParsedRow]) -> EvidenceLog:
    """Return the stored evidence about the answers that these rows review."""
    return opened.context.log.for_outputs(output for row in rows for output in row.task.binding.outputs)


def _warn_of_ineffective_labels(after_import: OpenRun, new_reviews: list[Review]) -> Iterator[str]:
    """Yield notices of labels that are stored but change nothing, since their authors would assume that they did."""
    state = after_import.review_state
    overruled = set()
    still_failed = set()
    for review in new_reviews:
        if review.purpose is Purpose.ANCHOR:
            continue
        key = (review.case, review.criterion)
        item_name = f"{review.case}/{review.criterion}"
        closed_as = state.closed.get(key)
        # A ruling in the same file has seen the label, so only earlier ones matter.
        earlier_rulings = [
            ruling for ruling in state.panels.get(key, ItemReviews()).rulings if ruling not in new_reviews
        ]
        if earlier_rulings and closed_as not in (None, review.verdict):
            overruled.add(item_name)
        elif (
            review.verdict is Label.PASS
            and closed_as is not Label.FAIL
            and failed_by_rule(state.after.cases[review.case], review.criterion)
        ):
            still_failed.add(item_name)
    if overruled:
        yield (
            f"No effect on {phrases.list_some(sorted(overruled))}: an adjudicator has ruled otherwise. "
            "The label is kept. To change the ruling, the adjudicator imports a new one."
        )
    if still_failed:
        yield (
            f"A rule still fails {phrases.list_some(sorted(still_failed))}: no label lifts that. "
            "The owner can lift a major failure with `evalgate review override`."
        )
