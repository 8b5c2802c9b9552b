"""Writes an evidence pack, the `.zip` format of `evalgate report`.

A pack is a small workspace with the reports on one verdict and every file that the verdict depends on, so that someone
else can run `evalgate verify` and `evalgate gate` in it. It is assembled in a temporary folder, and the verdict is
decided again there before it is zipped. `pack_contents` chooses and copies the files.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.gate import decide_on_run, store_verdict
from evalgate.features.gate.gather import GateOptions
from evalgate.features.gate.views import GateView
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.version import FORMAT, VERSION
from evalgate.report.pack_contents import copy_verdict_inputs
from evalgate.report.views import ReportView
from evalgate.shared import json_output, phrases
from evalgate.store import pack
from evalgate.store.writing import write_file


def write_pack(
    output: Path,
    view: ReportView,
    reports: Mapping[str, Iterable[bytes]],
    gate_options: GateOptions,
    result: GateResult | None,
) -> None:
    """Write the pack to `output`, with the chunks of the `reports` under their file names, and a manifest.

    `gate_options` is the workspace, stage and day for which the verdict was decided. `result` is None if the evidence
    could not be read. A pack for an audience has only the reports, because evidence cannot be filtered and still
    verify.
    """
    with pack.open_staging_workspace() as staging:
        if not view.audience:
            copy_verdict_inputs(gate_options.workspace, view, result, staging)
            _reproduce_and_record_verdict(view, replace(gate_options, workspace=staging))
        for name, chunks in reports.items():
            write_file(staging.root / name, chunks)
        manifest = _build_manifest(view, pack.hash_pack_files(staging))
        write_file(staging.root / "manifest.json", [json_output.render(manifest, indent=True)])
        pack.write_pack_zip(staging, output)


def _build_manifest(view: ReportView, file_digests: dict[str, str]) -> dict[str, object]:
    """Return the content of `manifest.json`: the verdict, the commands that reproduce it, and each file's hash."""
    baseline = view.baseline.name if view.baseline else None
    baseline_option = ["--baseline", baseline] if baseline else []
    commands = [
        phrases.format_command("verify", view.run.name),
        phrases.format_command("gate", view.run.name, *baseline_option, "--stage", view.stage, "--at", str(view.at)),
    ]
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
        "files": file_digests,
    }


def _reproduce_and_record_verdict(expected: GateView, pack_options: GateOptions) -> None:
    """Decide again from the pack alone, and raise if the result differs.

    The verdict is then recorded in the pack, so that `verify` can check the pack's files against it.
    """
    baseline = expected.baseline.name if expected.baseline else None
    try:
        reproduced, result = decide_on_run(pack_options, expected.run.name, baseline)
    except InputError as error:
        raise EvalgateError(f"no pack was written, because it would not stand alone: {error}") from None
    if not _same_decision(reproduced, expected):
        raise EvalgateError("no pack was written, because it gave another result than the workspace. Try again.")
    if result and not result.inputs.baseline_errors:
        store_verdict(result)


def _same_decision(first: GateView, second: GateView) -> bool:
    """Return whether two verdicts, their counts of cases and their conditions agree, whatever their wording."""

    def condition_results(view: GateView) -> list[object]:
        return [(condition.id, condition.state, condition.cases) for condition in view.conditions]

    return (
        first.verdict == second.verdict
        and first.automatic_verdict == second.automatic_verdict
        and first.terminals == second.terminals
        and condition_results(first) == condition_results(second)
    )
