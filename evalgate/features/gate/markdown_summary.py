"""Renders the release gate's summary for a pull request, as Markdown.

It shows each release's verdict, the conditions that hold it up, and what the change does to the rules and the results.
The private functions yield Markdown blocks, which are joined by blank lines.
"""

from collections.abc import Iterator, Sequence

from evalgate.features.gate import drop_phrases, gate_phrases
from evalgate.features.gate.headline import build_headline
from evalgate.features.gate.views import GateView, ReleasesView, RulesetChange
from evalgate.features.queries import compare_phrases
from evalgate.features.queries.compare_markdown import render_comparison
from evalgate.model.verdict import Condition, format_count
from evalgate.shared import phrases
from evalgate.shared.markdown import code_block, escape_markdown, table

_MAX_BYTES = 900_000
"""Nothing is added past this size, because GitHub drops the whole of a step summary that is over 1 MiB."""
_MAX_ROWS = 50
_MAX_VARYING_CASES = 20


def render_summary(view: ReleasesView) -> bytes:
    """Return the summary of all releases, cut short if it would be too large for GitHub."""
    parts = []
    size = 0
    for block in _summary_blocks(view):
        part = f"{block}\n\n".encode()
        size += len(part)
        if size > _MAX_BYTES:
            parts.append(b"The rest is left out for its size. `evalgate gate --json` gives all of it.")
            break
        parts.append(part)
    return b"".join(parts).rstrip() + b"\n"


def _summary_blocks(view: ReleasesView) -> Iterator[str]:
    releases = view.worst_first()
    yield f"# evalgate: {view.verdict}"
    if len(releases) > 1:
        rows = []
        for suite, release in releases.items():
            unmet_ids = ", ".join(condition.id for condition in release.unmet_conditions())
            rows.append((suite, release.verdict, release.run.name, unmet_ids))
        yield table(("Suite", "Verdict", "Candidate", "Held up by"), rows)
    if view.unreleased:
        yield f"No release is named for {escape_markdown(phrases.list_some(view.unreleased))}."
    for suite, release in releases.items():
        yield f"## {escape_markdown(suite)}: {release.verdict}"
        yield from _release_blocks(release)


def _release_blocks(view: GateView) -> Iterator[str]:
    yield f"{escape_markdown(gate_phrases.format_subject(view))}, on {view.at}."
    yield escape_markdown(build_headline(view)[0])
    unmet = view.unmet_conditions()
    if unmet:
        yield "\n".join(_condition_bullet(condition) for condition in unmet)
        yield from _failing_cases_table(view, unmet)
        yield "Next:"
        yield code_block(gate_phrases.suggest_next_command(view))
    notes = _list_notes(view)
    if notes:
        yield "\n".join(f"- **{label}**: {escape_markdown(note)}" for label, note in notes)
    for notice in view.notices:
        yield f"> {escape_markdown(notice)}"
    if view.ruleset_change:
        yield from _ruleset_change_blocks(view.ruleset_change, view.run.name)
    if drop_phrases.find_drop_condition(view):
        yield from drop_phrases.render_drop_section(view, "###", _MAX_VARYING_CASES)
    elif view.comparison:
        yield from render_comparison(view.comparison, "###")
    conditions = _conditions_table(gate_phrases.list_relevant_conditions(view))
    yield f"<details><summary>Every condition</summary>\n\n{conditions}\n\n</details>"


def _condition_bullet(condition: Condition) -> str:
    state = phrases.format_status(condition.state).lower()
    bullet = f"- **{condition.id}** ({state}): {escape_markdown(condition.detail)}"
    if condition.cases:
        bullet += f" ({escape_markdown(phrases.list_some(condition.cases))})"
    return bullet


def _list_notes(view: GateView) -> list[tuple[str, str]]:
    """Return the run's rates, its sign-offs and its overrides, each as a label and a text."""
    notes = list(phrases.format_rates(view.metrics, view.terminals).items())
    if view.is_simple:
        notes = [note for note in notes if note[0] != phrases.METRIC_LABELS["automation"]]
    notes += [("known failures", line) for line in gate_phrases.describe_known_failures(view)[:_MAX_ROWS]]
    for condition in view.conditions:
        if condition.signed_off:
            notes.append(("signed off", f"{condition.id}: {condition.detail}"))
    notes += [("exception", phrases.format_override(override)) for override in view.exceptions[:_MAX_ROWS]]
    return notes


def _conditions_table(conditions: list[Condition]) -> str:
    rows = []
    for condition in conditions:
        state = phrases.format_status(condition.state)
        rows.append((condition.id, state if condition.required else f"{state}, not required", condition.detail))
    return table(("Condition", "State", "Detail"), rows)


def _ruleset_change_blocks(change: RulesetChange, run: str) -> Iterator[str]:
    yield "### What the ruleset's change does"
    rule_rows = [(rule.effect, rule.key, rule.text) for rule in change.changes]
    yield from _limited_table(("Effect", "Key", "Change"), rule_rows, "change")
    status_changes = gate_phrases.format_status_changes(change)
    yield f"The stored answers of {escape_markdown(run)} under both rulesets: {status_changes}."
    for direction, moves in (("Better", change.better), ("Worse", change.worse)):
        case_rows = [
            (
                move.case,
                phrases.format_status(move.before),
                phrases.format_status(move.after),
                compare_phrases.explain_status_change(move),
            )
            for move in moves
        ]
        yield from _limited_table((direction, "Before", "After", "Finding"), case_rows, "case")
    lapse_rows = [(lapse,) for lapse in gate_phrases.list_lapses(change)]
    yield from _limited_table(("What no longer counts",), lapse_rows, "row")


def _failing_cases_table(view: GateView, unmet: list[Condition]) -> Iterator[str]:
    """Yield a table of the cases behind the unmet conditions, each once and with its worst finding."""
    cases_with_findings = {case.id: case for case in view.cases}
    rows = []
    for case_id in dict.fromkeys(case_id for condition in unmet for case_id in condition.cases):
        case = cases_with_findings.get(case_id)
        if case:
            _, worst_finding, _ = phrases.finding_rows(case.findings)[0]
            rows.append((case.id, phrases.format_status(case.terminal), worst_finding))
    yield from _limited_table(("Case", "Status", "Finding"), rows, "case")


def _limited_table(header: Sequence[str], rows: Sequence[Sequence[str]], unit: str) -> Iterator[str]:
    """Yield a table of the first rows, and a count of those left out. Without rows, yield nothing."""
    if rows:
        yield table(header, rows[:_MAX_ROWS])
    if len(rows) > _MAX_ROWS:
        yield f"Left out: {format_count(len(rows) - _MAX_ROWS, f'more {unit}')}. `evalgate gate --json` lists all."
