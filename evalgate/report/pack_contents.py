"""Copies the files that one verdict depends on into an evidence pack, the `.zip` format of `evalgate report`.

They are of four kinds:

- runs, each a folder under `runs/`;
- evidence files under `reviews/RUN/`, which hold reviews, sign-offs and recorded verdicts, and are named by their hash;
- pinned inputs: copies, named by their hash, of the cases, sources and rulesets that a run or a record was made with;
- the suite's definitions: its ruleset, cases and sources.

Damage is copied too, so that a damaged workspace gives a pack with the same INVALID verdict.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evalgate.features.gate.evaluation import GateResult, build_verdict_record
from evalgate.features.gate.other_runs import find_runs_of_same_system
from evalgate.features.gate.views import GateView
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, InputError
from evalgate.model.labels import Review
from evalgate.model.recorded import RecordedResult, RecordedVerdict
from evalgate.model.source import Source
from evalgate.shared.loading import load_current_ruleset, load_suite
from evalgate.store import evidence, integrity, pack
from evalgate.store.files import DiskFiles, list_visible
from evalgate.store.pinned_texts import list_text_digests
from evalgate.store.runs import CHECKSUMS_FILE, HEADER_FILE, OUTPUTS_FILE, RESULTS_FILE, read_unverified_header
from evalgate.store.workspace import Workspace
from evalgate.store.writing import prepare_evidence_folder, write_file

_HASH_FILE_NAME = re.compile(r"[0-9a-f]{64}\.jsonl")
_RUN_FILE_NAMES = (HEADER_FILE, OUTPUTS_FILE, RESULTS_FILE, CHECKSUMS_FILE)


def copy_verdict_inputs(workspace: Workspace, view: GateView, result: GateResult | None, staging: Workspace) -> None:
    """Make `staging` a workspace in which the gate gives this verdict, and which passes `verify` if the original does.

    `result` is None if the evidence could not be read.
    """
    run_names, evidence_files = _find_direct_dependencies(workspace, view, result)
    files = _follow_references(workspace, run_names, evidence_files)
    # A stray file makes the evidence INVALID by its name alone. It might hold anything, so it is packed empty.
    strays = {path for path in files if not _HASH_FILE_NAME.fullmatch(path.name) and path.name not in _RUN_FILE_NAMES}
    pack.copy_into_pack(workspace, files - strays, staging)
    for path in strays:
        write_file(staging.root / path.relative_to(workspace.root), [])
    prepare_evidence_folder(staging.runs)
    prepare_evidence_folder(staging.reviews)
    pack.mark_as_workspace(staging)
    if view.run.suite:
        _copy_definitions(workspace, view.run.suite, result, staging)


def _find_direct_dependencies(
    workspace: Workspace, view: GateView, result: GateResult | None
) -> tuple[set[str], set[Path]]:
    """Return the names of the runs, and the evidence files, that the gate itself reads for this verdict."""
    run_names = {run.name for run in (view.run, view.baseline) if run}
    evidence_files = set(list_visible(workspace.reviews / view.run.name))
    if not result:
        # No verdict says which files it used, so the damage may be in any of them.
        evidence_files.update(_list_suite_evidence(workspace, view.run.suite))
        return run_names, evidence_files

    # Where the ruleset watches the system's files, the gate also looks at its other runs, and so at their evidence.
    other_run_names = set(find_runs_of_same_system(result.inputs.run)) if result.inputs.ruleset.watch else set()
    if other_run_names:
        run_names |= other_run_names
        evidence_files.update(result.inputs.evidence.records_by_file)
    else:
        evidence_files.update(workspace.reviews / name for name in build_verdict_record(result).evidence)
    return run_names, evidence_files


def _list_suite_evidence(workspace: Workspace, suite: str | None) -> Iterator[Path]:
    """Yield every evidence file about a run of the suite, or about a run whose suite cannot be read."""
    if not suite:
        return
    run_names = workspace.run_names()
    for folder in list_visible(workspace.reviews):
        header = read_unverified_header(workspace, folder.name) if folder.name in run_names else None
        if not header or header.suite == suite:
            yield from list_visible(folder)


def _follow_references(workspace: Workspace, run_names: set[str], evidence_files: set[Path]) -> set[Path]:
    """Return the files of these runs, this evidence, and everything else that `verify` asks for when it meets them."""
    files: set[Path] = set()
    needed_runs = set(run_names)
    pinned_digests: set[str] = set()
    unread = list(evidence_files)
    while unread:
        path = unread.pop()
        if path in files:
            continue
        files.add(path)
        needed_runs.add(path.parent.name)
        with suppress(EvidenceError):
            for record in evidence.read_file(path):
                if isinstance(record, Review | RecordedResult):
                    pinned_digests.add(record.ruleset)
                if isinstance(record, RecordedResult):
                    pinned_digests.update(record.findings.values())
                if isinstance(record, RecordedVerdict):
                    if record.roster:
                        pinned_digests.add(record.roster)
                    needed_runs.update(run.name for run in record.other_runs)
                    unread += [workspace.reviews / name for name in record.evidence]

    for name in needed_runs.intersection(workspace.run_names()):
        files.update(_list_run_files(workspace, name))
        header = read_unverified_header(workspace, name)
        if header:
            pinned_digests.update(header.inputs.dump_written_keys().values())
            pinned_digests.update(list_text_digests(workspace, header.inputs.sources))
    return files | {integrity.pinned_path(workspace, digest) for digest in pinned_digests}


def _list_run_files(workspace: Workspace, name: str) -> list[Path]:
    """Return the files of a finished or unfinished run. An empty folder gets a made-up file, so that it is packed."""
    folder = workspace.run_folder(name)
    if not folder.is_dir():
        folder = workspace.drafts / name
    return list_visible(folder) or [folder / "empty"]


class _FetchRecorder(DiskFiles):
    """Lists every file that loading needs, since a workspace fetches a file before it reads it."""

    def __init__(self, fetched: list[Path]) -> None:
        self._fetched = fetched

    def fetch(self, *paths: Path) -> None:
        """Add the paths to the list."""
        self._fetched.extend(paths)


def _copy_definitions(workspace: Workspace, suite: str, result: GateResult | None, staging: Workspace) -> None:
    """Copy the suite's current ruleset, and its cases and sources.

    Those are the current cases and sources if a sign-off is bound to them, and otherwise the ones that the run used.
    """
    files: list[Path] = []
    recording_workspace = replace(workspace, files=_FetchRecorder(files))
    with suppress(InputError):  # This happens only beside a damaged run, which is INVALID under any ruleset.
        load_current_ruleset(recording_workspace, suite)
        files.append(workspace.ruleset_file(suite))
    if result and result.inputs.definitions:
        sources = load_suite(recording_workspace, suite).sources
        files += workspace.case_files(suite)
        if any(source.extracted_from for source in sources):
            # The documents may lie outside the workspace, and their texts need no reader.
            files = [path for path in files if path.is_relative_to(workspace.root)]
            _write_sources(sources, suite, staging)
        else:
            files += workspace.source_files()
    elif result:
        run = result.inputs.run
        cases_file = integrity.pinned_path(workspace, run.header.inputs.cases)
        pack.copy_file(cases_file, staging.root / "cases" / f"{suite}.jsonl")
        _write_sources([source for versions in run.registry.versions.values() for source in versions], suite, staging)
    pack.copy_into_pack(workspace, files, staging)


def _write_sources(sources: list[Source], suite: str, staging: Workspace) -> None:
    """Write the sources into the pack as one file, each with its text."""
    lines = [canonical.to_line(source.dump_written_keys()) for source in sources]
    write_file(staging.root / "sources" / f"{suite}.jsonl", lines)
