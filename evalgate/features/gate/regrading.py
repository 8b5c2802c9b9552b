"""Grades stored answers again, against other cases than the ones that they were stored with.

The gate and the incident commands use this to ask whether a case would catch a known bad answer.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from evalgate.checks.engine import Engine
from evalgate.decision.labels.consensus import ReviewSubject
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults, build_run_results
from evalgate.features.review.context import build_subject
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.result import CaseResult


def review_without_overrides(results: RunResults, context: ReviewContext) -> RunResults:
    """Return the results after review, but without overrides, which excuse a failure in one run and fix nothing."""
    context_of_no_run = replace(context, run_digest="")
    return apply_reviews_with_cache(results, context_of_no_run).after


def regrade_answers(
    engine: Engine, answered: Iterable[tuple[Case, Sequence[Output]]], context: ReviewContext
) -> RunResults:
    """Check each case against the outputs beside it, and apply the reviews and judgements that hold for that pair."""
    subjects: dict[str, ReviewSubject] = {}

    def check_cases() -> Iterator[tuple[Case, bytes, CaseResult]]:
        for case, outputs in answered:
            if case.id in context.log.case_ids:
                subjects[case.id] = build_subject(engine, case, outputs)
            yield case, b"", engine.check_case(case, outputs)  # These cases have no stored line.

    results = build_run_results(engine.ruleset, check_cases())
    return review_without_overrides(results, replace(context, subjects=subjects))
