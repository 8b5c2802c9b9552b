"""Stores the rows of a review sheet as reviews, for `review import`.

If any row is invalid, nothing is stored, unless the import is partial. Each row answers one task: a request for a
verdict on one criterion of one case. It is either a reviewer's label, or a ruling, by which an adjudicator settles a
disagreement.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.consensus import ItemReviews
from evalgate.decision.review.panels import failed_by_rule
from evalgate.features.review.corrections import RefusedRow, choose_corrections_file, write_corrections
from evalgate.features.review.import_rows import find_comments, read_rows
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.recording import Task, build_review, content_key, describe_missing_reason
from evalgate.features.review.row_parsing import ParsedRow, SortedRows, hold_back_contested_passes, sort_rows
from evalgate.features.review.views.labels import ReviewImportView
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.labels import Opinion, Purpose, Review
from evalgate.model.roster import Label
from evalgate.model.ruleset import CASE
from evalgate.shared import phrases
from evalgate.shared.loading import combine_problems
from evalgate.store.formats.entry import Entry, display_path

_PARTIAL_HINT = "nothing was stored. Add --partial to store the valid rows, and get the others back to correct."


def import_reviews(
    opened: OpenRun, file: Path, dry_run: bool = False, reviewer: str | None = None, partial: bool = False
) -> ReviewImportView:
    """Store the verdicts in an xlsx, CSV or JSONL file. `reviewer` is the author of any row that names nobody.

    With `partial`, the invalid rows are written to a file beside it. A problem with the whole file is still an error.
    """
    errors: list[InputProblem] = []
    unreadable: list[RefusedRow] = []
    defaults = {"reviewer": reviewer} if reviewer else {}
    entries = (replace(entry, value=defaults | entry.value) for entry in read_rows(file, errors, unreadable))
    rows = _validate_rows(opened, entries)
    for entry, problems in unreadable:
        cells = defaults | entry.value if isinstance(entry.value, dict) else entry.value
        rows.refused.append(RefusedRow(replace(entry, value=cells), problems))
    if errors or (rows.refused and not partial):
        hints = [_PARTIAL_HINT] if rows.valid and not errors else []
        raise InputError(*combine_problems(errors + _list_problems(rows)).faults, *hints)
    if rows.refused:
        return _store_partly(opened, file, rows, dry_run)
    return _store(opened, rows, dry_run)


def import_rows(
    opened: OpenRun, entries: Iterable[Entry], errors: list[InputProblem], dry_run: bool = False
) -> ReviewImportView:
    """Store the rows as one submission, or raise InputError with all their errors and those already in `errors`."""
    rows = _validate_rows(opened, entries)
    if errors or rows.refused:
        raise combine_problems(errors + _list_problems(rows))
    return _store(opened, rows, dry_run)


def _validate_rows(opened: OpenRun, entries: Iterable[Entry]) -> SortedRows:
    rows = sort_rows(opened, entries)
    message = "was given before, and corrected since. Remove the row, or reword its reason."
    rows.refuse(list(_find_repeated_objections(opened, rows.valid)), message, "verdict")
    return rows


def _list_problems(rows: SortedRows) -> list[InputProblem]:
    return [problem for row in rows.refused for problem in row.problems]


def _store_partly(opened: OpenRun, file: Path, rows: SortedRows, dry_run: bool) -> ReviewImportView:
    """Write the refused rows to a file to correct, and store the valid ones. Either both happen, or neither."""
    hold_back_contested_passes(opened, rows)
    rows.refused.sort(key=lambda row: (row.entry.sheet or "", row.entry.line))
    if dry_run:
        return _store(opened, rows, dry_run)
    corrections_file = choose_corrections_file(file)
    opened.workspace.require_safe_output_path(corrections_file)
    write_corrections(corrections_file, rows.refused)
    try:
        view = _store(opened, rows, dry_run)
    except BaseException:
        corrections_file.unlink()
        raise
    return replace(view, to_correct=display_path(corrections_file))


def _store(opened: OpenRun, rows: SortedRows, dry_run: bool) -> ReviewImportView:
    """Store the valid rows as one submission. A row that is already stored adds nothing, even if corrected since."""
    reviews, after_import = _build_new_reviews(opened, rows.valid)
    stored_path = None
    if reviews and not dry_run:
        stored_path = opened.store(sorted(reviews, key=lambda review: review.id))
    return ReviewImportView(
        run=opened.run.header.name,
        added=len(reviews),
        corrections=sum(1 for review in reviews if review.supersedes),
        known=len(rows.valid) - len(reviews),
        blank=len(rows.unanswered),
        open_before=len(opened.review_state.open_items),
        open_after=len(after_import.review_state.open_items),
        dry_run=dry_run,
        stored=stored_path,
        notices=[
            *_describe_reading(rows),
            *_warn_of_replaced_fails(opened, reviews),
            *_warn_of_ineffective_labels(after_import, reviews),
        ],
        refused=len(rows.refused),
        problems=_list_problems(rows),
    )


def _describe_reading(rows: SortedRows) -> Iterator[str]:
    """Yield notices of how other words for a verdict were read, and of comments that had no verdict to go with."""
    verdicts = {str(row.entry.value["verdict"]).strip().casefold(): row.opinion.verdict for row in rows.valid}
    readings = [f"`{word}` as {verdict}" for word, verdict in sorted(verdicts.items()) if word != verdict]
    if readings:
        yield f"Read {phrases.list_some(readings)}."
    lines = [str(entry.line) for entry in rows.unanswered if find_comments(entry)]
    if lines:
        yield f"A comment without a verdict is not stored. See the file's line {phrases.list_some(lines)}."


def _warn_of_replaced_fails(opened: OpenRun, new_reviews: list[Review]) -> Iterator[str]:
    """Yield a notice of each pass that replaces its author's fail, since the file may be older than that fail."""
    replaced = set()
    for review in new_reviews:
        panel = opened.review_state.panels.get((review.case, review.criterion), ItemReviews())
        fail_ids = {earlier.id for earlier in panel.votes + panel.rulings if earlier.verdict is Label.FAIL}
        if review.verdict is Label.PASS and fail_ids.intersection(review.supersedes):
            replaced.add(f"{review.case}/{review.criterion}")
    if replaced:
        yield (
            f"A pass replaces the same reviewer's fail on {phrases.list_some(sorted(replaced))}. "
            "If this file is older than that fail, have them give it again, with a new reason."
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
    letters = opened.find_letters(task)
    return build_review(opinion, task, panel, reasons, opened.run.header, opened.ruleset.digest, now, letters)


def _earlier_anchor_reviews(opened: OpenRun, task: Task) -> tuple[Review, ...]:
    """Return the reviews of this anchor, an answer planted to test reviewers. They belong to no item of the run."""
    return tuple(
        review
        for review in opened.context.log.current_reviews
        if review.purpose is Purpose.ANCHOR
        and (review.case, review.criterion, review.binding) == (task.case, task.criterion, task.binding)
    )


def _find_repeated_objections(opened: OpenRun, rows: list[ParsedRow]) -> Iterator[ParsedRow]:
    """Yield each `fail` or `unknown` that repeats a review which its author has since corrected.

    It may come from an old file or from a change of mind, and the two look alike. Skipping it could lose an objection.
    """
    log = _log_about(opened, rows)
    stored_keys = {content_key(review) for review in log.all(Review)}
    corrected_keys = stored_keys - {content_key(review) for review in log.current_reviews}
    if not corrected_keys:
        return
    for row in rows:
        if row.opinion.verdict is Label.PASS:
            continue
        if content_key(review_from_opinion(opened, row.opinion, row.task, opened.now)) in corrected_keys:
            yield row


def _build_new_reviews(opened: OpenRun, rows: list[ParsedRow]) -> tuple[list[Review], OpenRun]:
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


def _log_about(opened: OpenRun, rows: list[ParsedRow]) -> EvidenceLog:
    """Return the stored evidence about the answers that these rows review."""
    return opened.context.log.for_outputs(output for row in rows for output in row.task.binding.outputs)


def _warn_of_ineffective_labels(after_import: OpenRun, new_reviews: list[Review]) -> Iterator[str]:
    """Yield notices of labels that are stored but change nothing, since their authors would assume that they did."""
    state = after_import.review_state
    overruled = set()
    still_failed: set[str] = set()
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
        elif review.verdict is Label.PASS and closed_as is not Label.FAIL:
            case = state.after.cases[review.case]
            # Someone who says that the whole answer is right contradicts a rule on any criterion.
            criteria = case.applied if review.criterion == CASE else ()
            still_failed.update(
                f"{case.id}/{criterion}"
                for criterion in (review.criterion, *criteria)
                if failed_by_rule(case, criterion) and state.closed.get((case.id, criterion)) is not Label.FAIL
            )
    if overruled:
        yield (
            f"No effect on {phrases.list_some(sorted(overruled))}: an adjudicator has ruled otherwise. "
            "The label is kept. To change the ruling, the adjudicator imports a new one."
        )
    if still_failed:
        yield (
            f"A rule still fails {phrases.list_some(sorted(still_failed))}: a reviewer's pass does not change that. "
            "The owner can excuse a major failure with `evalgate review override`."
        )
