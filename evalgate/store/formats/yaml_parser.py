"""Parses YAML text into a tree of nodes that know their lines, with PyYAML's binding of libyaml.

`yaml_file.py` turns the nodes into values. Scalars are typed as in YAML 1.2, so `no`, `on` and `12:30` are text. A
document past the limits on size is refused before any node is built, and a syntax error comes with a likely fix.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import yaml
from yaml.nodes import Node, ScalarNode

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.entry import display_path

STANDARD_TAG_PREFIX = "tag:yaml.org,2002:"

_SCALAR_PATTERNS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    # 12, -1_000, 007, 0b11, 0o17, 0xFF
    "int": r"[-+][0-9_]+ | [0-9][0-9_]* | [-+]? (?: 0b[01_]+ | 0o[0-7_]+ | 0x[0-9a-fA-F_]+ )",
    # 1.5, 1., 1e3, .5, -.inf, .nan
    "float": r"""[-+]? [0-9][0-9_]* (?: \.[0-9_]* )? (?: [eE][-+]?[0-9]+ )? | [-+]? \.[0-9_]+ (?: [eE][-+][0-9]+ )?
        | [-+]? \.(?: inf|Inf|INF ) | \.(?: nan|NaN|NAN )""",
}
"""The unquoted scalars that are not text. The first pattern that matches gives the type."""

_TOO_DEEP = f"it is nested more than the limit of {limits.NESTING} levels. Flatten it."
_NODE_SIZE = 64
"""What a value counts for towards the limit on aliases, beyond its text."""

_FIXES_BY_LINE_PATTERN = {
    r"^```": "Remove the code fence.",
    r"^ *\t": "A line is indented with a tab. Indent with spaces.",
    r"^[ -]*(\w+:)?[\xa0\u3000]": "A line has a no-break or full-width space outside its text. Type an ordinary space.",
    r"^[ -]*[\w.]+：": "A key ends in the full-width `：`. Type `:` and a space.",
    r"^[ -]*[a-z_.]+:[^\s/]": "Put a space after the `:` of a key.",
}
"""Common typing mistakes, looked for at and just above the line where parsing stopped."""

# JSON escapes an emoji as two surrogates, `\ud83d\ude00`, and libyaml refuses such escapes. So while it parses, their
# backslash is replaced by a code point that Unicode reserves for a program's internal use.
_MASK = "\ufdd0"
_SURROGATE_ESCAPE = re.compile(r"\\\\|\\(u[dD][89a-fA-F][0-9a-fA-F]{2})")  # `\\` is matched only to step over it.
_MASKED_ESCAPE = re.compile(_MASK + r"u([dD][89a-fA-F][0-9a-fA-F]{2})")


class _Loader(yaml.CBaseLoader):  # type: ignore[misc]
    """libyaml's parser with only the scalar types that are added below. PyYAML's own are those of YAML 1.1."""


for _type_name, _pattern in _SCALAR_PATTERNS.items():
    _Loader.add_implicit_resolver(STANDARD_TAG_PREFIX + _type_name, re.compile(rf"(?:{_pattern})\Z", re.VERBOSE), None)


def parse_yaml(text: str, path: Path) -> Node | None:
    """Return the root node of the text, or None if it is empty. Read a scalar's text with `scalar_text`.

    Raises InputError, which names `path`, if the text is not one YAML document or is past a limit.
    """
    masked = _SURROGATE_ESCAPE.sub(lambda escape: _MASK + escape[1] if escape[1] else escape[0], text)
    try:
        _check_limits(masked, path)
        return yaml.compose(masked, _Loader)
    except yaml.YAMLError as error:
        raise InputError(_describe_syntax_error(error, masked, path)) from None


def scalar_text(node: ScalarNode) -> str:
    """Return a scalar's text. In double quotes, two escaped surrogates are one character, and a lone one is U+FFFD."""
    text: str = node.value
    if _MASK not in text:
        return text
    if node.style != '"':
        return _MASKED_ESCAPE.sub(r"\\u\1", text)
    with_surrogates = _MASKED_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return with_surrogates.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass(slots=True)
class _Extent:
    """How large a value is once its aliases are expanded."""

    size: float = 0
    depth: int = 0
    """The levels of lists and mappings in it."""


def _check_limits(text: str, path: Path) -> None:
    """Raise InputError if the document has too many values, or its aliases expand too far, or it nests too deep."""
    anchored: dict[str | None, _Extent] = {}
    open_collections: list[tuple[str | None, _Extent]] = [(None, _Extent())]  # Anchor and extent, outermost first.
    size_of_aliases = 0.0
    value_count = 0
    for event in yaml.parse(text, _Loader):
        finished = _Extent()
        if isinstance(event, yaml.ScalarEvent):
            finished.size = _NODE_SIZE + len(event.value)
            anchored[event.anchor] = finished
        elif isinstance(event, yaml.CollectionStartEvent):
            anchored[event.anchor] = _Extent(size=math.inf)  # An alias inside its own anchor never ends.
            open_collections.append((event.anchor, _Extent(size=_NODE_SIZE)))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, finished = open_collections.pop()
            finished.depth += 1
            anchored[anchor] = finished
        elif isinstance(event, yaml.AliasEvent):
            finished = anchored.get(event.anchor, finished)
            size_of_aliases += finished.size
        _, parent = open_collections[-1]
        parent.size += finished.size
        parent.depth = max(parent.depth, finished.depth)
        if isinstance(event, yaml.NodeEvent):
            value_count += 1

        if value_count > limits.YAML_VALUES:
            message = f"the file is over the limit of {limits.YAML_VALUES:,} keys and values. Split it, or use JSONL."
        elif size_of_aliases > limits.ALIAS_SIZE:
            message = f"aliases expand past the limit of {limits.ALIAS_SIZE // limits.MIB} MiB. Use fewer of them."
        elif len(open_collections) - 1 + finished.depth > limits.NESTING:
            message = _TOO_DEEP
        else:
            continue
        raise InputError(InputProblem(message, display_path(path), event.start_mark.line + 1))


def _describe_syntax_error(error: yaml.YAMLError, text: str, path: Path) -> InputProblem:
    """Return the parser's complaint, with its line and a likely fix."""
    if isinstance(error, yaml.MarkedYAMLError):
        line = error.problem_mark.line + 1
        cause = " ".join(filter(None, [error.context, error.problem]))
    else:  # A forbidden character, whose position is counted in bytes.
        line = text.encode().count(b"\n", 0, error.position) + 1
        cause = error.reason
    if "maximum nesting depth" in cause:  # libyaml looks ahead, so it can reach its own, higher limit first.
        return InputProblem(_TOO_DEEP, display_path(path), line)
    return InputProblem(f"not YAML: {cause}. {_suggest_fix(text, line, cause)}", display_path(path), line)


def _suggest_fix(text: str, line: int, cause: str) -> str:
    if "\n<<<<<<< " in f"\n{text}":
        return "Resolve the merge conflict in this file, and `git add` it."
    if "single document" in cause:
        return "Remove the `---`, and join the two parts."
    if "scanning an anchor" in cause or "duplicate anchor" in cause:
        return "Give each anchor its own name of ASCII letters and digits, and put text that begins with `&` in quotes."
    nearby_lines = text.split("\n", line)[max(line - 3, 0) : line]
    for pattern, fix in _FIXES_BY_LINE_PATTERN.items():
        if any(re.match(pattern, nearby) for nearby in nearby_lines):
            return fix
    return "Line up the indentation, and put text that holds `:`, `#`, `[` or `\\` in single quotes."
