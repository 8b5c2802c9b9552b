"""Reads the YAML file that describes an incident, and writes the regression case that is made from it.

An incident is a bad answer that reached real use. Its regression case makes later runs test the same input.
"""

from dataclasses import replace
from pathlib import Path

from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError, InputProblem
from evalgate.store import imported_cases
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_ANSWER_KEYS = ("output", "rendered", "retrieved", "tool_calls", "messages", "calls_hidden", "state")
_HEADER = b"# The regression case of an incident. Sharpen its checks, and keep its id and input.\n"


def read_incident(path: Path) -> tuple[Entry, Entry]:
    """Return the file as two entries, not validated yet: the keys of the case, and those of the bad answer.

    Raises InputError if the file is malformed.
    """
    errors: list[InputProblem] = []
    entry = read_yaml(path, errors)
    if not isinstance(entry.value, dict):
        errors.append(
            entry.error_at("must hold `input:` and `output:`, or keys of a case such as `checks:`. Write them.")
        )
    if errors:
        raise InputError(*errors)
    answer = {key: value for key, value in entry.value.items() if key in _ANSWER_KEYS}
    case = {key: value for key, value in entry.value.items() if key not in _ANSWER_KEYS}
    return replace(entry, value=case), replace(entry, value=answer)


def add_regression_case(workspace: Workspace, suite: str, case: Case) -> Path:
    """Add a case to a suite, and return its file. That is a new one, so nobody's is touched and no merge conflicts.

    Raises InputError if the file exists without this case.
    """
    suffix, content = imported_cases.render_imported_cases({case.id: canonical.to_line(case.dump_written_keys())})
    path = workspace.root / "cases" / suite / f"{case.id}{suffix}"
    if path.exists():
        raise InputError(
            InputProblem(
                f"exists already, without the case `{case.id}`. Move the file, or add the case to it.",
                display_path(path),
            )
        )
    if suffix == ".yaml":
        _import_comment, _, body = content.partition(b"\n")
        content = _HEADER + body
    write_file(path, [content])
    return path
