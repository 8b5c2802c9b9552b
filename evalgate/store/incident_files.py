"""The file that describes an incident, and the file of its regression case."""

from dataclasses import replace
from pathlib import Path

from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import Fault, InputError
from evalgate.store import imported_cases
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_ANSWER_KEYS = ("output", "retrieved", "tool_calls")
_HEADER = b"# The regression case of an incident. Sharpen its checks, and keep its id and input.\n"


def read_incident(path: Path) -> tuple[Entry, Entry]:
    """The keys of the case, and those of its answer."""
    faults: list[Fault] = []
    entry = read_yaml(path, faults)
    if not isinstance(entry.value, dict):
        faults.append(entry.fault("must hold `input:` and `output:`, or keys of a case such as `checks:`. Write them."))
    if faults:
        raise InputError(*faults)
    answer = {key: value for key, value in entry.value.items() if key in _ANSWER_KEYS}
    case = {key: value for key, value in entry.value.items() if key not in answer}
    return replace(entry, value=case), replace(entry, value=answer)


def add_case(workspace: Workspace, suite: str, case: Case) -> Path:
    """In a new file of its own, so that nobody's file is touched and no merge conflicts."""
    suffix, content = imported_cases.render({case.id: canonical.line(case.written())})
    path = workspace.root / "cases" / suite / f"{case.id}{suffix}"
    if path.exists():
        raise InputError(Fault(f"is there already, without the case `{case.id}`. Move it, or mend it.", shown(path)))
    write_file(path, [_HEADER, content.partition(b"\n")[2]] if suffix == ".yaml" else [content])
    return path
