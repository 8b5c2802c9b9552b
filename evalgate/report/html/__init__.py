"""A report as one HTML file that works offline. Jinja escapes the summary, and the scripts add cases as text nodes."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING

from evalgate.features.queries import compare_phrases
from evalgate.model.verdict import CaseStatus, State, Verdict, quantity
from evalgate.report.html import figures
from evalgate.report.html.cases import CaseSets, embedded
from evalgate.report.views import ReportView
from evalgate.shared import interval_phrases, phrases
from evalgate.shared.phrases import cut

if TYPE_CHECKING:
    from jinja2 import Environment

_STYLES = ("base.css", "report.css", "case.css")
_SCRIPTS = ("dom.js", "signals.js", "case.js", "list.js", "page.js")
_LONGEST = 2000


def render(view: ReportView, home: str | None = None) -> bytes:
    """`home` is the address of a page to link back to."""
    page = templates().get_template("page.html")
    parts = {"style": _joined(_STYLES), "script": _joined(_SCRIPTS), "policy": policy()}
    return page.render(parts, view=view, sets=CaseSets(view), home=home).encode()


def asset(name: str) -> str:
    """A file of `static/`. `base.css` and `dom.js` suit any page."""
    return files(__name__).joinpath("static", name).read_text(encoding="utf-8")


def policy() -> str:
    """The content security policy of every report: its own style and script, and nothing else."""
    style, script = (b64encode(sha256(_joined(names).encode()).digest()).decode() for names in (_STYLES, _SCRIPTS))
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join(map(asset, names))


def _shown(value: object) -> object:
    """What the templates made passes. Other text is cut, and cannot reorder its neighbours."""
    if not isinstance(value, str) or hasattr(value, "__html__"):
        return "" if value is None else value
    return phrases.printable(cut(value, _LONGEST))


@cache
def templates(*packages: str) -> "Environment":
    """The report's own, and those of other packages, which can then use `parts.html`."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, __name__)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "phrases": phrases,
        "interval_phrases": interval_phrases,
        "compare_phrases": compare_phrases,
        "figures": figures,
    }
    environment.globals |= {
        "quantity": quantity,
        "embedded": embedded,
        "State": State,
        "CaseStatus": CaseStatus,
        "Verdict": Verdict,
    }
    return environment
