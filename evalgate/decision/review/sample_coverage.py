"""What this run's sample holds, and how much of the suite the samples of all its runs have put before a person.

The past is read from the labels, which say why they were asked for, so no other run is opened.
"""

from collections import Counter
from dataclasses import dataclass

from evalgate.decision.labels import sampling
from evalgate.decision.review.queue import SAMPLE
from evalgate.decision.review.reviewed import ReviewContext, Reviewed
from evalgate.model.labels import Purpose
from evalgate.model.verdict import Rate


@dataclass(frozen=True, slots=True)
class Stratum:
    name: str
    """Its scope, and its types of claim besides `fact`. Empty where it has neither."""
    cases: int
    drawn: int
    covered: int


@dataclass(frozen=True, slots=True)
class Sample:
    drawn: Rate
    """Of the cases that could be drawn."""
    open: int
    """Drawn cases whose items are not all closed."""
    covered: Rate
    """Of the same cases, those that a person has labelled in the sample of any run."""
    by_run: dict[str, int]
    """Cases labelled in each run's sample."""
    strata: list[Stratum]
    never: list[str]


def sample_of(state: Reviewed, hearing: ReviewContext) -> Sample | None:
    """None where the ruleset asks for no sample."""
    if not state.before.ruleset.review.sample:
        return None
    pool = {case.id: case.stratum for case in sampling.pool(state.before)}
    drawn = sampling.sample(state.before, hearing.run)
    labelled = {
        (review.run, review.case)
        for review in hearing.ledger.current
        if review.purpose is Purpose.LABEL and SAMPLE in review.reasons
    }
    waiting = {item.case for item in state.items if SAMPLE in item.reasons}
    # A drawn case can be closed by labels that were given for another reason, and carried over.
    carried = {case for case, _ in state.closed} & (drawn - waiting)
    covered = ({case for _, case in labelled} | carried) & pool.keys()
    sizes, draws, seen = (Counter(pool[case] for case in cases) for cases in (pool, drawn, covered))
    return Sample(
        drawn=Rate(len(drawn), len(pool), "case"),
        open=len(waiting),
        covered=Rate(len(covered), len(pool), "case"),
        by_run=dict(sorted(Counter(run for run, _ in labelled).items())),
        strata=[Stratum(name, size, draws[name], seen[name]) for name, size in sorted(sizes.items())],
        never=sorted(pool.keys() - covered),
    )
