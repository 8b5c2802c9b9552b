"""Runs `evalgate demo`: grades two versions of a support bot on ten cases, in a new workspace, and gates the second."""

from collections.abc import Container
from pathlib import Path
from tempfile import mkdtemp

from evalgate.features.gate.accept import accept
from evalgate.features.gate.gate import gate
from evalgate.features.gate.release import name_release
from evalgate.features.onboarding.schemas import build_schema_files
from evalgate.features.onboarding.views import DemoView
from evalgate.features.run.captured import run_captured
from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_json
from evalgate.shared.loading import load_suite
from evalgate.store.scaffold import EXAMPLES_FOLDER, add_files, read_files
from evalgate.store.workspace import Workspace

_SUITE = "support"


def run_demo(folder: Path | None = None) -> DemoView:
    """Build the demo's workspace in `folder`, or in a temporary one, and return the verdict on v2 against v1.

    Only the answers are taken from the runs that ship with the support example. Every result is computed here.
    """
    if folder:
        _require_new_or_empty(folder)
    else:
        folder = Path(mkdtemp(prefix="evalgate-demo-"))
    inputs = read_files(EXAMPLES_FOLDER, f"cases/{_SUITE}/everyday.yaml", f"rulesets/{_SUITE}.*", f"sources/{_SUITE}.*")
    add_files(folder, inputs | build_schema_files())
    case_ids = load_suite(Workspace.find(folder), _SUITE).cases.keys()
    for version in ("v1", "v2"):
        answers_file = f"answers/{version}.jsonl"
        add_files(folder, {answers_file: _read_example_answers(version, case_ids)})
        run_captured(_SUITE, name=version, outputs=folder / answers_file, synthetic=True, workspace=folder)
    # With these, any later command in the folder compares v2 with v1 too, and so gives the same verdict.
    accept("v1", reviewer="demo", reason="Scripted by the demo: v1 is the version in use.", folder=folder)
    name_release("v2", "v1", workspace=folder)
    return DemoView(str(folder), gate("v2", baseline="v1", record=True, workspace=folder))


def _require_new_or_empty(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new folder, or none.")
    if any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Name a new folder, or none.")


def _read_example_answers(version: str, case_ids: Container[str]) -> bytes:
    """Return, as JSONL, the answers that one version of the support example gave to these cases."""
    (outputs,) = read_files(EXAMPLES_FOLDER, f"runs/{_SUITE}-{version}/outputs.jsonl").values()
    return b"".join(line for line in outputs.splitlines(keepends=True) if parse_json(line)["case"] in case_ids)
