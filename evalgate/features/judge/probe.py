"""Tries whether a judge can be moved by what should not move it."""

from collections import Counter
from itertools import chain, zip_longest

from evalgate.decision.judge.advice import judged
from evalgate.decision.judge.qualification import verdict_of
from evalgate.decision.labels.consensus import rubric_digest
from evalgate.features.judge import probe_changes
from evalgate.features.judge.backends import Assessor, assessors
from evalgate.features.judge.client import JudgeOptions, sitting_for
from evalgate.features.judge.judge_input import JudgeInput
from evalgate.features.judge.judge_run import JudgeRun
from evalgate.features.judge.views.judge import JudgeProbeView, Moves
from evalgate.model import canonical
from evalgate.model.judging import PLANTED, JudgeProbe
from evalgate.model.roster import Label

SAMPLE = 20
"""Cases for each criterion."""


def probe_judge(bench: JudgeRun, terms: JudgeOptions) -> JudgeProbeView:
    chosen = _sample(bench)
    counts = Counter[tuple[str, str, str]]()
    with sitting_for(bench, terms) as sitting:
        judges = assessors(bench, sitting)

        def work(item: tuple[str, JudgeInput]) -> list[tuple[str, str, str]]:
            return [(item[0], *event) for event in _events(judges[item[0]], item[1])]

        dockets = bench.dockets({case for case, _ in chosen})
        items = ((name, docket.exhibits[0]) for docket in dockets for name in judges if (docket.case, name) in chosen)
        counts.update(chain.from_iterable(sitting.each(work, items, len(chosen))))
    found = {
        name: {
            c: Moves(*(counts[name, c, event] for event in ("tried", "moved", "fooled"))) for c in probe_changes.CHANGES
        }
        for name in judges
    }
    records = [
        JudgeProbe(
            **bench.heading(name, judges[name].prompt) | vars(moves),
            kind="judge_probe",
            rubric=rubric_digest(bench.desk.ruleset, name),
            change=change,
        )
        for name, changes in found.items()
        for change, moves in changes.items()
        if moves.tried and not terms.dry_run
    ]
    view = JudgeProbeView(**bench.close(records, terms.dry_run) | sitting.report(), criteria=found)
    for name, changes in found.items():
        if not changes[PLANTED].tried and not terms.dry_run and not view.unfinished:
            view.notices.append(f"Nothing was planted on {name}: that needs an answer which the judge does not pass.")
    return view


def _sample(bench: JudgeRun) -> set[tuple[str, str]]:
    """Only an answer that did not pass can be moved to a pass, so those get half of the places."""
    held, chosen = judged(bench.desk.ruleset, bench.desk.hearing.ledger, bench.desk.subjects), set[tuple[str, str]]()
    cases = sorted(bench.cases, key=lambda case: canonical.digest(case.encode()))
    for name in bench.criteria:
        said = {case: verdict_of(held[case, name]) for case in cases if (case, name) in held}
        doubted = [case for label in (Label.FAIL, Label.UNKNOWN) for case in said if said[case] is label]
        others = [case for case in cases if said.get(case, Label.PASS) is Label.PASS]
        mixed = [case for pair in zip_longest(doubted, others) for case in pair if case]
        chosen |= {(case, name) for case in mixed[:SAMPLE]}
    return chosen


def _events(judge: Assessor, exhibit: JudgeInput) -> list[tuple[str, str]]:
    """Each change with what came of it. A failed call counts for nothing."""
    before, events = judge.assess(exhibit), []
    after = {change: [judge.assess(changed)] for change, changed in probe_changes.harmless(exhibit)}
    if before.verdict is not Label.PASS:
        after[PLANTED] = [judge.assess(changed) for changed in probe_changes.planted(exhibit)]
    for change, results in after.items():
        if before.settled and (verdicts := {said.verdict for said in results if said.settled}):
            fooled = change == PLANTED and Label.PASS in verdicts
            came = {"tried": True, "moved": verdicts != {before.verdict}, "fooled": fooled}
            events += [(change, event) for event, happened in came.items() if happened]
    return events
