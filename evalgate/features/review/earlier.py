"""Finds a reviewer's own earlier verdict on a task, and describes what has changed since they gave it.

A task asks for a verdict on one criterion of one case. Review stays blind: nobody else's verdict is ever looked at.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from evalgate.decision.labels.consensus import ItemReviews
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.recording import Task
from evalgate.features.review.views.earlier import Alert, Change, EarlierVerdict, Span
from evalgate.features.review.word_diff import diff_words
from evalgate.model.labels import Purpose, Review
from evalgate.model.roster import normalise_reviewer_id
from evalgate.store.runs import read_unverified_header


def find_earlier_reviews(opened: OpenRun, reviewer: str, tasks: Collection[Task]) -> dict[Task, Review]:
    """Return for each task the reviewer's latest label on its item, among those that do not count for the run.

    A test of the reviewer gets one like any other task, so that it does not stand out. It never gets a label on the
    very answer that it shows, which would give the verdict away.
    """
    reviews_by_case = opened.context.log.reviews_by_case
    found = {}
    for task in tasks:
        panel = opened.review_state.panels.get((task.case, task.criterion), ItemReviews())
        same_wording = {*task.binding.outputs, *opened.context.wordings.get(task.case, ())}
        own = [
            review
            for review in reviews_by_case.get(task.case, ())
            if (review.reviewer, review.criterion) == (reviewer, task.criterion)
            and review.purpose is Purpose.LABEL
            and not review.adjudication
            and review not in panel.votes
            and review.binding != task.binding
            and (task.purpose is Purpose.LABEL or same_wording.isdisjoint(review.binding.outputs))
        ]
        if own:
            found[task] = own
    newest_first = sort_newest_first(opened, {review.id: review for own in found.values() for review in own}.values())
    age = {review.id: position for position, review in enumerate(newest_first)}
    return {task: min(own, key=lambda review: age[review.id]) for task, own in found.items()}


def sort_newest_first(opened: OpenRun, reviews: Iterable[Review]) -> list[Review]:
    """Return the reviews from the latest on. Of those that were given in the same second, the later run's is first."""

    @cache
    def find_run_time(name: str) -> float:
        header = read_unverified_header(opened.workspace, name)
        return header.created.timestamp() if header else 0

    def find_time(review: Review) -> tuple[datetime, float, str]:
        return review.at, find_run_time(review.run), review.id

    return sorted(reviews, key=find_time, reverse=True)


def describe_earlier_review(
    review: Review, task: Task, old_texts: Sequence[str], new_texts: Sequence[str], source_ids: Collection[str]
) -> EarlierVerdict:
    """Return a review as its author is shown it. The texts are the answers then and now, with none if they are lost."""
    differences = [
        min((diff_words(old, new, source_ids) for old in old_texts), key=_measure_change)
        for new in new_texts
        if old_texts and new not in old_texts
    ]
    notes = []
    if review.binding.rubric != task.binding.rubric:
        notes.append("The rubric has changed since. Read it again.")
    if review.binding.context != task.binding.context:
        notes.append("The case, the sources or the tool calls have changed since. Read them again.")
    if review.binding.outputs == task.binding.outputs and not differences:
        notes.append("The answer is the same.")
    elif not old_texts:
        notes.append("The answer has changed, and the one that you read is no longer stored. Read all of this one.")
    elif not set(old_texts) <= set(new_texts) and not differences:
        notes.append("An answer that you read then is no longer given. The others are the same.")
    notes += _describe_alerts([span for spans in differences for span in spans])
    return EarlierVerdict(review.verdict, review.reason, notes, differences, build_confirmation(review))


def build_confirmation(review: Review) -> dict[str, str | bool]:
    """Return the fields of an opinion that repeats a review. Marked words are left out, as the answer may lack them."""
    fields = review.model_dump(mode="json", include={"verdict", "reason", "evidence", "revision", "outside"})
    return {name: value for name, value in fields.items() if value}


def confirm_in_row(opened: OpenRun, task: Task, row: Mapping[str, Any]) -> dict[str, str | bool] | None:
    """Return the opinion for which a sheet's row says `same`, or None unless the row shows its author's own verdict."""
    reviewer = normalise_reviewer_id(str(row.get("reviewer", "")))
    review = find_earlier_reviews(opened, reviewer, [task]).get(task)
    if review and not row.get("adjudication") and str(row.get("earlier")).startswith(f"You said {review.verdict}"):
        return build_confirmation(review)
    return None


def _measure_change(spans: tuple[Span, ...]) -> int:
    return sum(len(span.text) for span in spans if span.change is not Change.SAME)


def _describe_alerts(spans: list[Span]) -> Iterator[str]:
    changed = [f"a {alert}" for alert in Alert if any(span.alert is alert for span in spans)]
    if len(changed) > 1:
        yield f"Take care: {', '.join(changed[:-1])} and {changed[-1]} changed."
    elif changed:
        yield f"Take care: {changed[0]} changed."
