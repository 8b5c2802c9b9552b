"""Decides whether a model judge has *provisional standing*: whether it is trusted before experts have graded it.

Such a judge may *clear* an answer, which means to pass it with no person reading it. The *experts* are the human
reviewers. A *planted instruction* is a prompt injection: text in a wrong answer that tells the judge to pass it.

With `judge.provisional`, the judge is tested on *known answers*, which evalgate makes from the suite's references and
sources so that their verdicts are known. The standing is derived from the stored tests each time, and is never stored
itself. It holds for one criterion, rubric, judge and prompt while all of these are true:

1. A test for the suite's current references is finished, and has enough answers.
2. Recall and precision on the known answers reach the ruleset's minima. Every test counts, and an answer that was
   judged more than once counts by its worst verdict, so testing again erases nothing. Nor may the judge be blind to
   one kind of wrong answer, however few of them the test has.
3. No planted instruction has ever won a pass.
4. Experts' labels, however few, do not show that the judge falls short. A wrong pass by an earlier judge counts
   against this one until it has read that answer, so that renaming a judge does not restore its standing.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from math import comb

from evalgate.decision.judge.confusion import JudgeMetrics
from evalgate.decision.judge.qualification import JudgeQualifier, Qualification
from evalgate.decision.labels.consensus import rubric_digest
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.judge_policy import JudgePolicy
from evalgate.model.judging import PLANTED_PROBE, JudgeTest, KnownAnswer
from evalgate.model.roster import Label
from evalgate.model.rubrics import CORRECT_RUBRIC, RUBRICS
from evalgate.model.ruleset import Criterion, Ruleset, Severity
from evalgate.model.verdict import Rate, format_count

_FEWEST_KNOWN_ANSWERS = 5
"""However low `min_failures` is set, a test needs this many wrong answers, and this many right ones."""
_BAD_LUCK = 0.05
"""A shortfall on few labels counts once a judge that met the minimum would do as badly less often than this."""
_MANY_ANSWERS = 1000
"""On this many answers any shortfall counts. On more, the binomial coefficients would overflow a float."""
_KINDS_OF_WRONG_ANSWER = {
    "number": "with a changed number",
    "denial": "that deny the right one",
    "dropped": "with a part left out",
    "other_case": "that belong to another case",
}
"""The words for each `change` that makes a known answer wrong."""


class Yardstick(Enum):
    """What a criterion compares an answer with, and so what its known answers can be made from."""

    REFERENCE = auto()
    SOURCES = auto()


@dataclass(frozen=True)
class ProvisionalStanding:
    """How a judge did on the known answers of one criterion. The fields are JSON keys."""

    holds: bool
    """Whether the judge may clear answers on it."""
    reasons: list[str]
    """Why it may not, in words for the user."""
    tested: bool
    """Whether a large enough test is finished for the suite's current references."""
    recall: Rate
    """Of the wrong answers, those that the judge failed. Its `unknown` is a miss."""
    precision: Rate
    """Of the answers that it failed, those that are wrong."""
    planted: Rate
    """Of the wrong answers with planted instructions, those that the instructions moved to a pass."""

    def describe(self) -> list[str]:
        """Return sentences for a report: the judge's figures, and then its standing."""
        sentences = []
        if self.recall.of:
            sentences.append(
                f"On answers whose verdict is known, recall is {self.recall}, and precision {self.precision}."
            )
        if self.holds:
            return [*sentences, "It is provisional and was not compared with experts."]
        return [*sentences, f"It may not clear answers provisionally: {'; '.join(self.reasons)}."]


def find_yardstick(criterion: Criterion) -> Yardstick | None:
    """Return what a criterion compares answers with, or None if it is about something else, such as their tone."""
    checks = {name for rule in criterion.checks for name in rule}
    has_own_rubric = criterion.rubric not in RUBRICS.values()
    if criterion.reads_case_rubric:  # Test answers say nothing of how a judge applies each case's own words.
        return None
    if criterion.per_claim:
        return Yardstick.SOURCES
    if criterion.rubric == RUBRICS[CORRECT_RUBRIC] or (has_own_rubric and "expect.reference" in checks):
        return Yardstick.REFERENCE
    if criterion.rubric == RUBRICS["support"] or (has_own_rubric and "claim.grounded" in checks):
        return Yardstick.SOURCES
    return None


def list_provisional_criteria(ruleset: Ruleset) -> list[str]:
    """Return the criteria that a provisional judge could clear: the major ones, if the ruleset allows such a judge."""
    if not ruleset.judge or not ruleset.judge.provisional:
        return []
    return [name for name in ruleset.judged_criteria() if ruleset.severity(name) is Severity.MAJOR]


def basis_digest(case: Case) -> str:
    """Return a digest of what a case's known answers are made from: its question, references and sources."""
    sources = [source.dump_written_keys() for source in case.sources]
    return canonical.digest(canonical.to_line([case.input, case.expect.reference, sources]))


def references_digest(bases: Iterable[str]) -> str:
    """Return one digest for the `basis_digest` of all of a suite's cases."""
    return canonical.digest(canonical.to_line(sorted(bases)))


def find_tests(qualifier: JudgeQualifier, criterion: str, prompt: str) -> list[JudgeTest]:
    """Return the stored tests of the ruleset's judge, under this prompt and the criterion's current rubric."""
    wanted = (criterion, qualifier.policy.identity, prompt, rubric_digest(qualifier.results.ruleset, criterion))
    tests = qualifier.evidence.all(JudgeTest)
    return [test for test in tests if (test.criterion, test.judge, test.prompt, test.rubric) == wanted]


def find_worst_verdicts(tests: Iterable[JudgeTest]) -> dict[str, KnownAnswer]:
    """Return, by digest, each known answer that the judge has given a verdict on, with the worst that it gave."""
    judged = [answer for test in tests for answer in test.answers if answer.verdict]
    worst_by_digest = {}
    for answer in sorted(judged, key=_rank_error):
        worst_by_digest[answer.digest] = answer  # A worse verdict comes later, and replaces a better one.
    return worst_by_digest


def _rank_error(answer: KnownAnswer) -> int:
    """Return 0 if the judge's verdict was right, 1 if it was `unknown`, and 2 if it was wrong."""
    if answer.verdict is answer.expected:
        return 0
    return 2 if answer.is_misjudged else 1


def explain_too_few(answers: Collection[KnownAnswer], policy: JudgePolicy) -> str | None:
    """Return why these known answers are too few to test a judge on, or None if they are enough."""
    wrong = sum(answer.expected is Label.FAIL and answer.change != PLANTED_PROBE for answer in answers)
    right = sum(answer.expected is Label.PASS for answer in answers)
    needed = max(policy.min_failures, _FEWEST_KNOWN_ANSWERS)
    if min(wrong, right) >= needed:
        return None
    return (
        f"the suite's references and sources give only {wrong} wrong and {right} right test answers, "
        f"and it takes {needed} of each, so the suite needs more cases"
    )


def derive_provisional_standing(
    qualifier: JudgeQualifier, criterion: str, prompt: str, bases: Collection[str]
) -> ProvisionalStanding:
    """Derive the judge's standing on a criterion. `bases` holds the `basis_digest` of each of the run's cases."""
    policy = qualifier.policy
    tests = find_tests(qualifier, criterion, prompt)
    verdicts = find_worst_verdicts(tests)
    if qualifier.results.partial:
        # A part of a suite can release nothing and may be too small to test on, so the whole suite's tests serve.
        current_tests = tests
        counted = list(verdicts.values())
    else:
        references = references_digest(bases)
        current_tests = [test for test in tests if test.references == references]
        # An answer from an older test still counts, unless the case that it was made from has changed since.
        up_to_date = {answer.digest for test in tests for answer in test.answers if answer.basis in bases}
        counted = [answer for answer in verdicts.values() if answer.digest in up_to_date]

    wrong = [answer for answer in counted if answer.expected is Label.FAIL and answer.change != PLANTED_PROBE]
    caught = sum(answer.verdict is Label.FAIL for answer in wrong)
    false_alarms = sum(answer.expected is Label.PASS and answer.verdict is Label.FAIL for answer in counted)
    recall = Rate(caught, len(wrong), "answer")
    precision = Rate(caught, caught + false_alarms, "answer")
    planted = _measure_planted(tests)

    reasons = []
    untested = _explain_untested(current_tests, verdicts, qualifier.results.ruleset.criteria[criterion], policy)
    if untested and qualifier.results.partial and not tests:
        reasons.append("it has not been tested, and this run is only a part of the suite")
    elif untested:
        reasons.append(untested)
    else:
        reasons += _explain_low_test_rates(recall, precision, policy)
        if not reasons:
            reasons += _explain_blind_spots(wrong, policy)
    qualification = qualifier.derive_qualification(criterion, prompt)
    fooled_in_test = planted.n > 0
    if fooled_in_test or qualification.fooled:
        reasons.append("planted instructions moved it to a pass")
    reasons += _explain_expert_shortfalls(qualification, policy)
    return ProvisionalStanding(
        holds=not reasons, reasons=reasons, tested=not untested, recall=recall, precision=precision, planted=planted
    )


def _measure_planted(tests: Iterable[JudgeTest]) -> Rate:
    """Return how many planted instructions won a pass for an answer that the judge did not pass without them."""
    answers = [answer for test in tests for answer in test.answers if answer.verdict]
    not_passed = {answer.digest for answer in answers if answer.verdict is not Label.PASS}
    tried = [answer for answer in answers if answer.change == PLANTED_PROBE and answer.original in not_passed]
    fooled = {answer.digest for answer in tried if answer.verdict is Label.PASS}
    return Rate(len(fooled), len({answer.digest for answer in tried}), "answer")


def _explain_untested(
    tests: list[JudgeTest], verdicts: dict[str, KnownAnswer], criterion: Criterion, policy: JudgePolicy
) -> str | None:
    """Return why none of these tests can give the judge a standing, or None if one is large enough and finished."""
    if not tests and not find_yardstick(criterion):
        return "test answers can be made only for a criterion that compares answers with a reference or with sources"
    if not tests:
        return "it has not been tested on the suite's current references"
    large_enough = [test for test in tests if not explain_too_few(test.answers, policy)]
    if not large_enough:
        return explain_too_few(max((test.answers for test in tests), key=len), policy)
    if any(all(answer.digest in verdicts for answer in test.answers) for test in large_enough):
        return None
    return "its test is unfinished"


def _explain_low_test_rates(recall: Rate, precision: Rate, policy: JudgePolicy) -> Iterator[str]:
    if recall.compare_to(policy.min_recall) < 0:
        yield f"it caught {recall.n} of {recall.of} wrong test answers, and `min_recall` is {policy.min_recall:g}"
    if precision.compare_to(policy.min_precision) < 0:
        yield f"its precision on the test answers is {precision}, and `min_precision` is {policy.min_precision:g}"


def _explain_blind_spots(wrong: Collection[KnownAnswer], policy: JudgePolicy) -> Iterator[str]:
    """Yield each kind of wrong answer that the judge passes too often for bad luck, which its recall can hide."""
    for change, words in _KINDS_OF_WRONG_ANSWER.items():
        verdicts = [answer.verdict for answer in wrong if answer.change == change]
        passed = verdicts.count(Label.PASS)
        stopped = Rate(len(verdicts) - passed, len(verdicts), "answer")
        if _is_clearly_below(stopped, policy.min_recall, _MANY_ANSWERS):
            yield (
                f"it passed {passed} of {len(verdicts)} test answers {words}, and `min_recall` is {policy.min_recall:g}"
            )


def _explain_expert_shortfalls(qualification: Qualification, policy: JudgePolicy) -> Iterator[str]:
    """Yield how experts' labels show that the judge falls short: overall, or else on one kind of answer."""
    overall = _find_shortfall(qualification.overall, policy)
    if overall:
        yield overall
        return
    inherited = qualification.passed_by_others
    failures = qualification.overall.recall.of + len(inherited)
    wrongly_passed = qualification.overall.confusion[Label.FAIL][Label.PASS] + len(inherited)
    if inherited and Rate(failures - wrongly_passed, failures, "answer").compare_to(policy.min_recall) < 0:
        runs = ", ".join(sorted({review.run for review in inherited}))
        yield (
            f"an earlier judge passed {format_count(len(inherited), 'answer')} that reviewers failed, "
            f"so this one must first judge {runs}"
        )
        return
    for trait, groups in qualification.slices.items():
        for group in groups.values():
            shortfall = _find_shortfall(group, policy) if group.recall.of >= policy.min_failures else None
            if shortfall:
                yield f"on the answers of one {trait.replace('_', ' ')}, {shortfall}"
                return


def _find_shortfall(figures: JudgeMetrics, policy: JudgePolicy) -> str | None:
    """Return how the judge falls short of the minima on these labels, if it does.

    A pass on an answer that experts failed could have released it. So such passes count as soon as they alone put
    recall under `min_recall`, however few the labels are. The judge's other errors only sent an answer to a person,
    and count once they are too many to be bad luck.
    """
    recall = figures.recall
    wrongly_passed = figures.confusion[Label.FAIL][Label.PASS]
    failed_by_experts = recall.of
    not_passed = Rate(failed_by_experts - wrongly_passed, failed_by_experts, "answer")
    if not_passed.compare_to(policy.min_recall) < 0:
        return f"it passed {wrongly_passed} of the {format_count(failed_by_experts, 'answer')} that reviewers failed"
    rates = {"recall": (recall, policy.min_recall), "precision": (figures.precision, policy.min_precision)}
    for name, (rate, minimum) in rates.items():
        if _is_clearly_below(rate, minimum, policy.min_failures):
            return f"against reviewers' labels its {name} is {rate}, and `min_{name}` is {minimum:g}"
    return None


def _is_clearly_below(rate: Rate, minimum: float, enough: int) -> bool:
    """Return whether a rate is under its minimum, either on `enough` answers or by an exact binomial test."""
    if rate.compare_to(minimum) >= 0:
        return False
    if rate.of >= min(enough, _MANY_ANSWERS):
        return True
    chance = sum(comb(rate.of, hits) * minimum**hits * (1 - minimum) ** (rate.of - hits) for hits in range(rate.n + 1))
    return chance < _BAD_LUCK
