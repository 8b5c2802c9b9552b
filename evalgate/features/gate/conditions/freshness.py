"""The `fresh` condition: whether a run speaks for the system as it is."""

from collections.abc import Iterator, Sequence
from datetime import date

from evalgate.checks.claims import Unreadable
from evalgate.model import canonical
from evalgate.model.errors import InputError
from evalgate.model.release import Observed
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry
from evalgate.model.verdict import State
from evalgate.shared.evaluating import engine_for
from evalgate.shared.loading import Suite
from evalgate.shared.phrases import some
from evalgate.store import hashed
from evalgate.store.runs import StoredRun
from evalgate.store.watched import watched_files


def fresh(run: StoredRun, baselines: Sequence[StoredRun], suite: Suite, day: date) -> Observed:
    if stale := list(_changes(run, suite)):
        return Observed(state=State.INVALID, detail=f"{'; '.join(stale)}. Make a new run, and release that")
    doubts = [
        f"its imported outputs equal those of {old.header.name}, though watched files changed"
        for old in baselines
        if run.header.origin.kind != "live"
        and old.header.watched != run.header.watched
        and _answers(old) == _answers(run)
    ]
    if lapsed := _lapsed(run, suite.ruleset, day):
        doubts.append(f"cases without `as_of` cite what is no longer in force: {some(sorted({*lapsed.values()}))}")
    if doubts:
        return Observed(state=State.INCONCLUSIVE, detail="; ".join(doubts), cases=tuple(lapsed))
    watched = "watched files" if suite.ruleset.watch else "no file is watched"
    return Observed(state=State.PASS, detail=f"as the run pinned them: cases, sources; {watched}")


def _changes(run: StoredRun, suite: Suite) -> Iterator[str]:
    pinned, today = run.header.inputs, suite.pinned_lines()
    if hashed.digest_of(today["cases"]) != pinned.cases:
        then = {case.id: line for case, line in run.cases()}
        yield f"cases changed since the run: {some(sorted({case for case, _ in then.items() ^ suite.cases.items()}))}"
    if hashed.digest_of(today["sources"]) != pinned.sources:
        used = _sources_used(run, suite.ruleset)
        if moved := [name for name in sorted(used) if _entries(run.registry, name) != _entries(suite.registry, name)]:
            yield f"sources changed since the run: {some(moved)}"
    try:
        watched = watched_files(run.workspace, suite.ruleset.watch)
    except InputError as error:
        yield str(error).partition(". Mend")[0]
        return
    if files := sorted({name for name, _ in watched.items() ^ run.header.watched.items()}):
        yield f"watched files changed since the run: {some(files)}"


def _sources_used(run: StoredRun, ruleset: Ruleset) -> set[str]:
    """Every id that the run named, retrieved or cited, with the sources that supersede those."""
    engine, used = engine_for(run, ruleset), list[str]()
    for case, _, outputs in run.answered():
        used += [passage.id for passage in case.sources] + list(case.expect.cites)
        for output in outputs:
            used += [passage.id for passage in output.retrieved or () if passage.id]
            try:
                used += [citation.ref for _, citation, _ in engine.read(case, output).citations()]
            except (Unreadable, TimeoutError):
                continue
    entries = (entry for name in set(used) for entry in run.registry.versions.get(name, ()))
    return {*used, *(successor.id for entry in entries for successor in run.registry.successors(entry, date.max))}


def _entries(registry: Registry, name: str) -> list[str]:
    return sorted(canonical.text(entry.written()) for entry in registry.versions.get(name, ()))


def _answers(run: StoredRun) -> str:
    said = ([case.id, sorted({canonical.text(o.output) for o in outputs})] for case, _, outputs in run.answered())
    return hashed.digest_of(map(canonical.line, said))


def _lapsed(run: StoredRun, ruleset: Ruleset, day: date) -> dict[str, str]:
    """Each case that was answered for the day of the run, with a source of its that has ended since."""
    registry, then = run.registry, run.header.created.date()

    def in_force(name: str, on: date) -> list[object]:
        entries = registry.on(name, on)
        return [e for e in entries if e.start <= on <= (e.valid_until or date.max) and not registry.successors(e, on)]

    ended = {
        name for name in registry.versions if (old := in_force(name, then)) and old != in_force(name, max(day, then))
    }
    engine, lapsed = engine_for(run, ruleset), {}
    for case, _, outputs in run.answered() if ended else ():
        cites = {source for trial in engine.result(case, outputs).trials for source in trial.cites}
        if not case.as_of and cites & ended:
            lapsed[case.id] = min(cites & ended)
    return lapsed
