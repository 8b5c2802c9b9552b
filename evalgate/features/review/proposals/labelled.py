"""Collects the answers that people have passed or failed, in any run, to the cases as they are written now.

A proposed edit is made from the marks and revisions on these answers, and is tested on all of them. A panel is the
reviews of one answer on one criterion.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from evalgate.decision.labels.consensus import build_panel
from evalgate.features.review.earlier import sort_newest_first
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.reviewed_answers import read_reviewed_outputs
from evalgate.model.case import Case
from evalgate.model.errors import EvalgateError
from evalgate.model.labels import Review
from evalgate.model.output import Output
from evalgate.model.roster import Label
from evalgate.store.runs import open_run


@dataclass(frozen=True)
class LabelledAnswer:
    """The answers of one case in one run, and what people decided about them on one criterion."""

    run: str
    criterion: str
    outputs: list[Output]
    verdict: Label
    reviews: tuple[Review, ...]
    """The labels or rulings that give the verdict."""


def find_labelled_answers(opened: OpenRun, cases: Mapping[str, Case]) -> dict[str, list[LabelledAnswer]]:
    """Return, by case id and from the latest on, the answers on which people have closed a major or critical criterion.

    An answer is left out if its case asked or expected something else at the time.
    """
    reviews_by_case = opened.context.log.for_cases(cases).reviews_by_case
    latest: dict[object, Review] = {}
    for review in sort_newest_first(opened, (review for case in cases for review in reviews_by_case.get(case, ()))):
        if not opened.find_item_problem(review.case, review.criterion):
            latest.setdefault((review.case, review.criterion, review.binding), review)
    comparable = list(_keep_same_question(opened, list(latest.values()), cases))
    outputs = read_reviewed_outputs(opened.workspace, comparable, cases)

    authority = opened.context.authority
    reaffirmed = authority.reaffirmed_labels(opened.context.log)
    found: dict[tuple[str, str, tuple[str, ...]], LabelledAnswer | None] = {}
    for review in comparable:
        key = (review.case, review.criterion, review.binding.outputs)
        if key in found or review.id not in outputs or not opened.ruleset.severity(review.criterion).affects_status:
            continue
        rubric = opened.build_task(review.case, review.criterion).binding.rubric
        reviews = [other for other in reviews_by_case[review.case] if other.criterion == review.criterion]
        binding = review.binding.model_copy(update={"rubric": rubric})
        panel = build_panel(reviews, binding, opened.results.cases[review.case], authority, reaffirmed)
        verdict = panel.verdict(opened.ruleset.review.raters)
        found[key] = None
        if verdict:
            deciding = panel.rulings or panel.votes
            found[key] = LabelledAnswer(review.run, review.criterion, outputs[review.id], verdict, deciding)
    by_case: dict[str, list[LabelledAnswer]] = {}
    for (case_id, _, _), answer in found.items():
        if answer:
            by_case.setdefault(case_id, []).append(answer)
    return by_case


def _keep_same_question(opened: OpenRun, reviews: list[Review], cases: Mapping[str, Case]) -> Iterator[Review]:
    cases_by_run: dict[str, dict[str, Case]] = {}
    for review in reviews:
        if review.run not in cases_by_run:
            try:
                run = open_run(opened.workspace, review.run)
            except EvalgateError:
                continue
            cases_by_run[review.run] = {case.id: case for case in run.find_cases(cases)}
        then = cases_by_run[review.run].get(review.case)
        if then and _asks_the_same(then, cases[review.case]):
            yield review


def _asks_the_same(then: Case, now: Case) -> bool:
    """Return whether a case has at most gained checks, points and references, which is what a proposal adds."""
    may_differ = {"meta": True, "slices": True, "checks": True, "expect": {"points", "reference"}}
    is_same_otherwise = then.model_dump(exclude=may_differ) == now.model_dump(exclude=may_differ)  # type: ignore[arg-type]
    keeps_points = set(then.expect.points) <= set(now.expect.points)
    return is_same_otherwise and keeps_points and set(then.expect.references) <= set(now.expect.references)
