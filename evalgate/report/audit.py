"""Runs `evalgate audit`, and writes its result in the format that a file's suffix names.

The audit itself is made in `features/audit/`. This module only writes it to a file.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from evalgate.features.audit.audit import audit
from evalgate.features.audit.views import AuditView
from evalgate.model.errors import InputError, describe_choices
from evalgate.report.html import audit as html_page
from evalgate.report.markdown import audit as markdown_page
from evalgate.shared import json_output
from evalgate.shared.progress import Progress
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_RENDERERS: dict[str, Callable[[AuditView], bytes]] = {
    ".html": html_page.render,
    ".md": markdown_page.render,
    ".json": partial(json_output.render, indent=True),
}


def audit_and_write(
    suite: str | None, period: str, at: str | None, output: Path | None, progress: Progress
) -> AuditView:
    """Audit one suite, or each. With `output`, also write the audit to that file.

    Raises InputError if the file's extension names no format.
    """
    if output:
        if output.suffix.lower() not in _RENDERERS:
            choices = describe_choices(list(_RENDERERS))
            raise InputError(f"{output}: the name's ending says which kind of audit to write. {choices}")
        Workspace.find(".").require_safe_output_path(output)
    view = audit(suite, period=period, at=at, progress=progress)
    if not output:
        return view
    write_file(output, [_RENDERERS[output.suffix.lower()](view)])
    return replace(view, report=str(output))
