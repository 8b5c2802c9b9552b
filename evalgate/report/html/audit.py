"""Renders the result of `audit` as one HTML file in the style of the report. It has no script, and allows none."""

from evalgate.features.audit import audit_phrases
from evalgate.features.audit.views import AuditView
from evalgate.report.html import hash_assets, join_assets, template_environment

_STYLE_FILES = ("base.css", "report.css", "audit.css")
_MAX_ROWS = 500


def render(view: AuditView) -> bytes:
    """Return the content of the HTML file."""
    template = template_environment().get_template("audit.html")
    return template.render(
        view=view,
        audit_phrases=audit_phrases,
        max_rows=_MAX_ROWS,
        style=join_assets(_STYLE_FILES),
        style_hash=hash_assets(_STYLE_FILES),
    ).encode()
