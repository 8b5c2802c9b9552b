"""The evidence pack: a workspace that holds all that one verdict leans on, with its reports."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evalgate.features.gate.conditions.reruns import earlier_runs
from evalgate.features.gate.evaluation import GateResult, verdict_record
from evalgate.features.gate.gate import decided
from evalgate.features.gate.gather import Setting
from evalgate.features.gate.views import GateView
from evalgate.model import canonical
from evalgate.model.errors import EvalgateError, EvidenceError, InputError
from evalgate.model.labels import Review
from evalgate.model.recorded import Computed, RecordedVerdict
from evalgate.model.version import FORMAT, VERSION
from evalgate.report.views import ReportView
from evalgate.shared import json_output, phrases
from evalgate.shared.loading import load_suite, todays_ruleset
from evalgate.store import evidence, hashed, pack
from evalgate.store.runs import HEADER, OUTPUTS, RESULTS, SUMS, peek
from evalgate.store.workspace import Workspace, visible
from evalgate.store.writing import prepare_evidence_folder, write_file

_BY_HASH = re.compile(r"[0-9a-f]{64}\.jsonl")


def write_pack(
    output: Path, view: ReportView, reports: Mapping[str, bytes], setting: Setting, weighed: GateResult | None
) -> None:
    """Evidence cannot be filtered and still verify, so a pack for an audience holds its reports alone."""
    with pack.staging() as place:
        if not view.audience:
            _gather(setting.workspace, view, weighed, place)
            _prove(view, replace(setting, workspace=place))
        for name, content in reports.items():
            write_file(place.root / name, [content])
        write_file(
            place.root / "manifest.json", [json_output.render(_manifest(view, pack.digests(place)), indent=True)]
        )
        pack.seal(place, output)


def _manifest(view: ReportView, files: dict[str, str]) -> dict[str, object]:
    baseline = view.baseline.name if view.baseline else None
    options = [*(["--baseline", baseline] if baseline else []), "--stage", view.stage, "--at", str(view.at)]
    commands = [phrases.command("verify", view.run.name), phrases.command("gate", view.run.name, *options)]
    return {
        "format": FORMAT,
        "version": VERSION,
        "run": view.run.name,
        "baseline": baseline,
        "stage": view.stage,
        "at": view.at,
        "verdict": view.verdict,
        "conditions": {condition.id: condition.state for condition in view.conditions},
        "audience": view.audience,
        "commands": [] if view.audience else commands,
        "files": files,
    }


def _gather(workspace: Workspace, view: GateView, weighed: GateResult | None, place: Workspace) -> None:
    runs = {run.name for run in (view.run, view.baseline) if run}
    said = {*visible(workspace.reviews / view.run.name)}
    if not weighed:
        said.update(_all_said(workspace, view.run.suite))
    elif weighed.grounds.ruleset.watch and (earlier := {*earlier_runs(weighed.grounds.run)}):
        runs |= earlier
        said.update(weighed.grounds.said.files)
    else:
        said.update(workspace.reviews / name for name in verdict_record(weighed).evidence)
    files = _closure(workspace, runs, said)
    # A stray file makes the evidence INVALID by its name alone, and might hold anything.
    strays = {path for path in files if not (_BY_HASH.fullmatch(path.name) or _is_of_a_run(path))}
    pack.copy(workspace, files - strays, place)
    for path in strays:
        write_file(place.root / path.relative_to(workspace.root), [])
    for folder in (place.runs, place.reviews):
        prepare_evidence_folder(folder)
    pack.mark_as_workspace(place)
    _definitions(workspace, view, weighed, place)


def _is_of_a_run(path: Path) -> bool:
    return path.name in (HEADER, OUTPUTS, RESULTS, SUMS)


def _all_said(workspace: Workspace, suite: str | None) -> Iterator[Path]:
    """Where no verdict says what it leaned on, the damage may be in any of it."""
    runs = workspace.run_names()
    for folder in visible(workspace.reviews) if suite else ():
        if not (header := peek(workspace, folder.name) if folder.name in runs else None) or header.suite == suite:
            yield from visible(folder)


def _closure(workspace: Workspace, runs: set[str], said: set[Path]) -> set[Path]:
    """These runs and statements, and all that `verify` asks for when it meets them."""
    files, pinned, waiting = set[Path](), set[str](), list(said)
    while waiting:
        if (path := waiting.pop()) in files:
            continue
        files.add(path)
        runs.add(path.parent.name)
        with suppress(EvidenceError):
            for record in evidence.read_file(path):
                if isinstance(record, Review | Computed):
                    pinned.add(record.ruleset)
                if isinstance(record, RecordedVerdict):
                    pinned.update(filter(None, [record.roster]))
                    runs.update(baseline.name for baseline in record.baselines)
                    waiting += [workspace.reviews / name for name in record.evidence]
    for name in runs.intersection(workspace.run_names()):
        folder = workspace.run_folder(name)
        files.update((visible(folder) or [folder / "empty"]) if folder.is_dir() else _draft(workspace, name))
        if header := peek(workspace, name):
            pinned.update(header.inputs.written().values())
    return files | {hashed.pinned_path(workspace, digest) for digest in pinned}


def _draft(workspace: Workspace, name: str) -> list[Path]:
    return visible(workspace.drafts / name) or [workspace.drafts / name / "empty"]


def _definitions(workspace: Workspace, view: GateView, weighed: GateResult | None, place: Workspace) -> None:
    """Today's ruleset. Today's cases and sources too where a sign-off binds to them, and else the run's own."""
    if not (suite := view.run.suite):
        return
    files: list[Path] = []
    noting = replace(workspace, fetch=lambda *paths: files.extend(paths))
    with suppress(InputError):  # Only beside a damaged run, which is INVALID under any ruleset.
        todays_ruleset(noting, suite)
        files.append(workspace.ruleset_file(suite))
    if weighed and weighed.grounds.definitions:
        load_suite(noting, suite)
        files += [*workspace.case_files(suite), *workspace.source_files()]
    elif weighed:
        inputs = weighed.grounds.run.header.inputs
        for folder, digest in (("cases", inputs.cases), ("sources", inputs.sources)):
            pack.copy_as(hashed.pinned_path(workspace, digest), place.root / folder / f"{suite}.jsonl")
    pack.copy(workspace, files, place)


def _prove(view: GateView, setting: Setting) -> None:
    """Decides again from the pack alone, and records that verdict in it, so that `verify` holds the pack to it."""
    try:
        again, weighed = decided(setting, view.run.name, view.baseline.name if view.baseline else None)
    except InputError as error:
        raise EvalgateError(f"no pack was written, because it would not stand alone: {error}") from None
    if _substance(again) != _substance(view):
        raise EvalgateError("no pack was written, because it gave another result than the workspace. Try again.")
    if weighed and not weighed.grounds.damage:
        hashed.pin(setting.workspace, [canonical.line(weighed.grounds.ruleset.written())])
        evidence.add(setting.workspace, view.run.name, [verdict_record(weighed)])


def _substance(view: GateView) -> object:
    conditions = [(condition.id, condition.state, condition.cases) for condition in view.conditions]
    return view.verdict, view.automatic_verdict, view.terminals, conditions
