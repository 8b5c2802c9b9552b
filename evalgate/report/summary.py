"""Words the first screen of a report, for HTML and Markdown alike: may it ship, why not, and what did nobody measure?

The reader is someone who approves a release and has never used evalgate. The sentences of conditions and findings come
from elsewhere, so the summary ends by explaining each of evalgate's terms that occurs in it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from evalgate.decision.conditions.coverage import COVERAGE
from evalgate.features.gate.drop_phrases import find_drop_condition
from evalgate.features.gate.headline import explain_condition
from evalgate.model.verdict import CaseStatus, Condition, ConditionState, Stage, Verdict, format_count
from evalgate.report.requirements import describe_requirement
from evalgate.report.views import ReportView
from evalgate.shared import phrases

_MAX_CRITICAL_CASES = 5
_NEXT_STEP_BY_STAGE = {
    Stage.MERGE: "be merged",
    Stage.SHADOW: "run in shadow, where no user sees its answers",
    Stage.RELEASE: "ship",
}
_NO_KNOWN_GAP = "Anything beyond these cases and what the checks look for. The team has listed no other gap."
_TERMS = (
    # The term, a pattern that finds it, and its meaning.
    ("Case", r"cases?", "one test question or task."),
    ("Baseline", r"baselines?", "the earlier version that this one is compared with."),
    ("Regressed", r"regress\w+", "worse than in the baseline."),
    ("Critical", r"critical", "so serious that one such failure blocks a release."),
    ("Major", r"major", "serious enough to make the answer wrong."),
    ("Ruleset", r"ruleset", "the team's file of checks and limits."),
    ("Criterion", r"criteri(?:on|a)", "one thing that an answer must get right."),
    ("Trial", r"trials?", "one of several attempts at the same case."),
    ("Open item", r"open items?", "one question about an answer that a reviewer has yet to decide."),
    ("Event", r"events?", "a record of what a person did with an answer in real work."),
    ("Excluded", r"excluded", "not graded, because the answer is missing or a check broke."),
    ("Judge", r"judge", "a language model that grades answers."),
    ("Slice", r"slices?", "a group of cases with the same label."),
    ("Point", r"points", "one percentage point of the cases."),
    ("Interval", r"interval", "the range in which the true figure probably lies."),
    ("Known failure", r"known failures?", "a wrong answer that a person has accepted for now."),
)


@dataclass(frozen=True)
class Obstacle:
    """A condition that keeps the version from shipping, with a plain sentence on why."""

    sentence: str
    condition: Condition


@dataclass(frozen=True)
class CriticalFailure:
    """A case with a critical failure. The criterion and message are empty if the reader may not see them."""

    case: str
    question: str
    criterion: str
    message: str


@dataclass(frozen=True)
class Summary:
    """The first screen of a report."""

    answer: str
    """Whether the version may ship."""
    basis: str
    """What was tested."""
    remarks: list[str]
    """What else bears on the verdict, such as reviews and made-up data."""
    invalid: list[Obstacle]
    """Why the evidence cannot support any release."""
    reasons: list[Obstacle]
    """The other conditions that decide the verdict."""
    also_needed: list[Obstacle]
    """What a blocked version would still wait for once it is fixed."""
    gaps: list[str]
    """What nobody measured. It is empty only if the run could not be read."""
    critical: list[CriticalFailure]
    """The first few cases with a critical failure."""
    terms: list[tuple[str, str]]
    """Each of evalgate's terms that the first screen uses, with its meaning."""


def build_summary(view: ReportView) -> Summary:
    """Return the first screen of this report. It quotes only `view`, so it withholds whatever that does."""
    obstacles = [Obstacle(_explain(condition, view), condition) for condition in view.unmet_conditions()]
    invalid = [one for one in obstacles if one.condition.state is ConditionState.INVALID]
    others = [one for one in obstacles if one not in invalid]
    gaps = (view.note.not_measured or [_NO_KNOWN_GAP]) if view.note and view.metrics else []
    basis = _describe_basis(view)
    remarks = list(_list_remarks(view))

    texts = [basis, *remarks, *view.notices, *gaps]
    for obstacle in obstacles:
        texts += [obstacle.sentence, obstacle.condition.detail]
    if view.verdict is Verdict.PASS:
        texts += describe_pass(view)
    if view.known_failures:
        texts.append("known failure")
    return Summary(
        answer=_say_whether_it_may_ship(view),
        basis=basis,
        remarks=remarks,
        invalid=invalid,
        reasons=[one for one in others if one.condition.verdict is view.verdict],
        also_needed=[one for one in others if one.condition.verdict is not view.verdict],
        gaps=gaps,
        critical=_list_critical_failures(view),
        terms=_explain_terms(" ".join(texts)),
    )


def describe_pass(view: ReportView) -> list[str]:
    """Return sentences on why a version passes, and on the faults that it passes in spite of."""
    correct = sum(count for status, count in view.terminals.items() if status.correct)
    sentences = [f"It got {correct} of {format_count(sum(view.terminals.values()), 'case')} right."]
    drop = find_drop_condition(view)
    if drop and view.drop:
        sentences.append(f"Compared with the baseline: {drop.detail}.")
    elif view.comparison and not view.comparison.regressed:
        sentences.append(f"No case got worse since {view.comparison.baseline.name}.")
    return sentences


def list_tolerated(view: ReportView) -> dict[str, str]:
    """Return a phrase such as "2 cases answered wrongly" for each kind of fault, by its status or as `regressed`."""
    allows_for_noise = find_drop_condition(view) is not None
    wrong = "answered wrongly in at least one attempt" if allows_for_noise else "answered wrongly"
    counts = {
        str(CaseStatus.MAJOR_WRONG): (view.terminals[CaseStatus.MAJOR_WRONG], wrong),
        str(CaseStatus.INCOMPLETE): (view.terminals[CaseStatus.INCOMPLETE], "not decided yet"),
    }
    if view.comparison and not allows_for_noise:
        counts["regressed"] = (len(view.comparison.regressed), "worse than before")
    return {kind: f"{format_count(count, 'case')} {what}" for kind, (count, what) in counts.items() if count}


def _say_whether_it_may_ship(view: ReportView) -> str:
    step = _NEXT_STEP_BY_STAGE[view.stage]
    if view.verdict is Verdict.BLOCKED:
        return f"This version must not {step}."
    if view.verdict is Verdict.REVIEW_REQUIRED:
        return f"This version must wait. More review or more evidence is needed before it may {step}."
    if view.stage is Stage.RELEASE and _has_synthetic_answers(view):
        return "This version may ship as far as these answers show, but they are made up."
    if view.stage is Stage.RELEASE:
        return "This version may ship."
    return f"This version may {step}. Whether it may ship is a separate decision."


def _has_synthetic_answers(view: ReportView) -> bool:
    return bool(view.run.origin and view.run.origin.get("kind") == "synthetic")


def _describe_basis(view: ReportView) -> str:
    """Say how many cases were tested, and against which baseline. It is empty if the run could not be read."""
    run = view.run
    if run.cases is None:
        return ""
    tested = format_count(run.cases, "case")
    if run.partial:
        tested = f"only {run.cases} of the {run.partial['of']} cases"
    suite = f" of the test suite “{run.suite}”" if run.suite else ""
    compared = f", and compared with the baseline {view.baseline.name}" if view.baseline else ""
    return f"It was tested on {tested}{suite}{compared}."


def _list_remarks(view: ReportView) -> Iterator[str]:
    if view.automatic_verdict is not view.verdict:
        yield _describe_effect_of_reviews(view)
    if _has_synthetic_answers(view):
        yield "The answers are synthetic: they were made up, and did not come from a real system."
    if view.outcomes and view.outcomes.synthetic:
        yield "The figures on use in real work rest on synthetic (made-up) records."
    cleared = {case for cases in view.provisional.values() for case in cases}
    if cleared:
        yield f"A judge that was never compared with experts cleared {format_count(len(cleared), 'case')}."


def _describe_effect_of_reviews(view: ReportView) -> str:
    """Say how people changed the verdict. Naming the verdict without them would read as a second, rival verdict."""
    best_to_worst = list(Verdict)
    if best_to_worst.index(view.verdict) > best_to_worst.index(view.automatic_verdict):
        return "What was decided in review is part of the reason."
    if view.verdict is Verdict.PASS:
        return "What the automatic checks could not clear was settled in review."
    return "Part of what the automatic checks found was settled in review."


def _explain(condition: Condition, view: ReportView) -> str:
    """Return a plain sentence on why a condition holds the version back."""
    requirement = describe_requirement(condition.id)
    if condition.id == COVERAGE.id and condition.state is ConditionState.NOT_MEASURED and view.run.partial:
        return f"All {view.run.partial['of']} cases must be tested, and this run has only {view.run.cases}."
    if condition.state is ConditionState.NOT_MEASURED:
        return f"It must be shown that {requirement}, and that was not measured."
    # An audience's copy of a condition lacks the reasons and the cases from which its own headline is made.
    if view.audience and condition.state is ConditionState.INCONCLUSIVE:
        return f"It is not yet settled that {requirement}."
    if view.audience:
        return f"It fails the requirement that {requirement}."
    return explain_condition(condition)


def _list_critical_failures(view: ReportView) -> list[CriticalFailure]:
    failures = []
    for row in view.cases:
        if row.terminal is not CaseStatus.CRITICAL_WRONG:
            continue
        critical = [finding for finding in phrases.sort_worst_first(row.findings) if finding.severity == "critical"]
        criterion, message = (critical[0].criterion, critical[0].message) if critical else ("", "")
        failures.append(CriticalFailure(row.id, row.question, criterion, message))
        if len(failures) == _MAX_CRITICAL_CASES:
            break
    return failures


def _explain_terms(text: str) -> list[tuple[str, str]]:
    return [(term, meaning) for term, pattern, meaning in _TERMS if re.search(rf"\b{pattern}\b", text, re.IGNORECASE)]
