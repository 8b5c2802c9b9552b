"""Words the gate's notices about a model judge: what it cleared without experts' labels, and what it left open.

A verdict that leans on a provisional judge must say so wherever it is shown. The notices name no case, so that every
audience of a report may read them.
"""

from collections import Counter
from collections.abc import Iterator

from evalgate.decision.judge.routing import find_cases_for_judge
from evalgate.decision.review.applying import ReviewedRun
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity, Undecided
from evalgate.model.verdict import format_count
from evalgate.shared.phrases import format_command


def explain_judge_passes(run: ReviewedRun, run_name: str, is_latest: bool) -> list[str]:
    """Return a notice for each criterion on which a provisional judge cleared cases, or its passes did not count."""
    notices = [_explain_provisional(run, criterion, len(cases)) for criterion, cases in run.provisional_cases().items()]
    if run.offered_items:
        offered = format_count(len(run.offered_items), "answer")
        command = format_command("review") if is_latest else format_command("review", "queue", run_name)
        notices.append(f"To spot-check {offered} that the judge passed, run `{command}`. No release waits for that.")
    for criterion, cases in run.unheeded_cases().items():
        why = _explain_no_standing(run, criterion, run_name)
        if why:
            notices.append(f"The judge passed {format_count(len(cases), 'case')} on {criterion}, but {why}")
    return notices


def explain_uncleared_answers(run: ReviewedRun, run_name: str) -> Iterator[str]:
    """Yield what became of the answers that `undecided: judge` sends to the judge, and that still wait for a person."""
    ruleset = run.before.ruleset
    for name, criterion in ruleset.criteria.items():
        if not ruleset.judge or criterion.undecided is not Undecided.JUDGE or not criterion.severity.affects_status:
            continue
        items = [(case_id, name) for case_id in find_cases_for_judge(run.before, name)]
        counts = Counter(run.judged.verdicts.get(item) for item in items if item not in run.closed)
        cases = {verdict: f"{format_count(count, 'case')} on {name}" for verdict, count in counts.items()}
        if Label.FAIL in cases:
            yield f"The judge objects to {cases[Label.FAIL]}. It cannot fail a case, so a person decides."
        if Label.UNKNOWN in cases:
            yield f"The judge could not decide {cases[Label.UNKNOWN]} either."
        if Label.PASS in cases and criterion.severity is Severity.CRITICAL:
            yield f"The judge passed {cases[Label.PASS]}, but only a person can clear a critical criterion."
        if None in cases:
            yield f"The judge has not read {cases[None]}. To ask it, run `{format_command('judge', run_name)}`."


def _explain_provisional(run: ReviewedRun, criterion: str, case_count: int) -> str:
    recall = run.judged.standings[criterion].recall
    return (
        f"The judge cleared {format_count(case_count, 'case')} on {criterion}. It is provisional and was not compared "
        f"with experts: it caught {recall.n} of {recall.of} wrong answers that were made to test it."
    )


def _explain_no_standing(run: ReviewedRun, criterion: str, run_name: str) -> str | None:
    """Return the end of a sentence on why the judge's passes do not count, or None if it was only meant to advise."""
    standing = run.judged.standings.get(criterion)
    if standing and not standing.holds:
        why = f"it may not clear answers: {'; '.join(standing.reasons)}."
        if standing.tested:
            return f"{why} See `{format_command('calibrate', run_name)}`."
        if run.before.partial:
            return f"{why} Test the whole suite first."
        return f"{why} `{format_command('judge', run_name)}` tests it where it can."
    if not standing and run.before.ruleset.criteria[criterion].undecided is Undecided.JUDGE:
        return (
            "it only advises until experts' labels qualify it. "
            "To test it on known answers instead, set `judge.provisional: true` in the ruleset."
        )
    return None
