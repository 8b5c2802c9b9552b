"""Reads every case, source and ruleset, and reports all that is wrong at once."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from evalgate.checks import catalog
from evalgate.checks.examples import try_examples
from evalgate.features.onboarding.views import ValidateView
from evalgate.model.errors import Fault, InputError, closest, suggest
from evalgate.model.record import KeyPath
from evalgate.model.release import Release
from evalgate.model.ruleset import BUILT_IN, Ruleset
from evalgate.model.source import Registry
from evalgate.shared.loading import refused
from evalgate.store.definitions import Reader
from evalgate.store.formats.entry import shown
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.releases import read_releases, release_file
from evalgate.store.runs import peek, read_case
from evalgate.store.watched import watched_files
from evalgate.store.workspace import Workspace


def validate(*, workspace: Path | str = ".") -> ValidateView:
    """Raises an InputError that holds every fault."""
    place = Workspace.find(workspace)
    reader, suites = Reader(place, catalog.vet, []), place.suites()
    rulesets = {path: reader.ruleset(path) for path in place.ruleset_files()}
    sources = reader.sources()
    registered = None if sources is None else {source.id for source in sources}
    cases = {suite: reader.cases(suite, registered) for suite in suites}
    unread = bool(reader.faults)
    for suite in suites:
        try:
            place.ruleset_file(suite)
        except InputError as error:
            near = closest(suite, (path.stem for path in rulesets if path.stem not in suites))
            hint = f" Or rename the ruleset `{near}`." if near else ""
            reader.faults.append(Fault(f"{error}{hint}", shown(suites[suite][0])))
    if not suites:
        reader.faults.append(Fault("holds no suite. Add a file of cases.", shown(place.root / "cases")))
    for path, ruleset in rulesets.items():
        if ruleset and ruleset.review.anchors:
            # A case that could not be read is not also reported as missing.
            reader.faults.extend(_stray_anchors(path, ruleset, None if unread else cases.get(path.stem)))
    try:
        releases = read_releases(place)
    except InputError as error:
        reader.faults.extend(error.faults)
    if reader.faults:
        raise refused(reader.faults)
    warnings = [doubt for path, ruleset in rulesets.items() if ruleset for doubt in _doubts(place, path, ruleset)]
    warnings += [
        Fault("no suite has this name, so nothing uses it.", shown(p)) for p in rulesets if p.stem not in suites
    ]
    warnings += [
        doubt
        for path, ruleset in rulesets.items()
        if ruleset
        for doubt in _unused_points(path, ruleset, cases.get(path.stem, {}))
    ]
    warnings += _stray_releases(place, releases, list(suites))
    registry, today = Registry(sources or ()), datetime.now(UTC).date()
    tried = [
        outcome
        for path, ruleset in rulesets.items()
        if ruleset
        for outcome in _examples(path, ruleset, cases.get(path.stem, {}), registry, today)
    ]
    counts = {suite: len(lines) for suite, lines in cases.items()}
    return ValidateView(counts, len(sources or ()), len(tried), list(filter(None, tried)), warnings)


def _rules(ruleset: Ruleset) -> Iterator[tuple[KeyPath, str, dict[str, Any]]]:
    for criterion_name, criterion in ruleset.criteria.items():
        for n, rule in enumerate(criterion.checks):
            for name, options in rule.items():
                yield ("criteria", criterion_name, "checks", n, name), name, options


def _examples(
    path: Path, ruleset: Ruleset, cases: dict[str, bytes], registry: Registry, today: date
) -> Iterator[Fault | None]:
    entry = read_yaml(path, [])
    for place, name, options in _rules(ruleset):
        for problem in try_examples(name, options, ruleset.answer, registry, today):
            yield entry.fault(problem[1], *place, *problem[0]) if problem else None
    for case in (read_case(line) for line in cases.values() if b'"examples"' in line):
        for name, options in (item for rule in case.checks for item in rule.items()):
            for problem in try_examples(name, options, ruleset.answer, registry, today, case):
                yield Fault(problem[1], key=f"the case `{case.id}` of `{path.stem}`, {name}") if problem else None


def _unused_points(path: Path, ruleset: Ruleset, cases: dict[str, bytes]) -> Iterator[Fault]:
    if any(name == "expect.points" for _, name, _ in _rules(ruleset)):
        return
    for case in (read_case(line) for line in cases.values() if b'"points"' in line):
        if case.expect.points and not any("expect.points" in rule for rule in case.checks):
            message = (
                f"nothing checks the points of the case `{case.id}`. Add the check `expect.points` to a criterion."
            )
            yield Fault(message, shown(path))
            return


def _doubts(workspace: Workspace, path: Path, ruleset: Ruleset) -> Iterator[Fault]:
    entry = read_yaml(path, [])
    for place, name, options in _rules(ruleset):
        yield from (entry.fault(doubt, *place) for doubt in catalog.build(name, options).doubts())
    held = sorted({role for reviewer in ruleset.reviewers.values() for role in reviewer.roles})
    for place, role in _roles(ruleset):
        if ruleset.reviewers and role not in held:
            yield entry.fault(f"nobody under `reviewers` holds the role `{role}`. {suggest(role, held)}", *place)
    for n, pattern in enumerate(ruleset.watch):
        try:
            watched_files(workspace, [pattern])
        except InputError:
            yield entry.fault("matches no file, so `run` will refuse it.", "watch", n)


def _roles(ruleset: Ruleset) -> Iterator[tuple[KeyPath, str]]:
    for name, criterion in ruleset.criteria.items():
        if criterion.owner:
            yield ("criteria", name, "owner"), criterion.owner
    yield from ((("review", "capacity", role), role) for role in ruleset.review.capacity)
    yield from ((("approvals", name), role) for name, role in ruleset.approvals.items())


def _stray_anchors(path: Path, ruleset: Ruleset, cases: dict[str, bytes] | None) -> Iterator[Fault]:
    entry = read_yaml(path, [])
    for n, anchor in enumerate(ruleset.review.anchors):
        named = (("case", anchor.case, cases), ("criterion", anchor.criterion, [*ruleset.criteria, *BUILT_IN]))
        for key, typed, known in named:
            if known is not None and typed not in known:
                message = f"the suite has no {key} `{typed}`. {suggest(typed, known)}"
                yield entry.fault(message, "review", "anchors", n, key)


def _stray_releases(workspace: Workspace, releases: dict[str, Release], suites: list[str]) -> Iterator[Fault]:
    """Warnings, because the file may be written before the run that it names."""
    if not releases:
        return
    entry, runs = read_yaml(release_file(workspace), []), workspace.run_names()
    for suite, release in releases.items():
        if suite not in suites:
            yield entry.fault(f"there is no suite `{suite}` in cases/. {suggest(suite, suites)}", suite)
        for key, run in (("candidate", release.candidate), ("baseline", release.baseline)):
            if run and run not in runs:
                yield entry.fault(f"there is no run `{run}`. {suggest(run, runs)}", suite, key)
            elif run and suite in suites and (header := peek(workspace, run)) and header.suite != suite:
                yield entry.fault(f"`{run}` is a run of the suite `{header.suite}`. Name one of `{suite}`.", suite, key)
