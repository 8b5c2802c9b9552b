"""Starts a suite from a sheet of questions, and says what became of each column and row."""

import re
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path

from evalgate.checks import catalog
from evalgate.features.onboarding.schemas import schema_files
from evalgate.model.case import Case
from evalgate.model.errors import Fault, InputError
from evalgate.model.verdict import quantity
from evalgate.shared.loading import refused
from evalgate.shared.phrases import command, some
from evalgate.shared.views import FilesView
from evalgate.store.formats.case_writing import cases_file
from evalgate.store.formats.entry import shown
from evalgate.store.formats.question_sheet import Questions, read_questions
from evalgate.store.scaffold import STARTER, absent, add_files, read_files
from evalgate.store.workspace import Workspace

_SYSTEM = "system.yaml"
_HEAD = """\
# yaml-language-server: $schema=../.schemas/cases.json
# Made from a sheet by `evalgate init --from`. From now on, edit the cases here.
# Keep each id, even when its question changes: runs are compared by id.
# To hold one answer to a fact, give its case a check:
#   checks:
#     - text.contains: {all: [3 working days]}

"""


def init_from_sheet(folder: Path, sheet: Path) -> FilesView:
    """Never replaces a file. A ruleset or a system file that is there already is kept."""
    place, suite = Workspace(folder.resolve()), re.sub(r"[\W_]+", "-", sheet.stem.lower()).strip("-") or "sheet"
    if sheet.resolve().is_relative_to(place.root / "cases"):
        raise InputError(Fault("is inside cases/, where it is read as a suite itself. Move it out.", shown(sheet)))
    faults: list[Fault] = []
    found = read_questions(sheet, faults)
    for entry in found.cases:
        entry.to(Case, faults, catalog.vet)
    if faults:
        raise refused(faults)
    suffix, content = cases_file([entry.value for entry in found.cases], lambda _: _HEAD)
    name = f"cases/{suite}{suffix}"
    if others := [path for path in place.suites().get(suite, ()) if path != place.root / name]:
        raise InputError(Fault(f"holds the suite `{suite}` already. Rename the sheet.", shown(others[0])))
    templates = read_files(STARTER / "sheet", "*.yaml")
    has_ruleset = any(path.stem == suite for path in place.ruleset_files())
    ruleset = {} if has_ruleset else {f"rulesets/{suite}.yaml": templates["ruleset.yaml"]}
    extras = absent(folder, {_SYSTEM: templates[_SYSTEM]} | schema_files())
    written = add_files(folder, {name: content} | ruleset | extras)
    notices = list(_account(found))
    if has_ruleset:
        notices.append(f"The suite has a ruleset already, which is kept: {shown(place.ruleset_file(suite))}.")
    else:
        notices.append(
            "The ruleset catches blank answers, error text, refusals and leaked keys. It does not compare an answer "
            "with its reference: give a case `checks` for the facts that it must state."
        )
    notices.append(f"Describe your bot in {_SYSTEM}, or run with --python, --command or --outputs instead.")
    taken = place.run_names()
    run = next(name for name in chain(["first"], (f"run-{n}" for n in count(2))) if name not in taken)
    steps = [command("run", suite, "--name", run, "--system", _SYSTEM), command("gate", run)]
    return FilesView(str(folder), written, notices, steps)


def _account(found: Questions) -> Iterator[str]:
    places = {name: "sources" if key == ("context",) else ".".join(key) for name, key in found.columns.items()}
    columns = ", ".join(f"{name} → {place}" for name, place in places.items())
    yield f"Made {quantity(len(found.cases), 'case')}. Columns: {columns}."
    if found.read:
        yield f"Worksheets read: {', '.join(found.read)}."
    if found.skipped:
        yield f"Worksheets left out, having no column of questions: {', '.join(found.skipped)}."
    if found.unasked:
        rows = [f"{row.sheet}!{row.line}" if row.sheet else str(row.line) for row in found.unasked]
        yield f"Left out {quantity(len(rows), 'row')} without a question: {some(rows)}."
    if found.made_ids:
        yield f"Made {quantity(found.made_ids, 'id')} from the questions. Adding or moving rows does not change them."
    if found.twins:
        yield f"{found.twins} cases share a question or an id with another. All are kept, told apart by a suffix."
