"""Renders the release note as Markdown, either as a document of its own or as a section of the report.

The release note says what a verdict covers, which of the gate's conditions were met, what was not measured, who
approved what, and when the verdict expires.
"""

from collections.abc import Iterator

from evalgate.model.verdict import Condition, Verdict
from evalgate.report.simple import hide_unused_parts, stage_to_show
from evalgate.report.views import Approval, ReleaseNote, ReportView
from evalgate.shared import phrases
from evalgate.shared.markdown import bullets, escape_markdown, truncated_table


def render(view: ReportView) -> bytes:
    """Return the release note as a whole Markdown file."""
    blocks = [f"# {phrases.format_status(view.verdict).upper()}: release note for {escape_markdown(view.run.name)}"]
    blocks += [f"> {escape_markdown(notice)}" for notice in view.notices]
    blocks += render_note_body(hide_unused_parts(view), "##", with_condition_details=True)
    return "\n\n".join(blocks).encode() + b"\n"


def render_note_body(view: ReportView, heading: str, *, with_condition_details: bool = False) -> Iterator[str]:
    """Yield the note's Markdown blocks, below its title. `heading` starts each of its headings, as in "##".

    Without `with_condition_details` the conditions are only named, which suits a report that lists them elsewhere.
    """
    note = view.note
    if not note:
        return
    for_stage = f" for the stage {note.stage}," if stage_to_show(view) else ""
    yield f"{phrases.format_status(note.verdict).upper()}{for_stage} on {note.at}. {_describe_expiry(note)}"
    if note.scope:
        yield f"{heading} Scope"
        yield bullets([f"{key}: {value}" for key, value in note.scope.items()])
    for title, conditions in (("Not met", note.unmet), ("Met", note.met)):
        if conditions:
            yield f"{heading} {title}"
            yield from _render_conditions(conditions, with_condition_details)
    yield f"{heading} Not measured"
    yield bullets(note.not_measured) or "The ruleset declares nothing here."
    if not note.scope:  # The evidence could not be read, so nothing is known of the rest.
        return
    yield f"{heading} Human controls that remain"
    yield bullets(note.controls) or "The ruleset asks for none."
    yield f"{heading} Accepted exceptions"
    yield bullets([phrases.format_override(accepted) for accepted in note.exceptions]) or "None."
    if note.approvals or not view.is_simple:
        yield f"{heading} Approvals"
        yield from _render_approvals(note.approvals)


def _render_conditions(conditions: list[Condition], with_details: bool) -> Iterator[str]:
    if with_details:
        rows = [(condition.id, phrases.format_status(condition.state), condition.detail) for condition in conditions]
        yield from truncated_table(("Condition", "State", "Detail"), rows)
    else:
        yield escape_markdown(", ".join(condition.id for condition in conditions))


def _render_approvals(approvals: list[Approval]) -> Iterator[str]:
    if not approvals:
        yield "None is on record."
        return
    rows = [
        (approval.what, approval.reviewer, approval.reason, approval.scope or "", str(approval.until or "no end"))
        for approval in approvals
    ]
    yield from truncated_table(("What", "By", "Reason", "Scope", "Until"), rows)


def _describe_expiry(note: ReleaseNote) -> str:
    """Return a sentence that says how long the verdict allows a release."""
    if note.verdict is not Verdict.PASS:
        return "It releases nothing."
    changes = "the system, the cases, the sources or the ruleset change"
    if note.expires:
        return f"It expires after {note.expires}, or sooner if {changes}."
    return f"No approval or exception sets a last day. It expires when {changes}."
