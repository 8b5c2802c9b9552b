"""Opens an incident: replays it, and adds its regression case to the suite."""

import re
from dataclasses import replace
from pathlib import Path

from evalgate.checks import catalog
from evalgate.decision.failures import incidents
from evalgate.features.incidents.causes import filled
from evalgate.features.incidents.incident_replay import replay
from evalgate.features.incidents.incidents import all_incidents, show_incident
from evalgate.features.incidents.views import IncidentView
from evalgate.features.review.open_run import OpenRun
from evalgate.model.case import Case
from evalgate.model.causes import Incident, regression_id
from evalgate.model.errors import Fault, InputError, suggest
from evalgate.model.output import Output
from evalgate.model.values import plain
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import reference
from evalgate.shared.loading import Suite, load_suite, refused
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.incident_files import add_case, read_incident
from evalgate.store.runs import read_case

_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")


def open_incident(
    desk: OpenRun, name: str, case: str | None, file: Path | None, owner: str, reason: str
) -> IncidentView:
    """`desk` is the run of the version that gave the answer. Opening a name again corrects it, and reopens it."""
    told, suite = filled(owner=owner, reason=reason), load_suite(desk.workspace, desk.run.header.suite)
    name = _vetted(desk, name)
    if case is None and not file:
        raise InputError("name the CASE of the run that went wrong, or give its `input` and `output` with --file.")
    if case is not None and case not in desk.standing.cases:
        raise InputError(f"the run `{desk.run.header.name}` has no case `{case}`. {suggest(case, desk.standing.cases)}")
    keys, answer = read_incident(file) if file else (Entry({}, desk.run.folder, 1),) * 2
    origin, stored = _origin(desk, case, keys)
    regression = _regression(name, origin, keys, suite)
    outputs = _bad_answers(regression.id, answer, stored)
    tested = any(one.output == other.output for one in outputs for other in stored)
    layers, gap, why = replay(desk, origin.id if origin else None, tested)
    earlier = tuple(one.id for one in incidents.current(desk.hearing.ledger) if one.name == name)
    record = Incident(
        format=FORMAT,
        suite=suite.name,
        at=desk.now,
        kind="incident",
        name=name,
        run=reference(desk.run),
        case=origin.id if origin else None,
        input=regression.input,
        outputs=outputs,
        pasted=not tested,
        owner=told["owner"],
        reason=told["reason"],
        replay=tuple(layers),
        gap=gap,
        why=why,
        supersedes=earlier,
    )
    notices = ["This supersedes the earlier record of the incident, and any closing of it."] * bool(earlier)
    if regression.id not in suite.cases:
        notices.append(f"Its regression case is in {shown(add_case(desk.workspace, suite.name, regression))}.")
    elif read_case(suite.cases[regression.id]).input == regression.input:
        notices.append(f"The suite has the case {regression.id} already, and it was left as it is.")
    else:
        raise InputError(f"the suite has a case `{regression.id}` with another input. Remove it, or use another NAME.")
    desk.store([record])
    return replace(show_incident(name, workspace=desk.workspace.root), notices=notices)


def _vetted(desk: OpenRun, typed: str) -> str:
    if not _NAME.fullmatch(name := typed.strip().lower()):
        raise InputError(f"`{typed}` cannot name an incident. Use up to 64 of a-z, 0-9, `.`, `_` and `-`.")
    for other, _ in all_incidents(desk.workspace):
        if other.name == name and other.suite != desk.run.header.suite:
            raise InputError(f"`{name}` is an incident of the suite `{other.suite}`. Use another NAME.")
    return name


def _origin(desk: OpenRun, case: str | None, keys: Entry) -> tuple[Case | None, list[Output]]:
    """The case that was named, or else the only one that has the file's input and agrees with its tenant and scope."""
    asked = {key: keys.value[key] for key in ("input", "tenant", "scope") if key in keys.value}
    try:
        asked = plain(asked)
    except ValueError as error:
        raise InputError(keys.fault(str(error))) from None

    def fits(one: Case) -> bool:
        return all(_bare(getattr(one, key)) == _bare(value) for key, value in asked.items())

    answered = desk.run.answered()
    if case is None:
        found = [(one, outputs) for one, _, outputs in answered if "input" in asked and fits(one)]
    elif not fits((found := [(one, outputs) for one, _, outputs in answered if one.id == case])[0][0]):
        raise InputError(keys.fault(f"asks something else than `{case}`. Leave out CASE, or its {', '.join(asked)}."))
    if len(found) > 1:
        raise InputError(keys.fault(f"`{found[0][0].id}` and `{found[1][0].id}` both ask this. Name one as CASE."))
    return (found[0][0], [output for output in found[0][1] if not output.error]) if found else (None, [])


def _bare(value: object) -> object:
    return " ".join(value.split()) if isinstance(value, str) else value


def _regression(name: str, origin: Case | None, keys: Entry, suite: Suite) -> Case:
    """The file's keys over those of the run's case. Its checks add to that case's own."""
    faults: list[Fault] = []
    if "id" in keys.value:
        faults.append(keys.fault(f"is always `{regression_id(name)}`. Remove it.", "id"))
    known = {"id": regression_id(name)} | ({"input": origin.input} if origin else {})
    if not (given := replace(keys, value=keys.value | known).to(Case, faults, catalog.vet)) or faults:
        raise refused(faults)
    old, new = origin.written() if origin else {}, given.written()
    joined = {key: old[key] + new[key] for key in {"checks"} & old.keys() & new.keys()}
    joined |= {key: old[key] | new[key] for key in {"expect", "slices", "meta"} & old.keys() & new.keys()}
    case = Case.model_validate(old | new | joined)
    if gone := [p.id for p in case.sources if p.text is None and p.id not in {source.id for source in suite.sources}]:
        raise InputError(f"no source has the id `{gone[0]}`. Add it under sources/, or give `sources` with --file.")
    return case


def _bad_answers(case: str, answer: Entry, stored: list[Output]) -> tuple[Output, ...]:
    if "output" not in answer.value and (answer.value or not stored):
        raise InputError("the bad answer is missing. Give it as `output` in the file of --file.")
    if not answer.value:
        kept = {"output", "retrieved", "tool_calls", "latency_ms", "cost", "meta"}
        return tuple(Output.model_validate(o.model_dump(include=kept) | {"case": case}) for o in stored)
    faults: list[Fault] = []
    if not (output := replace(answer, value=answer.value | {"case": case}).to(Output, faults)):
        raise refused(faults)
    if output.output is None:
        raise InputError(answer.fault('is empty. Paste the bad answer, or write "" if it was blank.', "output"))
    return (output,)
