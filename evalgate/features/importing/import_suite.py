"""Works out which files must be written to add imported cases to a workspace's suite, without writing them.

A suite may be imported again as the other tool's tests change. Only a file that an import wrote, and that nobody has
edited since, is ever replaced.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from evalgate.checks import catalog
from evalgate.features.importing.batch import FINGERPRINT_KEY, ImportBatch
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.rubrics import RUBRIC_CHECK
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import format_count
from evalgate.shared.loading import Suite, combine_problems
from evalgate.shared.phrases import list_some
from evalgate.store import imported_cases
from evalgate.store.definitions import DefinitionReader
from evalgate.store.formats.case_writing import render_yaml
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace

_RULESET_HEAD = """\
# Each imported case has its own checks, whose severity is major.
# Add criteria here for what every answer must get right.
version: "1"

"""
_RUBRIC_CRITERION = {
    "severity": "major",
    "checks": [RUBRIC_CHECK],
    "undecided": "judge",
    "rubric": "The answer meets the case's own rubric.",
}
_JUDGE_HINT = """
# Until a judge is named here and has qualified, a person decides each rubric in `evalgate review`.
# judge: {name: j1, model: NAME, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY}
"""
_MAX_CASES_NAMED = 3


@dataclass(frozen=True)
class SuitePlan:
    """The files that an import is about to write, and their effect."""

    suite: Suite
    """The suite as it will be once the files are written."""
    files: dict[Path, bytes]
    notices: list[str]
    """Sentences that tell the user what changes."""


def require_valid_suite_name(name: str) -> None:
    """Raise unless `name` is safe as the name of a suite, and so of its files."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InputError(f"`{name}` is not a valid name for a suite. Use up to 64 letters, digits, `.`, `_` and `-`.")


def plan_suite(workspace: Workspace, name: str, batch: ImportBatch) -> SuitePlan:
    """Merge the batch's new and changed cases into the suite `name`, which is created if it does not exist.

    Existing cases that the batch lacks are kept. Raise if the merge would replace a file that people may have edited.
    """
    reader = DefinitionReader(workspace, catalog.validate_options, [])
    files: dict[Path, bytes] = {}
    rubric_count = sum(has_rubric(case) for case in batch.cases.values())
    if any(path.stem == name for path in workspace.ruleset_files()):
        ruleset = reader.read_ruleset(workspace.ruleset_file(name))
    else:
        criteria = {"rubric": _RUBRIC_CRITERION} if rubric_count else {}
        ruleset = Ruleset.model_validate({"version": "1", "criteria": criteria})
        text = _RULESET_HEAD + render_yaml({"criteria": criteria}) + (_JUDGE_HINT if rubric_count else "")
        files[workspace.root / "rulesets" / f"{name}.yaml"] = text.encode()
    sources = reader.read_sources()
    source_ids = None if sources is None else {source.id for source in sources}
    existing_files = workspace.suites().get(name, [])
    cases = dict(sorted(reader.read_cases(name, source_ids).items())) if existing_files else {}
    if reader.errors or ruleset is None or sources is None:
        raise combine_problems(reader.errors)

    notices = [_describe_rubrics(rubric_count, ruleset)] if rubric_count else []
    ids_not_in_batch = sorted(cases.keys() - batch.cases.keys())
    if ids_not_in_batch:
        names = list_some(ids_not_in_batch, _MAX_CASES_NAMED)
        notices.append(f"The suite keeps cases that this file lacks: {names}. If they are gone for good, remove them.")

    changed_cases = _find_new_or_changed_cases(batch, cases)
    if changed_cases:
        names = list_some(list(changed_cases), _MAX_CASES_NAMED)
        cases = dict(sorted((cases | changed_cases).items()))
        suffix, content = imported_cases.render_imported_cases(cases)
        path = workspace.root / "cases" / f"{name}{suffix}"
        files[path] = content
        if existing_files:
            _require_replaceable(existing_files, path, names)
            notices.append(f"The suite now has these new or changed tests: {names}.")
    return SuitePlan(Suite(name, cases, sources, ruleset), files, notices)


def has_rubric(case: Case) -> bool:
    """Return whether a case or one of its turns has an `expect.rubric`."""
    return bool(case.expect.rubric) or any(turn.expect.rubric for turn in case.turns)


def _describe_rubrics(case_count: int, ruleset: Ruleset) -> str:
    """Return the notice that says who decides the cases' rubrics."""
    notice = f"Model-graded assertions are now the `expect.rubric` of {format_count(case_count, 'case')}."
    if RUBRIC_CHECK not in ruleset.check_names():
        criterion = canonical.to_text(_RUBRIC_CRITERION)
        return f"{notice} Only a person can pass them until the ruleset has a criterion such as `rubric: {criterion}`."
    if not ruleset.judge:
        return f"{notice} Decide them with `evalgate review`, or name a `judge` in the ruleset."
    return f"{notice} They wait for the judge, or for `evalgate review`."


def _find_new_or_changed_cases(batch: ImportBatch, existing_cases: dict[str, bytes]) -> dict[str, bytes]:
    """Return, as lines of JSON by id, the batch's cases that differ from what was last imported under their id."""
    fingerprints = {case_id: read_case(line).meta.get(FINGERPRINT_KEY) for case_id, line in existing_cases.items()}
    return {
        case.id: canonical.to_line(case.dump_written_keys())
        for case in batch.cases.values()
        if fingerprints.get(case.id) != case.meta[FINGERPRINT_KEY]
    }


def _require_replaceable(existing_files: list[Path], path: Path, changed_names: str) -> None:
    """Raise unless the suite's only file is `path`, and is exactly as an earlier import wrote it."""
    if existing_files != [path] or not imported_cases.is_unedited_import(path):
        message = (
            f"may hold your own work, so it is not replaced, and the import has new or changed tests "
            f"({changed_names}). Move it out of cases/ and import again, or choose another --suite."
        )
        raise InputError(InputProblem(message, display_path(existing_files[0])))
