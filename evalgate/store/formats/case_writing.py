"""Renders cases as a file for people to edit: YAML, or JSON Lines for a large suite."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import RoundTripRepresenter

from evalgate.model import canonical, limits
from evalgate.model.case import Case

_MAX_CASES_IN_YAML = 5000
"""A larger suite is written as JSONL, which is far quicker to read."""


class _Representer(RoundTripRepresenter):
    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> Any:
        """Put a text in double quotes if it would not be read back as it is.

        Only escapes keep the characters that YAML takes for line breaks, and a bare `<<` would merge mappings.
        """
        if not value.isprintable() or value == "<<":
            style = '"'
        return super().represent_scalar(tag, value, style, anchor)


def render_cases_file(cases: Sequence[dict[str, Any]], make_header: Callable[[str], str]) -> tuple[str, bytes]:
    """Return the suffix and the content of a file of these cases.

    `make_header` is given the YAML text, and returns the comments to put above it. JSONL gets no header.
    """
    jsonl = b"".join(map(canonical.to_line, cases))
    # Each YAML value takes at least two bytes of JSON, so a file this small is within every limit on YAML.
    if len(cases) > _MAX_CASES_IN_YAML or len(jsonl) > 2 * limits.YAML_VALUES:
        return ".jsonl", jsonl
    cases_with_ordered_keys = [{key: case[key] for key in Case.model_fields if key in case} for case in cases]
    text = render_yaml({"cases": cases_with_ordered_keys})
    return ".yaml", (make_header(text) + text).encode()


def render_yaml(document: dict[str, Any]) -> str:
    """Return JSON data as YAML in which every text is read back as it was."""
    yaml = YAML(pure=True)
    yaml.width = limits.LINE_SIZE
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.Representer = _Representer
    stream = io.StringIO()
    yaml.dump(document, stream)
    return stream.getvalue()
