"""Phrases that every renderer shares."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from evalgate.model.result import Finding, Status
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import SIGNABLE, Rate, State, Terminal, Verdict, quantity
from evalgate.report import uncertain

if TYPE_CHECKING:  # `run` uses this module, and should not load the gate for it.
    from evalgate.decision.figures.intervals import Estimate
    from evalgate.decision.figures.retrieval import Retrieval
    from evalgate.decision.reviewing.reviewed import Accepted
    from evalgate.report.views.compare import Change, CompareView
    from evalgate.report.views.gate import GateView, RulesetChange
    from evalgate.report.views.runs import RunInfo

# Control characters, and those that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_METRICS = {
    "correct": "correct",
    "automation": "automation",
    "claim_support": "claim support",
    "documents_ready": "documents ready",
    "first_try": "first-try",
    "every_try": "every-try",
    "any_try": "any-try",
}


def printable(text: str) -> str:
    """Shows what would otherwise steer a terminal or a reader's eye."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def command(*words: str | None) -> str:
    return shlex.join(["evalgate", *filter(None, words)])


def show_command(run: str, case: str, baseline: str | None = None) -> str:
    options = ["--baseline", baseline] if baseline else []
    return command("show", run, *options, "--", case) if case.startswith("-") else command("show", run, case, *options)


def some(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def origin(run: RunInfo) -> str:
    parts = [f"suite {run.suite}"] if run.suite else []
    if run.partial:
        parts.append(f"partial: {run.cases} of {run.partial['of']} cases")
    if run.origin:
        parts.append(f"{run.origin['kind']} outputs")
    return ", ".join(parts)


def subject(view: GateView) -> str:
    against = f" against {view.baseline.name}" if view.baseline else ""
    facts = (origin(view.run), f"stage {view.stage}", view.base and f"base {view.base}")
    return f"{view.run.name}{against} ({', '.join(filter(None, facts))})"


def finding_line(finding: Finding) -> str:
    """What was found, and where."""
    rule = finding.criterion if finding.check == finding.criterion else f"{finding.criterion}/{finding.check}"
    status = "" if finding.status is Status.FAIL else f" {finding.status}"
    trial = f" in trial {finding.trial}" if finding.trial > 1 else ""
    where = f" at {finding.evidence['where']}" if finding.evidence.get("where", rule) != rule else ""
    return f"{rule}{status}{trial}{where}: {finding.message}"


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    statuses, severities = [Status.ERROR, Status.FAIL, Status.UNKNOWN, Status.SKIPPED], list(Severity)[::-1]
    return sorted(findings, key=lambda f: (not f.severity.hard, statuses.index(f.status), severities.index(f.severity)))


def finding_rows(findings: Iterable[Finding]) -> list[tuple[str, str, str]]:
    """Severity, line and what was found, worst first. Checks that were skipped for one reason share a row."""
    rows, skipped = [], dict[str, list[str]]()
    for finding in worst_first(findings):
        if finding.status is Status.SKIPPED:
            skipped.setdefault(finding.message, []).append(finding.criterion)
        else:
            rows.append((str(finding.severity), finding_line(finding), str(finding.evidence.get("found", ""))))
    return rows + [("skipped", f"{', '.join(dict.fromkeys(names))}: {why}", "") for why, names in skipped.items()]


def terminal_counts(terminals: dict[Terminal, int]) -> str:
    return ", ".join(f"{count} {terminal}" for terminal, count in reversed(terminals.items()) if count)


def rates(
    metrics: dict[str, Rate],
    terminals: dict[Terminal, int],
    every: bool = False,
    intervals: dict[str, Estimate] | None = None,
) -> dict[str, str]:
    """The rates that say something of this run, each with the excluded cases beside it."""
    excluded = f", {terminals[Terminal.EXCLUDED]} more excluded" * bool(terminals.get(Terminal.EXCLUDED))
    noisy = metrics.get("any_try") != metrics.get("every_try")

    def telling(name: str, rate: Rate) -> bool:
        if name.endswith("_try"):
            return noisy
        return name == "correct" or (
            rate != metrics["correct"] and bool(rate.n if name == "claim_support" else rate.of)
        )

    def said(name: str, rate: Rate) -> str:
        return f"{rate}{excluded * (rate.unit == 'case')}{uncertain.beside((intervals or {}).get(name))}"

    return {
        label: said(name, rate) if rate.of or rate.unit == "case" else "not measured"
        for name, label in _METRICS.items()
        if (rate := metrics.get(name)) and (every or telling(name, rate))
    }


def retrieval(found: Retrieval) -> str:
    if not found.measured.n:
        return "not measured: it takes `expect.cites` in a case, and `retrieved` in its output"
    scores = {"recall": found.recall, "precision": found.precision, "MRR": found.mrr, "nDCG": found.ndcg}
    return f"at {found.k}: {', '.join(f'{name} {score:.2f}' for name, score in scores.items())}; on {found.measured}"


def exception(accepted: Accepted) -> str:
    effect = f"{accepted.before} → {accepted.after}" if accepted.before != accepted.after else f"still {accepted.after}"
    scope = f" ({accepted.scope})" * bool(accepted.scope)
    who = f"by {accepted.reviewer} until {accepted.until}"
    return f"{accepted.case}, {accepted.criterion}: {effect}, {who}: {accepted.reason}{scope}"


def comparison_notes(view: CompareView) -> list[tuple[str, str]]:
    """Everything that moved, besides the regressed and fixed cases."""
    lost = [f"{case} no longer cites {some(sources)}" for case, sources in view.lost_citations.items()]
    trades = [f"{t.case}: {some(t.improved)} improved while {some(t.worsened)} got worse" for t in view.tradeoffs]
    lists = {
        "flaky": view.flaky,
        "pending": view.pending,
        "excluded": view.excluded,
        "added": view.added,
        "removed": view.removed,
        "edited": view.edited,
    }
    by_ruleset = {"regressed": view.measurement.regressed, "fixed": view.measurement.fixed}
    by_ruleset["no longer failed, pending review,"] = view.measurement.pending
    return [
        *(("lost citation", note) for note in _first(lost)),
        *(("trade-off", note) for note in _first(trades)),
        *(("applies less", str(thinning)) for thinning in view.thinned),
        *((label, some(cases)) for label, cases in lists.items() if cases),
        *(
            ("measurement", f"{len(c)} {move} by the ruleset's change alone: {some(c)}")
            for move, c in by_ruleset.items()
            if c
        ),
    ]


def flip_cause(flip: Change) -> str:
    better = flip.after.rank > flip.before.rank
    findings = worst_first(flip.cleared if better else flip.gained)
    return "was " * better + finding_line(findings[0]) if findings else ""


def replayed(change: RulesetChange) -> str:
    if not change.better and not change.worse:
        return "no case changes its terminal"
    return f"{quantity(len(change.better), 'case')} better and {len(change.worse)} worse"


def lapses(change: RulesetChange) -> list[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for review in change.lapsed_reviews:
        groups.setdefault((review.criterion, review.reviewer), []).append(review.case)
    rejections = Counter((r.criterion, r.reviewer) for r in change.lapsed_reviews if r.verdict == "fail")
    reviews = [
        f"{quantity(len(cases), 'review')} of {criterion} by {reviewer}"
        + f", with {quantity(rejections[criterion, reviewer], 'rejection')}" * bool(rejections[criterion, reviewer])
        + f": {some(cases)}"
        for (criterion, reviewer), cases in sorted(groups.items())
    ]
    return reviews + [f"the judge's qualification for {criterion}" for criterion in change.lapsed_qualifications]


def next_step(view: GateView) -> str:
    run, baseline = view.run.name, view.baseline.name if view.baseline else None
    against = ["--baseline", baseline] if baseline else []
    if view.verdict is Verdict.PASS:
        if view.recorded:
            return "git add runs reviews"
        stage = ["--stage", view.stage] if view.stage != "release" else []
        return command("gate", run, *against, *(["--base", view.base] if view.base else []), *stage, "--record")
    if any(condition.id == "history" and condition.state is State.INVALID for condition in view.conditions):
        return f"git diff --stat {shlex.quote(str(view.base))} -- runs reviews"
    if not view.metrics or (baseline and baseline != run and not view.comparison):
        return command("verify", baseline if view.metrics else run)
    if view.run.partial and view.verdict is not Verdict.BLOCKED:
        return f"evalgate run {view.run.suite} --name NAME …   (without --case and --slice)"
    holding = [condition for condition in view.conditions if condition.verdict is view.verdict]
    if any(condition.id == "fresh" and condition.state is State.INVALID for condition in holding):
        return f"evalgate run {view.run.suite} --name NAME … && evalgate release NAME"
    if holding[0].id == "coverage" and holding[0].detail.startswith("an incident"):
        return command("incident", "list")
    if holding[0].id == "approvals":
        return command("review", "approve", run, "NAME", "--reviewer", "ID", "--reason", "TEXT", "--until", "DATE")
    if any(condition.id == "review" for condition in holding):
        return command("review", "queue", run)
    if holding[0].state is State.INCONCLUSIVE and holding[0].id in SIGNABLE:
        return command("review", "signoff", run, holding[0].id, "--reviewer", "ID", "--reason", "TEXT")
    case = next((case for condition in holding for case in condition.cases), None)
    return show_command(run, case, baseline) if case else command("check", run)


def _first(notes: list[str], most: int = 10) -> list[str]:
    return notes[:most] + [f"and {len(notes) - most} more cases"] * (len(notes) > most)
