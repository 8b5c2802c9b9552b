"""Implements `slices`: a run's rates for each group of its cases, under the current ruleset and after review.

A slice is the group of cases that share a label. A label has the form `key=value`, such as `topic=refunds`. The ruleset
is the suite's configuration file, and can require certain slices to pass.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalgate.decision.figures.uncertainty import estimate_run_rates
from evalgate.decision.run_results import RunResults
from evalgate.decision.slices import break_down_by_slice, slice_key
from evalgate.features.queries.grading import describe_provisional_passes, grade_with_reviews
from evalgate.features.queries.views.slices import SlicesView
from evalgate.features.review.context import decision_date
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.slicing import normalize_slice_name
from evalgate.model.values import ensure_list
from evalgate.shared.evaluating import ruleset_change_notices, summarise_run
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def slice_run(
    run: str, by: Sequence[str] = (), *, workspace: Path | str = ".", progress: Progress = no_progress
) -> SlicesView:
    """Return the rates of the named run as a whole, and of each of its slices.

    `by` names the keys to group by: those of the cases' labels, or the dotted path of any other field of a case, such
    as `expect.owner`. Without it, the slices are those that the ruleset requires, and those of keys with few values.
    """
    root = Workspace.find(workspace)
    stored_run = open_run(root, run)
    ruleset = load_current_ruleset(root, stored_run.header.suite)
    evidence_log = load_suite_evidence(root, stored_run.header.suite).log
    reviewed = grade_with_reviews(stored_run, ruleset, evidence_log, decision_date(), progress)
    results = reviewed.after
    notices = ruleset_change_notices(stored_run, ruleset)
    notices += describe_provisional_passes(run, reviewed.count_provisional_cases())

    keys = [normalize_slice_name(key) for key in by]
    field_paths = sorted(set(keys) - _label_keys(results))
    if field_paths:
        results = _add_labels_from_fields(results, stored_run, field_paths)
        _require_label_keys(results, field_paths)
    breakdown = break_down_by_slice(results, keys)
    return SlicesView(
        run=summarise_run(stored_run),
        terminals=results.status_counts(),
        metrics=results.metrics(),
        intervals=estimate_run_rates(results),
        slices=breakdown.slices,
        without=breakdown.without,
        left_out=breakdown.left_out,
        notices=notices,
    )


def _label_keys(results: RunResults) -> set[str]:
    """Return the keys of the cases' labels, and of the slices that the ruleset declares."""
    labels = {label for label, _ in results.ruleset.slices.list_slices()}
    for case in results.cases.values():
        labels.update(case.labels)
    return {slice_key(label) for label in labels}


def _require_label_keys(results: RunResults, keys: list[str]) -> None:
    """Raise an `InputError` that names each of these keys that no case has."""
    known = sorted(_label_keys(results))
    errors = [
        f"no case has the key `{key}`. {suggest_known_word(slice_key(key), known)}" for key in keys if key not in known
    ]
    if errors:
        raise InputError(*errors)


def _add_labels_from_fields(results: RunResults, run: StoredRun, paths: list[str]) -> RunResults:
    """Return the results with a further label `path=value` for each value that a case has at one of the paths."""
    cases = {}
    for case, _ in run.cases():
        new_labels: set[str] = set()
        for path in paths:
            new_labels.update(f"{path}={value}" for value in _field_values(case, path))
        state = results.cases[case.id]
        cases[case.id] = state._replace(labels=(*state.labels, *sorted(new_labels)))
    return replace(results, cases=cases)


def _field_values(case: Case, path: str) -> list[str]:
    """Return the value at a dotted path of a case as text, or each item if it is a list. Empty values are dropped."""
    value: Any = case.model_dump(mode="json")
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    items = [item for item in ensure_list(value) if item not in (None, "", {})]
    return [item if isinstance(item, str) else canonical.to_text(item) for item in items]
