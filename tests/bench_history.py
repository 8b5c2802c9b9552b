"""Times `gate` beside a year of evidence, and weighs that evidence: `python tests/bench_history.py [RUNS]`.

The runs are synthetic, and of the proposal example. In each, the prompt and a fifth of the 480 answers change. Each new
answer gets a judgement and a signed review, and a tenth of them fail. `--major` lets the judge decide its criterion,
so that its qualification has to be derived from every label of the year. `--plain` makes each run with `run` and its
reviews with `review import`, which is slower, and has no judge. `--same-prompt` makes every run a rerun of the first.
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.decision.labels.consensus import rubric_digest
from evalgate.features.review.context import build_subject
from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.signing import sign_records
from evalgate.model import canonical
from evalgate.model.judging import Judgement
from evalgate.model.labels import Review
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import engine_for
from evalgate.shared.loading import load_current_ruleset
from evalgate.store import evidence, ssh
from evalgate.store.drafts import lock_draft
from evalgate.store.result_lines import serialise_result
from evalgate.store.runs import RESULTS_FILE, open_run, read_output
from evalgate.store.watched import hash_watched_files
from evalgate.store.workspace import Workspace
from harness import ROOT, Project
from pulls import OWNER, name

CHANGED, REPEATS, CRITERION = 96, 5, "faithful"
MIB = 2**20


def begun(folder, major):
    project = Project(Path(folder, "workspace"))
    key = Path(folder, "key")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    os.environ[ssh.KEY_VARIABLE] = str(key)
    for file in (ROOT / "cases/rfp").iterdir():
        project.write(f"cases/s/{file.name}", file.read_bytes())
    project.write("sources/s.yaml", (ROOT / "sources/rfp.yaml").read_bytes())
    rules = load_current_ruleset(Workspace(ROOT), "rfp").dump_written_keys()
    rules["criteria"][CRITERION]["severity"] = "major" if major else "warning"
    del rules["gate"]["require_capacity"]
    rules["reviewers"] = {OWNER: {"roles": ["product"], "keys": [key.with_suffix(".pub").read_text().strip()]}}
    rules = {key: value for key, value in rules.items() if key not in ("review", "outcomes")} | {
        "watch": ["prompt.txt"]
    }
    project.write("rulesets/s.yaml", Ruleset.model_validate(rules).dump_written_keys())
    project.write("prompt.txt", "Version 0")
    project.cli("run", "s", "--name", "r0", "--outputs", ROOT / "runs/_examples/rfp/rfp-v2.answers.jsonl")
    return project


class Year:
    """Writes what `run`, `judge` and `review import` would, but checks only the answers that change."""

    def __init__(self, project):
        self.project, self.place, self.random = project, Workspace(project.root), random.Random(0)
        self.first = first = open_run(self.place, "r0")
        self.desk, self.engine = load_open_run("r0", workspace=project.root), engine_for(first, first.ruleset)
        self.cases = {case.id: case for case, _ in first.cases()}
        self.outputs = {case.id: outputs[0].dump_written_keys() for case, _, outputs in first.cases_with_outputs()}
        self.results = {case.id: serialise_result(result) for case, _, result in first.cases_with_results()}
        self.correct = self.desk.results.case_ids_where(lambda case: case.status.correct or case.pending)
        self.failed = []
        self.hear("r0", self.desk.subjects)

    def add(self, number, last, prompt):
        """What failed in the run before is answered anew."""
        others = [case for case in self.correct if case not in self.failed]
        changed = self.failed + self.random.sample(others, CHANGED - len(self.failed))
        subjects = {case: self.answer(case, number) for case in changed}
        self.failed = [] if last else changed[-CHANGED // 10 :]
        self.project.write("prompt.txt", f"Version {prompt}")
        timed = [output | {"latency_ms": self.random.randrange(2000, 5000)} for output in self.outputs.values()]
        self.seal(f"r{number}", timed)
        self.hear(f"r{number}", subjects)
        name(self.project, f"r{number}", f"r{number - 1}")

    def seal(self, run, outputs):
        keys = {"name": run, "created": datetime.now(UTC), "watched": hash_watched_files(self.place, ["prompt.txt"])}
        with lock_draft(self.place, run) as draft:
            self.project.write(draft.folder / "sealed" / RESULTS_FILE, b"".join(self.results.values()))
            draft.seal(self.first.header.model_copy(update=keys), map(canonical.to_line, outputs))

    def opinion(self, case):
        reason = f"Synthetic: held to its sources, in reading {self.random.getrandbits(64)}."
        return {"case": case, "verdict": "fail" if case in self.failed else "pass", "reason": reason}

    def answer(self, case, number):
        said = self.outputs[case]["output"]
        self.random.shuffle(said["claims"])
        said["draft"] = number
        outputs = [read_output(json.dumps(self.outputs[case]).encode())]
        self.results[case] = serialise_result(self.engine.check_case(self.cases[case], outputs))
        return build_subject(self.engine, self.cases[case], outputs)

    def hear(self, run, subjects):
        ruleset, judgements, reviews = self.desk.ruleset, [], []
        rubric = rubric_digest(ruleset, CRITERION)
        for case, heard in subjects.items():
            keys = {"format": 1, "suite": "s", "at": datetime.now(UTC), "run": run, **self.opinion(case)}
            keys |= {"criterion": CRITERION, "binding": heard.binding(rubric)}
            judge = {"judge": ruleset.judge.identity, "prompt": "import", "eligible": heard.eligible}
            judgements.append(Judgement(kind="judgement", **keys, **judge))
            reviews.append(Review(kind="review", **keys, reviewer=OWNER, ruleset=ruleset.digest))
        evidence.add(self.place, run, judgements)
        evidence.add(self.place, run, [*reviews, *sign_records(reviews, self.desk.context.authority)])


class PlainYear(Year):
    """Types the commands."""

    def seal(self, run, outputs):
        self.project.run(run, outputs)

    def hear(self, run, subjects):
        said = {"criterion": CRITERION, "reviewer": OWNER}
        labels = [said | self.opinion(case) for case in subjects]
        self.project.cli("review", "import", run, self.project.write("../labels.jsonl", labels))


def built(folder, runs, major=False, plain=False, same_prompt=False):
    """The branch `main` holds all runs but the last, which the branch `change` releases."""
    if Path(folder, "built").exists():
        return Project(Path(folder, "workspace"))
    project = begun(folder, major)
    year = (PlainYear if plain else Year)(project)
    name(project, "r0")
    project.git("init", "--quiet", "--initial-branch=main")
    project.git("config", "gc.auto", "0")
    project.git("config", "core.looseCompression", "1")
    for number in range(1, runs):
        if last := number == runs - 1:
            project.commit()
            project.git("switch", "--create", "change")
        year.add(number, last, 0 if same_prompt else number)
    project.commit()
    Path(folder, "built").touch()
    return project


def timed(project, runs, options):
    """Median seconds of CPU and on the clock, of whole processes. The first of them warms the cache."""
    if "RUN" in options:
        options = f"r{runs - 1}", "--baseline", f"r{runs - 2}"
    cpus, walls = [], []
    for _ in range(REPEATS):
        start, used = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        out, err = (process := project.spawn("gate", *options)).communicate()
        assert process.returncode == 0, out + err
        walls.append(time.monotonic() - start)
        cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)
    return statistics.median(cpus), statistics.median(walls)


def weight(project):
    """Bytes of the evidence as files, and of the repository once it is packed."""
    project.git("gc", "--quiet")
    folders = (("runs", "reviews"), (".git/objects/pack",))
    files = ((file for name in names for file in (project.root / name).rglob("*")) for names in folders)
    return [sum(file.stat().st_size for file in found if file.is_file()) for found in files]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=int, nargs="?", default=500)
    parser.add_argument("--major", action="store_true")
    parser.add_argument("--plain", action="store_true")
    parser.add_argument("--same-prompt", action="store_true")
    parser.add_argument("--keep", type=Path, help="A folder to build in, or to take what was built there from.")
    asked = parser.parse_args()
    if asked.runs < 3:
        parser.error("give 3 runs or more")
    how = {key: vars(asked)[key] for key in ("major", "plain", "same_prompt")}
    with TemporaryDirectory() as scratch:
        start, folder = time.monotonic(), Path(asked.keep or scratch, "-".join(["year", *filter(how.get, how)]))
        few, many = (built(folder.resolve() / str(runs), runs, **how) for runs in (2, asked.runs))
        print(f"Built {asked.runs} runs in {time.monotonic() - start:.0f} s")
        files, packed = ((new - old) / (asked.runs - 2) for old, new in zip(weight(few), weight(many), strict=True))
        print(f"Each run adds {files / MIB:.2f} MiB of files, and {packed / 1024:.0f} KiB packed")
        for options in (("RUN", "--baseline", "RUN"), (), ("--base", "main"), ("--staged",)):
            (before, _), (cpu, wall) = timed(few, 2, options), timed(many, asked.runs, options)
            print(
                f"{' '.join(('gate', *options)):24} {cpu:.2f} s of CPU ({wall:.2f} s on the clock), "
                f"{cpu / before:.2f} times the {before:.2f} s with two runs"
            )
    print(f"Load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
