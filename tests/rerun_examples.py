"""Checks the stored answers of the support example again, and records their verdict: `python tests/rerun_examples.py`.

Run it after raising a revision, so that `evalgate verify` can still recompute all that the repository ships.
"""

import shutil
from tempfile import TemporaryDirectory

from harness import ROOT, Project


def main():
    with TemporaryDirectory() as folder:
        # A workspace of its own keeps the other examples' sources, and the state of git, out of the runs.
        project = Project(folder)
        project.cli("init", "--example", "support")
        for stored in ("runs", "reviews"):
            shutil.rmtree(project.root / stored, ignore_errors=True)
        for version in ("v1", "v2"):
            answers = f"{version}.jsonl"
            shutil.copy(ROOT / f"runs/support-{version}/outputs.jsonl", project.root / answers)
            project.cli("run", "support", "--name", f"support-{version}", "--outputs", answers, "--synthetic")
        project.cli("gate", "support-v2", "--baseline", "support-v1", "--record", status=1)
        for stored in ("runs/support-v1", "runs/support-v2", "reviews/support-v2"):
            shutil.rmtree(ROOT / stored)
            shutil.copytree(project.root / stored, ROOT / stored)
        shutil.copytree(project.root / "runs/_inputs", ROOT / "runs/_inputs", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
