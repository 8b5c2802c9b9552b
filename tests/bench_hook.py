"""Times a merge with and without the hook, on copies of the support example's cases: `python tests/bench_hook.py`."""

import json
import os
import resource
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.shared.loading import load_suite
from evalgate.store.workspace import Workspace
from harness import ROOT, Project
from merges import tried

CASES, REPEATS = 480, 7


def prepared(folder):
    """A release on main, and another on the branch `change`. Both give the answers that pass the example's rules."""
    project = Project(Path(folder, "workspace"))
    project.cli("init", "--example", "support")
    correct = {case for case, terminal in project.terminals("support-v1").items() if terminal == "ACCEPTABLE"}
    cases = load_suite(Workspace(ROOT), "support").cases
    outputs = [json.loads(line) for line in (ROOT / "runs/support-v1/outputs.jsonl").read_bytes().splitlines()]
    outputs = [output for output in outputs if output["case"] in correct]
    copies = [(f"c{n}", outputs[n % len(outputs)]) for n in range(CASES)]
    project.write("cases/s.jsonl", [json.loads(cases[output["case"]]) | {"id": name} for name, output in copies])
    project.write("rulesets/s.yaml", (ROOT / "rulesets/support.yaml").read_bytes())
    for run in ("v1", "v2"):
        project.run(run, [output | {"case": name} for name, output in copies])
        project.cli("release", run)
        project.commit()
        project.git("switch", *(["--create", "change"] if run == "v1" else ["main"]))
    return project


def timed(project):
    """Median seconds on the clock, and of CPU."""
    walls, cpus = [], []
    for _ in range(REPEATS):
        start, used = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        merged, said = tried(project, "merge", "--no-ff", "change")
        walls.append(time.monotonic() - start)
        cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)
        assert merged, said
        project.git("reset", "--hard", "HEAD^")
    return statistics.median(walls), statistics.median(cpus)


def main():
    with TemporaryDirectory() as folder:
        project = prepared(folder)
        plain = timed(project)
        project.cli("hook", "install")
        wall, cpu = (gated - bare for gated, bare in zip(timed(project), plain, strict=True))
    print(f"{CASES} cases: the hook adds {wall:.2f} s, and {cpu:.2f} s of CPU; load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
