"""Reads YAML files into JSON values, keeping each key's line and each number's spelling.

Cases, sources, rulesets and other settings are read here. A mistake that leaves the rest of the file readable, such as
a repeated key, is appended to the caller's `errors`, so that the user sees all of them at once.
"""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from yaml.constructor import SafeConstructor
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem, suggest_known_word
from evalgate.model.record import KeyPath
from evalgate.model.values import NumberAsTyped, ensure_list
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.text_file import read_text
from evalgate.store.formats.yaml_parser import STANDARD_TAG_PREFIX, parse_yaml, scalar_text

_MERGE_KEY = "<<"
_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
# The ` #12` of `input: order #12`, which YAML takes for a comment.
_HASH_NUMBER = re.compile(r" #\d\w*")
# A list of checks, such as `checks: [output.json]`, inside a block of text.
_CHECKS_IN_TEXT = re.compile(r"(^|\s)checks:\s+[-\[][\s{]*[a-z]+\.[a-z_]+")


def read_yaml(path: Path, errors: list[InputProblem]) -> Entry:
    """Return the whole file as one entry, or raise InputError if it is not YAML at all."""
    return read_yaml_text(read_text(path), path, errors)


def read_yaml_text(text: str, path: Path, errors: list[InputProblem]) -> Entry:
    """Return YAML that was taken from the start of a file as one entry, or raise InputError if it is not YAML."""
    value, root = _load(text, path, errors)
    return Entry(value, path, 1, partial(_find_line, [root]))


def read_yaml_records(path: Path, key: str, errors: list[InputProblem]) -> list[Entry]:
    """Return the records of a file of the form `{defaults: {…}, KEY: […]}`, each merged over the defaults.

    Raises InputError if the file does not have that form. Lesser problems are appended to `errors`.
    """
    value, root = _load(read_text(path), path, errors)
    document = Entry(value, path, 1, partial(_find_line, [root]))
    if not isinstance(value, dict) or ("id" in value and key not in value):
        raise InputError(document.error_at(f"the file must have a key `{key}:`, with the list of {key} under it."))
    known_keys = ("defaults", key)
    unknown_keys = [name for name in value if name not in known_keys][: limits.FAULTS]
    key_errors = [
        document.error_at(f"unknown key. {suggest_known_word(name, known_keys)}", name) for name in unknown_keys
    ]
    defaults = value.get("defaults") or {}
    records = value.get(key)
    if not isinstance(defaults, dict):
        raise InputError(*key_errors, document.error_at("must be a mapping of keys to values.", "defaults"))
    if not isinstance(records, list):
        raise InputError(*key_errors or [document.error_at("must be a list. Begin each entry with `- `.", key)])
    errors.extend(key_errors)

    defaults_child = _find_child(root, "defaults")
    defaults_node = defaults_child[1] if defaults_child else None
    records_child = _find_child(root, key)
    assert records_child
    entries = []
    for record, node in zip(records, records_child[1].value, strict=True):
        find_line = partial(_find_line, [node, defaults_node])
        entries.append(Entry(_merge(defaults, record), path, node.start_mark.line + 1, find_line))
    return entries


def _merge(defaults: Any, record: Any) -> Any:
    """Merge a record over its defaults. Mappings merge key by key, and any other value replaces its default."""
    if not isinstance(defaults, dict) or not isinstance(record, dict):
        return record
    return defaults | {key: _merge(defaults.get(key), value) for key, value in record.items()}


def _load(text: str, path: Path, errors: list[InputProblem]) -> tuple[Any, Node | None]:
    """Return the file's value and its root node. Both are None for an empty file."""
    root = parse_yaml(text, path)
    if root is None:
        return None, None
    lines = _LINE_BREAK.split(text) if _HASH_NUMBER.search(text) else []
    return _ValueBuilder(path, errors, lines).build(root), root


@dataclass(frozen=True)
class _ValueBuilder:
    """Turns nodes into JSON values. Keys and dates stay text, and every repeated key is reported."""

    path: Path
    errors: list[InputProblem]
    lines: list[str]
    """The file's lines. Left empty if none has a `#` that may cut a text short."""

    def build(self, node: Node) -> Any:
        """Return the value of a node and of everything under it."""
        type_name = node.tag.removeprefix(STANDARD_TAG_PREFIX)
        if type_name.startswith(("!", "python/")):
            self._report(node, f"YAML tags such as `{type_name}` are not supported. If it is text, put it in quotes.")
        if isinstance(node, MappingNode):
            return self._build_mapping(node)
        if isinstance(node, SequenceNode):
            return [self.build(item) for item in node.value]
        if type_name == "null":
            return None
        if type_name == "bool":
            return SafeConstructor.bool_values.get(node.value.lower(), node.value)
        if type_name in ("int", "float"):
            return _build_number(node.value, type_name)
        return self._build_text(node)

    def _build_text(self, node: ScalarNode) -> str:
        """Return a scalar's text, and report two mistakes that are valid YAML but would silently change a case."""
        text = scalar_text(node)
        is_unquoted = not node.style
        if is_unquoted and node.end_mark.line < len(self.lines):
            comment = _HASH_NUMBER.match(self.lines[node.end_mark.line], node.end_mark.column)
            if comment:
                fix = "Put the text in quotes, or a space after `#`."
                self._report(node, f"YAML reads `{comment[0].strip()}` as a comment. {fix}")
        if node.style in ("|", ">") and _CHECKS_IN_TEXT.search(text):
            self._report(node, "`checks:` is indented into this text, so they would never run. Move them left.")
        return text

    def _build_mapping(self, node: MappingNode) -> dict[str, Any]:
        """Return a mapping's own keys over those that it merges in with `<<`."""
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            value = self.build(value_node)
            if not isinstance(key_node, ScalarNode):
                self._report(key_node, "a key must be text. Put a value that begins with `{` or `[` in quotes.")
                continue
            key = scalar_text(key_node)
            if key in own:
                self._report(key_node, f"the key `{key}` is written twice. Remove one.")
            elif key != _MERGE_KEY or key_node.style:
                own[key] = value
            elif all(isinstance(mapping, dict) for mapping in ensure_list(value)):
                inherited = {}
                for mapping in reversed(ensure_list(value)):
                    inherited |= mapping
            else:
                self._report(key_node, "`<<` merges mappings only.")
        return inherited | own

    def _report(self, node: Node, message: str) -> None:
        self.errors.append(InputProblem(message, display_path(self.path), node.start_mark.line + 1))


def _build_number(text: str, type_name: str) -> int | float | str:
    """Return the number that the text spells. One that would print differently, such as `007`, keeps its spelling."""
    digits = text.replace("_", "").lower()
    number: int | float
    try:
        if type_name == "float":
            number = float(digits.replace(".inf", "inf").replace(".nan", "nan"))
        elif digits.lstrip("+-").startswith(("0b", "0o", "0x")):
            number = int(digits, base=0)
        else:
            number = int(digits)
    except ValueError:
        return text
    if str(number) == text:
        return number
    spelled = NumberAsTyped(text)
    spelled.number = number
    return spelled


def _find_child(node: Node | None, step: str | int) -> tuple[Node, Node] | None:
    """Follow one key or index. Return the node on whose line it is written, and the node of its value."""
    if isinstance(node, SequenceNode):
        if isinstance(step, int) and step < len(node.value):
            return node.value[step], node.value[step]
        return None
    if node and isinstance(step, int):  # A single item, written without its list.
        return node, node
    if not isinstance(node, MappingNode):
        return None
    for key_node, value_node in node.value:
        if key_node.value == step:
            return key_node, value_node
    for key_node, value_node in node.value:
        if key_node.value == _MERGE_KEY:
            return _find_child(value_node, step)
    return None


def _find_line(roots: list[Node | None], key_path: KeyPath) -> int:
    """Return the line of the deepest part of `key_path` that is written, under the first root that reaches so deep."""
    best_depth = -1
    best_line = 1
    for root in filter(None, roots):
        depth = 0
        marker = node = root
        for step in key_path:
            child = _find_child(node, step)
            if child is None:
                break
            marker, node = child
            depth += 1
        if depth > best_depth:
            best_depth = depth
            best_line = marker.start_mark.line + 1
    return best_line
