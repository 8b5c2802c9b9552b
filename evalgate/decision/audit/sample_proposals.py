"""Proposes new rates for `review.sample`: lower where people have long found nothing, and higher for what is new.

A lower rate needs positive evidence. It is never proposed because nobody looked, or because a record is missing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from evalgate.decision.audit.history import AnswerKey, Definitions, History, Item, Layer
from evalgate.decision.audit.period import Period
from evalgate.decision.audit.proposal import Proposal, ProposalKind, Withheld
from evalgate.decision.figures.intervals import upper_bound_at_zero
from evalgate.decision.labels.consensus import rubric_content
from evalgate.decision.labels.sampling import list_rates_for
from evalgate.decision.review.queue import asks_if_right
from evalgate.model.roster import Label
from evalgate.model.ruleset import CASE, Grader, Ruleset, Severity
from evalgate.model.sample_rates import SampleRate, find_entry, find_rate, list_rates
from evalgate.model.verdict import Rate, format_count, format_percent

MIN_PASSED_ANSWERS = 60
"""With no failure among this many answers, the 95% bound on the share of failures is under 5%."""
MIN_PASSED_CASES = 20
MIN_MONTHS_WITH_REVIEWS = 3
MAX_DAYS_SINCE_REVIEW = 60
LOWEST_RATE = 0.01
LEAST_RAISED_RATE = 0.2
_MAX_NAMES = 5
_SOURCE_CHECKS = ("source.", "citation.", "claim.", "number.grounded")


def propose_lower_rates(history: History, window: Period) -> Iterator[Proposal | Withheld]:
    """Yield a lower rate, or the reason against one, for each sampled criterion in each scope that has its own rate."""
    ruleset = history.today.ruleset
    for name, criterion in ruleset.criteria.items():
        if criterion.grader is Grader.EXPERT:  # People see all of its answers, whatever the rate.
            continue
        entries = list_rates_for(ruleset, name)
        items_by_entry: dict[int, list[Item]] = {}
        for item in _with_whole_answer_passes(history, name):
            entry = find_entry(entries, name, item.labels)
            if entry and entry.rate > LOWEST_RATE:
                items_by_entry.setdefault(entries.index(entry), []).append(item)
        if not items_by_entry:
            continue
        obstacle = _find_failure(history, name, window) or _find_change(history, name, window)
        if obstacle:
            yield Withheld(ProposalKind.LOWER_SAMPLE, name, obstacle)
            continue
        for index, items in sorted(items_by_entry.items()):
            yield _consider_lower_rate(history, name, entries[index], items, window)


def _with_whole_answer_passes(history: History, name: str) -> Iterator[Item]:
    """Yield the criterion's items. Where rules decide it, a person's pass of the whole answer stands for one on it.

    That is the question which a spot check asks in place of one for each rule.
    """
    ruleset = history.today.ruleset
    whole_answers: dict[AnswerKey, Item] = {}
    if not ruleset.criteria[name].uses_judge:
        for whole in _list_whole_answer_criteria(ruleset):
            whole_answers |= {item.answer: item for item in history.current_items(whole) if item.sampled or item.votes}
    for item in history.current_items(name):
        whole_item = whole_answers.get(item.answer)
        if whole_item and not item.votes and not item.decision and item.said_by(Layer.RULES) is Label.PASS:
            yield replace(item, votes=whole_item.votes, decision=whole_item.decision, sampled=whole_item.sampled)
        else:
            yield item


def _list_whole_answer_criteria(ruleset: Ruleset) -> list[str]:
    return [name for name in (*ruleset.criteria, CASE) if asks_if_right(ruleset, name)]


def _find_failure(history: History, name: str, window: Period) -> str | None:
    """Return what went wrong on a criterion in the window, or may have, if anything did."""
    failed_cases = {item.answer.case for item in history.items_by_criterion[name] if _has_failed(item, window)}
    if failed_cases:
        return f"it failed in {format_count(len(failed_cases), 'case')}"
    for criterion, day in history.rejections:
        if criterion == name and day in window:
            return f"a reviewer failed it on {day}"
        if criterion in _list_whole_answer_criteria(history.today.ruleset) and day in window:
            return f"a reviewer failed a whole answer on {day}, and it may have been for this"
    for escape in history.escapes:
        if escape.day in window and name in escape.criteria:
            return f"it failed in real work, in {escape.name}"
        if escape.day in window and not escape.criteria and (escape.case or escape.kind != "major_rework"):
            return f"{escape.name} went wrong in real work, and no criterion is known to be the cause"
    if history.unreadable_runs:
        return f"the run {history.unreadable_runs[0]} cannot be read, and may hold a failure"
    return None


def _has_failed(item: Item, window: Period) -> bool:
    """Return whether a layer failed the item in the window, and people did not then pass it."""
    if item.verdict is Label.PASS or not (item.was_given_in(window) or item.voted in window):
        return False
    return item.verdict is Label.FAIL or any(item.said_by(layer) is Label.FAIL for layer in Layer)


def _find_change(history: History, name: str, window: Period) -> str | None:
    """Return why the criterion is not known to have stayed the same throughout the window, if it is not."""
    start = _find_definitions_on(history, window.start)
    if not start:
        return f"the suite has no whole run from {window.start} or earlier"
    later = [run.definitions for run in history.runs if run.day > window.start] + [history.today]
    first_form = _describe_grading(start.ruleset, name)
    if any(_describe_grading(definitions.ruleset, name) != first_form for definitions in later):
        return "its rubric, checks, severity, judge or rate changed"
    for definitions in later:
        new_scopes = sorted(definitions.scopes.keys() - start.scopes.keys())
        if new_scopes:
            return f"the scope `{new_scopes[0]}` is new"
        changed_sources = _find_changed_sources(start, definitions, history)
        if changed_sources and _reads_sources(history.today.ruleset, name):
            return f"the source `{changed_sources[0]}` is new or changed"
    return None


def _describe_grading(ruleset: Ruleset, name: str) -> object:
    """Return all that decides how a criterion is graded and sampled, as a value to compare."""
    criterion = ruleset.criteria.get(name)
    if not criterion:
        return None
    judge = ruleset.judge.identity if ruleset.judge and criterion.uses_judge else None
    rates = {(entry.criterion, entry.labels): entry.rate for entry in list_rates_for(ruleset, name)}
    settings = criterion.model_dump(exclude={"checks", "rubric", "owner"})
    return rubric_content(ruleset, name), settings, judge, rates


def _consider_lower_rate(
    history: History, name: str, entry: SampleRate, items: Sequence[Item], window: Period
) -> Proposal | Withheld:
    """Propose half the rate if people passed enough answers, over enough of the window."""
    kind = ProposalKind.LOWER_SAMPLE
    where = "".join(f" in `{key}={value}`" for key, value in entry.scope.items())
    passed = [item for item in items if item.verdict is Label.PASS and item.decision and item.decision.day in window]
    days = [item.decision.day for item in passed if item.decision]
    case_count = len({item.answer.case for item in passed})
    month_count = len({(day.year, day.month) for day in days})
    drawn = [item for item in items if item.sampled and item.was_given_in(window)]
    reviewed = Rate(sum(item.decision is not None for item in drawn), len(drawn), "drawn answer")
    if len(passed) < MIN_PASSED_ANSWERS or case_count < MIN_PASSED_CASES:
        counts = f"people checked {format_count(len(passed), 'answer')} to {format_count(case_count, 'case')}{where}"
        return Withheld(kind, name, f"{counts}, and it takes {MIN_PASSED_ANSWERS} answers to {MIN_PASSED_CASES} cases")
    if month_count < MIN_MONTHS_WITH_REVIEWS:
        months = format_count(month_count, "month")
        return Withheld(kind, name, f"people checked it{where} in {months}, and it takes {MIN_MONTHS_WITH_REVIEWS}")
    if (window.end - max(days)).days > MAX_DAYS_SINCE_REVIEW:
        return Withheld(kind, name, f"nobody has checked it{where} since {max(days)}")
    if any(item.votes and not item.decision and set(item.votes) != {Label.PASS} for item in items):
        return Withheld(kind, name, f"a reviewer's doubt{where} is still open")

    rate = max(round(entry.rate / 2, 3), LOWEST_RATE)
    evidence = (
        f"It has not failed or changed since {window.start}. People passed {len(passed)} answers to {case_count} cases "
        f"in {month_count} of those months, so at most {format_percent(upper_bound_at_zero(len(passed)))} are wrong if "
        f"they are independent. They reviewed {reviewed}."
    )
    unexplained = [escape for escape in history.escapes if escape.day in window and not escape.criteria]
    if unexplained:
        answers = format_count(len(unexplained), "untested answer")
        evidence += f" But {answers} needed major rework in real work, so first make sure that this was not why."
    summary = f"Lower the sample of `{name}`{where} from {format_percent(entry.rate)} to {format_percent(rate)}."
    figures = {"failed": Rate(0, len(passed), "answer"), "reviewed": reviewed}
    return Proposal(
        kind, name, summary, evidence, figures, sample=_as_list(history, [_write_entry(name, entry.scope, rate)])
    )


def propose_higher_rates(history: History, period: Period) -> Iterator[Proposal]:
    """Yield a higher rate for each scope and source policy that has arrived since the period began.

    The target is twice the rate from before the arrival, so a proposal that was followed is not made again.
    """
    whole_runs = [run for run in history.runs if not run.partial]
    earlier = [run for run in whole_runs if run.day < period.start] or whole_runs[:1]
    if not earlier:
        return
    known_scopes = {label.casefold() for run in earlier for label in run.definitions.scopes}
    baseline = earlier[-1]
    for label, count in sorted(history.today.scopes.items()):
        if label.casefold() not in known_scopes:
            yield from _raise_for_scope(history, baseline.definitions, label, count, baseline.name)
    yield from _raise_for_sources(history, baseline.definitions, baseline.name)


def _raise_for_scope(history: History, before: Definitions, label: str, count: int, run: str) -> Iterator[Proposal]:
    entries = list_rates(history.today.ruleset.review.sample)
    target = _double(find_rate(list_rates(before.ruleset.review.sample), "", ()))
    if find_rate(entries, "", [label]) >= target:
        return
    key, _, value = label.partition("=")
    summary = f"Raise the sample in the new scope `{label}` to {format_percent(target)}."
    evidence = f"It has {format_count(count, 'case')}, and had none up to the run {run}."
    figures = {"cases": Rate(count, history.today.cases, "case")}
    entry = _write_entry(None, {key: value}, target)
    yield Proposal(ProposalKind.RAISE_SAMPLE, None, summary, evidence, figures, sample=_as_list(history, [entry]))


def _raise_for_sources(history: History, before: Definitions, run: str) -> Iterator[Proposal]:
    """Propose higher rates on the criteria that rest on sources, if a source or the checks on sources changed."""
    ruleset = history.today.ruleset
    changed = _find_changed_sources(before, history.today, history)
    sentences = []
    if changed:
        more = f" and {len(changed) - _MAX_NAMES} more" if len(changed) > _MAX_NAMES else ""
        names = ", ".join(f"`{source}`" for source in changed[:_MAX_NAMES]) + more
        sentences.append(f"Sources in use that are new, or have other text or terms than in the run {run}: {names}.")
    if _list_source_rules(before.ruleset) != _list_source_rules(ruleset):
        sentences.append(f"The `source.*` checks have changed since the run {run}.")
    sampled = [
        name
        for name, criterion in ruleset.criteria.items()
        if criterion.grader is not Grader.EXPERT and criterion.severity is not Severity.INFO
    ]
    entries = []
    for name in [name for name in sampled if _reads_sources(ruleset, name)] or sampled:
        target = _double(find_rate(list_rates_for(before.ruleset, name), name, ()))
        if find_rate(list_rates_for(ruleset, name), name, ()) < target:
            entries.append(_write_entry(name, {}, target))
    if sentences and entries:
        summary = "Raise the sample on the criteria that rest on sources, since the source policy changed."
        figures = {"sources": Rate(len(changed), len(_find_used_sources(history)), "source")}
        yield Proposal(
            ProposalKind.RAISE_SAMPLE, None, summary, " ".join(sentences), figures, sample=_as_list(history, entries)
        )


def _find_definitions_on(history: History, day: date) -> Definitions | None:
    """Return the definitions of the latest whole run that was made by a day."""
    return next((run.definitions for run in reversed(history.runs) if run.day <= day and not run.partial), None)


def _find_used_sources(history: History) -> frozenset[str]:
    """Return the sources that this suite uses. The registry also holds those of every other suite."""
    return history.today.used_sources.union(*(run.definitions.used_sources for run in history.runs))


def _find_changed_sources(old: Definitions, new: Definitions, history: History) -> list[str]:
    if old.sources == new.sources:
        return []
    return sorted(
        source for source in _find_used_sources(history) if old.sources.get(source) != new.sources.get(source)
    )


def _list_source_rules(ruleset: Ruleset) -> set[str]:
    """Return each `source.*` check of the ruleset with its options, as text to compare."""
    rules = (rule for name in ruleset.criteria for rule in ruleset.criteria[name].checks)
    return {
        f"{check} {sorted(option for option in options.items() if option[0] != 'examples')}"
        for rule in rules
        for check, options in rule.items()
        if check.startswith("source.")
    }


def _reads_sources(ruleset: Ruleset, name: str) -> bool:
    criterion = ruleset.criteria[name]
    return criterion.uses_judge or any(check.startswith(_SOURCE_CHECKS) for rule in criterion.checks for check in rule)


def _double(rate: float) -> float:
    return min(max(2 * rate, LEAST_RAISED_RATE), 1)


def _as_list(history: History, entries: list[dict[str, object]]) -> list[dict[str, object]]:
    """Return new entries, after one that keeps the general rate if the ruleset writes that as a single share."""
    sample = history.today.ruleset.review.sample
    return [{"rate": sample}, *entries] if sample and not isinstance(sample, tuple) else entries


def _write_entry(criterion: str | None, scope: dict[str, str], rate: float) -> dict[str, object]:
    """Return an entry of `review.sample` as a user would write it."""
    entry: dict[str, object] = {"criterion": criterion, "scope": scope}
    return {key: value for key, value in entry.items() if value} | {"rate": rate}
