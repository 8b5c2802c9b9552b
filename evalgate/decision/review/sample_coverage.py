"""Summarises a run's spot-check sample, and how much of the suite the samples of all its runs have covered.

`review queue` shows the result. Earlier samples are read from the labels, which record why they were asked for, so no
other run is opened.
"""

from collections import Counter
from dataclasses import dataclass

from evalgate.decision.labels import sampling
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.review.queue import SAMPLE
from evalgate.model.labels import Purpose
from evalgate.model.verdict import Rate


@dataclass(frozen=True, slots=True)
class Stratum:
    """The counts for one group of cases that share a scope and types of claim. The fields are JSON keys."""

    name: str
    """The scope, and the types of claim besides `fact`. Empty if there is neither."""
    cases: int
    """How many of its cases could be drawn."""
    drawn: int
    """How many were drawn for this run."""
    covered: int
    """How many a person has labelled in the sample of any run."""


@dataclass(frozen=True, slots=True)
class SampleSummary:
    """This run's sample, and the coverage of all samples so far. The fields are JSON keys."""

    drawn: Rate
    """The drawn cases, out of those that could be drawn."""
    open: int
    """How many drawn cases still have an open item."""
    covered: Rate
    """Out of the cases that could be drawn, those that a person has labelled in the sample of any run."""
    by_run: dict[str, int]
    """How many cases were labelled in each run's sample."""
    strata: list[Stratum]
    never: list[str]
    """The ids of the cases that no sample has covered."""


def summarise_sample(state: ReviewedRun, context: ReviewContext) -> SampleSummary | None:
    """Return the summary of the run's sample, or None if the ruleset asks for no sample."""
    if not state.before.ruleset.review.sample:
        return None
    stratum_by_case = {case.id: case.stratum for case in sampling.eligible_cases(state.before)}
    drawn = set(sampling.draw_sample(state.before, context.run_digest))
    labelled_runs_and_cases = {
        (review.run, review.case)
        for review in context.log.current_reviews
        if review.purpose is Purpose.LABEL and SAMPLE in review.reasons
    }
    labelled = {case_id for _, case_id in labelled_runs_and_cases}
    still_open = {item.case for item in state.open_items if SAMPLE in item.reasons}
    # A drawn case can also be closed by labels that were given for another reason, and carried over.
    drawn_and_closed = {case_id for case_id, _ in state.closed} & (drawn - still_open)
    covered = (labelled | drawn_and_closed) & stratum_by_case.keys()

    sizes = Counter(stratum_by_case.values())
    drawn_counts = Counter(stratum_by_case[case_id] for case_id in drawn)
    covered_counts = Counter(stratum_by_case[case_id] for case_id in covered)
    counts_by_run = Counter(run_name for run_name, _ in labelled_runs_and_cases)
    return SampleSummary(
        drawn=Rate(len(drawn), len(stratum_by_case), "case"),
        open=len(still_open),
        covered=Rate(len(covered), len(stratum_by_case), "case"),
        by_run=dict(sorted(counts_by_run.items())),
        strata=[Stratum(name, size, drawn_counts[name], covered_counts[name]) for name, size in sorted(sizes.items())],
        never=sorted(stratum_by_case.keys() - covered),
    )
