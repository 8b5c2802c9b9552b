"""Writes cases for people to edit."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import RoundTripRepresenter

from evalgate.model import canonical, limits
from evalgate.model.case import Case

_MOST_IN_YAML = 5000
"""Cases. A larger suite is written as JSONL, which is far quicker to read."""


class _Representer(RoundTripRepresenter):
    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> Any:
        """Only escapes keep the characters that YAML takes for line breaks. A bare `<<` would merge."""
        plain = value.isprintable() and value != "<<"
        return super().represent_scalar(tag, value, style if plain else '"', anchor)


def cases_file(cases: Sequence[dict[str, Any]], head: Callable[[str], str]) -> tuple[str, bytes]:
    """A suffix and the content. `head` is given the YAML, and gives the comments to put above it."""
    lines = b"".join(map(canonical.line, cases))
    # Each YAML value takes at least two bytes of JSON, so a file this small is within every limit on YAML.
    if len(cases) > _MOST_IN_YAML or len(lines) > 2 * limits.YAML_VALUES:
        return ".jsonl", lines
    yaml, text = YAML(pure=True), io.StringIO()
    yaml.width = limits.LINE_SIZE
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.Representer = _Representer
    yaml.dump({"cases": [{key: case[key] for key in Case.model_fields if key in case} for case in cases]}, text)
    return ".yaml", (head(text.getvalue()) + text.getvalue()).encode()
