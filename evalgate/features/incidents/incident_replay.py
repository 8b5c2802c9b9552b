"""Replays the four layers on one case of a run, as they stood when its verdict was recorded."""

from collections.abc import Iterator, Sequence
from typing import Any

from evalgate.decision.case_status import awaits_review
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.failures import incidents
from evalgate.decision.failures.causes import harm, names
from evalgate.decision.judge.advice import judged
from evalgate.decision.review.reviewed import ReviewContext, Reviewed
from evalgate.features.review.context import build_review_context
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.qualification_cache import reviewed
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.causes import Gap, Testimony
from evalgate.model.outcomes import Event
from evalgate.model.recorded import RecordedVerdict
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import State
from evalgate.shared import phrases
from evalgate.shared.evaluating import standing_of
from evalgate.shared.progress import silent
from evalgate.store import evidence, hashed

_SILENCE: dict[Any, str] = {
    "rules": "found nothing",
    "judge": "did not judge it",
    "review": "nobody reviewed it",
    "outcomes": "no event names it",
}


def replay(desk: OpenRun, case: str | None, tested: bool) -> tuple[Sequence[Testimony], Gap, str]:
    """What was said after the verdict is shown, and is no objection in time. `tested`: the run held this answer."""
    run, place = desk.run, desk.workspace
    records = (record for records in evidence.read(place, run.header.name).values() for record in records)
    verdict = incidents.shipped_on(r for r in records if isinstance(r, RecordedVerdict) and r.run.digest == run.digest)
    ruleset = hashed.pinned_ruleset(place, verdict.ruleset) if verdict else run.ruleset
    roster = hashed.pinned_ruleset(place, verdict.roster) if verdict and verdict.roster else None
    standing, said = standing_of(run, ruleset, silent), load_suite_evidence(place, run.header.suite)
    if verdict:
        known = EvidenceLog(note for file in verdict.evidence for note in said.files.get(place.reviews / file, ()))
    else:  # An event may be the very report of the incident.
        known = EvidenceLog(note for notes in said.files.values() for note in notes if not isinstance(note, Event))
    day = verdict.at if verdict else desk.hearing.day
    then, now = (build_review_context(run, ruleset, ledger, day, roster) for ledger in (known, said.ledger))
    state, told = reviewed(standing, then), list[Testimony]()
    if case is not None:
        told = list(dict.fromkeys(_said(case, state, then)))
        since = (one for one in dict.fromkeys(_said(case, reviewed(standing, now), now)) if one not in told)
        told += [Testimony(layer=one.layer, said=f"afterwards: {one.said}") for one in since]
    layers = []
    for layer, silence in _SILENCE.items():
        nothing = Testimony(layer=layer, said=silence if case is not None else "never saw this input")
        layers += [one for one in told if one.layer == layer] or [nothing]
    layers.append(Testimony(layer="verdict", said=_verdict(verdict)))
    return layers, *incidents.gap(case, state, layers, verdict, tested)


def _said(case: str, state: Reviewed, hearing: ReviewContext) -> Iterator[Testimony]:
    ruleset = state.before.ruleset

    def counts(criterion: str) -> bool:
        return ruleset.severity(criterion) is not Severity.INFO

    for finding in phrases.worst_first(state.before.cases[case].findings):
        if not awaits_review(finding):
            saw = incidents.objects(finding) and counts(finding.criterion)
            yield Testimony(layer="rules", said=f"{finding.severity}: {phrases.finding_line(finding)}", saw=saw)
    for (other, criterion), judgements in judged(ruleset, hearing.ledger, hearing.subjects).items():
        for one in judgements if other == case else ():
            said = f"{criterion}: {one.verdict}" + f": {one.reason}" * bool(one.reason)
            yield Testimony(layer="judge", said=said, saw=one.verdict is Label.FAIL and counts(criterion))
    for (other, criterion), panel in state.panels.items():
        for review in (*panel.votes, *panel.rulings, *panel.lapsed) if other == case else ():
            said = f"{criterion}: {review.verdict}, by {review.reviewer}: {review.reason}"
            yield Testimony(layer="review", said=said, saw=review.verdict is Label.FAIL and counts(criterion))
    for accepted in state.exceptions:
        if accepted.case == case:
            yield Testimony(layer="review", said=f"override of {phrases.exception(accepted)}")
    events = [(event, event.what + f": {event.reason}" * bool(event.reason)) for event in hearing.events.standing]
    events += [(e, f"{e.what}, withdrawn by {by.reviewer}: {by.reason}") for e, by in hearing.events.withdrawn]
    for event, said in events:
        if names(event, state.before.cases[case]):
            yield Testimony(layer="outcomes", said=said, saw=bool(harm(event)))


def _verdict(verdict: RecordedVerdict | None) -> str:
    if not verdict:
        return "none was recorded"
    held = [name for name, state in verdict.conditions.items() if state not in (State.PASS, State.NOT_MEASURED)]
    return f"{verdict.verdict} for {verdict.stage}, on {verdict.at}" + f"; not passed: {', '.join(held)}" * bool(held)
