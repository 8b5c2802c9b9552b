"""A run's figures for each group of its cases, after review."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any

from evalgate.decision.figures.uncertainty import intervals
from evalgate.decision.run_results import RunResults
from evalgate.decision.slices import key_of, sliced
from evalgate.features.queries.views.figures import SlicesView
from evalgate.features.review.context import build_review_context, today
from evalgate.features.review.qualification_cache import reviewed
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError, suggest
from evalgate.model.slicing import slice_name
from evalgate.model.values import listed
from evalgate.shared.evaluating import info, notices_on, standing_of
from evalgate.shared.loading import todays_ruleset
from evalgate.shared.progress import Progress, silent
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def slices(run: str, by: Sequence[str] = (), *, workspace: Path | str = ".", progress: Progress = silent) -> SlicesView:
    """`by` takes the keys that cases are labelled with, and the path of any other, such as `expect.owner`."""
    place = Workspace.find(workspace)
    stored = open_run(place, run)
    ruleset, ledger = todays_ruleset(place, stored.header.suite), load_suite_evidence(place, stored.header.suite).ledger
    standing = reviewed(
        standing_of(stored, ruleset, progress), build_review_context(stored, ruleset, ledger, today())
    ).after
    keys = list(map(slice_name, by))
    if others := sorted(set(keys) - _keys(standing)):
        standing = _labelled(standing, stored, others)
    if unknown := sorted(set(others) - (known := _keys(standing))):
        raise InputError(*(f"no case has the key `{key}`. {suggest(key_of(key), sorted(known))}" for key in unknown))
    whole = standing.terminals(), standing.metrics(), intervals(standing)
    return SlicesView(info(stored), *whole, **vars(sliced(standing, keys)), notices=notices_on(stored, ruleset))


def _keys(standing: RunResults) -> set[str]:
    labels = {label for case in standing.cases.values() for label in case.labels}
    return set(map(key_of, labels.union(name for name, _ in standing.ruleset.slices.declared())))


def _labelled(standing: RunResults, run: StoredRun, paths: list[str]) -> RunResults:
    cases = {}
    for case, _ in run.cases():
        state, more = standing.cases[case.id], {f"{path}={value}" for path in paths for value in _values(case, path)}
        cases[case.id] = state._replace(labels=(*state.labels, *sorted(more)))
    return replace(standing, cases=cases)


def _values(case: Case, path: str) -> list[str]:
    def step(within: Any, key: str) -> Any:
        return within.get(key) if isinstance(within, dict) else None

    found = listed(reduce(step, path.split("."), case.model_dump(mode="json")))
    return [item if isinstance(item, str) else canonical.text(item) for item in found if item not in (None, "", {})]
