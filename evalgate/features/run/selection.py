"""Chooses a part of a suite, for the options `--case` and `--slice` of `evalgate run`.

A *slice* is the group of cases that share a label such as `language=zh`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from evalgate.decision.case_status import case_labels
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.run import Selection
from evalgate.shared.loading import Suite
from evalgate.store.runs import read_case


def select_cases(suite: Suite, ids: Sequence[str], slices: Sequence[str]) -> tuple[Suite, Selection | None]:
    """Return the suite with only the named cases and those in the slices, and a record of that choice.

    The record is None if the choice is the whole suite.
    """
    if not ids and not slices:
        return suite, None
    named = _parse_ids(suite, ids)
    chosen = set(named)
    if slices:
        chosen.update(_find_cases_in_slices(suite, slices))
    if len(chosen) == len(suite.cases):
        return suite, None
    cases = {case_id: line for case_id, line in suite.cases.items() if case_id in chosen}
    selection = Selection(ids=tuple(sorted(set(named))), slices=tuple(sorted(set(slices))), of=len(suite.cases))
    return replace(suite, cases=cases), selection


def _parse_ids(suite: Suite, arguments: Sequence[str]) -> list[str]:
    """Return the case ids in the arguments, each of which is an id or a list with commas. Raise if one is unknown."""
    ids = []
    for argument in arguments:
        parts = [argument] if argument in suite.cases else argument.split(",")
        ids += [part.strip() for part in parts]
    unknown = [case_id for case_id in ids if case_id not in suite.cases]
    if unknown:
        raise InputError(
            *(f"the suite has no case `{name}`. {suggest_known_word(name, suite.cases)}" for name in unknown)
        )
    return ids


def _find_cases_in_slices(suite: Suite, slices: Sequence[str]) -> list[str]:
    """Return the ids of the cases that have, for every key in `slices`, one of the values given for that key."""
    labels_by_case = {case_id: set(case_labels(read_case(line))) for case_id, line in suite.cases.items()}
    known = sorted({label for labels in labels_by_case.values() for label in labels})
    unknown = [label for label in slices if label not in known]
    if unknown:
        raise InputError(
            *(f"no case is in the slice `{label}`. {suggest_known_word(label, known)}" for label in unknown)
        )
    wanted_keys = _keys_of(slices)
    ids = [case_id for case_id, labels in labels_by_case.items() if _keys_of(labels & set(slices)) == wanted_keys]
    if not ids:
        raise InputError("no case is in all of those slices at once. Give fewer --slice options.")
    return ids


def _keys_of(labels: Iterable[str]) -> set[str]:
    """Return the keys of labels that are written `key=value`."""
    return {label.partition("=")[0] for label in labels}
