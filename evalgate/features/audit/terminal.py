"""Draws the result of `audit` in a terminal: each suite's tables, and then the proposals."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.features.audit import audit_phrases
from evalgate.features.audit.audit_phrases import Section
from evalgate.features.audit.views import AuditView, SuiteAudit

_MAX_ROWS = 40


@draw.register
def _draw_audit(view: AuditView, screen: Screen) -> None:
    if not view.suites:
        screen.line("There is no suite yet.")
    for name, suite in view.suites.items():
        screen.heading(f"Audit of {name}, {view.period.name}", (audit_phrases.describe_scope(view, suite), ""))
        for section in audit_phrases.build_sections(view, suite):
            _draw_section(section, screen)
        _draw_proposals(view, suite, screen)
        if suite.withheld:
            _draw_section(audit_phrases.build_withheld_section(suite), screen)
        screen.notices(suite.notices)
    if view.report:
        screen.gap()
        screen.line(f"Wrote {view.report}")


def _draw_section(section: Section, screen: Screen) -> None:
    screen.heading(section.title, (section.remark, ""))
    if not section.rows:
        return
    header: list[Cell] = [(title[0].lower() + title[1:], "dim") for title in section.header]
    screen.rows([header, *section.rows[:_MAX_ROWS]])
    if len(section.rows) > _MAX_ROWS:
        screen.line(f"and {len(section.rows) - _MAX_ROWS} more: --json lists them all.", indent=2)


def _draw_proposals(view: AuditView, suite: SuiteAudit, screen: Screen) -> None:
    remark = audit_phrases.describe_evidence(view) if suite.proposals else audit_phrases.NO_PROPOSAL
    screen.heading("Proposals", (remark, ""))
    for number, proposal in enumerate(suite.proposals, 1):
        screen.line(f"{number:>2}.", proposal.summary, indent=1)
        screen.line((proposal.evidence, "dim"), indent=6)
        if proposal.sample:
            screen.line("Under review.sample:", indent=6)
        for line in audit_phrases.format_sample_entries(proposal):
            screen.line((line, "cyan"), indent=8, wrap=False)
