"""Answers held to other cases than the ones that they were stored with."""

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


def on_merit(standing: RunResults, hearing: ReviewContext) -> RunResults:
    """After review, but without overrides, which belong to one run and mend nothing."""
    return reviewed(standing, replace(hearing, run="")).after


def regraded(engine: Engine, answered: Iterable[tuple[Case, Sequence[Output]]], hearing: ReviewContext) -> RunResults:
    """With the reviews and judgements that hold for these pairs."""
    heard: dict[str, Subject] = {}

    def results() -> Iterator[tuple[Case, bytes, CaseResult]]:
        for case, outputs in answered:
            if case.id in hearing.ledger.cases:
                heard[case.id] = subject(engine, case, outputs)
            yield case, b"", engine.result(case, outputs)

    return on_merit(stand(engine.ruleset, results()), replace(hearing, subjects=heard))
