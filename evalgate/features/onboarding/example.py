"""Builds the files of a worked example, for `evalgate init --example`.

Every example ships its cases, ruleset and sources. Its runs are either shipped as they are stored, or computed here.
The ruleset is the suite's file of checks and limits. The example `agent` ships a program in place of runs, so that the
user makes them with `evalgate test`. A suite such as `learn-quiz` is a further suite of the example `learn`.

An example with a folder under `runs/_examples/` ships only inputs, from which the ordinary commands compute its runs
and reviews in a temporary workspace. That folder holds `RUN.answers.jsonl` for each run. It may also hold the run's
`judgements` (a judge's verdicts), `labels` (reviews) and `events` (business outcomes), and a `RUN.ruleset.yaml` if the
run was made under an earlier ruleset. `spot-checks` are labels of which only those are imported that the run's sample
asks for, since each run draws its own. `SUITE.dates.json` gives a suite a history: the days on which each of its
synthetic runs was `made` and `reviewed`.
"""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.decision.audit.period import parse_period
from evalgate.decision.review.queue import SAMPLE
from evalgate.features.judge.importing import import_verdicts
from evalgate.features.judge.judge_run import prepare_judge_run
from evalgate.features.outcomes.importing import import_outcomes
from evalgate.features.review.context import build_review_context
from evalgate.features.review.importing import import_reviews
from evalgate.features.review.open_run import OpenRun, load_open_run
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.features.run.captured import run_captured
from evalgate.features.testing.defaults import suggest_test_command
from evalgate.model.errors import InputError, InputProblem, suggest_known_word
from evalgate.model.json_parser import parse_json
from evalgate.shared.phrases import format_command
from evalgate.shared.progress import Progress, no_progress
from evalgate.store import integrity
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import open_run, read_unverified_header
from evalgate.store.scaffold import EXAMPLES_FOLDER, STARTER_FOLDER, add_files, read_files
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

Files = dict[str, bytes]
"""The content of each file, by its path in a workspace."""

_ANSWERS_SUFFIX = ".answers.jsonl"
_AGENT = "agent"


def build_example(name: str, folder: Path, progress: Progress = no_progress) -> tuple[Files, list[str]]:
    """Return the files of the example `name`, and the commands that the user should try first.

    `folder` is where the caller will put the files. It is checked for clashing runs, and nothing is written in it.
    Raises InputError for an unknown name.
    """
    if name == _AGENT:
        return _build_agent_example(Workspace(folder.resolve()))
    examples = Workspace(EXAMPLES_FOLDER)
    names = [suite for suite in examples.suites() if "-" not in suite]
    if name not in names:
        raise InputError(f"there is no example `{name}`. {suggest_known_word(name, [_AGENT, *names])}")
    files: Files = {}
    commands = []
    for suite in sorted(suite for suite in examples.suites() if suite.partition("-")[0] == name):
        files |= _build_suite(examples, name, suite, folder, progress)
        dates = _read_dates(files, suite)
        if dates:
            last_day = max(days["reviewed"] for days in dates.values()).date()
            commands.append(format_command("audit", suite, "--at", str(parse_period("month", last_day).end)))
            continue
        baseline = f"{suite}-v1"
        commands += [format_command("gate", f"{suite}-v2", "--baseline", baseline), format_command("check", baseline)]
    return files, commands


def _build_suite(examples: Workspace, example: str, suite: str, folder: Path, progress: Progress) -> Files:
    """Return the files of one of an example's suites, with its runs and the example's sources."""
    patterns = (f"cases/{suite}/*", f"cases/{suite}.*", f"rulesets/{suite}.*", f"sources/{example}.*")
    files = read_files(EXAMPLES_FOLDER, *patterns)
    inputs = read_files(examples.runs / "_examples" / suite, "*")
    if not inputs:
        return files | _read_stored_runs(examples, suite)
    files |= {f"inputs/{file}": content for file, content in inputs.items()}
    runs = [file.removesuffix(_ANSWERS_SUFFIX) for file in inputs if file.endswith(_ANSWERS_SUFFIX)]
    _require_free_run_names(folder, runs)
    return files | _compute_runs(suite, files, runs, progress)


def _read_dates(files: Files, suite: str) -> dict[str, dict[str, datetime]]:
    """Return when each of a suite's runs was `made` and `reviewed`, or nothing if the suite has no history."""
    written = parse_json(files.get(f"inputs/{suite}.dates.json", b"{}"))
    return {
        run: {step: datetime.fromisoformat(day).replace(tzinfo=UTC) for step, day in days.items()}
        for run, days in written.items()
    }


def _build_agent_example(workspace: Workspace) -> tuple[Files, list[str]]:
    """Return the synthetic agent's files, and the commands that accept its first version and test its second."""
    templates = read_files(STARTER_FOLDER / _AGENT, "**/*")
    files = {name.removesuffix(".txt"): content for name, content in templates.items()}
    return files, [
        suggest_test_command(workspace, _AGENT),
        format_command("accept"),
        suggest_test_command(workspace, _AGENT, "--python", "shop_agent.py:v2", "--envelope"),
    ]


def _read_stored_runs(examples: Workspace, suite: str) -> Files:
    """Return the files of the suite's shipped runs, with their reviews and the copies of the inputs that they used."""
    patterns = ["runs/.gitattributes", "reviews/.gitattributes"]
    for run in examples.run_names():
        header = read_unverified_header(examples, run)
        if not header or header.suite != suite:
            continue
        patterns += [f"runs/{run}/*", f"reviews/{run}/*"]
        for digest in open_run(examples, run).header.inputs.dump_written_keys().values():
            patterns.append(f"runs/_inputs/{integrity.pinned_path(examples, digest).name}")
    return read_files(EXAMPLES_FOLDER, *patterns)


def _require_free_run_names(folder: Path, runs: list[str]) -> None:
    """Raise if `folder` has any of these runs, so that the user hears of it before the slow work of computing them."""
    workspace = Workspace(folder)
    clashes = [workspace.run_folder(run) for run in runs if run in workspace.run_names()]
    if clashes:
        raise InputError(*(InputProblem("exists already. Use another folder.", display_path(path)) for path in clashes))


def _compute_runs(suite: str, files: Files, runs: list[str], progress: Progress) -> Files:
    """Make the runs and their reviews in a temporary workspace, and return the files that result."""
    with TemporaryDirectory(prefix="evalgate-example-") as temporary_folder:
        root = Path(temporary_folder)
        add_files(root, files)
        steps = [partial(_make_run, root, suite, files, run) for run in runs]
        steps += [partial(_import_evidence, root, files, run) for run in runs]
        for step in progress(steps, "Running the example", len(steps)):
            step()
        return read_files(root, "runs/.gitattributes", "runs/*/*", "reviews/.gitattributes", "reviews/*/*")


def _make_run(root: Path, suite: str, files: Files, run: str) -> None:
    """Make a run of just the cases that have a shipped answer, under the run's own ruleset if it has one."""
    ruleset_path = f"rulesets/{suite}.yaml"
    answers_path = f"inputs/{run}{_ANSWERS_SUFFIX}"
    case_ids = [parse_json(line)["case"] for line in files[answers_path].splitlines()]
    current_ruleset = files[ruleset_path]
    run_ruleset = files.get(f"inputs/{run}.ruleset.yaml", current_ruleset)
    write_file(root / ruleset_path, [run_ruleset])
    made = _read_dates(files, suite).get(run, {}).get("made")
    outputs = root / answers_path
    run_captured(suite, name=run, outputs=outputs, synthetic=True, cases=case_ids, created=made, workspace=root)
    write_file(root / ruleset_path, [current_ruleset])


def _import_evidence(root: Path, files: Files, run: str) -> None:
    """Import whichever of judge verdicts, reviews and outcome events are shipped for the run.

    The run is opened only once, because opening a run that was made under an earlier ruleset checks it all again.
    """
    judgements_path = f"inputs/{run}.judgements.jsonl"
    labels_path = f"inputs/{run}.labels.jsonl"
    events_path = f"inputs/{run}.events.jsonl"
    spot_checks_path = f"inputs/{run}.spot-checks.jsonl"
    opened = load_open_run(run, workspace=root)
    dates = _read_dates(files, opened.run.header.suite)
    if run in dates:
        opened = replace(opened, now=dates[run]["reviewed"])
    if judgements_path in files:
        import_verdicts(prepare_judge_run(opened), root / judgements_path)
        # The reviews are imported in the light of the verdicts that were just stored.
        evidence = load_suite_evidence(opened.workspace, opened.run.header.suite).log
        context = build_review_context(opened.run, opened.ruleset, evidence, opened.context.day)
        opened = replace(opened, context=context)
    if labels_path in files:
        import_reviews(opened, root / labels_path)
    if spot_checks_path in files:
        _import_spot_checks(opened, files[spot_checks_path])
    if events_path in files:
        import_outcomes(run, root / events_path, workspace=root)


def _import_spot_checks(opened: OpenRun, labels: bytes) -> None:
    """Import those of the labels whose items the run's sample drew."""
    drawn = []
    for line in labels.splitlines(keepends=True):
        label = parse_json(line)
        if SAMPLE in opened.review_state.reasons.get((label["case"], label["criterion"]), ()):
            drawn.append(line)
    path = opened.workspace.root / "drawn.jsonl"
    write_file(path, drawn)
    import_reviews(opened, path)
