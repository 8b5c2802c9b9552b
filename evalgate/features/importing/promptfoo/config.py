"""A promptfoo config: its tests, and the answers that are stored in them."""

import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from evalgate.features.importing.batch import Batch, Node, Rules, unknown
from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.promptfoo.assertions import FILE, RUNS_CODE
from evalgate.features.importing.promptfoo.cases import Test, add_cases, settings
from evalgate.features.importing.promptfoo.csv_rows import from_row
from evalgate.model import limits
from evalgate.model.errors import InputError, suggest
from evalgate.store.formats.peer_files import Neighbours, read_document, read_rows, read_table
from evalgate.store.formats.text_file import read_text

_DOCUMENTS = (".yaml", ".yml", ".json")
_NOT_TEXT = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".py", ".rb", ".pdf")
_KEYS = (
    *("description", "vars", "assert", "threshold", "metadata", "options", "providerOutput", "assertScoringFunction"),
    *("provider", "providers", "prompts"),
)
_USE_RESULTS = "Run `promptfoo eval -o results.json`, and import that."


def read_config(batch: Batch, config: Node, files: Neighbours) -> None:
    for key in ("scenarios", "redteam"):
        if config[key].value:
            raise config[key].refuse(f"only promptfoo can make tests of this. {_USE_RESULTS}")
    if config["assert"].value:
        raise config["assert"].refuse("belongs to no test here. Indent it under a test, or under `defaultTest`.")
    written = list(_tests(config["tests"], files))
    if not written:
        raise config.refuse("holds no tests. List them under `tests`, or name a file of results.")
    default = config["defaultTest"]
    if isinstance(default.value, str):
        default = Node.of(read_document(_paths(default, files, _DOCUMENTS)[0]))
    _refuse_strays(default)
    merged = [_merged(node, default, config, files) for node in written]
    batch.hide(settings([config.value, *(node.value for node in merged)]))
    hooks = unknown("extensions", RUNS_CODE) if config["extensions"].value else []
    tests = [test for node in merged for test in _expanded(node, files, hooks)]
    for case, test in zip(add_cases(batch, tests, files), tests, strict=True):
        if (stored := test.node["providerOutput"].plain()) not in (None, ""):
            batch.add_output(test.node, {"case": case, "output": javascript.stringify(stored)})


def _tests(tests: Node, files: Neighbours) -> Iterator[Node]:
    for node in tests if isinstance(tests.value, list) or tests.value is None else [tests]:
        if not isinstance(node.value, str):
            if "path" in node.read(dict):
                raise node.refuse(f"these tests are made by code, which evalgate never runs. {_USE_RESULTS}")
            yield node
            continue
        for path in _paths(node, files, (*_DOCUMENTS, ".jsonl", ".csv")):
            if path.suffix.lower() == ".csv":
                found = list(map(from_row, read_table(path)))
            elif path.suffix.lower() == ".jsonl":
                found = list(map(Node.of, read_rows(path)))
            else:
                whole = Node.of(read_document(path))
                found = [whole] if isinstance(whole.value, dict) else list(whole)
            if not found:
                raise node.refuse(f"{path.name} holds no tests. Add some, or remove it here.")
            yield from found


def _paths(node: Node, files: Neighbours, suffixes: tuple[str, ...]) -> list[Path]:
    name = node.read(str).removeprefix(FILE)
    refusal = node.refuse(f"only local {', '.join(suffixes)} files are read here, and no code is run. {_USE_RESULTS}")
    if "://" in name or not name.lower().endswith((*suffixes, "*")):
        raise refusal
    try:
        paths = files.find(name)
    except InputError as error:
        raise node.refuse(str(error)) from None
    if any(path.suffix.lower() not in suffixes for path in paths):
        raise refusal
    return paths


def _refuse_strays(test: Node) -> None:
    """promptfoo ignores a misspelt or misplaced `assert`, and the test then passes."""
    for key in test.read(dict):
        if key not in _KEYS:
            raise test[key].refuse(f"unknown key. {suggest(key, _KEYS)}")
    for part in (test[key] for key in ("vars", "metadata", "options")):
        if isinstance(part.value, dict) and isinstance(part["assert"].value, list):
            raise part["assert"].refuse(f"is indented under `{part.path[-1]}`, where it checks nothing. Move it out.")


def _merged(test: Node, default: Node, config: Node, files: Neighbours) -> Node:
    _refuse_strays(test)
    inherited = list(default["assert"]) if test["options"]["disableDefaultAsserts"].value is not True else []
    merged = {key: part[key].value for key in _KEYS for part in (default, test) if part[key].value is not None}
    merged |= {key: test[key].value for key in ("description", "providerOutput")}
    merged |= {key: default[key].read(dict) | test[key].read(dict) for key in ("metadata", "options")}
    merged["vars"] = _variables(default["vars"], files) | _variables(test["vars"], files)
    merged["assert"] = [_resolved(node, config) for node in (*inherited, *test["assert"])]
    return Node(test.entry, merged, test.path)


def _variables(node: Node, files: Neighbours) -> dict[str, Any]:
    if isinstance(node.value, str):
        node = Node.of(read_document(_paths(node, files, _DOCUMENTS)[0]))
    return dict(node.read(dict) and node.plain())


def _resolved(assertion: Node, config: Node) -> dict[str, Any]:
    """Follows a `$ref` into the config itself. Any other leaves an assertion with no type, which is not imported."""
    if (pointer := assertion["$ref"].read(str)).startswith("#/"):
        target = config
        for key in pointer.split("/")[1:]:
            target = target[key]
        if not target.value:
            raise assertion["$ref"].refuse("points to nothing in this config. Check the name.")
        return target.read(dict) | {key: value for key, value in assertion.read(dict).items() if key != "$ref"}
    if assertion["type"].value == "assert-set":
        return assertion.read(dict) | {"assert": [_resolved(node, config) for node in assertion["assert"]]}
    return assertion.read(dict)


def _expanded(node: Node, files: Neighbours, hooks: Rules) -> Iterator[Test]:
    variables, options = node["vars"].read(dict), node["options"]
    choices = [
        value if _is_choice(value) and not options["disableVarExpansion"].value else [value]
        for value in variables.values()
    ]
    if math.prod(map(len, choices)) > limits.COMBINATIONS:
        raise node["vars"].refuse(f"expands past the limit of {limits.COMBINATIONS} cases. Split the test.")
    transformed = options["transform"].value or options["postprocess"].value
    for values in product(*choices):
        filled, besides = dict(zip(variables, values, strict=True)), list(hooks)
        if options["transformVars"].value:
            besides += unknown("options.transformVars", RUNS_CODE)
        for name, value in filled.items():
            if isinstance(value, str) and value.startswith((FILE, "package:")):
                try:
                    filled[name] = _file_variable(value, files)
                except InputError as error:
                    besides += unknown(f"vars.{name}", error.faults[0].message.partition(". ")[0])
        yield Test(node, filled, "the test's `options.transform` is code" if transformed else None, besides)


def _is_choice(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def _file_variable(value: str, files: Neighbours) -> str:
    if not value.startswith(FILE) or value.lower().endswith(_NOT_TEXT) or "*" in value:
        raise InputError("it is not one file of text")
    [path] = files.find(value.removeprefix(FILE))
    if path.suffix.lower() in (".yaml", ".yml"):
        return javascript.stringify(Node.of(read_document(path)).plain())
    return read_text(path).strip()
