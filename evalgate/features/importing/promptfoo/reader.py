"""Finds out whether a promptfoo file is a config or results, and passes it to the right reader."""

from collections.abc import Iterator
from pathlib import Path

from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo.config import read_config
from evalgate.features.importing.promptfoo.results import read_results
from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.other_tools import ReferencedFileFinder, read_document, read_jsonl_objects

_IDENTIFYING_KEYS = {"results", "tests", "prompts", "providers"}
"""A promptfoo document has at least one of these at its top."""


def read_promptfoo(batch: ImportBatch, path: Path, workspace_root: Path, pair: int | None) -> None:
    """Add the cases and answers of the file at `path` to the batch.

    `pair` is the number of the prompt and provider to take, from results that have several. Other files that this one
    refers to must be in its own folder or in the workspace. Raises InputError if the file is neither promptfoo's
    results nor its config.
    """
    files = ReferencedFileFinder(path.parent, workspace_root)
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        empty_document = Node.from_entry(Entry({}, path, 0))  # JSONL has the rows of the results, and nothing else.
        read_results(batch, empty_document, lambda: _read_jsonl_rows(path), files, pair)
        return
    if suffix not in (".json", ".yaml", ".yml"):
        raise InputError(
            InputProblem("is not .json, .jsonl or .yaml. Name promptfoo's results, or its config.", display_path(path))
        )

    document = Node.from_entry(read_document(path))
    if not isinstance(document.value, dict) or _IDENTIFYING_KEYS.isdisjoint(document.value):
        raise document.error("has neither `results` nor `tests`. Name promptfoo's results, or its config.")
    if "results" in document.value:
        results = document["results"]
        rows = results if isinstance(results.value, list) else results["results"]
        read_results(batch, document, lambda: rows, files, pair)
    elif pair is not None:
        raise InputError("--pair chooses among results, and a config has none. Leave it out.")
    else:
        read_config(batch, document, files)


def _read_jsonl_rows(path: Path) -> Iterator[Node]:
    return map(Node.from_entry, read_jsonl_objects(path))
