"""Runs two versions of the support example on ten of its cases, in a workspace of its own."""

from pathlib import Path
from tempfile import mkdtemp

from evalgate.features.gate.gate import gate
from evalgate.features.onboarding.schemas import schema_files
from evalgate.features.onboarding.views import DemoView
from evalgate.features.run.captured import run_captured
from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_json
from evalgate.shared.loading import load_suite
from evalgate.store.scaffold import EXAMPLES, add_files, read_files
from evalgate.store.workspace import Workspace

_SUITE = "support"


def demo(folder: Path | None = None) -> DemoView:
    """Only the answers are taken from the example's runs. Every result is computed here."""
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is {'not empty' if folder.is_dir() else 'a file'}. Name a new folder, or none.")
    folder = folder or Path(mkdtemp(prefix="evalgate-demo-"))
    inputs = read_files(EXAMPLES, f"cases/{_SUITE}/everyday.yaml", f"rulesets/{_SUITE}.*", f"sources/{_SUITE}.*")
    add_files(folder, inputs | schema_files())
    cases = load_suite(Workspace.find(folder), _SUITE).cases
    for version in ("v1", "v2"):
        (stored,) = read_files(EXAMPLES, f"runs/{_SUITE}-{version}/outputs.jsonl").values()
        answers = b"".join(line for line in stored.splitlines(keepends=True) if parse_json(line)["case"] in cases)
        (name,) = add_files(folder, {f"answers/{version}.jsonl": answers})
        run_captured(_SUITE, name=version, outputs=folder / name, synthetic=True, workspace=folder)
    return DemoView(str(folder), gate("v2", baseline="v1", record=True, workspace=folder))
