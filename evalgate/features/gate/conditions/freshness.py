"""Observes the gate's `fresh` condition: whether a run still speaks for the system and the suite as they are.

A run pins its cases, its sources and the hashes of its watched files, which are the files that make up the system under
test. If any of those changed since, the condition is INVALID and a new run is needed. The registry is the workspace's
list of source documents.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from evalgate.checks.claims import WrongShapeError
from evalgate.features.gate.conditions.copied_outputs import looks_copied
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.gate.watched_changes import find_watched_changes
from evalgate.model import canonical
from evalgate.model.errors import InputError
from evalgate.model.release import ObservedCondition
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry, Source
from evalgate.model.verdict import ConditionState
from evalgate.model.watch_error import UnmatchedWatchPatternError
from evalgate.shared.evaluating import engine_for
from evalgate.shared.loading import Suite
from evalgate.shared.phrases import list_some
from evalgate.store import integrity
from evalgate.store.runs import StoredRun


def observe_freshness(
    run: StoredRun, baselines: Sequence[StoredRun], suite: Suite, day: date, base: BaseBranch | None
) -> ObservedCondition:
    """Compare what a run pinned with the current suite and watched files.

    It is INCONCLUSIVE if nothing changed but the outputs look copied from a baseline, or cite a source that has ended.
    It is NOT_MEASURED if there is no such doubt, but no file is watched.
    """
    changes = _describe_suite_changes(run, suite) + _describe_system_changes(run, suite.ruleset, base)
    if changes:
        return ObservedCondition(
            state=ConditionState.INVALID, detail=f"{'; '.join(changes)}. Make a new run if you have none, and accept it"
        )

    doubts = [
        f"its imported outputs equal those of {baseline.header.name}, though watched files changed"
        for baseline in baselines
        if looks_copied(run, baseline)
    ]
    ended_source_by_case = _find_ended_citations(run, suite.ruleset, day)
    if ended_source_by_case:
        ended_sources = sorted(set(ended_source_by_case.values()))
        doubts.append(f"cases without `as_of` cite what is no longer in force: {list_some(ended_sources)}")
    if doubts:
        return ObservedCondition(
            state=ConditionState.INCONCLUSIVE, detail="; ".join(doubts), cases=tuple(ended_source_by_case)
        )

    if not suite.ruleset.watch:
        detail = "no file is watched, so a changed system would go unseen. List its files under `watch` in the ruleset"
        return ObservedCondition(state=ConditionState.NOT_MEASURED, detail=detail)
    return ObservedCondition(state=ConditionState.PASS, detail="the cases, sources and watched files are unchanged")


def _describe_suite_changes(run: StoredRun, suite: Suite) -> list[str]:
    """Return a phrase each for the cases, the used sources and the simulated user's model, if they changed."""
    pinned = run.header.inputs
    current_lines = suite.pinned_lines()
    changes = []
    if integrity.digest_lines(current_lines["cases"]) != pinned.cases:
        pinned_cases = {case.id: line for case, line in run.cases()}
        changed_cases = {case for case, _ in pinned_cases.items() ^ suite.cases.items()}
        changes.append(f"cases changed since the run: {list_some(sorted(changed_cases))}")
    if integrity.digest_lines(current_lines["sources"]) != pinned.sources:
        relevant_sources = _find_used_sources(run, suite.ruleset) | _find_retrievable_documents(run, suite)
        changed_sources = [
            source_id
            for source_id in sorted(relevant_sources)
            if _entries_as_text(run.registry, source_id) != _entries_as_text(suite.registry, source_id)
        ]
        if changed_sources:
            changes.append(f"sources changed since the run: {list_some(changed_sources)}")
    used_model = run.header.origin.simulated_user
    current_model = suite.ruleset.simulated_user
    if used_model and (current_model is None or current_model.identity != used_model):
        changes.append("the simulated user's model changed since the run")
    return changes


def _describe_system_changes(run: StoredRun, ruleset: Ruleset, base: BaseBranch | None) -> list[str]:
    """Return a phrase for the watched files that changed since the run, if any did."""
    try:
        changed_files = find_watched_changes(run, ruleset.watch, base)
    except UnmatchedWatchPatternError as error:
        return [f"the ruleset's `watch` pattern `{error.pattern}` matches no file"]
    except InputError as error:
        return [str(error)]
    return [f"watched files changed since the run: {list_some(changed_files)}"] if changed_files else []


def _find_used_sources(run: StoredRun, ruleset: Ruleset) -> set[str]:
    """Return the id of every source that the run named, retrieved or cited, and of those that supersede them."""
    engine = engine_for(run, ruleset)
    used: set[str] = set()
    for case, _, outputs in run.cases_with_outputs():
        used.update(passage.id for passage in case.sources)
        used.update(case.expect.cites)
        for output in outputs:
            used.update(passage.id for passage in output.retrieved or () if passage.id)
            for answer in engine.read_every_answer(case, output):
                used.update(answer.case.expect.cites)
                used.update(entry.id for source in answer.sources.list_offered() for entry in source.entries)
                with suppress(WrongShapeError, TimeoutError):
                    used.update([citation.ref for _, citation, _ in answer.citations()])

    successors: set[str] = set()
    for source_id in used:
        for entry in run.registry.versions.get(source_id, ()):
            successors.update(successor.id for successor in run.registry.find_successors(entry, date.max))
    return used | successors


def _find_retrievable_documents(run: StoredRun, suite: Suite) -> set[str]:
    """Return the id of every document that is registered now, if the run retrieved from registered documents.

    A search goes through all of them, so one that was added or edited may now outrank what the run found.
    """
    documents = {source.id for source in suite.sources if source.extracted_from}
    if not documents:
        return set()
    engine = engine_for(run, suite.ruleset)
    for case, _, outputs in run.cases_with_outputs():
        for output in outputs:
            for answer in engine.read_every_answer(case, output):
                retrieved = map(answer.sources.find_retrieved, range(1, len(answer.sources.chunks) + 1))
                if any(entry.extracted_from for source in retrieved if source for entry in source.entries):
                    return documents
    return set()


def _entries_as_text(registry: Registry, source_id: str) -> list[str]:
    return sorted(canonical.to_text(entry.dump_written_keys()) for entry in registry.versions.get(source_id, ()))


def _find_ended_citations(run: StoredRun, ruleset: Ruleset, day: date) -> dict[str, str]:
    """Return each case that cites a source which has ended between the run and `day`, with one such source.

    A case with `as_of` asks about a fixed day, so it does not go out of date and is left out.
    """
    run_day = run.header.created.date()
    ended = set()
    for source_id in run.registry.versions:
        at_the_run = _entries_in_force(run.registry, source_id, run_day)
        if at_the_run and at_the_run != _entries_in_force(run.registry, source_id, max(day, run_day)):
            ended.add(source_id)
    if not ended:
        return {}

    engine = engine_for(run, ruleset)
    ended_source_by_case = {}
    for case, _, outputs in run.cases_with_outputs():
        cited = {source_id for trial in engine.check_case(case, outputs).trials for source_id in trial.cites}
        if not case.as_of and cited & ended:
            ended_source_by_case[case.id] = min(cited & ended)
    return ended_source_by_case


def _entries_in_force(registry: Registry, source_id: str, day: date) -> list[Source]:
    """Return the registry's entries of a source that are valid on a day, and not superseded by then."""
    return [
        entry
        for entry in registry.entries_on(source_id, day)
        if entry.start <= day <= (entry.valid_until or date.max) and not registry.find_successors(entry, day)
    ]
