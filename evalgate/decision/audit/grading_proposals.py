"""Proposes changes to how criteria are graded, from six months of verdicts under their current wording.

Each minimum below counts distinct cases or answers, so that running the same answers again adds no evidence.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from evalgate.decision.audit.history import AnswerKey, History, Item, Layer
from evalgate.decision.audit.layers import find_second_look
from evalgate.decision.audit.period import Period
from evalgate.decision.audit.proposal import Proposal, ProposalKind, Withheld
from evalgate.decision.figures.intervals import upper_bound_at_zero
from evalgate.decision.labels.agreement import kappa
from evalgate.model.roster import Label
from evalgate.model.ruleset import Grader
from evalgate.model.verdict import Rate, format_count, format_percent

MIN_CASES_PER_VERDICT = 20
"""Experts must have failed this many cases, and passed as many, before a rule is said to predict them."""
MIN_PRECISION = 0.9
MIN_FAILURES_PER_CHECK = 5
MIN_PAIRS_PER_MONTH = 10
MIN_DISAGREEMENTS_PER_MONTH = 3
MIN_KAPPA = 0.6
MIN_SILENT_ANSWERS = 100
MIN_CLEARED_CASES = 5
MIN_CLEARED_SHARE = 0.9


def propose_grading_changes(history: History, window: Period) -> Iterator[Proposal | Withheld]:
    """Yield what the evidence in the window suggests for each of today's criteria and their checks."""
    criteria = history.today.ruleset.criteria
    items_by_criterion = {name: history.current_items(name) for name in criteria}
    failed_by_check: dict[str, set[AnswerKey]] = {}
    for name, items in items_by_criterion.items():
        for item in items:
            for check, label in item.checks.items():
                if label is Label.FAIL:
                    failed_by_check.setdefault(f"{name}/{check}", set()).add(item.answer)

    for name, criterion in criteria.items():
        items = items_by_criterion[name]
        if criterion.grader is not Grader.RULES:
            yield _consider_moving_to_rules(name, items, failed_by_check, history, window)
        yield from _consider_disagreement(name, [item for item in items if item.voted in window])
        checks = list(dict.fromkeys(check for rule in criterion.checks for check in rule))
        yield from _find_silent_checks(name, checks, [item for item in items if item.was_given_in(window)])
        for check in checks:
            yield from _consider_overrides(name, check, items, window)


def _consider_moving_to_rules(
    name: str, items: Sequence[Item], failed_by_check: dict[str, set[AnswerKey]], history: History, window: Period
) -> Proposal | Withheld:
    """Propose the checks that fail every answer that experts failed, and hardly any other, if there are such."""
    kind = ProposalKind.MOVE_TO_RULES
    decided = [item for item in items if item.decision and item.decision.day in window]
    failed = {item.answer for item in decided if item.verdict is Label.FAIL}
    passed = {item.answer for item in decided if item.verdict is Label.PASS}
    failed_cases = len({answer.case for answer in failed})
    passed_cases = len({answer.case for answer in passed})
    if min(failed_cases, passed_cases) < MIN_CASES_PER_VERDICT:
        counts = f"experts failed {format_count(failed_cases, 'case')} and passed {passed_cases}"
        return Withheld(kind, name, f"{counts}, and it takes {MIN_CASES_PER_VERDICT} of each")

    checks = _choose_predictors(failed, passed, failed_by_check)
    flagged = set[AnswerKey]().union(*(failed_by_check[check] for check in checks))
    caught = Rate(len(flagged & failed), len(failed), "failure")
    false_alarms = Rate(len(flagged & passed), len(passed), "answer")
    if caught.n < caught.of:
        return Withheld(kind, name, f"reliable checks find only {caught.n} of the experts' {caught.of} failures")
    if not _is_precise(flagged, failed, passed):
        return Withheld(kind, name, f"the checks that find its failures also fail {false_alarms} that experts passed")
    for escape in history.escapes:
        if escape.day in window and name in escape.missed_by.get(Layer.RULES, ()):
            return Withheld(kind, name, f"its checks missed {escape.name} in real work")
    evidence = (
        f"They failed all {caught.of} answers that experts failed, and {false_alarms} that experts passed. On this "
        f"evidence they could still miss {format_percent(upper_bound_at_zero(failed_cases))} of failures, so keep "
        "a sample."
    )
    summary = f"Let rules grade `{name}`: its experts' verdicts follow from {_list_checks(checks)}."
    return Proposal(kind, name, summary, evidence, {"caught": caught, "false_alarms": false_alarms}, tuple(checks))


def _choose_predictors(
    failed: set[AnswerKey], passed: set[AnswerKey], failed_by_check: dict[str, set[AnswerKey]]
) -> list[str]:
    """Return as few reliable checks as find the most failures. A check that found only a few may have been lucky."""
    reliable = {
        check: flagged & failed
        for check, flagged in sorted(failed_by_check.items())
        if len(flagged & failed) >= MIN_FAILURES_PER_CHECK and _is_precise(flagged, failed, passed)
    }
    chosen = []
    unexplained = set(failed)
    while any(unexplained & found for found in reliable.values()):
        best = max(reliable, key=lambda check: len(unexplained & reliable[check]))
        chosen.append(best)
        unexplained -= reliable[best]
    return chosen


def _is_precise(flagged: set[AnswerKey], failed: set[AnswerKey], passed: set[AnswerKey]) -> bool:
    return Rate(len(flagged & failed), len(flagged & (failed | passed)), "answer").compare_to(MIN_PRECISION) >= 0


def _consider_disagreement(name: str, items: Sequence[Item]) -> Iterator[Proposal | Withheld]:
    """Propose a better rubric if reviewers agreed poorly in each of the last two months that have enough labels."""
    kind = ProposalKind.CLARIFY_RUBRIC
    by_month: dict[str, list[Item]] = {}
    for item in items:
        if len(item.votes) > 1:
            by_month.setdefault(f"{item.voted:%Y-%m}", []).append(item)
    months = [month for month in sorted(by_month) if len(by_month[month]) >= MIN_PAIRS_PER_MONTH][-2:]
    poor_months = [month for month in months if _agrees_poorly(by_month[month])]
    if not months or months[-1] not in poor_months:
        return
    if len(poor_months) < 2:
        yield Withheld(kind, name, f"reviewers agreed poorly in {months[-1]}, and one month may not last")
        return

    paired = [item for month in months for item in by_month[month]]
    disputed = [item for item in paired if _is_disputed(item)]
    figures = {month: Rate(sum(map(_is_disputed, by_month[month])), len(by_month[month]), "item") for month in months}
    monthly = [f"{rate} in {month} (kappa {_kappa_of(by_month[month]):.2f})" for month, rate in figures.items()]
    evidence = f"Reviewers disagreed on {', and on '.join(monthly)}."
    causes = Counter(cause for item in disputed for cause in item.causes)
    if causes:
        evidence += f" Rulings name the causes: {', '.join(f'{cause} {n}' for cause, n in causes.most_common())}."
    summary = f"Give `{name}` a clearer rubric, or a smaller scope."
    label = _find_disputed_scope(paired, disputed)
    if label:
        summary = f"Give `{name}` a clearer rubric for `{label}`, or take those cases out of its scope."
        evidence += f" {sum(label in item.labels for item in disputed)} of the {len(disputed)} are in `{label}`."
    yield Proposal(kind, name, summary, evidence, figures)


def _is_disputed(item: Item) -> bool:
    return len(set(item.votes)) > 1


def _kappa_of(items: Sequence[Item]) -> float:
    """Return Cohen's kappa of the first reviewer and the first who differs, or else the second."""
    pairs = []
    for item in items:
        first, *others = item.votes
        pairs.append((first, next((vote for vote in others if vote is not first), first)))
    value = kappa(pairs)
    return 1 if value is None else value


def _agrees_poorly(items: Sequence[Item]) -> bool:
    return sum(map(_is_disputed, items)) >= MIN_DISAGREEMENTS_PER_MONTH and _kappa_of(items) < MIN_KAPPA


def _find_disputed_scope(paired: Sequence[Item], disputed: Sequence[Item]) -> str | None:
    """Return a group of cases that has at most half of the items and at least four fifths of the disagreements."""
    sizes = Counter(label for item in paired for label in item.labels)
    disputes = Counter(label for item in disputed for label in item.labels)
    groups = [label for label, n in disputes.items() if 5 * n >= 4 * len(disputed) and 2 * sizes[label] <= len(paired)]
    return min(groups, key=lambda label: (-disputes[label], sizes[label], label), default=None)


def _find_silent_checks(name: str, checks: Sequence[str], items: Sequence[Item]) -> Iterator[Proposal]:
    """Yield a proposal for the checks that passed many answers and no others, and one for those that never applied."""
    said = {check: Counter(item.checks[check] for item in items if check in item.checks) for check in checks}
    silent = [check for check in checks if said[check].total() == said[check][Label.PASS] >= MIN_SILENT_ANSWERS]
    if silent:
        figures = {check: Rate(0, said[check].total(), "answer") for check in silent}
        fewest = min(rate.of for rate in figures.values())
        evidence = f"No failure in {fewest} distinct answers. That alone is no reason to remove a check."
        missed = sum(item.said_by(Layer.RULES) is Label.PASS and item.verdict is Label.FAIL for item in items)
        if missed:
            evidence += f" People failed {format_count(missed, 'answer')} that the criterion's checks passed."
        summary = f"Make sure with `evalgate probe` that {_list_checks(silent)} in `{name}` can fail."
        yield Proposal(ProposalKind.NEVER_FIRES, name, summary, evidence, figures, tuple(silent))
    unused = [check for check in checks if not said[check]]
    if unused and len(items) >= MIN_SILENT_ANSWERS:
        figures = {check: Rate(0, len(items), "answer") for check in unused}
        evidence = f"None of {len(items)} distinct answers had anything to check."
        summary = f"Add cases to which {_list_checks(unused)} in `{name}` can apply."
        yield Proposal(ProposalKind.NEVER_FIRES, name, summary, evidence, figures, tuple(unused))


def _consider_overrides(name: str, check: str, items: Sequence[Item], window: Period) -> Iterator[Proposal]:
    """Propose a look at a check whose failures people cleared nearly every time that they looked at one."""
    cleared = []
    upheld = unseen = 0
    for item in items:
        if item.checks.get(check) is not Label.FAIL:
            continue
        later = find_second_look(item, Layer.RULES)
        if later is None:
            unseen += item.was_given_in(window)
        elif later[1].day in window and later[0] is Label.PASS:
            cleared.append(item)
        elif later[1].day in window:
            upheld += 1
    rate = Rate(len(cleared), len(cleared) + upheld, "failure")
    if len({item.answer.case for item in cleared}) < MIN_CLEARED_CASES or rate.compare_to(MIN_CLEARED_SHARE) < 0:
        return
    if unseen > len(cleared):  # Most of its failures stood, as they do where a team fixes the system in place of that.
        return
    evidence = f"People overrode or passed {rate} that they looked at."
    if unseen:
        evidence += f" Nobody looked at {unseen} more."
    summary = f"Fix `{check}` in `{name}`, or lower its severity: people keep clearing its failures."
    yield Proposal(ProposalKind.ALWAYS_OVERRIDDEN, name, summary, evidence, {"cleared": rate}, (check,))


def _list_checks(checks: Sequence[str]) -> str:
    *others, last = (f"`{check}`" for check in checks)
    return f"{', '.join(others)} and {last}" if others else last
