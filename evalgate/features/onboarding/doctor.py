"""Runs `evalgate doctor`: validates the workspace, and asks each system under test one case.

It finds set-up problems before a whole run is paid for, and writes nothing. A system is given as a kind ("system" for a
system file, "command" or "python") and a target (the file, the command line or the function).
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.checks.lookup import SourceLookup
from evalgate.features.onboarding.validate import validate_workspace
from evalgate.features.onboarding.views import Diagnosis, DoctorView
from evalgate.features.run.connecting import AdapterKind, Connection
from evalgate.features.run.conversing import Trial, TrialCaller
from evalgate.features.run.user_player import UserPlayer, open_user_player
from evalgate.features.testing.defaults import list_default_system_files, suggest_test_command
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError
from evalgate.model.expected_values import CALLS_CHECK, STATE_CHECK
from evalgate.model.output import RENDERED_CHECK, Output
from evalgate.model.redaction import Redactor
from evalgate.model.ruleset import OUTPUT, AnswerFormat, Ruleset
from evalgate.model.transcript import read_transcript
from evalgate.model.verdict import format_count
from evalgate.shared.loading import Suite, load_suite
from evalgate.store.drafts import list_unfinished_runs
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import read_case
from evalgate.store.system_files import list_system_files
from evalgate.store.workspace import Workspace
from evalgate.systems.base import FatalError, System
from evalgate.systems.calling import Caller

_FALLBACK_CASE = canonical.to_line({"id": "doctor", "input": "What can you do?"})
_FALLBACK_SUITE = Suite("SUITE", {"doctor": _FALLBACK_CASE}, [], Ruleset())
"""Used when no suite can be read, so that the systems' problems are reported along with the workspace's."""
_ANSWER_EXCERPT_LENGTH = 160


def run_doctor(
    systems: Sequence[tuple[AdapterKind, str]] = (),
    *,
    suite: str | None = None,
    envelope: bool = False,
    timeout: float = 120,
    interpreter: str | None = None,
    workspace: Path | str = ".",
) -> DoctorView:
    """Return a diagnosis of the workspace and of each system, which is asked one case of `suite`.

    Without `systems`, call those that the workspace's system files describe. `envelope` says that a command or function
    replies with a whole output record, and not just with the answer.
    """
    opened = Workspace.find(workspace)
    test_suite = _load_suite_or_fallback(opened, suite)
    systems = systems or [("system", display_path(path)) for path in list_system_files(opened)]
    connections = [
        Connection(kind, target, envelope and kind != "system", timeout, interpreter=interpreter)
        for kind, target in systems
    ]
    diagnoses = [_diagnose_workspace(opened)]
    diagnoses += [_diagnose_system(opened, connection, test_suite) for connection in connections]
    ok = all(diagnosis.ok for diagnosis in diagnoses)
    if not connections:
        advice = "No system was called. Describe one in system.yaml, or give --system, --command or --python."
        return DoctorView(ok, diagnoses, notices=[advice], next=[])
    next_commands = [_suggest_command(opened, test_suite, connections[0])] if ok else []
    return DoctorView(ok, diagnoses, notices=[], next=next_commands)


def _load_suite_or_fallback(workspace: Workspace, name: str | None) -> Suite:
    """Return the named suite, or else the first by name. If it cannot be read, return the fallback suite."""
    if name:
        workspace.case_files(name)  # Raises if there is no such suite.
    try:
        return load_suite(workspace, name or min(workspace.suites(), default=""))
    except InputError:
        return _FALLBACK_SUITE


def _suggest_command(workspace: Workspace, suite: Suite, connection: Connection) -> str:
    """Return the command that tests the whole suite against this system."""
    default_files = list_default_system_files(workspace)
    if connection.kind == "system" and default_files == [Path(connection.target).resolve()]:
        return suggest_test_command(workspace, suite.name)
    options = [f"--{connection.kind}", _redact_target(connection)]
    if connection.envelope:
        options.append("--envelope")
    if connection.kind == "python" and connection.interpreter:
        options += ["--interpreter", connection.interpreter]
    return suggest_test_command(workspace, suite.name, *options)


def _redact_target(connection: Connection) -> str:
    """Return the system's file, command line or function, with any secret in it masked."""
    return Redactor(os.environ, connection.target).redact_message(connection.target)


def _diagnose_workspace(workspace: Workspace) -> Diagnosis:
    """Validate the workspace's files, and warn about unfinished runs."""
    run_warnings = [
        f"The run {name} is unfinished. Repeat its command with --resume." for name in list_unfinished_runs(workspace)
    ]
    try:
        view = validate_workspace(workspace=workspace.root)
    except InputError as error:
        return Diagnosis(
            "workspace", ok=False, details=[str(problem) for problem in error.faults], warnings=run_warnings
        )
    suites = ", ".join(f"{suite} ({format_count(cases, 'case')})" for suite, cases in view.suites.items())
    contents = f"{suites}; {format_count(view.sources, 'source')}"
    return Diagnosis("workspace", ok=True, details=[contents], warnings=[*map(str, view.warnings), *run_warnings])


def _diagnose_system(workspace: Workspace, connection: Connection, suite: Suite) -> Diagnosis:
    """Diagnose one system, even if it cannot be configured or started."""
    subject = _redact_target(connection)
    try:
        one_case = _choose_case(suite)
        with open_user_player(workspace, one_case, connection.timeout, retries=0) as player:
            return _ask_case(subject, connection.build_system(workspace), one_case, player)
    except InputError as error:
        return Diagnosis(subject, ok=False, details=[str(problem) for problem in error.faults])
    except FatalError as error:
        return Diagnosis(subject, ok=False, details=[str(error)])


def _choose_case(suite: Suite) -> Suite:
    """Return the suite with one case: a conversation, which tries more of the set-up, or else the first."""
    for key in ("simulated_user", "turns", "history"):
        for case_id, line in suite.cases.items():
            if f'"{key}"'.encode() in line and getattr(read_case(line), key):
                return replace(suite, cases={case_id: line})
    return replace(suite, cases=dict([next(iter(suite.cases.items()))]))


def _ask_case(subject: str, system: System, suite: Suite, player: UserPlayer | None) -> Diagnosis:
    """Make one trial of the suite's one case, with no retry, and diagnose the reply."""
    [line] = suite.cases.values()
    case = read_case(line)
    today = datetime.now(UTC).date()
    description = system.description
    redactor = Redactor(os.environ, description.command, description.secrets + (player.secrets if player else ()))
    caller = Caller(system, redactor, retries=0, calls_per_minute=None)
    with closing(system):
        system.open()
        output = TrialCaller(caller, suite.registry, today, player).get_output(Trial(line))
    if output.error:
        return Diagnosis(subject, ok=False, details=[f"The test call for the case {case.id} failed: {output.error}"])
    format_errors = _find_format_errors(case, output, suite, today)
    return Diagnosis(
        subject,
        ok=not format_errors,
        details=[f"{case.id}: {_shorten_answer(output)}", _summarize_call(case, output), *format_errors],
        warnings=list(_find_output_warnings(case, output, suite)),
    )


def _shorten_answer(output: Output) -> str:
    """Return the start of the answer, on one line."""
    text = output.output if isinstance(output.output, str) else canonical.to_text(output.output)
    text = " ".join(text.split())
    if len(text) > _ANSWER_EXCERPT_LENGTH:
        return text[:_ANSWER_EXCERPT_LENGTH] + "…"
    return text


def _summarize_call(case: Case, output: Output) -> str:
    """Return the trial's turns, latency, retrieved passages, tool calls and cost, on one line."""
    facts = [
        f"{output.latency_ms or 0:.0f} ms",
        "no passages" if output.retrieved is None else format_count(len(output.retrieved), "passage"),
        "tool calls not visible" if output.tool_calls is None else format_count(len(output.tool_calls), "tool call"),
    ]
    if output.find_first_token_ms() is not None:
        facts.insert(1, f"first token after {output.find_first_token_ms():.0f} ms")
    turn_count = read_transcript(case, output).turn_count
    if turn_count > 1:
        facts.insert(0, format_count(turn_count, "turn"))
    if output.cost is not None:
        facts.append(f"cost {output.cost:g}")
    return ", ".join(facts)


def _find_format_errors(case: Case, output: Output, suite: Suite, day: date) -> list[str]:
    """Return the reasons why the answer cannot be read. Whether it is right is for a run to say."""
    findings = Engine(suite.ruleset, suite.registry, day).check_case(case, [output]).trials[0].findings
    remedy = "Check what the system returns, and `answer.format` in the ruleset."
    return [f"{finding.message.rstrip('.')}. {remedy}" for finding in findings if finding.criterion == OUTPUT]


def _find_output_warnings(case: Case, output: Output, suite: Suite) -> Iterator[str]:
    """Yield a warning for each thing that the suite's checks need and the system's output does not give them."""
    rules = list(case.all_checks)
    for criterion in suite.ruleset.criteria.values():
        rules += criterion.checks
    names = dict.fromkeys(name for rule in rules for name in rule)
    for name in names:
        if output.tool_calls is None and (name.startswith("tool.") or name == CALLS_CHECK):
            yield (
                f"`{name}` cannot be checked, because the reply lists no tool calls. "
                "Report `tool_calls`, with --envelope or a path in the system's file."
            )
    if output.state is None and STATE_CHECK in names:
        yield (
            f"`{STATE_CHECK}` cannot be checked without the end state. "
            "Report `state`, with --envelope or a path in the system's file."
        )
    if output.rendered is None and RENDERED_CHECK in names:
        yield (
            f"`{RENDERED_CHECK}` cannot be checked without the text that the user saw. "
            "Report `rendered`, with --envelope or a path in the system's file."
        )

    if isinstance(output.output, dict | list) and suite.ruleset.answer.format is AnswerFormat.TEXT:
        yield "The answer is JSON, and the ruleset reads text. Point `output` at the text, or set `answer.format`."

    sources = SourceLookup(suite.registry, case, output.retrieved, case.as_of or date.today())
    if not all(map(sources.find_retrieved, range(1, len(sources.chunks) + 1))):
        yield (
            "A retrieved passage has no `text`, and is not listed under sources/. "
            "Map its keys, as in `docs[].{id: name, text: body}`."
        )
