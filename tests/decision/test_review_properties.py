"""What holds for any records at all, including those that no command would have stored."""

from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.decision.conditions.catalog import SIGNABLE_CONDITIONS
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.gate import decide
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import ReviewSubject, rubric_digest
from evalgate.decision.review.applying import apply_reviews
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import build_run_results
from evalgate.decision.signoffs import find_valid_signoffs
from evalgate.model.case import Case
from evalgate.model.labels import Override, Purpose, Reaffirmation, Signoff
from evalgate.model.result import REVIEW, CaseResult, Finding, Status, TrialResult
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Inputs
from evalgate.model.verdict import CaseStatus, Stage, Verdict
from panels import DIGEST, LAWFUL, LEAD, NOON, ROSTER, RULES, A, B, record, ruleset

CRITERIA, CASES, DAY = RULES | {"lawful": LAWFUL}, "ab", date(2026, 1, 1)
LAX = {"max_major_wrong": 1, "max_incomplete": 1, "max_regressed": 9}
RULESETS = [
    Ruleset.model_validate(ruleset(CRITERIA, roster, raters=raters, sample=0.5) | {"gate": LAX | {"max_flaky": flaky}})
    for roster, raters, flaky in ((None, 1, 1), (ROSTER, 1, 0), (ROSTER, 2, 1))
]
RUBRICS = {name: rubric_digest(RULESETS[0], name) for name in CRITERIA}
INPUTS = Inputs(cases=DIGEST, sources=DIGEST, ruleset=DIGEST)
HEADING = {"format": 1, "suite": "s", "reviewer": A, "reason": "Accepted.", "at": NOON}
RUN = {"name": "r", "digest": DIGEST}

ITEMS = st.tuples(st.sampled_from(CASES), st.sampled_from(list(CRITERIA)))
RARELY = st.sampled_from([False, False, False, True])
STATUSES = st.sampled_from([None, None, Status.FAIL, Status.FAIL, Status.UNKNOWN, Status.SKIPPED, Status.ERROR])


@st.composite
def standings(draw):
    rules = draw(st.sampled_from(RULESETS))

    def trial(number):
        said = [("text.regex", name, draw(STATUSES)) for name in RULES] + [(REVIEW, "lawful", Status.UNKNOWN)]
        findings = [Finding(c, n, s, rules.severity(n), "Found.", trial=number) for c, n, s in said if s]
        return TrialResult(tuple(findings), {name: {check: 1} for check, name, status in said if not status})

    results = [CaseResult(case, tuple(map(trial, range(1, draw(st.integers(1, 2)) + 1)))) for case in CASES]
    return build_run_results(rules, ((Case(id=result.case, input="A question?"), b"", result) for result in results))


@st.composite
def statements(draw):
    labels = []
    for case, name in draw(st.lists(ITEMS, max_size=10)):
        who = draw(st.sampled_from([A, B, LEAD]))
        own = [label.id for label in labels if (label.reviewer, label.case, label.criterion) == (who, case, name)]
        keys = {
            "binding": {"outputs": [DIGEST], "context": DIGEST, "rubric": DIGEST if draw(RARELY) else RUBRICS[name]},
            "adjudication": who == LEAD,
            "outside": draw(RARELY),
            "purpose": draw(st.sampled_from([Purpose.LABEL, *Purpose])),
            "supersedes": own * draw(st.booleans()),
            "despite": [label.id for label in labels] * draw(st.booleans()),
        }
        label = draw(st.sampled_from(["pass", "pass", "fail", "unknown"]))
        labels.append(record(who, label, draw(st.integers(0, 9)), case=case, criterion=name, **keys))
    overrides = [
        Override(**HEADING, kind="override", run=RUN, case=case, criterion=name, rubric=RUBRICS[name], until=DAY)
        for case, name in draw(st.lists(ITEMS, max_size=6))
    ]
    signoffs = [
        Signoff(**HEADING, kind="signoff", run=RUN, condition=condition, definitions=INPUTS)
        for condition in draw(
            st.lists(st.sampled_from(["critical", "evidence", "review", *SIGNABLE_CONDITIONS]), max_size=4)
        )
    ]
    reaffirmations = [
        Reaffirmation(
            **HEADING, kind="reaffirmation", criterion=name, rubric=RUBRICS[name], labels=[r.id for r in labels]
        )
        for name in draw(st.lists(st.sampled_from(list(CRITERIA)), max_size=1))
    ]
    return labels + overrides + signoffs + reaffirmations


def weighed(standing, records, stage=Stage.RELEASE):
    subjects = dict.fromkeys(CASES, ReviewSubject((DIGEST,), DIGEST))
    hearing = ReviewContext(DIGEST, DAY, Authority(standing.ruleset), EvidenceLog(records), subjects)
    state = apply_reviews(standing, hearing)
    return state, *decide(GateFacts(state, stage=stage, signoffs=find_valid_signoffs(hearing, INPUTS)))


@settings(max_examples=200)
@given(standings(), statements(), st.sampled_from(Stage))
def test_nothing_lifts_a_critical_rule_failure_or_an_excluded_case(standing, records, stage):
    fixed = standing.case_ids_where(lambda case: case.status in (CaseStatus.EXCLUDED, CaseStatus.CRITICAL_WRONG))
    state, verdict, _ = weighed(standing, records, stage)
    assert [state.after.cases[case].status for case in fixed] == [standing.cases[case].status for case in fixed]
    assert verdict is Verdict.BLOCKED or not fixed


@given(standings(), statements(), st.data())
def test_the_order_of_records_and_their_repetition_change_nothing(standing, records, data):
    assert weighed(standing, data.draw(st.permutations(records + records[::2]))) == weighed(standing, records)


@given(standings(), statements())
def test_an_anchor_bears_on_nothing(standing, records):
    anchors = [
        record(A, "fail", case=case, criterion=name, purpose="anchor", binding=binding)
        for case in CASES
        for name, rubric in RUBRICS.items()
        for binding in [{"outputs": [DIGEST], "context": DIGEST, "rubric": rubric}]
    ]
    assert weighed(standing, records + anchors) == weighed(standing, records)
