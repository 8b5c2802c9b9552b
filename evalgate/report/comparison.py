"""Runs `evalgate compare`: compares the runs, and writes them side by side in the format that a file's suffix names.

The comparison itself is made in `features/queries/`. This module only writes it to a file.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evalgate.features.queries.compare import Comparison
from evalgate.features.queries.views.side_by_side import SideBySideView
from evalgate.model.errors import InputError, describe_choices
from evalgate.shared import json_output
from evalgate.shared.progress import Progress
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_SUFFIXES = (".html", ".md", ".json")


def compare_and_write(names: Sequence[str], output: Path | None, progress: Progress) -> SideBySideView:
    """Compare the named runs with the first of them. With `output`, also write the comparison to that file.

    Raises InputError if the file's extension names no format.
    """
    workspace = Workspace.find(".")
    if output:
        if output.suffix.lower() not in _SUFFIXES:
            choices = describe_choices(_SUFFIXES)
            raise InputError(f"{output}: the name's ending says which kind of comparison to write. {choices}")
        workspace.require_safe_output_path(output)
    comparison = Comparison.load(workspace, names, progress)
    view = comparison.build_view()
    if not output:
        return view
    write_file(output, [_render(view, comparison, output.suffix.lower())])
    return replace(view, report=str(output))


def _render(view: SideBySideView, comparison: Comparison, suffix: str) -> bytes:
    # The renderers load the gate, which a comparison in the terminal does not need.
    from evalgate.report.html import side_by_side as html_page
    from evalgate.report.markdown import side_by_side as markdown_page

    if suffix == ".html":
        return html_page.render(view, comparison.runs)
    if suffix == ".md":
        return markdown_page.render(view)
    return json_output.render(view, indent=True)
