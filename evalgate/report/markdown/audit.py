"""Renders the result of `audit` as a Markdown file: for each suite its main figures, its proposals and its tables."""

from collections.abc import Iterator

from evalgate.features.audit import audit_phrases
from evalgate.features.audit.views import AuditView, SuiteAudit
from evalgate.shared.markdown import bullets, code_block, escape_markdown, truncated_table


def render(view: AuditView) -> bytes:
    """Return the content of the Markdown file."""
    blocks = [block for name, suite in view.suites.items() for block in _render_suite(view, name, suite)]
    return "\n\n".join(blocks).encode() + b"\n"


def _render_suite(view: AuditView, name: str, suite: SuiteAudit) -> Iterator[str]:
    yield f"# Audit of {escape_markdown(name)}, {view.period.name}"
    yield audit_phrases.describe_scope(view, suite)
    for notice in suite.notices:
        yield f"> {_escape_sentence(notice)}"
    headlines = audit_phrases.count_headlines(suite)
    yield bullets([f"{label}: {amount or 'unknown'}, {rest}" for label, (amount, rest) in headlines.items()])

    yield "## Proposals"
    yield audit_phrases.describe_evidence(view) if suite.proposals else audit_phrases.NO_PROPOSAL
    for proposal in suite.proposals:
        yield f"**{_escape_sentence(proposal.summary)}** {_escape_sentence(proposal.evidence)}"
        if proposal.sample:
            yield code_block(
                "\n".join(["# Under review.sample:", *audit_phrases.format_sample_entries(proposal)]), "yaml"
            )

    withheld = [audit_phrases.build_withheld_section(suite)] if suite.withheld else []
    for section in (*withheld, *audit_phrases.build_sections(view, suite)):
        yield f"## {section.title}"
        if section.remark:
            yield section.remark
        yield from truncated_table(section.header, section.rows)


def _escape_sentence(text: str) -> str:
    """Return a sentence as plain text, without the backticks that mark its names."""
    return escape_markdown(text.replace("`", ""))
