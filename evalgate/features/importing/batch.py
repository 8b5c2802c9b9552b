"""What an import gathers, whichever tool it comes from."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from evalgate.checks import catalog
from evalgate.checks.library.imported import NotImported
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import Fault, InputError
from evalgate.model.output import Output
from evalgate.model.record import KeyPath
from evalgate.model.redaction import Redactor, is_secret_name
from evalgate.model.values import plain
from evalgate.store.formats.entry import Entry

T = TypeVar("T")
Rules = list[dict[str, Any]]

ORIGINAL = "imported"
"""The key, in a case's `meta`, of a hash of the test that the case was made of."""
_LABEL_SIZE = 40
_KINDS = {dict: "a mapping of keys to values", list: "a list", str: "text", int: "a whole number"}


class Untranslatable(Exception):
    """No check of ours means the same. The message says why."""


def unknown(assertion: str, reason: object) -> Rules:
    return [{NotImported.name: {"assertion": assertion, "reason": str(reason)}}]


@dataclass(frozen=True, slots=True)
class Node:
    """A value in another tool's file, which can say where it is."""

    entry: Entry
    value: Any
    path: KeyPath = ()

    @classmethod
    def of(cls, entry: Entry) -> "Node":
        return cls(entry, entry.value)

    def __getitem__(self, key: str) -> "Node":
        return Node(self.entry, self.read(dict).get(key), (*self.path, key))

    def __iter__(self) -> Iterator["Node"]:
        return (Node(self.entry, item, (*self.path, n)) for n, item in enumerate(self.read(list)))

    def read(self, kind: type[T]) -> T:
        """An absent value is an empty one."""
        if self.value is None:
            return kind()
        if not isinstance(self.value, kind):
            raise self.refuse(f"must be {_KINDS[kind]}. Mend it, or export the file again.")
        return self.value

    def plain(self) -> Any:
        try:
            return plain(self.value)
        except ValueError as error:
            raise self.refuse(str(error)) from None

    def refuse(self, message: str) -> InputError:
        return InputError(self.entry.fault(message, *self.path))


@dataclass
class Batch:
    """Outputs go straight to `keep`, so that memory holds only the cases."""

    tool: str
    keep: Callable[[Output], None]
    cases: dict[str, Case] = field(default_factory=dict)
    redactor: Redactor = field(default_factory=lambda: Redactor(os.environ))
    model: str | None = None
    trials: int = 1
    planned: int | None = None
    """The number of cases that there should be, at least. It is set only where the evaluation is not whole."""
    failed: set[tuple[str, int]] = field(default_factory=set)
    """The case and trial of each answer that the other tool failed."""
    notices: list[str] = field(default_factory=list)

    def hide(self, settings: object) -> None:
        """Keeps the secrets among these settings out of all that is added later."""
        self.redactor = Redactor(os.environ, json.dumps(settings), _secrets(settings))

    def add_case(self, node: Node, case: dict[str, Any], metadata: Mapping[str, Any]) -> None:
        """Short values of `metadata` become slices, and the rest `meta`."""
        case, metadata = self.redactor.value([case, _finite(dict(metadata))])
        slices = {key: value for key, value in metadata.items() if key != "description" and _is_label(value)}
        meta = {key: value for key, value in metadata.items() if key not in slices}
        case = {key: value for key, value in (case | {"slices": slices}).items() if value or key == "input"}
        record = _record(node, Case, case | {"meta": meta})
        meta = record.meta | {ORIGINAL: fingerprint(record)}
        self.cases[record.id] = record.model_copy(update={"meta": meta})

    def add_output(self, node: Node, line: dict[str, Any], *, failed: bool = False) -> None:
        line = self.redactor.value({key: value for key, value in line.items() if value is not None})
        if "error" in line:  # The stack below it holds the paths of another machine.
            line["error"] = self.redactor.message(line["error"].partition("\n    at ")[0])
        self.keep(output := _record(node, Output, line))
        if failed:
            self.failed.add((output.case, output.trial))


def fingerprint(case: Case) -> str:
    """Of all that a verdict depends on."""
    written = {key: value for key, value in case.written().items() if key not in ("meta", "slices")}
    return canonical.digest(canonical.line(written))[:23]


def not_imported(value: object) -> Iterator[tuple[str, str]]:
    """Each assertion and reason in a list of rules, however deep."""
    if isinstance(value, dict) and isinstance(options := value.get(NotImported.name), dict) and "assertion" in options:
        yield options["assertion"], options.get("reason", "")
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from not_imported(item)


R = TypeVar("R", Case, Output)


def _record(node: Node, model: type[R], value: dict[str, Any]) -> R:
    faults: list[Fault] = []
    if record := Entry(value, node.entry.file, 0).to(model, faults, catalog.vet):
        return record
    raise node.refuse(f"cannot be imported: its `{faults[0].key}` {faults[0].message}")


def _is_label(value: object) -> bool:
    return isinstance(value, str | int) and 0 < len(str(value)) <= _LABEL_SIZE


def _finite(value: Any) -> Any:
    """Python writes a missing number as NaN, which JSON cannot hold."""
    return json.loads(json.dumps(value), parse_constant=lambda _: None)


def _secrets(value: object, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _secrets(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from _secrets(item, name)
    elif isinstance(value, str) and is_secret_name(name):
        yield value
