"""Says in plain words what a verdict means and what to do about it. These are the first lines under the verdict.

A gate *condition* is one requirement for a release, such as "no case got worse". The *baseline* is the earlier run that
this one is compared with. A *known failure* is a wrong case that a person has accepted, so that it does not block.
"""

from evalgate.decision.conditions.catalog import find_declaration
from evalgate.decision.conditions.drop import DROP
from evalgate.decision.conditions.rates import INCOMPLETE, MAJOR
from evalgate.decision.conditions.regression import REGRESSION
from evalgate.decision.conditions.review import REVIEW
from evalgate.decision.conditions.trials import TRIALS
from evalgate.features.gate.views import GateView
from evalgate.model.verdict import CaseStatus, Condition, Verdict, format_count
from evalgate.shared.phrases import format_command, list_some

_MAX_CASES_NAMED = 3
_MAX_CONDITIONS_EXPLAINED = 3
_CONDITIONS_ON_SINGLE_ANSWERS = (REGRESSION.id, MAJOR.id, INCOMPLETE.id, REVIEW.id)
"""These often list the same cases, which are then mentioned only under the first."""


def build_headline(view: GateView) -> list[str]:
    """Return one line on what happened, and one on what to do if there is anything."""
    if view.verdict is Verdict.PASS:
        return [_describe_pass(view)]
    unmet = view.unmet_conditions()
    sentences = [explain_condition(condition) for condition in _drop_repetitions(unmet)]
    sentences = sentences[:_MAX_CONDITIONS_EXPLAINED]
    if view.drop and view.drop.further_runs and any(condition.id == DROP.id for condition in unmet):
        sentences.append(f"Committed runs of the same system count too: {list_some(view.drop.further_runs)}.")
    return [" ".join(sentences), _advise(view, unmet)]


def explain_condition(condition: Condition) -> str:
    """Return the plain sentence that a condition's declaration gives for not passing."""
    template = find_declaration(condition.id).headline_of(condition)
    cases = f"{format_count(len(condition.cases), 'case')} ({list_some(condition.cases, _MAX_CASES_NAMED)})"
    return template.format(cases=cases)


def _describe_pass(view: GateView) -> str:
    """Say how many cases are right, and account for all the others."""
    drop = next((condition for condition in view.conditions if condition.id == DROP.id), None)
    if drop and view.drop:
        return f"Nothing blocks this version: {drop.detail}.{_mention_provisional_judge(view)}"
    total = sum(view.terminals.values())
    correct = sum(count for status, count in view.terminals.items() if status.correct)
    known = len(view.known_failures)
    parts = [f"{correct} of {format_count(total, 'case')} passed"]
    if known:
        parts.append(f"{known} {'is a known failure' if known == 1 else 'are known failures'}")
    tolerated = view.terminals[CaseStatus.MAJOR_WRONG] - known
    if tolerated:
        parts.append(f"{tolerated} failed within the ruleset's limits")
    if view.terminals[CaseStatus.INCOMPLETE]:
        parts.append(f"{view.terminals[CaseStatus.INCOMPLETE]} could not be decided yet")
    text = f"Nothing blocks this version: {', '.join(parts)}.{_mention_provisional_judge(view)}"
    if view.comparison and not view.comparison.regressed:
        text += f" No case got worse since {view.comparison.baseline.name}."
    return text


def _mention_provisional_judge(view: GateView) -> str:
    cleared = {case for cases in view.provisional.values() for case in cases}
    return f" A provisional judge decided {format_count(len(cleared), 'case')}." if cleared else ""


def _drop_repetitions(unmet: list[Condition]) -> list[Condition]:
    """Leave out a condition on single answers if an earlier one has mentioned all its cases. Regressions come first."""
    kept = []
    mentioned: set[str] = set()
    regression_first = sorted(unmet, key=lambda condition: _position(condition, unmet))
    for condition in regression_first:
        if condition.id in _CONDITIONS_ON_SINGLE_ANSWERS and condition.cases and mentioned.issuperset(condition.cases):
            continue
        kept.append(condition)
        mentioned.update(condition.cases)
    return kept


def _position(condition: Condition, unmet: list[Condition]) -> float:
    """Return a condition's place in the headline, which is its own, except that `regression` goes before `major`."""
    ids = [other.id for other in unmet]
    if condition.id == REGRESSION.id and condition.verdict is Verdict.BLOCKED and MAJOR.id in ids:
        return ids.index(MAJOR.id) - 0.5
    return ids.index(condition.id)


def _advise(view: GateView, unmet: list[Condition]) -> str:
    """Say what to do about the conditions that decide the verdict."""
    deciding = [condition for condition in unmet if condition.verdict is view.verdict]
    accept = "evalgate accept" if view.is_latest else f"evalgate accept {view.run.name}"
    if view.verdict is Verdict.BLOCKED and _can_be_accepted(view, deciding):
        is_drop = any(condition.id == DROP.id for condition in deciding)
        what = "this run as it is" if is_drop else "it as a known failure"
        return f"Fix that and test again, or accept {what} with `{accept} --reason TEXT`."
    if view.verdict is Verdict.BLOCKED:
        return "This version cannot be released until that is fixed."
    if view.is_latest and view.queue:
        return "Run `evalgate review` to read the waiting answers, and say whether they are right."
    if view.is_simple and view.queue:
        review = format_command("review", "start", view.run.name, "--reviewer", "NAME")
        return f"Run `{review}` to read the waiting answers, and say whether they are right."
    if view.drop and view.drop.needed:
        remedy = "Add trials" if view.drop.needed.trials else "More trials of this run alone are unlikely to decide it"
        if view.drop.more_trials and not view.drop.needed.trials:
            remedy += ", but would make it a better baseline"
        return f"{remedy}. To accept the uncertainty, say why with `{accept} --reason TEXT`."
    if any(condition.id == DROP.id for condition in deciding):
        return f"Fix that and test again, or accept this run as it is with `{accept} --reason TEXT`."
    return "This version cannot be released until that is settled."


def _can_be_accepted(view: GateView, blocking: list[Condition]) -> bool:
    """Return whether only major failures block the run, which `evalgate accept` can make known failures."""
    major_failures = {case.id for case in view.cases if case.terminal is CaseStatus.MAJOR_WRONG}
    return not view.run.partial and all(
        condition.id == DROP.id
        or (condition.id in (MAJOR.id, REGRESSION.id, TRIALS.id) and major_failures.issuperset(condition.cases))
        for condition in blocking
    )
