"""Grades stored answers again, against other cases than the ones that they were stored with.

The gate and the incident commands use this to ask whether a case would catch a known bad answer.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from evalgate.checks.engine import Engine
from evalgate.decision.labels.consensus import Subject
from evalgate.decision.review.reviewed import ReviewContext
from evalgate.decision.run_results import RunResults, stand
from evalgate.features.review.context import subject
from evalgate.features.review.qualification_cache import reviewed
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.result import CaseResult


def on_merit(results: RunResults, context: ReviewContext) -> RunResults:
    """Return the results after review, but without overrides, which excuse a failure in one run and fix nothing."""
    context_of_no_run = replace(context, run="")
    return reviewed(results, context_of_no_run).after


def regraded(engine: Engine, answered: Iterable[tuple[Case, Sequence[Output]]], context: ReviewContext) -> RunResults:
    """Check each case against the outputs beside it, and apply the reviews and judgements that hold for that pair."""
    subjects: dict[str, Subject] = {}

    def check_cases() -> Iterator[tuple[Case, bytes, CaseResult]]:
        for case, outputs in answered:
            if case.id in context.ledger.cases:
                subjects[case.id] = subject(engine, case, outputs)
            yield case, b"", engine.result(case, outputs)  # These cases have no stored line.

    results = stand(engine.ruleset, check_cases())
    return on_merit(results, replace(context, subjects=subjects))
