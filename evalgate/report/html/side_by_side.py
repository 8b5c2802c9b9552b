"""Renders the result of `compare` as one HTML file: each run's figures, and each case's answers in columns.

The page has no script, and its policy allows none. It holds more cases and longer answers than the comparison's JSON.
"""

from collections.abc import Sequence

from evalgate.features.queries.compared_answers import ComparedRun, list_case_ids, read_answers
from evalgate.features.queries.excerpts import split_at_change
from evalgate.features.queries.views.pair import PairView
from evalgate.features.queries.views.side_by_side import CaseAnswers, SideBySideView
from evalgate.report.html import hash_assets, join_assets, template_environment

_STYLE_FILES = ("base.css", "side_by_side.css")
_MAX_CASES = 1000
_MAX_CASES_BYTES = 4_000_000
"""The most that the HTML of all cases together may take."""
_MAX_ANSWER_LENGTH = 2000

_STATUS_DIFFERS = "Different results"
_ANSWER_DIFFERS = "Same result, different answers"
_NOTHING_DIFFERS = "No difference"


def render(view: SideBySideView, runs: Sequence[ComparedRun], home: str | None = None) -> bytes:
    """Return the content of the HTML file. `runs` are those of the view, from which the answers are read.

    `home` is the address of a page to link back to, if there is one.
    """
    changed = set(view.changed)
    unchanged = [case_id for case_id in list_case_ids(runs) if case_id not in changed]
    unchanged.sort(key=lambda case_id: min(run.cases[case_id].status.rank for run in runs if case_id in run.cases))
    case_ids = [*view.changed, *unchanged]
    sections = _render_cases(view, read_answers(runs, case_ids[:_MAX_CASES], _MAX_ANSWER_LENGTH))
    shown_count = sum(map(len, sections.values()))
    template = template_environment().get_template("side_by_side.html")
    return template.render(
        view=view,
        is_pair=isinstance(view, PairView),
        sections=sections,
        folded_section=_NOTHING_DIFFERS if changed else None,
        left_out=len(case_ids) - shown_count,
        changed_left_out=max(len(changed) - shown_count, 0),
        style=join_assets(_STYLE_FILES),
        policy=content_security_policy(),
        home=home,
    ).encode()


def content_security_policy() -> str:
    """Return the page's policy, which allows its own inline style and nothing else."""
    style = f"'sha256-{hash_assets(_STYLE_FILES)}'"
    return f"default-src 'none'; style-src {style}; img-src data:; base-uri 'none'; form-action 'none'"


def _render_cases(view: SideBySideView, cases: list[CaseAnswers]) -> dict[str, list[str]]:
    """Return the HTML of as many of the cases as fit, by the title of their section."""
    template = template_environment().get_template("side_by_side_case.html")
    changed = set(view.changed)
    moves_by_run = [
        dict.fromkeys(figures.regressed, "regressed") | dict.fromkeys(figures.fixed, "fixed") for figures in view.runs
    ]
    sections: dict[str, list[str]] = {_STATUS_DIFFERS: [], _ANSWER_DIFFERS: [], _NOTHING_DIFFERS: []}
    bytes_left = _MAX_CASES_BYTES
    for case in cases:
        moves = [moves_of_run.get(case.case) for moves_of_run in moves_by_run]
        html = template.render(case=case, moves=moves, split_at_change=split_at_change)
        bytes_left -= len(html.encode())
        if bytes_left < 0:
            break
        if any(moves) or not case.has_one_status():
            sections[_STATUS_DIFFERS].append(html)
        elif case.case in changed:
            sections[_ANSWER_DIFFERS].append(html)
        else:
            sections[_NOTHING_DIFFERS].append(html)
    return sections
