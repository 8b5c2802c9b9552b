"""Reads YAML into JSON values, keeping each key's line and each number's spelling."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from evalgate.model import limits
from evalgate.model.errors import Fault, InputError, suggest
from evalgate.model.record import KeyPath
from evalgate.model.values import Spelled, listed
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.text_file import read_text

_STANDARD = "tag:yaml.org,2002:"
_NODE_SIZE = 64
"""What a value counts for towards the limit on aliases, beyond its text."""
_SLIPS = {
    r"^```": "Remove the code fence.",
    r"^ *\t": "A line is indented with a tab. Indent with spaces.",
    r"^[ -]*(\w+:)?[\xa0\u3000]": "A line has a no-break or full-width space outside its text. Type an ordinary space.",
    r"^[ -]*[\w.]+：": "A key ends in the full-width `：`. Type `:` and a space.",
    r"^[ -]*[a-z_.]+:[^\s/]": "Put a space after the `:` of a key.",
}
"""What to say of a line at or just above the place where parsing stopped."""
_HASH_NUMBER = re.compile(r" #\d\w*")
_CHECKS_IN_TEXT = re.compile(r"(^|\s)checks:\s+[-\[][\s{]*[a-z]+\.[a-z_]+")


def read_yaml(path: Path, faults: list[Fault]) -> Entry:
    """The whole file as one entry. Raises InputError where it is not YAML at all."""
    value, root = _load(path, faults)
    return Entry(value, path, 1, partial(_line, [root]))


def read_yaml_records(path: Path, key: str, faults: list[Fault]) -> list[Entry]:
    """The records of a file `{defaults: {…}, KEY: […]}`, each merged over the defaults."""
    value, root = _load(path, faults)
    whole = Entry(value, path, 1, partial(_line, [root]))
    if not isinstance(value, dict) or ("id" in value and key not in value):
        raise InputError(whole.fault(f"the file must have a key `{key}:`, with the list of {key} under it."))
    known = ("defaults", key)
    others = [other for other in value if other not in known][: limits.FAULTS]
    strays = [whole.fault(f"unknown key. {suggest(other, known)}", other) for other in others]
    defaults, records = value.get("defaults") or {}, value.get(key)
    if not isinstance(defaults, dict):
        raise InputError(*strays, whole.fault("must be a mapping of keys to values.", "defaults"))
    if not isinstance(records, list):
        raise InputError(*strays or [whole.fault("must be a list. Begin each entry with `- `.", key)])
    faults.extend(strays)
    inherited, nodes = _child(root, "defaults"), _child(root, key)
    assert nodes
    return [
        Entry(
            _merge(defaults, record), path, node.start_mark.line + 1, partial(_line, [node, inherited and inherited[1]])
        )
        for record, node in zip(records, nodes[1].value, strict=True)
    ]


def _merge(defaults: Any, record: Any) -> Any:
    """Mappings merge key by key. Any other value replaces its default."""
    if not isinstance(defaults, dict) or not isinstance(record, dict):
        return record
    return defaults | {key: _merge(defaults.get(key), value) for key, value in record.items()}


def _load(path: Path, faults: list[Fault]) -> tuple[Any, Node | None]:
    text = read_text(path)
    # The C parser is five times as fast, and refuses some valid YAML, such as `{input: Why?}`.
    for pure in (False, True):
        try:
            _check_size(YAML(typ="safe", pure=pure).parse(text), path)
            root = YAML(typ="safe", pure=pure).compose(text)
            lines = re.split("[\n\x85\u2028\u2029]", text) if _HASH_NUMBER.search(text) else []
            builder = _Builder(path, faults, YAML(typ="safe", pure=True).constructor, lines)
            return builder.value(root) if root else None, root
        except YAMLError as error:
            last = error
    mark = getattr(last, "problem_mark", None)
    line = mark.line + 1 if mark else text.count("\n", 0, getattr(last, "position", 0)) + 1
    cause = " ".join(filter(None, (getattr(last, part, None) for part in ("context", "problem", "reason"))))
    near = text.split("\n", line)[max(line - 3, 0) : line]
    slips = (remedy for slip, remedy in _SLIPS.items() for typed in near if re.match(slip, typed))
    remedy = next(slips, "Line up the indentation, and put text that holds `:`, `#`, `[` or `\\` in single quotes.")
    if "single document" in cause:
        remedy = "Remove the `---`, and join the two parts."
    if "\n<<<<<<< " in f"\n{text}":
        remedy = "Resolve the merge conflict in this file, and `git add` it."
    raise InputError(Fault(f"not YAML: {cause}. {remedy}", shown(path), line))


def _check_size(stream: Any, path: Path) -> None:
    """Measures the document as its aliases would expand, before anything is built."""
    anchors: dict[str | None, tuple[float, int]] = {}
    open_nodes: list[list[Any]] = [[None, 0, 0]]  # anchor, size, height
    gained, values = 0.0, 0
    for event in stream:
        size: float = 0
        height = 0
        if isinstance(event, events.CollectionStartEvent):
            anchors[event.anchor] = (float("inf"), 0)  # An alias inside its own anchor never ends.
            open_nodes.append([event.anchor, _NODE_SIZE, 0])
        elif isinstance(event, events.CollectionEndEvent):
            anchor, size, height = open_nodes.pop()
            anchors[anchor] = (size, height := height + 1)
        elif isinstance(event, events.ScalarEvent):
            anchors[event.anchor] = (size := _NODE_SIZE + len(event.value), 0)
        elif isinstance(event, events.AliasEvent):
            size, height = anchors.get(event.anchor, (0, 0))
            gained += size
        open_nodes[-1][1:] = open_nodes[-1][1] + size, max(open_nodes[-1][2], height)
        if (values := values + isinstance(event, events.NodeEvent)) > limits.YAML_VALUES:
            message = f"the file is over the limit of {limits.YAML_VALUES:,} keys and values. Split it, or use JSONL."
        elif gained > limits.ALIAS_SIZE:
            message = f"aliases expand past the limit of {limits.ALIAS_SIZE // limits.MIB} MiB. Use fewer of them."
        elif len(open_nodes) - 1 + height > limits.NESTING:
            message = f"it is nested more than the limit of {limits.NESTING} levels. Flatten it."
        else:
            continue
        raise InputError(Fault(message, shown(path), event.start_mark.line + 1))


@dataclass(frozen=True)
class _Builder:
    """Keys and dates stay text, and every repeated key is reported."""

    path: Path
    faults: list[Fault]
    scalars: SafeConstructor
    lines: list[str]
    """Of the file, if one of them may have a text that a `#` cuts short."""

    def value(self, node: Node) -> Any:
        kind = str(node.tag).removeprefix(_STANDARD)
        if kind.startswith(("!", "python/")):
            self._fault(node, f"YAML tags such as `{kind}` are not supported. If it is text, put it in quotes.")
        if isinstance(node, MappingNode):
            return self._mapping(node)
        if isinstance(node, SequenceNode):
            return [self.value(item) for item in node.value]
        if kind == "null":
            return None
        return self._typed(node, kind) if kind in ("bool", "int", "float") else self._text(node)

    def _text(self, node: Any) -> str:
        """Two slips are good YAML, and would change a case without a word."""
        text, end = str(node.value), node.end_mark
        if (
            not node.style
            and end.line < len(self.lines)
            and (cut := _HASH_NUMBER.match(self.lines[end.line], end.column))
        ):
            self._fault(
                node, f"YAML takes `{cut[0].strip()}` for a comment. Put the text in quotes, or a space after `#`."
            )
        if node.style in ("|", ">") and _CHECKS_IN_TEXT.search(text):
            self._fault(node, "`checks:` is indented into this text, so they would never run. Move them left.")
        return _whole(text) if node.style == '"' else text

    def _typed(self, node: Node, kind: str) -> Any:
        try:
            value = getattr(self.scalars, f"construct_yaml_{kind}")(node)
        except (ValueError, LookupError):
            return node.value
        if kind == "bool" or str(value) == node.value:
            return value
        spelled = Spelled(node.value)
        spelled.number = value
        return spelled

    def _mapping(self, node: MappingNode) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, item in node.value:
            value = self.value(item)
            if not isinstance(key, ScalarNode):
                self._fault(key, "a key must be text. Put a value that begins with `{` or `[` in quotes.")
            elif key.value in own:
                self._fault(key, f"the key `{key.value}` is written twice. Remove one.")
            elif key.value != "<<" or key.style:
                own[_whole(key.value)] = value
            elif all(isinstance(part, dict) for part in listed(value)):
                merged = {name: found for part in reversed(listed(value)) for name, found in part.items()}
            else:
                self._fault(key, "`<<` merges mappings only.")
        return merged | own

    def _fault(self, node: Node, message: str) -> None:
        self.faults.append(Fault(message, shown(self.path), node.start_mark.line + 1))


def _whole(text: str) -> str:
    """Joins an emoji that is escaped in two halves, as JSON writes it."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _child(node: Node | None, step: str | int) -> tuple[Node, Node] | None:
    """The node that marks the step, and the node that it leads to."""
    if isinstance(node, SequenceNode):
        return (node.value[step],) * 2 if isinstance(step, int) and step < len(node.value) else None
    if node and isinstance(step, int):  # A single item, written without its list.
        return node, node
    if not isinstance(node, MappingNode):
        return None
    own = next(((key, item) for key, item in node.value if key.value == step), None)
    return own or next((_child(item, step) for key, item in node.value if key.value == "<<"), None)


def _line(roots: list[Node | None], path: KeyPath) -> int:
    """The line of the deepest part of `path` that is written, under the first root that reaches so deep."""
    reached = []
    for node in filter(None, roots):
        depth, mark = 0, node
        while depth < len(path) and (found := _child(node, path[depth])):
            depth, (mark, node) = depth + 1, found
        reached.append((depth, mark.start_mark.line + 1))
    return int(max(reached, key=lambda pair: pair[0], default=(0, 1))[1])
