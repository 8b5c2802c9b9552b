"""Words a gate's result for people: its subject, a change of rules, and the next step."""

from __future__ import annotations

import shlex
from collections import Counter
from typing import TYPE_CHECKING

from evalgate.decision.conditions.catalog import SIGNABLE
from evalgate.model.verdict import State, Verdict, quantity
from evalgate.shared.phrases import command, origin, show_command, some

if TYPE_CHECKING:  # `run` uses this module, and should not load the gate for it.
    from evalgate.features.gate.views import GateView, RulesetChange


def subject(view: GateView) -> str:
    against = f" against {view.baseline.name}" if view.baseline else ""
    facts = (origin(view.run), f"stage {view.stage}", view.base and f"base {view.base}")
    return f"{view.run.name}{against} ({', '.join(filter(None, facts))})"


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
