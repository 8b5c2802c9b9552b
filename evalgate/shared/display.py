"""Shows the results of the Python API in brief: as one line at a prompt, and as a table in a notebook.

A result may hold thousands of cases, all of which a dataclass's own `repr` would print.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from evalgate.model.result import Finding
from evalgate.model.verdict import CaseStatus, format_count
from evalgate.shared import phrases
from evalgate.shared.views import CaseView

_MAX_TITLE_LENGTH = 400
_MAX_TEXT_LENGTH = 300
_MAX_ROWS = 50
_MAX_LINES = 10
_CELL_STYLE = "text-align: left; vertical-align: top"


@dataclass(frozen=True)
class Table:
    """What a notebook shows under a result's title."""

    columns: Sequence[str]
    rows: Iterable[Sequence[str]]
    """Only the first are shown, so these may be made one by one."""
    total: int
    """The number of rows."""


class Displayed:
    """The base of the views that the Python API returns. Declare a subclass with `@dataclass(repr=False)`."""

    def _title(self) -> str:
        """Return what the result comes to, in one line."""
        raise NotImplementedError

    def _table(self) -> Table:
        """Return the details that matter most, worst first."""
        raise NotImplementedError

    def _remarks(self) -> Sequence[str]:
        """Return the lines that a notebook shows above the table."""
        return ()

    def __repr__(self) -> str:
        title = phrases.truncate(phrases.printable(self._title()), _MAX_TITLE_LENGTH)
        return f"<{' '.join(title.split())}>"

    def _repr_html_(self) -> str:
        """Return the HTML that Jupyter shows. Its two classes keep MathJax from reading "$5 or $6" as a formula."""
        table = self._table()
        remarks = self._remarks()
        parts = [f"<p><strong>{_escape(self._title())}</strong></p>"]
        parts += [f"<p>{_escape(remark)}</p>" for remark in remarks[:_MAX_LINES]]
        if len(remarks) > _MAX_LINES:
            parts.append(f"<p>And {len(remarks) - _MAX_LINES:,} more remarks.</p>")
        rows = "".join(_format_row("td", row) for row in islice(table.rows, _MAX_ROWS))
        parts.append(f"<table><thead>{_format_row('th', table.columns)}</thead><tbody>{rows}</tbody></table>")
        if table.total > _MAX_ROWS:
            parts.append(f"<p>These are the first {_MAX_ROWS} of {table.total:,} rows.</p>")
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def tabulate_cases(cases: Sequence[CaseView], status_counts: Mapping[CaseStatus, int]) -> Table:
    """Return a row for each case that has a finding, worst first, and then one for all other cases of each status."""
    listed = sorted((case for case in cases if case.findings), key=lambda case: case.terminal.rank)
    others = []
    for status, count in status_counts.items():
        unlisted = count - sum(case.terminal is status for case in listed)
        if unlisted:
            others.append(
                (format_count(unlisted, "other case" if listed else "case"), phrases.format_status(status), "")
            )
    rows = ((case.id, phrases.format_status(case.terminal), describe_worst_finding(case.findings)) for case in listed)
    return Table(("case", "status", "finding"), chain(rows, others), len(listed) + len(others))


def describe_worst_finding(findings: Sequence[Finding]) -> str:
    """Return the worst finding with what it found, and count the others."""
    if not findings:
        return ""
    first, *others = phrases.finding_rows(findings)
    text = f"{first.line} (found: {first.found})" if first.found else first.line
    return f"{text}; and {len(others)} more" if others else text


def _format_row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="{_CELL_STYLE}">{_escape(cell)}</{tag}>' for cell in cells) + "</tr>"


def _escape(text: str) -> str:
    from html import escape  # No command needs it.

    return escape(phrases.printable(phrases.truncate(text, _MAX_TEXT_LENGTH)))
