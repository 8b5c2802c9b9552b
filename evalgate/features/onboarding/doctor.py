"""Checks the workspace, and each system with one call. Nothing is written."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.features.onboarding.validate import validate
from evalgate.features.onboarding.views import DoctorView, Examination
from evalgate.features.run.connecting import Connection, Kind
from evalgate.features.run.live import request_for
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError
from evalgate.model.output import Output
from evalgate.model.redaction import Redactor
from evalgate.model.ruleset import OUTPUT, AnswerFormat, Ruleset
from evalgate.model.verdict import quantity
from evalgate.shared import phrases
from evalgate.shared.loading import Suite, load_suite
from evalgate.store.drafts import unfinished
from evalgate.store.formats.entry import shown
from evalgate.store.runs import read_case
from evalgate.store.system_files import system_files
from evalgate.store.workspace import Workspace
from evalgate.systems.base import FatalError, System
from evalgate.systems.calling import Call, Caller

_STAND_IN = Suite("SUITE", {"doctor": canonical.line({"id": "doctor", "input": "What can you do?"})}, [], Ruleset())
"""Serves where no suite can be read, so that one visit finds the faults of the systems too."""
_EXCERPT = 160


def doctor(
    systems: Sequence[tuple[Kind, str]] = (),
    *,
    suite: str | None = None,
    envelope: bool = False,
    timeout: float = 120,
    workspace: Path | str = ".",
) -> DoctorView:
    """Without `systems`, it calls those that the workspace describes. Each is asked the suite's first case."""
    place = Workspace.find(workspace)
    asked = _suite(place, suite)
    systems = systems or [("system", shown(path)) for path in system_files(place)]
    examined = [_workspace(place)]
    for kind, target in systems:
        subject = Redactor(os.environ, target).message(target)
        try:
            system = Connection(kind, target, envelope and kind != "system", timeout).system(place)
            examined.append(_system(subject, system, asked))
        except InputError as error:
            examined.append(Examination(subject, False, [str(fault) for fault in error.faults]))
        except FatalError as error:
            examined.append(Examination(subject, False, [str(error)]))
    ok = all(examination.ok for examination in examined)
    if not systems:
        advice = "No system was called. Describe one in system.yaml, or give --system, --command or --python."
        return DoctorView(ok, examined, [advice], [])
    kind, taken = systems[0][0], place.run_names()
    name = next(f"v{n}" for n in count(1) if f"v{n}" not in taken)
    options = [f"--{kind}", examined[1].subject, "--envelope" * (envelope and kind != "system")]
    return DoctorView(ok, examined, [], [phrases.command("run", asked.name, "--name", name, *options)] * ok)


def _suite(workspace: Workspace, name: str | None) -> Suite:
    if name:
        workspace.case_files(name)
    try:
        return load_suite(workspace, name or min(workspace.suites(), default=""))
    except InputError:
        return _STAND_IN


def _workspace(workspace: Workspace) -> Examination:
    left = [f"The run {name} is unfinished. Repeat its command with --resume." for name in unfinished(workspace)]
    try:
        view = validate(workspace=workspace.root)
    except InputError as error:
        return Examination("workspace", False, [str(fault) for fault in error.faults], left)
    suites = ", ".join(f"{suite} ({quantity(cases, 'case')})" for suite, cases in view.suites.items())
    seen = f"{suites}; {quantity(view.sources, 'source')}"
    return Examination("workspace", True, [seen], [*map(str, view.warnings), *left])


def _system(subject: str, system: System, suite: Suite) -> Examination:
    case, day, told = read_case(next(iter(suite.cases.values()))), datetime.now(UTC).date(), system.description
    caller = Caller(system, Redactor(os.environ, told.command, told.secrets), retries=0, rate=None)
    with closing(system):
        system.open()
        output = caller.answer(Call(request_for(case, suite.registry, day)))
    if output.error:
        return Examination(subject, False, [output.error])
    text = " ".join((output.output if isinstance(output.output, str) else canonical.text(output.output)).split())
    facts = [
        f"{output.latency_ms or 0:.0f} ms",
        "no passages" if output.retrieved is None else quantity(len(output.retrieved), "passage"),
        "tool calls not visible" if output.tool_calls is None else quantity(len(output.tool_calls), "tool call"),
        *([] if output.cost is None else [f"cost {output.cost:g}"]),
    ]
    seen = [f"{case.id}: {text[:_EXCERPT]}{'…' * (len(text) > _EXCERPT)}", ", ".join(facts)]
    unreadable = _unreadable(case, output, suite, day)
    return Examination(subject, not unreadable, seen + unreadable, list(_doubts(case, output, suite)))


def _unreadable(case: Case, output: Output, suite: Suite, day: date) -> list[str]:
    """Whether the answer is right is for a run to say. This is only about its form."""
    findings = Engine(suite.ruleset, suite.registry, day).result(case, [output]).trials[0].findings
    remedy = "Check what the system returns, and `answer.format` in the ruleset."
    return [f"{finding.message.rstrip('.')}. {remedy}" for finding in findings if finding.criterion == OUTPUT]


def _doubts(case: Case, output: Output, suite: Suite) -> Iterator[str]:
    rules = [*case.checks, *(rule for criterion in suite.ruleset.criteria.values() for rule in criterion.checks)]
    if output.tool_calls is None and any("tool.allowed" in rule for rule in rules):
        yield "`tool.allowed` will be UNKNOWN. Report `tool_calls`, with --envelope or a path in the system's file."
    if isinstance(output.output, dict | list) and suite.ruleset.answer.format is AnswerFormat.TEXT:
        yield "The answer is JSON, and the ruleset reads text. Point `output` at the text, or set `answer.format`."
    known = {passage.id for passage in case.sources}
    if any(p.text is None and p.id not in suite.registry and p.id not in known for p in output.retrieved or ()):
        yield "A passage has no `text`, and is in no registry. Map its keys, as in `docs[].{id: name, text: body}`."
