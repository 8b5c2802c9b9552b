"""Reads every case, source and ruleset, and reports all that is wrong at once."""

from collections.abc import Iterator
from pathlib import Path

from evalgate.checks import catalog
from evalgate.model.errors import Fault, InputError, closest
from evalgate.model.ruleset import Ruleset
from evalgate.report.views import ValidateView
from evalgate.store.definitions import Reader
from evalgate.store.entry import shown
from evalgate.store.watched import watched_files
from evalgate.store.workspace import Workspace
from evalgate.store.yaml_file import read_yaml
from evalgate.workflows.loading import refused


def validate(*, workspace: Path | str = ".") -> ValidateView:
    """Raises an InputError that holds every fault."""
    place = Workspace.find(workspace)
    reader, suites = Reader(place, catalog.vet, []), place.suites()
    rulesets = {path: reader.ruleset(path) for path in place.ruleset_files()}
    sources = reader.sources()
    registered = None if sources is None else {source.id for source in sources}
    counts = {suite: len(reader.cases(suite, registered)) for suite in suites}
    for suite in suites:
        try:
            place.ruleset_file(suite)
        except InputError as error:
            near = closest(suite, (path.stem for path in rulesets if path.stem not in suites))
            hint = f" Or rename the ruleset `{near}`." if near else ""
            reader.faults.append(Fault(f"{error}{hint}", shown(suites[suite][0])))
    if not suites:
        reader.faults.append(Fault("holds no suite. Add a file of cases.", shown(place.root / "cases")))
    if reader.faults:
        raise refused(reader.faults)
    warnings = [doubt for path, ruleset in rulesets.items() if ruleset for doubt in _doubts(place, path, ruleset)]
    warnings += [
        Fault("no suite has this name, so nothing uses it.", shown(p)) for p in rulesets if p.stem not in suites
    ]
    return ValidateView(counts, len(sources or ()), warnings)


def _doubts(workspace: Workspace, path: Path, ruleset: Ruleset) -> Iterator[Fault]:
    entry = read_yaml(path, [])
    for criterion_name, criterion in ruleset.criteria.items():
        for n, rule in enumerate(criterion.checks):
            for name, options in rule.items():
                for doubt in catalog.build(name, options).doubts():
                    yield entry.fault(doubt, "criteria", criterion_name, "checks", n, name)
    for n, pattern in enumerate(ruleset.watch):
        try:
            watched_files(workspace, [pattern])
        except InputError:
            yield entry.fault("matches no file, so `run` will refuse it.", "watch", n)
