"""Tells promptfoo's kinds of file apart."""

from pathlib import Path

from evalgate.features.importing.batch import Batch, Node
from evalgate.features.importing.promptfoo.config import read_config
from evalgate.features.importing.promptfoo.results import read_results
from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.peer_files import Neighbours, read_document, read_rows


def read_promptfoo(batch: Batch, path: Path, workspace: Path, pair: int | None) -> None:
    files = Neighbours(path.parent, workspace)
    if path.suffix.lower() == ".jsonl":
        read_results(batch, Node.of(Entry({}, path, 0)), lambda: map(Node.of, read_rows(path)), files, pair)
        return
    if path.suffix.lower() not in (".json", ".yaml", ".yml"):
        raise InputError(Fault("is not .json, .jsonl or .yaml. Name promptfoo's results, or its config.", shown(path)))
    whole = Node.of(read_document(path))
    if not isinstance(whole.value, dict) or not whole.value.keys() & {"results", "tests", "prompts", "providers"}:
        raise whole.refuse("has neither `results` nor `tests`. Name promptfoo's results, or its config.")
    if "results" in whole.value:
        rows = whole["results"] if isinstance(whole["results"].value, list) else whole["results"]["results"]
        read_results(batch, whole, lambda: rows, files, pair)
    elif pair is not None:
        raise InputError("--pair chooses among results, and a config has none. Leave it out.")
    else:
        read_config(batch, whole, files)
