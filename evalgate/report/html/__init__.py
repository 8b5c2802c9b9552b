"""A report as one HTML file that works offline. Jinja escapes the summary, and the scripts add cases as text nodes."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING

from evalgate.model.verdict import State, Terminal, Verdict, quantity
from evalgate.report import uncertain, words
from evalgate.report.html import figures
from evalgate.report.html.cases import CaseSets, embedded
from evalgate.report.views.report import ReportView, cut

if TYPE_CHECKING:
    from jinja2 import Environment

_STYLES = ("base.css", "report.css")
_SCRIPTS = ("dom.js", "case.js", "list.js", "page.js")
_LONGEST = 2000


def render(view: ReportView) -> bytes:
    page = _templates().get_template("page.html")
    parts = {"style": _joined(_STYLES), "script": _joined(_SCRIPTS), "policy": policy()}
    return page.render(parts, view=view, sets=CaseSets(view.cases)).encode()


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
    return words.printable(cut(value, _LONGEST))


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"words": words, "uncertain": uncertain, "figures": figures}
    templates.globals |= {
        "quantity": quantity,
        "embedded": embedded,
        "State": State,
        "Terminal": Terminal,
        "Verdict": Verdict,
    }
    return templates
