"""Renders a reviewer's tasks as a *form*: one HTML file that shows the workbench's review screen without a server.

The screen's markup and scripts come from `shared/pages/`. The scripts in this package's `static/` stand in for the
server: they keep verdicts in the browser, and save them as a JSONL file that `review import` takes. Anyone can read
the file's source, so it holds only what the screen shows: not the run's name, nor which tasks test the reviewer.
"""

from dataclasses import dataclass
from pathlib import Path

from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.packets import PacketBuilder
from evalgate.features.review.recording import pass_needs_reason
from evalgate.features.review.tasks import Handout
from evalgate.features.review.views.packet import Packet
from evalgate.model import canonical
from evalgate.model.labels import Confidence, DisagreementCause
from evalgate.model.roster import Label
from evalgate.shared import json_output, pages
from evalgate.shared.pages.markdown_trees import Tree, build_trees

_SIGNATURE = b'<meta name="generator" content="evalgate review form">'
_SIGNATURE_REACH = 1000
"""A form has its signature among this many bytes at its start."""
_ID_DIGITS = 16


@dataclass(frozen=True)
class _FormItem:
    """One task, as the form's scripts read it."""

    token: str
    """Ties the verdict to the answer and rubric that were shown, as a sheet's `item` column does."""
    packet: Packet
    needs_reason: list[Label]
    markdown: dict[str, Tree]


def render_form(opened: OpenRun, handout: Handout) -> bytes:
    """Return the content of the HTML file. The same tasks give the same bytes."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined  # No sheet needs Jinja.

    content = {"reviewer": handout.reviewer, "ruling": handout.ruling, "items": _build_items(opened, handout)}
    # A browser keeps progress under this id, so no form shows the verdicts that were given in another.
    form_id = canonical.digest(json_output.render(content))[-_ID_DIGITS:]

    loader = ChoiceLoader([PackageLoader(__name__), PackageLoader(pages.__name__)])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    screen = vars(environment.get_template("review_screen.html").module)
    style = pages.join_static_files((*screen["styles"], "form.css"), __name__)
    scripts = ("form_progress.js", "form_backend.js", *screen["scripts"], "form_file.js", "form_dialogs.js")
    script = pages.join_static_files(scripts, __name__)
    page = environment.get_template("form.html").render(
        data=pages.json_for_script({"id": form_id} | content),
        style=style,
        script=script,
        policy=pages.build_offline_policy(style, script),
        causes=list(DisagreementCause),
        levels=list(Confidence),
    )
    return page.encode()


def _build_items(opened: OpenRun, handout: Handout) -> list[_FormItem]:
    packets = PacketBuilder(opened, handout)
    items = []
    for task in handout.tasks:
        packet = packets.build(task)
        needs_reason_to_pass = pass_needs_reason(packet.severity, handout.ruling)
        needs_reason = [verdict for verdict in Label if verdict is not Label.PASS or needs_reason_to_pass]
        items.append(_FormItem(task.token, packet, needs_reason, build_trees(packet.list_prose())))
    return items


def is_form(file: Path) -> bool:
    """Return whether a file is a form. A form never holds verdicts, so a new one may replace it."""
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return _SIGNATURE in stream.read(_SIGNATURE_REACH)
