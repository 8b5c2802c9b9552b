"""Defines a ruleset: the criteria that a suite's answers are checked against, and the limits of the release gate.

A *criterion* is one thing that an answer must get right. It has a severity, and is graded by automatic checks, a model
judge or a human expert. Each case ends with a status: ACCEPTABLE is a correct answer, and MAJOR_WRONG one that failed a
major or critical criterion. The docstrings of these records and their fields also appear in the JSON Schemas that
editors use. A *trial* is one attempt of the system at a case. A *disposition* is what the system did with the question:
answer it, escalate it to a person, or abstain.
"""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, model_validator

from evalgate.model import canonical
from evalgate.model.errors import find_closest_word, suggest_known_word
from evalgate.model.gate_policy import GatePolicy, RetrievalPolicy, Trials
from evalgate.model.judge_policy import JudgePolicy
from evalgate.model.outcome_policy import OutcomePolicy
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.roster import ReviewerEntry, ReviewPolicy, find_roster_problems
from evalgate.model.rubrics import RUBRIC_CHECK, RUBRICS, SUPPORT_RUBRIC
from evalgate.model.rule import Rule
from evalgate.model.sample_rates import find_sample_problems
from evalgate.model.simulated_user import SimulatedUserModel
from evalgate.model.slicing import SlicePolicy
from evalgate.model.team import Team, find_team_problems
from evalgate.model.tenants import Tenant
from evalgate.model.values import (
    Choice,
    JmesPath,
    Name,
    OneOrMany,
    Pattern,
    Text,
    ensure_list,
)

OUTPUT = "output"
"""The criterion that there is an output, that it is not blank, and that it is JSON if it must be."""
DISPOSITION = "disposition"
"""The criterion that the system answers, escalates or abstains as the case expects."""
CASE = "case"
"""The criterion that holds a case's own checks. A person who reviews it is asked whether the answer is right."""
BUILT_IN_CRITERIA = (OUTPUT, DISPOSITION, CASE)
"""The criteria that every ruleset has without listing them. Their severity is major."""


class Severity(Choice):
    """How much a criterion matters. Only major and critical criteria decide whether a case is correct."""

    INFO = "info"
    WARNING = "warning"
    MAJOR = "major"
    CRITICAL = "critical"

    @property
    def affects_status(self) -> bool:
        """Return whether the severity is major or critical, and so affects a case's status."""
        return self in ("major", "critical")


class Grader(Choice):
    """Who decides a criterion: its automatic checks alone, a model judge, or a human expert."""

    RULES = "rules"
    JUDGE = "judge"
    EXPERT = "expert"


class Undecided(Choice):
    """Who is asked first about an answer that a criterion's checks could not decide."""

    PERSON = "person"
    JUDGE = "judge"


class AnswerFormat(Choice):
    """Whether the system answers in plain text or in JSON."""

    TEXT = "text"
    JSON = "json"


class Paths(Record):
    """Where a JSON output holds each part of an answer, as JMESPaths. The default is the key of the same name."""

    disposition: JmesPath | None = None
    text: JmesPath | None = None
    claims: JmesPath | None = None
    handoff: JmesPath | None = None


class AnswerShape(Record):
    """How an output is read as an answer."""

    format: AnswerFormat = AnswerFormat.TEXT
    paths: Paths = Paths.model_construct()
    abstain_when: Pattern | None = None
    """A text that matches this regex is an abstention, and needs no handoff."""
    handoff_fields: OneOrMany[Name] = ("facts", "gaps", "owner", "due")
    """What an escalation or abstention must fill in for the person who takes over."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if paths are given for answers that are not JSON."""
        if written.get("paths") and _lowercase_value(written, "format") != AnswerFormat.JSON:
            yield ("paths",), "reads JSON answers only. Add `format: json` beside it."


class Criterion(Record):
    """One thing that an answer must get right."""

    severity: Severity
    grader: Grader = Grader.RULES
    checks: OneOrMany[Rule] = ()
    undecided: Undecided = Undecided.PERSON
    """Who gets the answers on which the checks say UNKNOWN. What the judge cannot clear still goes to a person."""
    rubric: Text | None = None
    """The criterion in words, or the name of a built-in rubric: correct, support, coverage, uncertainty or clarity."""
    per_claim: bool = False
    """Whether a judge checks each claim against its sources, and not the answer whole. `rubric: support` sets it."""
    owner: Name | None = None
    """The role that may review and override it."""
    requires: OneOrMany[Name] = ()
    """Other criteria that it depends on. It is SKIPPED when one of them fails."""
    confirm: bool = False
    """Whether a FAIL becomes UNKNOWN, for the owner to decide. Use it for checks that are heuristics."""
    fail_open: bool = False
    """Whether a check that breaks only gives a warning. It is allowed for info and warning criteria alone."""

    @property
    def uses_judge(self) -> bool:
        """Return whether a model judge reads any answers: all of them, or those that the checks could not decide."""
        return self.grader is Grader.JUDGE or self.undecided is Undecided.JUDGE

    @property
    def reads_case_rubric(self) -> bool:
        """Return whether its judge and its reviewers also go by each case's own `expect.rubric`."""
        return any(RUBRIC_CHECK in rule for rule in self.checks)

    @model_validator(mode="before")
    @classmethod
    def _inline_rubric(cls, written: Any) -> Any:
        """Replace the name of a built-in rubric with its text.

        A run then stores and hashes the text itself, which a later version of evalgate may change.
        """
        if not isinstance(written, dict):
            return written
        name = _lowercase_value(written, "rubric")
        if name not in RUBRICS:
            return written
        defaults = {"per_claim": True} if name == SUPPORT_RUBRIC else {}
        return defaults | written | {"rubric": RUBRICS[name]}

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem for a misspelt rubric name, for nothing to grade by, and for `fail_open` where it matters."""
        rubric = _lowercase_value(written, "rubric")
        if rubric.isalpha() and rubric not in RUBRICS:
            close_names = get_close_matches(rubric, RUBRICS, n=1, cutoff=0.85)
            if close_names:
                yield ("rubric",), f"no rubric is named `{rubric}`. Did you mean `{close_names[0]}`?"
        if _lowercase_value(written, "grader") in (Grader.JUDGE, Grader.EXPERT):
            if not rubric:
                yield (), "has no `rubric`, so nobody would know what to look for. Add one."
        elif not written.get("checks"):
            # A misspelt `checks` is already reported as an unknown key.
            is_misspelt = any(find_closest_word(key, ["checks"]) for key in written if key != "checks")
            if not is_misspelt:
                yield (), "has no checks, so it could never fail. List them under `checks`."
        if _lowercase_value(written, "undecided") == Undecided.JUDGE:
            grader = _lowercase_value(written, "grader")
            if grader in (Grader.JUDGE, Grader.EXPERT):
                yield ("undecided",), f"has no effect with `grader: {grader}`, which sees every answer. Remove one."
            elif not rubric:
                yield (
                    ("undecided",),
                    "needs a `rubric` that tells the judge what to look for. Add one, such as `rubric: correct`.",
                )
        rules = ensure_list(written.get("checks") or [])
        has_case_rubric = any(
            rule == RUBRIC_CHECK or (isinstance(rule, dict) and RUBRIC_CHECK in rule) for rule in rules
        )
        if has_case_rubric and (written.get("per_claim") or rubric == SUPPORT_RUBRIC):
            yield (
                ("checks",),
                f"has `{RUBRIC_CHECK}`, which is not judged claim by claim. Move it to a new criterion.",
            )
        if written.get("fail_open") and _lowercase_value(written, "severity") in (Severity.MAJOR, Severity.CRITICAL):
            yield ("fail_open",), "is only for info and warning criteria. Remove it, or lower the severity."


def _expand_phrase_list(phrases: Any) -> Any:
    """Turn a plain list of phrases into a mapping in which each phrase is the only spelling of its own value."""
    return {str(phrase): [phrase] for phrase in phrases} if isinstance(phrases, list) else phrases


_SpellingsByValue = Annotated[
    dict[str, OneOrMany[Name]],
    BeforeValidator(_expand_phrase_list, json_schema_input_type=list[str] | dict[str, OneOrMany[Name]]),
]


class Fact(Record):
    """Something that all answers of a document must agree on, such as the currency."""

    path: JmesPath | None = None
    """Where a JSON answer states it."""
    phrases: _SpellingsByValue = Field(default_factory=dict)
    """Phrases that exclude each other: a list, or each value with its spellings."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem unless the fact has either a path or at least two phrases."""
        phrases = written.get("phrases")
        if ("path" in written) == ("phrases" in written):
            yield (), "a fact needs exactly one of `path` and `phrases`."
        elif isinstance(phrases, list | dict) and len(phrases) < 2:
            yield ("phrases",), "needs at least two values, or no answers could disagree."


class Documents(Record):
    """What the answers to cases with the same `document` must agree on."""

    facts: dict[str, Fact] = Field(default_factory=dict)


class Ruleset(Record):
    """The criteria of one suite, and the policy of its gate."""

    keeps_null: ClassVar = frozenset({"reviewers", "outcomes"})

    version: Name | None = None
    answer: AnswerShape = AnswerShape.model_construct()
    criteria: dict[str, Criterion] = Field(default_factory=dict)
    judge: JudgePolicy | None = None
    simulated_user: SimulatedUserModel | None = None
    reviewers: dict[str, ReviewerEntry] = Field(default_factory=dict)
    """Each person's roles, by id. Without it, anyone may review."""
    review: ReviewPolicy = ReviewPolicy.model_construct()
    team: Team = Team.model_construct()
    tenants: dict[str, Tenant] = Field(default_factory=dict)
    """Customers' other names, by the `tenant` that cases and sources give them."""
    outcomes: OutcomePolicy | None = None
    slices: SlicePolicy = SlicePolicy.model_construct()
    approvals: dict[str, Name] = Field(default_factory=dict)
    """Approvals that a release needs, each with the role that gives it."""
    trials: Trials = Trials.model_construct()
    gate: GatePolicy = GatePolicy.model_construct()
    documents: Documents = Documents.model_construct()
    retrieval: RetrievalPolicy = RetrievalPolicy.model_construct()
    not_measured: OneOrMany[Name] = ()
    """What this suite says nothing about. Every report shows it."""
    watch: OneOrMany[Name] = ()
    """Glob patterns for the files that make up the system under test. `run` hashes them."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield the problems with the reviewers, with an empty `outcomes`, and with the names of criteria."""
        yield from find_roster_problems(written)
        yield from find_team_problems(written)
        if "outcomes" in written and written["outcomes"] is None:
            yield ("outcomes",), "is empty. Give it a limit, or write `outcomes: {}` to require events with none."
        criteria = written.get("criteria")
        if isinstance(criteria, dict):
            yield from _find_criteria_problems(criteria)
            yield from find_sample_problems(written, [*criteria, CASE])

    @cached_property
    def digest(self) -> str:
        """Return the SHA-256 digest of the keys that were written."""
        return canonical.digest(canonical.to_line(self.dump_written_keys()))

    def check_names(self) -> set[str]:
        """Return the names of all the checks that the criteria use."""
        names: set[str] = set()
        for criterion in self.criteria.values():
            for rule in criterion.checks:
                names.update(rule.keys())
        return names

    def judged_criteria(self) -> list[str]:
        """Return the names of the criteria on which a model judge reads any answers, sorted."""
        return sorted(name for name, criterion in self.criteria.items() if criterion.uses_judge)

    def severity(self, criterion: str) -> Severity:
        """Return a criterion's severity. One that is not listed, such as a built-in one, is major."""
        return self.criteria[criterion].severity if criterion in self.criteria else Severity.MAJOR

    def criteria_in_order(self) -> list[tuple[str, Criterion]]:
        """Return each criterion with its name, after the criteria that it requires and otherwise by name."""
        sorter = TopologicalSorter({name: self.criteria[name].requires for name in sorted(self.criteria)})
        return [(name, self.criteria[name]) for name in sorter.static_order() if name in self.criteria]


def _find_criteria_problems(criteria: dict[str, Any]) -> Iterator[ValidationProblem]:
    """Yield a problem for each reserved name, each `requires` that cannot be met, and a cycle of `requires`."""
    requirements = {
        name: [str(required) for required in ensure_list(criterion.get("requires") or [])]
        for name, criterion in criteria.items()
        if isinstance(criterion, dict)
    }
    known = [*criteria, OUTPUT, DISPOSITION]
    for name, required_names in requirements.items():
        if name in BUILT_IN_CRITERIA:
            yield ("criteria", name), "is the name of a built-in criterion. Choose another."
        for index, required_name in enumerate(required_names):
            path = ("criteria", name, "requires", index)
            required = criteria.get(required_name)
            if isinstance(required, dict) and not required.get("checks") and "grader" in required:
                yield path, f"`{required_name}` has no checks, and only those can be required."
            if required_name not in known:
                yield path, f"no criterion is named `{required_name}`. {suggest_known_word(required_name, known)}"
    try:
        TopologicalSorter(requirements).prepare()
    except CycleError as error:
        cycle = error.args[1]
        yield ("criteria", cycle[0], "requires"), f"goes round in a circle: {' → '.join(cycle)}. Remove one."


def _lowercase_value(written: dict[str, Any], key: str) -> str:
    """Return an unvalidated value as trimmed text in lower case, or "" if the key is absent."""
    return str(written.get(key, "")).strip().casefold()
