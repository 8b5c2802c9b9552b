"""The files of a worked example.

An example with a folder under `runs/_examples/` ships only inputs, and the ordinary workflows make its evidence, in a
scratch workspace. The folder holds `RUN.answers.jsonl` for each run, and may hold its `judgements`, `labels` and
`events`, and a `RUN.ruleset.yaml` where the run was made under an earlier ruleset.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.features.judge.importing import import_verdicts
from evalgate.features.judge.judge_run import open_bench
from evalgate.features.outcomes.importing import import_outcomes
from evalgate.features.review.context import build_review_context
from evalgate.features.review.importing import import_reviews
from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.features.run.captured import run_captured
from evalgate.model.errors import Fault, InputError, suggest
from evalgate.model.json_parser import parse_json
from evalgate.shared.phrases import command
from evalgate.shared.progress import Progress, silent
from evalgate.store import hashed
from evalgate.store.formats.entry import shown
from evalgate.store.runs import open_run, peek
from evalgate.store.scaffold import EXAMPLES, add_files, read_files
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

Files = dict[str, bytes]
_ANSWERS = ".answers.jsonl"


def example_files(name: str, folder: Path, progress: Progress = silent) -> tuple[Files, list[str]]:
    """Also the commands to try first. Nothing is written in `folder`, where the files are meant to go."""
    examples = Workspace(EXAMPLES)
    if name not in examples.suites():
        raise InputError(f"there is no example `{name}`. {suggest(name, examples.suites())}")
    files = read_files(EXAMPLES, f"cases/{name}/*", f"cases/{name}.*", f"rulesets/{name}.*", f"sources/{name}.*")
    if inputs := read_files(examples.runs / "_examples" / name, "*"):
        files |= {f"inputs/{file}": content for file, content in inputs.items()}
        runs = [file.removesuffix(_ANSWERS) for file in inputs if file.endswith(_ANSWERS)]
        _refuse_taken(folder, runs)
        files |= _computed(name, files, runs, progress)
    else:
        files |= _stored(examples, name)
    baseline, candidate = f"{name}-v1", f"{name}-v2"
    return files, [command("gate", candidate, "--baseline", baseline), command("check", baseline)]


def _stored(examples: Workspace, suite: str) -> Files:
    patterns = ["r*s/.gitattributes"]
    for run in examples.run_names():
        if (header := peek(examples, run)) and header.suite == suite:
            digests = open_run(examples, run).header.inputs.written().values()
            pinned = (f"runs/_inputs/{hashed.pinned_path(examples, digest).name}" for digest in digests)
            patterns += [f"runs/{run}/*", f"reviews/{run}/*", *pinned]
    return read_files(EXAMPLES, *patterns)


def _refuse_taken(folder: Path, runs: list[str]) -> None:
    """Before the long work."""
    place = Workspace(folder)
    if taken := [place.run_folder(run) for run in runs if run in place.run_names()]:
        raise InputError(*(Fault("exists already. Use another folder.", shown(path)) for path in taken))


def _computed(suite: str, files: Files, runs: list[str], progress: Progress) -> Files:
    with TemporaryDirectory(prefix="evalgate-example-") as scratch:
        add_files(root := Path(scratch), files)
        steps = [partial(_run, root, suite, files, run) for run in runs]
        steps += [partial(_hear, root, files, run) for run in runs]
        for step in progress(steps, "Running the example", len(steps)):
            step()
        return read_files(root, "runs/.gitattributes", "runs/*/*", "reviews/.gitattributes", "reviews/*/*")


def _run(root: Path, suite: str, files: Files, run: str) -> None:
    """It is a run of just the cases that have an answer."""
    ruleset, answers = f"rulesets/{suite}.yaml", f"inputs/{run}{_ANSWERS}"
    cases = [parse_json(line)["case"] for line in files[answers].splitlines()]
    write_file(root / ruleset, [files.get(f"inputs/{run}.ruleset.yaml", files[ruleset])])
    run_captured(suite, name=run, outputs=root / answers, synthetic=True, cases=cases, workspace=root)
    write_file(root / ruleset, [files[ruleset]])


def _hear(root: Path, files: Files, run: str) -> None:
    """One desk serves throughout, since opening it checks a run of an earlier ruleset again."""
    judgements, labels, events = (f"inputs/{run}.{kind}.jsonl" for kind in ("judgements", "labels", "events"))
    desk = load_open_run(run, workspace=root)
    if judgements in files:
        import_verdicts(open_bench(desk), root / judgements)
        ledger = load_suite_evidence(desk.workspace, desk.run.header.suite).ledger
        desk = replace(desk, hearing=build_review_context(desk.run, desk.ruleset, ledger, desk.hearing.day))
    if labels in files:
        import_reviews(desk, root / labels)
    if events in files:
        import_outcomes(run, root / events, workspace=root)
