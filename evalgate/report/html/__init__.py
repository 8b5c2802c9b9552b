"""Renders a report as one HTML file that works offline.

Jinja templates make the summary, and escape all text. The cases are embedded as JSON, which the page's inline scripts
add to the page as text nodes. `evalgate serve` shares the template environment.
"""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from evalgate.features.gate import drop_phrases, gate_phrases
from evalgate.features.outcomes import matched_phrases
from evalgate.features.queries import compare_phrases, side_by_side_phrases
from evalgate.features.review import capacity_phrases
from evalgate.model.verdict import CaseStatus, ConditionState, Verdict, format_count
from evalgate.report import judge_counts
from evalgate.report.html import figures
from evalgate.report.html.cases import CaseIndex
from evalgate.report.html.tables import label_cells
from evalgate.report.requirements import describe_requirement
from evalgate.report.simple import (
    has_claim_support,
    hide_unused_parts,
    list_used_sections,
    stage_to_show,
    statuses_to_show,
)
from evalgate.report.summary import build_summary, describe_pass, list_tolerated
from evalgate.report.views import ReportView
from evalgate.shared import interval_phrases, pages, phrases, prediction_tables
from evalgate.shared.chat.lines import LineKind
from evalgate.shared.pages.markdown_trees import build_trees
from evalgate.shared.phrases import truncate

if TYPE_CHECKING:
    from jinja2 import Environment

_STYLE_FILES = ("base.css", "report.css", "case.css", "chat.css", "rich_text.css")
_SCRIPT_FILES = (
    "dom.js",
    "signals.js",
    "rich_text.js",
    "chat.js",
    "case.js",
    "search.js",
    "list.js",
    "page.js",
    "print.js",
)
_MAX_TEXT_LENGTH = 2000


def render(view: ReportView, home: str | None = None) -> bytes:
    """Return the content of the HTML file. `home` is the address of a page to link back to, if there is one."""
    view = hide_unused_parts(view)
    template = template_environment().get_template("page.html")
    return template.render(
        view=view,
        summary=build_summary(view),
        verdict_name=phrases.format_status(view.verdict).upper(),
        describe_pass=describe_pass,
        list_tolerated=list_tolerated,
        describe_requirement=describe_requirement,
        used_sections=list_used_sections(view),
        markdown_trees=build_trees(_list_answers(view)),
        stage=stage_to_show(view),
        statuses=statuses_to_show(view),
        has_claim_support=has_claim_support(view),
        sets=CaseIndex(view),
        capacity_phrases=capacity_phrases,
        home=home,
        style=join_assets(_STYLE_FILES),
        script=join_assets(_SCRIPT_FILES),
        policy=content_security_policy(),
    ).encode()


def content_security_policy() -> str:
    """Return the policy of every report, which allows its own inline style and script and nothing else."""
    return pages.build_offline_policy(join_assets(_STYLE_FILES), join_assets(_SCRIPT_FILES))


@cache
def template_environment(*packages: str) -> "Environment":
    """Return a Jinja environment with the report's templates, and with those of `packages`, which can import them."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined  # No other format needs Jinja.

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, __name__, pages.__name__)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_clean_value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "phrases": phrases,
        "interval_phrases": interval_phrases,
        "compare_phrases": compare_phrases,
        "drop_phrases": drop_phrases,
        "gate_phrases": gate_phrases,
        "judge_counts": judge_counts,
        "matched_phrases": matched_phrases,
        "prediction_tables": prediction_tables,
        "side_by_side_phrases": side_by_side_phrases,
        "figures": figures,
        "label_cells": label_cells,
        "format_count": format_count,
        "json_for_script": pages.json_for_script,
        "State": ConditionState,
        "CaseStatus": CaseStatus,
        "Verdict": Verdict,
    }
    return environment


def join_assets(names: tuple[str, ...]) -> str:
    """Return the texts of these files in `static/`, or in the shared one, joined for one inline element."""
    return pages.join_static_files(names, __name__)


def hash_assets(names: tuple[str, ...]) -> str:
    """Return the SHA-256 of the joined files in base64, as a content security policy names an inline element."""
    return pages.hash_inline_text(join_assets(names))


def _list_answers(view: ReportView) -> Iterator[str | None]:
    """Yield each text that the system wrote in the cases that are shown in full, the most urgent case first."""
    for detail in view.details:
        for trial in detail.trials:
            if trial.chat:
                yield from (line.text for line in trial.chat if line.kind is LineKind.BOT)
            else:
                yield trial.answer


def _clean_value(value: object) -> object:
    """Prepare the value of a `{{ ... }}` for output.

    None prints as nothing, and markup that a template made passes unchanged. Other text is cut short, and the
    control characters with which it could reorder the text around it are escaped.
    """
    if value is None:
        return ""
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return phrases.printable(truncate(value, _MAX_TEXT_LENGTH))
    return value
