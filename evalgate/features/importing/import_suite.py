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
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.ruleset import Ruleset
from evalgate.shared.loading import Suite, combine_problems
from evalgate.shared.phrases import list_some
from evalgate.store import imported_cases
from evalgate.store.definitions import DefinitionReader
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace

_EMPTY_RULESET_FILE = b"""\
# Each imported case has its own checks, whose severity is major.
# Add criteria here for what every answer must get right.
version: "1"

criteria: {}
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
        raise InputError(f"`{name}` cannot name a suite. Use up to 64 letters, digits, `.`, `_` and `-`.")


def plan_suite(workspace: Workspace, name: str, batch: ImportBatch) -> SuitePlan:
    """Merge the batch's new and changed cases into the suite `name`, which is created if it does not exist.

    Existing cases that the batch lacks are kept. Raise if the merge would replace a file that people may have edited.
    """
    reader = DefinitionReader(workspace, catalog.validate_options, [])
    files: dict[Path, bytes] = {}
    if any(path.stem == name for path in workspace.ruleset_files()):
        ruleset = reader.read_ruleset(workspace.ruleset_file(name))
    else:
        ruleset = Ruleset.model_validate({"version": "1", "criteria": {}})
        files[workspace.root / "rulesets" / f"{name}.yaml"] = _EMPTY_RULESET_FILE
    sources = reader.read_sources()
    source_ids = None if sources is None else {source.id for source in sources}
    existing_files = workspace.suites().get(name, [])
    cases = dict(sorted(reader.read_cases(name, source_ids).items())) if existing_files else {}
    if reader.errors or ruleset is None or sources is None:
        raise combine_problems(reader.errors)

    notices = []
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
