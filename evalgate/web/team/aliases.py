"""Hides the names of runs from reviewers, since a name such as `new-prompt` could sway a verdict.

A reviewer knows each run by an alias, in every list, address and report.
"""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from evalgate.model import canonical
from evalgate.report.views import ReportView
from evalgate.shared.views import RunInfo
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace

_ALIAS_DIGITS = 10
_FIELDS_WITH_A_NAME = frozenset({"run", "baseline", "replays", "before", "after", "further_runs"})
_FIELDS_WITH_SENTENCES = frozenset({"detail", "notices", "not_measured", "controls", "message", "reasons"})
_FIELDS_OF_THE_USER = frozenset({"case", "trials", "evidence"})
"""These hold a case's or an answer's own data, which is shown as it is."""


def list_aliases(workspace: Workspace) -> dict[str, str]:
    """Return each run's alias by its name. It is a hash of the run's header, so it is the same after a restart."""
    aliases = {}
    for name in workspace.run_names():
        header = read_unverified_header(workspace, name)
        digest = canonical.digest(canonical.to_line([name, header.model_dump(mode="json") if header else None]))
        aliases[name] = f"run-{digest[-_ALIAS_DIGITS:]}"
    return aliases


def find_run_name(workspace: Workspace, name_or_alias: str) -> str:
    """Return the name of the run with this alias. Anything else is returned as it is."""
    if not name_or_alias.startswith("run-"):
        return name_or_alias
    return next((name for name, alias in list_aliases(workspace).items() if alias == name_or_alias), name_or_alias)


def hide_run_names(report: ReportView, aliases: Mapping[str, str]) -> ReportView:
    """Return the report with an alias wherever it names a run."""

    def hide(value: Any, field_name: str) -> Any:
        if isinstance(value, RunInfo):
            return replace(value, name=aliases.get(value.name, value.name))
        if field_name in _FIELDS_OF_THE_USER:
            return value
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{one.name: hide(getattr(value, one.name), one.name) for one in fields(value)})
        if isinstance(value, dict):
            return {key: hide(item, key) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(hide(item, field_name) for item in value)
        if type(value) is str and field_name in _FIELDS_WITH_A_NAME:
            return aliases.get(value, value)
        if type(value) is str and field_name in _FIELDS_WITH_SENTENCES:
            return re.sub(r"\w(?:[\w.-]*\w)?", lambda word: aliases.get(word[0], word[0]), value)
        return value

    hidden: ReportView = hide(report, "")
    return hidden
