"""Implements `incident open`, which records a bad answer that reached real work and adds a regression case for it.

The user names the run of the version that gave the answer, and then one of its cases, a YAML file with the input and
the answer, or both. The record keeps a replay of what each layer of grading had said about that case. An `Entry` is
data read from the file, which knows its line for error messages.
"""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalgate.checks import catalog
from evalgate.checks.claims import WrongShapeError
from evalgate.checks.engine import Engine
from evalgate.checks.library.output_rendered import Rendered
from evalgate.decision.failures import incidents
from evalgate.features.incidents.incident_replay import replay_case
from evalgate.features.incidents.incidents import load_all_incidents, show_incident
from evalgate.features.incidents.options import clean_text_options
from evalgate.features.incidents.views.incidents import IncidentView
from evalgate.features.review.open_run import OpenRun
from evalgate.model.case import Case
from evalgate.model.causes import Incident, regression_case_id_for
from evalgate.model.errors import InputError, InputProblem, suggest_known_word
from evalgate.model.output import Output
from evalgate.model.result import Status
from evalgate.model.transcript import summarize_answer
from evalgate.model.values import to_plain_json
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import engine_for, reference_to_run
from evalgate.shared.loading import Suite, combine_problems, load_suite
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.incident_files import add_regression_case, read_incident
from evalgate.store.runs import StoredRun, read_case
from evalgate.store.workspace import Workspace

_VALID_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")  # Such as "refund-promise".
_QUESTION_KEYS = ("input", "tenant", "scope")
"""These keys of the file identify the run's case that asks the same."""
_COPIED_OUTPUT_FIELDS = {"output", "rendered", "retrieved", "tool_calls", "latency_ms", "cost", "meta"}
_COPIED_CONVERSATION_FIELDS = ("messages", "calls_hidden", "state")


def open_incident(
    opened: OpenRun, name: str, case_id: str | None, file: Path | None, owner: str, reason: str
) -> IncidentView:
    """Store an incident, add its regression case to the suite, and return the incident's view.

    `opened` is the run of the version that gave the bad answer. Opening a name again corrects that incident, and
    reopens it. Raises InputError if no case is given, or the run lacks it.
    """
    options = clean_text_options(owner=owner, reason=reason)
    suite = load_suite(opened.workspace, opened.run.header.suite)
    name = _validate_name(opened, name)
    if case_id is None and not file:
        raise InputError("name the CASE of the run that went wrong, or give its `input` and `output` with --file.")
    run_cases = opened.results.cases
    if case_id is not None and case_id not in run_cases:
        raise InputError(
            f"the run `{opened.run.header.name}` has no case `{case_id}`. {suggest_known_word(case_id, run_cases)}"
        )
    if file:
        case_entry, answer_entry = read_incident(file)
    else:
        case_entry = answer_entry = Entry({}, opened.run.folder, 1)

    original_case, run_outputs = _find_original_case(opened.run, case_id, case_entry)
    original_id = original_case.id if original_case else None
    regression_case = _build_regression_case(name, original_case, case_entry, suite)
    bad_outputs = _collect_bad_outputs(regression_case.id, answer_entry, run_outputs)
    engine = engine_for(opened.run, suite.ruleset)
    answer_was_tested = any(_was_tested(output, run_outputs, regression_case, engine) for output in bad_outputs)
    replay = replay_case(opened, original_id, answer_was_tested)
    superseded = tuple(
        earlier.id for earlier in incidents.current_incidents(opened.context.log) if earlier.name == name
    )
    record = Incident(
        format=FORMAT,
        suite=suite.name,
        at=opened.now,
        kind="incident",
        name=name,
        run=reference_to_run(opened.run),
        case=original_id,
        input=regression_case.input,
        outputs=bad_outputs,
        pasted=not answer_was_tested,
        owner=options["owner"],
        reason=options["reason"],
        replay=replay.reports,
        gap=replay.gap,
        why=replay.explanation,
        supersedes=superseded,
    )

    notices = []
    if superseded:
        notices.append("This supersedes the earlier record of the incident, and any closing or withdrawal of it.")
    notices.append(_save_regression_case(opened.workspace, suite, regression_case))
    opened.store([record])
    return replace(show_incident(name, workspace=opened.workspace.root), notices=notices)


def _was_tested(bad_output: Output, run_outputs: list[Output], case: Case, engine: Engine) -> bool:
    """Return whether the run has the bad answer. If the interface spoilt it, the run must have shown the same text."""
    answer = summarize_answer(case, bad_output)
    same_answers = [output for output in run_outputs if summarize_answer(case, output) == answer]
    if same_answers and _is_spoilt_by_interface(bad_output, case, engine):
        return any(output.list_renderings() == bad_output.list_renderings() for output in same_answers)
    return bool(same_answers)


def _is_spoilt_by_interface(output: Output, case: Case, engine: Engine) -> bool:
    if not output.list_renderings():
        return False
    with suppress(WrongShapeError):  # Such an answer has no text to compare.
        for answer in engine.read_every_answer(case, output):
            if any(observation.status is Status.FAIL for observation in Rendered().inspect(answer)):
                return True
    return False


def _validate_name(opened: OpenRun, typed_name: str) -> str:
    """Return the name in lower case. Raise if it is malformed, or belongs to an incident of another suite."""
    name = typed_name.strip().lower()
    if not _VALID_NAME.fullmatch(name):
        raise InputError(
            f"`{typed_name}` is not a valid name for an incident. Use up to 64 of a-z, 0-9, `.`, `_` and `-`."
        )
    for other, _ in load_all_incidents(opened.workspace):
        if other.name == name and other.suite != opened.run.header.suite:
            raise InputError(f"`{name}` is an incident of the suite `{other.suite}`. Use another NAME.")
    return name


def _find_original_case(run: StoredRun, case_id: str | None, case_entry: Entry) -> tuple[Case | None, list[Output]]:
    """Return the run's case that the bad answer was for, if there is one, and its outputs that are not errors.

    That is the case that was named, or else the only one that matches the file's input, tenant and scope.
    """
    question = {key: case_entry.value[key] for key in _QUESTION_KEYS if key in case_entry.value}
    try:
        question = to_plain_json(question)
    except ValueError as error:
        raise InputError(case_entry.error_at(str(error))) from None

    def is_match(case: Case) -> bool:
        if case_id is not None:
            return case.id == case_id
        return "input" in question and _asks(case, question)

    matches = [(case, outputs) for case, _, outputs in run.cases_with_outputs() if is_match(case)]
    if not matches:
        return None, []
    case, outputs = matches[0]
    if not _asks(case, question):
        message = f"asks a different question from `{case_id}`. Leave out CASE, or its {', '.join(question)}."
        raise InputError(case_entry.error_at(message))
    if len(matches) > 1:
        other_case, _ = matches[1]
        raise InputError(case_entry.error_at(f"`{case.id}` and `{other_case.id}` both ask this. Name one as CASE."))
    return case, [output for output in outputs if not output.error]


def _asks(case: Case, question: dict[str, Any]) -> bool:
    """Return whether the case has the same value for each key of the question, apart from spacing."""
    return all(_collapse_spaces(getattr(case, key)) == _collapse_spaces(value) for key, value in question.items())


def _collapse_spaces(value: object) -> object:
    return " ".join(value.split()) if isinstance(value, str) else value


def _build_regression_case(name: str, original_case: Case | None, case_entry: Entry, suite: Suite) -> Case:
    """Return the regression case: the file's keys laid over those of the run's case, whose checks they add to."""
    case_id = regression_case_id_for(name)
    errors: list[InputProblem] = []
    if "id" in case_entry.value:
        errors.append(case_entry.error_at(f"is always `{case_id}`. Remove it.", "id"))
    values = case_entry.value | {"id": case_id}
    if original_case:
        written = original_case.dump_written_keys()
        values |= {key: written[key] for key in ("input", "turns", "simulated_user") if key in written}
    from_file = replace(case_entry, value=values).validate_as(Case, errors, catalog.validate_options)
    if not from_file or errors:
        raise combine_problems(errors)

    original_fields = original_case.dump_written_keys() if original_case else {}
    case = Case.model_validate(_merge_case_fields(original_fields, from_file.dump_written_keys()))
    known_source_ids = {source.id for source in suite.sources}
    for passage in case.sources:
        if passage.text is None and passage.id not in known_source_ids:
            raise InputError(
                f"no source has the id `{passage.id}`. Add it under sources/, or give `sources` with --file."
            )
    return case


def _merge_case_fields(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Lay new fields over old ones. Checks are added to the old ones, and `expect`, `slices` and `meta` are merged."""
    merged = old | new
    if "checks" in old and "checks" in new:
        merged["checks"] = old["checks"] + new["checks"]
    for key in ("expect", "slices", "meta"):
        if key in old and key in new:
            merged[key] = old[key] | new[key]
    return merged


def _copy_output(output: Output, case_id: str) -> Output:
    """Return what the system answered, as an output of another case."""
    written = output.dump_written_keys()
    fields = {key: written[key] for key in _COPIED_CONVERSATION_FIELDS if key in written}
    if output.messages is None:
        fields |= output.model_dump(include=_COPIED_OUTPUT_FIELDS)
    else:  # Defaults that follow from the messages must stay defaults.
        fields |= {key: written[key] for key in _COPIED_OUTPUT_FIELDS if key in written}
    return Output.model_validate(fields | {"case": case_id})


def _collect_bad_outputs(case_id: str, answer_entry: Entry, run_outputs: list[Output]) -> tuple[Output, ...]:
    """Return the bad answer from the file, or else the run's own answers, as outputs of the regression case."""
    if not answer_entry.value and run_outputs:
        return tuple(_copy_output(output, case_id) for output in run_outputs)
    if answer_entry.value.keys() == {"rendered"} and run_outputs:  # The run's answer, as the user saw it.
        written = _copy_output(run_outputs[0], case_id).dump_written_keys()
        answer_entry = replace(answer_entry, value=written | answer_entry.value)
    if not answer_entry.value.keys() & {"output", "messages"}:
        raise InputError("the bad answer is missing. Give it as `output` in the file of --file.")
    errors: list[InputProblem] = []
    pasted = replace(answer_entry, value=answer_entry.value | {"case": case_id}).validate_as(Output, errors)
    if not pasted:
        raise combine_problems(errors)
    if pasted.output is None and not pasted.messages:
        raise InputError(
            answer_entry.error_at('is empty. Paste the bad answer, or write "" if it was blank.', "output")
        )
    return (pasted,)


def _save_regression_case(workspace: Workspace, suite: Suite, case: Case) -> str:
    """Write the case to a new file unless the suite has it already, and return a notice that says which."""
    if case.id not in suite.cases:
        path = add_regression_case(workspace, suite.name, case)
        return f"Its regression case is in {display_path(path)}."
    if read_case(suite.cases[case.id]).input != case.input:
        raise InputError(f"the suite has a case `{case.id}` with another input. Remove it, or use another NAME.")
    return f"The suite has the case {case.id} already, and it was left as it is."
