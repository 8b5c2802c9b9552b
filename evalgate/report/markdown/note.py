"""The release note as Markdown: alone, or as a section of the report."""

from collections.abc import Iterator

from evalgate.model.verdict import Verdict
from evalgate.report.views import ReleaseNote, ReportView
from evalgate.shared import phrases
from evalgate.shared.markdown import bullets, escaped, first_rows


def render(view: ReportView) -> bytes:
    blocks = [f"# {view.verdict}: release note for {escaped(view.run.name)}"]
    blocks += [f"> {escaped(notice)}" for notice in view.notices]
    return "\n\n".join([*blocks, *(section(view.note, "##", alone=True) if view.note else ())]).encode() + b"\n"


def section(note: ReleaseNote, level: str, alone: bool = False) -> Iterator[str]:
    """A report has the details of each condition elsewhere."""
    yield f"{note.verdict} for the stage {note.stage}, on {note.at}. {lifetime(note)}"
    if note.scope:
        yield f"{level} Scope"
        yield bullets([f"{key}: {value}" for key, value in note.scope.items()])
    for title, conditions in (("Not met", note.unmet), ("Met", note.met)):
        if conditions:
            yield f"{level} {title}"
            rows = [(c.id, c.state, c.detail) for c in conditions]
            names = ", ".join(condition.id for condition in conditions)
            yield from first_rows(("Condition", "State", "Detail"), rows) if alone else [escaped(names)]
    yield f"{level} Not measured"
    yield bullets(note.not_measured) or "The ruleset declares nothing here."
    if not note.scope:
        return
    yield f"{level} Human controls that remain"
    yield bullets(note.controls) or "The ruleset asks for none."
    yield f"{level} Accepted exceptions"
    yield bullets([phrases.exception(accepted) for accepted in note.exceptions]) or "None."
    yield f"{level} Approvals"
    given = [(a.what, a.reviewer, a.reason, a.scope or "", str(a.until or "no end")) for a in note.approvals]
    yield from first_rows(("What", "By", "Reason", "Scope", "Until"), given) if given else ["None is on record."]


def lifetime(note: ReleaseNote) -> str:
    if note.verdict is not Verdict.PASS:
        return "It releases nothing."
    changes = "the system, the cases, the sources or the ruleset change"
    if note.expires:
        return f"It expires after {note.expires}, or sooner if {changes}."
    return f"No approval or exception sets a last day. It expires when {changes}."
