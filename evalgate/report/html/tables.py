"""Repeats a table's column headings on its cells, so that a phone can show each row as a list that explains itself."""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape

_ROW_OR_CELL = re.compile(r"<(tr|th|td)(?=[\s>])")


def label_cells(rows: Markup, headings: Sequence[str]) -> Markup:
    """Return the rows with each `<td>`'s heading in its `data-label`, which the styles show on a narrow screen.

    The rows come from a template, which has escaped every `<` that is not its own. A heading may start with `#`.
    """
    labels = [escape(escape(heading).striptags().removeprefix("#")) for heading in headings]
    remaining = iter(labels)

    def add_label(tag: re.Match[str]) -> str:
        nonlocal remaining
        if tag[1] == "tr":
            remaining = iter(labels)
            return tag[0]
        label = next(remaining, "")
        return f'<td data-label="{label}"' if label and tag[1] == "td" else tag[0]

    return Markup(_ROW_OR_CELL.sub(add_label, str(rows)))
