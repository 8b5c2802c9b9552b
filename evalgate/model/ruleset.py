"""A ruleset: the criteria that answers are held to, and the policy of the gate."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from evalgate.model import canonical
from evalgate.model.case import Case, Risk
from evalgate.model.errors import closest, suggest
from evalgate.model.judging import JudgePolicy
from evalgate.model.outcomes import OutcomePolicy
from evalgate.model.record import Problem, Record
from evalgate.model.roster import Listed, ReviewPolicy, roster_problems
from evalgate.model.rubrics import RUBRICS, SUPPORT
from evalgate.model.rule import Rule
from evalgate.model.slicing import SlicePolicy
from evalgate.model.values import Choice, Count, JmesPath, Name, Pattern, Several, Share, Text, TrialCount, listed

OUTPUT, DISPOSITION, CASE = BUILT_IN = ("output", "disposition", "case")
"""Major criteria that every ruleset has. `case` holds a case's own checks."""


class Severity(Choice):
    INFO = "info"
    WARNING = "warning"
    MAJOR = "major"
    CRITICAL = "critical"

    @property
    def hard(self) -> bool:
        """Whether it bears on a case's terminal."""
        return self in ("major", "critical")


class Grader(Choice):
    RULES = "rules"
    JUDGE = "judge"
    EXPERT = "expert"


class AnswerFormat(Choice):
    TEXT = "text"
    JSON = "json"


class Paths(Record):
    """Where an output of another shape holds each part of an answer, as JMESPaths."""

    disposition: JmesPath | None = None
    text: JmesPath | None = None
    claims: JmesPath | None = None
    handoff: JmesPath | None = None


class AnswerShape(Record):
    """How an output is read."""

    format: AnswerFormat = AnswerFormat.TEXT
    paths: Paths = Paths.model_construct()
    abstain_when: Pattern | None = None
    """A text that matches this regex is an abstention, and needs no handoff."""
    handoff_fields: Several[Name] = ("facts", "gaps", "owner", "due")
    """What an escalation or abstention must fill in."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if written.get("paths") and _word(written, "format") != AnswerFormat.JSON:
            yield ("paths",), "reads JSON answers only. Add `format: json` beside it."


class Criterion(Record):
    """One thing that an answer must get right."""

    severity: Severity
    grader: Grader = Grader.RULES
    checks: Several[Rule] = ()
    rubric: Text | None = None
    """The criterion in words, or the name of a rubric that ships: support, coverage, uncertainty or clarity."""
    per_claim: bool = False
    """It is about support, so a judge holds each claim to its sources. `rubric: support` sets it."""
    owner: Name | None = None
    """The role that may review and override it."""
    requires: Several[Name] = ()
    """It is SKIPPED when one of these criteria fails."""
    confirm: bool = False
    """For heuristics: a FAIL is UNKNOWN, and the owner decides."""
    fail_open: bool = False
    """A check that breaks only warns. For info and warning criteria alone."""

    @model_validator(mode="before")
    @classmethod
    def _inline_rubric(cls, written: Any) -> Any:
        """What is pinned and digested is then the words, which a later version of evalgate may change."""
        if not isinstance(written, dict) or (name := _word(written, "rubric")) not in RUBRICS:
            return written
        return ({"per_claim": True} if name == SUPPORT else {}) | written | {"rubric": RUBRICS[name]}

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        grader, rubric = _word(written, "grader"), _word(written, "rubric")
        if rubric.isalpha() and rubric not in RUBRICS and (meant := get_close_matches(rubric, RUBRICS, 1, 0.85)):
            yield ("rubric",), f"no rubric is named `{rubric}`. Did you mean `{meant[0]}`?"
        if grader in (Grader.JUDGE, Grader.EXPERT):
            if not str(written.get("rubric", "")).strip():
                yield (), "has no `rubric`, so nobody would know what to look for. Add one."
        elif not written.get("checks") and not any(closest(key, ["checks"]) for key in written.keys() - {"checks"}):
            yield (), "has no checks, so it could never fail. List them under `checks`."
        if written.get("fail_open") and _word(written, "severity") in (Severity.MAJOR, Severity.CRITICAL):
            yield ("fail_open",), "is only for info and warning criteria. Remove it, or lower the severity."


class Trials(Record):
    """Calls for each case."""

    all: TrialCount = 1
    high_risk: TrialCount = 1
    failing: TrialCount = 1
    """For a case that is not correct in one of its planned trials."""

    def planned(self, case: Case) -> int:
        return self.high_risk if self.high_risk > self.all and case.risk is Risk.HIGH else self.all


def _or_baseline(value: Any) -> Any:
    if not isinstance(value, str) or not closest(value, ["baseline"]):
        return TypeAdapter(Share).validate_python(value)
    if value.strip().casefold() != "baseline":
        raise ValueError(f"`{value}` is not a share. Did you mean `baseline`?")
    return "baseline"


class GatePolicy(Record):
    """Limits. A share that equals its limit passes."""

    max_major_wrong: Annotated[float | Literal["baseline"], BeforeValidator(_or_baseline, float | str)] = 0.0
    """A share of the cases, or `baseline` to tolerate just the cases that are MAJOR_WRONG there too."""
    max_incomplete: Share = 0
    max_regressed: Count = 0
    """A number of cases."""
    min_automation: Share = 0
    """The share of cases that are ACCEPTABLE, so answered without a person."""
    max_flaky: Share = 0
    """Above 0, cases that are correct in only some trials count here instead."""


def _by_value(phrases: Any) -> Any:
    return {str(phrase): [phrase] for phrase in phrases} if isinstance(phrases, list) else phrases


class Fact(Record):
    """Something that all answers of a document must agree on."""

    path: JmesPath | None = None
    """Where a JSON answer states it."""
    phrases: Annotated[dict[str, Several[Name]], BeforeValidator(_by_value, list[str] | dict[str, Several[Name]])] = (
        Field(default_factory=dict)
    )
    """Phrases that exclude each other: a list, or each value with its spellings."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        if ("path" in written) == ("phrases" in written):
            yield (), "a fact needs exactly one of `path` and `phrases`."
        elif isinstance(phrases := written.get("phrases"), list | dict) and len(phrases) < 2:
            yield ("phrases",), "needs at least two values, or no answers could disagree."


class Documents(Record):
    facts: dict[str, Fact] = Field(default_factory=dict)


class RetrievalPolicy(Record):
    k: TrialCount = 5
    """How many of the first passages count."""


class Ruleset(Record):
    """The criteria of one suite, and the policy of its gate."""

    keeps_null: ClassVar = frozenset({"reviewers", "outcomes"})

    version: Name | None = None
    answer: AnswerShape = AnswerShape.model_construct()
    criteria: dict[str, Criterion] = Field(default_factory=dict)
    judge: JudgePolicy | None = None
    reviewers: dict[str, Listed] = Field(default_factory=dict)
    """Each person's roles, by id. Without it, anyone may review."""
    review: ReviewPolicy = ReviewPolicy.model_construct()
    outcomes: OutcomePolicy | None = None
    slices: SlicePolicy = SlicePolicy.model_construct()
    approvals: dict[str, Name] = Field(default_factory=dict)
    """Approvals that a release needs, each with the role that gives it."""
    trials: Trials = Trials.model_construct()
    gate: GatePolicy = GatePolicy.model_construct()
    documents: Documents = Documents.model_construct()
    retrieval: RetrievalPolicy = RetrievalPolicy.model_construct()
    not_measured: Several[Name] = ()
    """What this suite says nothing about. Every report shows it."""
    watch: Several[Name] = ()
    """Glob patterns for the files that make up the system under test. `run` hashes them."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        yield from roster_problems(written)
        if written.get("outcomes", {}) is None:
            yield ("outcomes",), "is empty. Give it a limit, or write `outcomes: {}` to require events with none."
        if not isinstance(criteria := written.get("criteria"), dict):
            return
        needs = {
            name: [str(other) for other in listed(criterion.get("requires") or [])]
            for name, criterion in criteria.items()
            if isinstance(criterion, dict)
        }
        known = [*criteria, OUTPUT, DISPOSITION]
        for name, others in needs.items():
            if name in BUILT_IN:
                yield ("criteria", name), "is the name of a built-in criterion. Choose another."
            for n, other in enumerate(others):
                if isinstance(needed := criteria.get(other), dict) and not needed.get("checks") and "grader" in needed:
                    yield ("criteria", name, "requires", n), f"`{other}` has no checks, and only those can be required."
                if other not in known:
                    yield ("criteria", name, "requires", n), f"no criterion is named `{other}`. {suggest(other, known)}"
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            cycle = error.args[1]
            yield ("criteria", cycle[0], "requires"), f"goes round in a circle: {' → '.join(cycle)}. Remove one."

    @cached_property
    def digest(self) -> str:
        return canonical.digest(canonical.line(self.written()))

    def check_names(self) -> set[str]:
        return {name for criterion in self.criteria.values() for rule in criterion.checks for name in rule}

    def severity(self, criterion: str) -> Severity:
        return self.criteria[criterion].severity if criterion in self.criteria else Severity.MAJOR

    def in_order(self) -> list[tuple[str, Criterion]]:
        """Criteria by name, each after those that it requires."""
        order = TopologicalSorter({name: self.criteria[name].requires for name in sorted(self.criteria)})
        return [(name, self.criteria[name]) for name in order.static_order() if name in self.criteria]


def _word(written: dict[str, Any], key: str) -> str:
    return str(written.get(key, "")).strip().casefold()
