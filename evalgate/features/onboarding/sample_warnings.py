"""Finds, for `evalgate validate`, the entries of `review.sample` that would never draw a case."""

from collections.abc import Iterable, Iterator

from evalgate.decision.case_status import case_labels
from evalgate.model.case import Case
from evalgate.model.errors import suggest_known_word
from evalgate.model.record import ValidationProblem
from evalgate.model.ruleset import Ruleset
from evalgate.model.sample_rates import list_rates


def find_sample_warnings(ruleset: Ruleset, cases: Iterable[Case]) -> Iterator[ValidationProblem]:
    """Yield a warning for each entry whose scope matches no case. The cases are read only if some entry has a scope."""
    scoped = {index: entry for index, entry in enumerate(list_rates(ruleset.review.sample)) if entry.scope}
    if not scoped:
        return
    groups = {frozenset(label.casefold() for label in case_labels(case)) for case in cases}
    known = sorted(frozenset[str]().union(*groups))
    for index, entry in scoped.items():
        if not any(entry.labels <= group for group in groups):
            unknown = sorted(entry.labels.difference(known))
            advice = suggest_known_word(unknown[0], known) if unknown else "No case has all of these values."
            yield ("review", "sample", index, "scope"), f"matches no case. {advice}"
