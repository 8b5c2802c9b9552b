"""Fits imported cases into a workspace. Only a file that an import wrote, and nobody edited, is ever replaced."""

import re
from dataclasses import dataclass
from pathlib import Path

from evalgate.checks import catalog
from evalgate.features.importing.batch import ORIGINAL, Batch
from evalgate.model import canonical
from evalgate.model.errors import Fault, InputError
from evalgate.model.ruleset import Ruleset
from evalgate.shared.loading import Suite, refused
from evalgate.shared.phrases import some
from evalgate.store import imported_cases
from evalgate.store.definitions import Reader
from evalgate.store.formats.entry import shown
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace

_RULESET = b"""\
# Each imported case has its own checks, whose severity is major.
# Add criteria here for what every answer must get right.
version: "1"

criteria: {}
"""


@dataclass(frozen=True)
class Plan:
    suite: Suite
    files: dict[Path, bytes]
    notices: list[str]


def refuse_bad_name(suite: str) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,63}", suite):
        raise InputError(f"`{suite}` cannot name a suite. Use up to 64 letters, digits, `.`, `_` and `-`.")


def plan_suite(workspace: Workspace, name: str, batch: Batch) -> Plan:
    """The suite as it will be once the files are written."""
    reader = Reader(workspace, catalog.vet, [])
    files: dict[Path, bytes] = {}
    ruleset: Ruleset | None = Ruleset.model_validate({"version": "1", "criteria": {}})
    if any(path.stem == name for path in workspace.ruleset_files()):
        ruleset = reader.ruleset(workspace.ruleset_file(name))
    else:
        files[workspace.root / "rulesets" / f"{name}.yaml"] = _RULESET
    sources, paths = reader.sources(), workspace.suites().get(name, [])
    cases = reader.cases(name, None if sources is None else {source.id for source in sources}) if paths else {}
    if reader.faults or ruleset is None or sources is None:
        raise refused(reader.faults)

    notices = []
    if absent := sorted(cases.keys() - batch.cases.keys()):
        notices.append(
            f"The suite keeps cases that this file lacks: {some(absent, 3)}. If they are gone for good, remove them."
        )
    originals = {case: read_case(line).meta.get(ORIGINAL) for case, line in cases.items()}
    if fresh := [case.id for case in batch.cases.values() if originals.get(case.id) != case.meta[ORIGINAL]]:
        lines = {case: canonical.line(batch.cases[case].written()) for case in fresh}
        cases = dict(sorted((cases | lines).items()))
        suffix, content = imported_cases.render(cases)
        path = workspace.root / "cases" / f"{name}{suffix}"
        if paths and (paths != [path] or not imported_cases.is_untouched(path)):
            message = (
                f"may hold your own work, so it is not replaced, and the import has new or changed tests "
                f"({some(fresh, 3)}). Move it out of cases/ and import again, or choose another --suite."
            )
            raise InputError(Fault(message, shown(paths[0])))
        files[path] = content
        if paths:
            notices.append(f"The suite now has these new or changed tests: {some(fresh, 3)}.")
    return Plan(Suite(name, cases, sources, ruleset), files, notices)
