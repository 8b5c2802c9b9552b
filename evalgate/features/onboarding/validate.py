"""Checks every case, source and ruleset of a workspace, for `evalgate validate`, and reports all problems at once.

A suite is a named set of cases. Its ruleset is the file of the same name, which lists criteria (what answers are graded
on) and the checks of each. A `InputProblem` is a message with a file and line. Problems come in three kinds:

- errors, which make a file unusable, and are raised together;
- failures, where a check does not give the expected result on one of the examples written beside it;
- warnings, about settings that are valid but probably not what was meant.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, NamedTuple

from evalgate.checks import catalog
from evalgate.checks.examples import run_examples
from evalgate.decision.judge.provisional import find_yardstick, list_provisional_criteria
from evalgate.decision.judge.routing import rubric_covers
from evalgate.features.onboarding.agent_warnings import find_agent_warnings
from evalgate.features.onboarding.capacity_warnings import find_capacity_warnings
from evalgate.features.onboarding.prediction_warnings import find_prediction_warnings
from evalgate.features.onboarding.sample_warnings import find_sample_warnings
from evalgate.features.onboarding.views import ValidateView
from evalgate.model.capacity import ANYONE
from evalgate.model.case import Case, Turn
from evalgate.model.errors import InputError, InputProblem, find_closest_word, suggest_known_word
from evalgate.model.record import KeyPath
from evalgate.model.release import Release
from evalgate.model.ruleset import BUILT_IN_CRITERIA, Ruleset, Undecided
from evalgate.model.source import Registry
from evalgate.shared.loading import combine_problems
from evalgate.store.definitions import DefinitionReader
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.releases import read_releases, release_file
from evalgate.store.runs import read_case, read_unverified_header
from evalgate.store.watched import hash_watched_files
from evalgate.store.workspace import Workspace

CaseLines = dict[str, bytes]
"""The cases of one suite, each as a line of JSON, by id."""


class _ConfiguredCheck(NamedTuple):
    """One use of a check in a ruleset."""

    key_path: KeyPath
    """The keys that lead to it in the ruleset's file."""
    name: str
    options: dict[str, Any]


def validate_workspace(*, workspace: Path | str = ".") -> ValidateView:
    """Return counts of what the workspace contains, with the failed examples and the warnings.

    If any file has an error, raise one InputError that lists all the errors.
    """
    opened = Workspace.find(workspace)
    reader = DefinitionReader(opened, catalog.validate_options, [])
    suites = opened.suites()
    rulesets_or_none = {path: reader.read_ruleset(path) for path in opened.ruleset_files()}
    rulesets = {path: ruleset for path, ruleset in rulesets_or_none.items() if ruleset}
    sources = reader.read_sources()
    source_ids = None if sources is None else {source.id for source in sources}
    cases_by_suite = {suite: reader.read_cases(suite, source_ids) for suite in suites}

    errors = [*reader.errors, *_check_suites(opened, suites, list(rulesets_or_none))]
    for path, ruleset in rulesets.items():
        # A case that could not be read is not also reported as missing.
        known_cases = None if reader.errors else cases_by_suite.get(path.stem)
        errors += _check_anchors(path, ruleset, known_cases)
    try:
        releases = read_releases(opened)
    except InputError as error:
        errors += error.faults
    if errors:
        raise combine_problems(errors)

    warnings = [
        *reader.find_document_warnings(),
        *_find_ruleset_warnings(opened, rulesets, cases_by_suite),
        *_find_release_warnings(opened, releases, list(suites)),
    ]
    registry = Registry(sources or ())
    today = datetime.now(UTC).date()
    example_results: list[InputProblem | None] = []
    for path, ruleset in rulesets.items():
        example_results += _run_ruleset_examples(path, ruleset, registry, today)
        example_results += _run_case_examples(path.stem, cases_by_suite.get(path.stem, {}), ruleset, registry, today)
    return ValidateView(
        suites={suite: len(cases) for suite, cases in cases_by_suite.items()},
        sources=len(sources or ()),
        examples=len(example_results),
        failures=[failure for failure in example_results if failure],
        warnings=warnings,
    )


def _check_suites(
    workspace: Workspace, suites: dict[str, list[Path]], ruleset_files: list[Path]
) -> Iterator[InputProblem]:
    """Yield an error for each suite that has no ruleset, or one if there is no suite at all."""
    unused_rulesets = [path.stem for path in ruleset_files if path.stem not in suites]
    for suite, case_files in suites.items():
        try:
            workspace.ruleset_file(suite)
        except InputError as error:
            similar_name = find_closest_word(suite, unused_rulesets)
            hint = f" Or rename the ruleset `{similar_name}`." if similar_name else ""
            yield InputProblem(f"{error}{hint}", display_path(case_files[0]))
    if not suites:
        yield InputProblem("holds no suite. Add a file of cases.", display_path(workspace.root / "cases"))


def _check_anchors(path: Path, ruleset: Ruleset, cases: CaseLines | None) -> Iterator[InputProblem]:
    """Yield an error for each anchor that names an unknown criterion or, if `cases` is given, an unknown case.

    An anchor is a planted answer with a known verdict, which tests a reviewer.
    """
    if not ruleset.review.anchors:
        return
    document = read_yaml(path, [])
    criteria = [*ruleset.criteria, *BUILT_IN_CRITERIA]
    for index, anchor in enumerate(ruleset.review.anchors):
        if cases is not None and anchor.case not in cases:
            message = f"the suite has no case `{anchor.case}`. {suggest_known_word(anchor.case, cases)}"
            yield document.error_at(message, "review", "anchors", index, "case")
        if anchor.criterion not in criteria:
            message = (
                f"the suite has no criterion `{anchor.criterion}`. {suggest_known_word(anchor.criterion, criteria)}"
            )
            yield document.error_at(message, "review", "anchors", index, "criterion")


def _run_ruleset_examples(
    path: Path, ruleset: Ruleset, registry: Registry, today: date
) -> Iterator[InputProblem | None]:
    """Run the examples of the ruleset's checks. For each, yield its failure, or None if it went as expected."""
    document = read_yaml(path, [])
    for check in _list_checks(ruleset):
        for problem in run_examples(check.name, check.options, ruleset.answer, registry, today):
            if problem:
                example_path, message = problem
                yield document.error_at(message, *check.key_path, *example_path)
            else:
                yield None


def _run_case_examples(
    suite: str, cases: CaseLines, ruleset: Ruleset, registry: Registry, today: date
) -> Iterator[InputProblem | None]:
    """Run the examples of each case's own checks. For each, yield its failure, or None if it went as expected."""
    for case in _read_cases_containing(cases, b'"examples"'):
        for rule in case.all_checks:
            for name, options in rule.items():
                for problem in run_examples(name, options, ruleset.answer, registry, today, case):
                    if problem:
                        _, message = problem
                        yield InputProblem(message, key=f"the case `{case.id}` of `{suite}`, {name}")
                    else:
                        yield None


def _find_ruleset_warnings(
    workspace: Workspace, rulesets: dict[Path, Ruleset], cases_by_suite: dict[str, CaseLines]
) -> Iterator[InputProblem]:
    """Yield the warnings about all rulesets, grouped by kind."""
    for path, ruleset in rulesets.items():
        yield from _find_doubtful_settings(workspace, path, ruleset)
        yield from _find_idle_judge_settings(path, ruleset)
    for path in rulesets:
        if path.stem not in cases_by_suite:
            yield InputProblem("no suite has this name, so nothing uses it.", display_path(path))
    for path, ruleset in rulesets.items():
        case = _find_case_with_unchecked_points(ruleset, cases_by_suite.get(path.stem, {}))
        if case:
            remedy = "Add the check `expect.points` to a criterion."
            yield InputProblem(f"nothing checks the points of the case `{case.id}`. {remedy}", display_path(path))
    for path, ruleset in rulesets.items():
        cases = _read_cases_containing(cases_by_suite.get(path.stem, {}), b'"label"', b'"fields"')
        all_cases = map(read_case, cases_by_suite.get(path.stem, {}).values())
        for key_path, warning in (*find_prediction_warnings(ruleset, cases), *find_sample_warnings(ruleset, all_cases)):
            yield read_yaml(path, []).error_at(warning, *key_path)
    for path, ruleset in rulesets.items():
        cases = _read_cases_containing(cases_by_suite.get(path.stem, {}), b'"calls"', b'"state"')
        for warning in find_agent_warnings(ruleset, cases):
            yield InputProblem(warning, display_path(path))


def _find_doubtful_settings(workspace: Workspace, path: Path, ruleset: Ruleset) -> Iterator[InputProblem]:
    """Yield warnings about a check's options, a role that no reviewer has, and a `watch` pattern that finds no file."""
    document = read_yaml(path, [])
    for check in _list_checks(ruleset):
        for warning in catalog.build_check(check.name, check.options).list_warnings():
            yield document.error_at(warning, *check.key_path)

    reviewer_roles = sorted({role for reviewer in ruleset.reviewers.values() for role in reviewer.roles})
    for key_path, role in _list_required_roles(ruleset):
        if ruleset.reviewers and role not in reviewer_roles:
            message = f"nobody under `reviewers` holds the role `{role}`. {suggest_known_word(role, reviewer_roles)}"
            yield document.error_at(message, *key_path)

    for key_path, warning in find_capacity_warnings(ruleset):
        yield document.error_at(warning, *key_path)

    for index, pattern in enumerate(ruleset.watch):
        try:
            hash_watched_files(workspace, [pattern])
        except InputError:
            yield document.error_at("matches no file, so `run` will refuse it.", "watch", index)


def _find_idle_judge_settings(path: Path, ruleset: Ruleset) -> Iterator[InputProblem]:
    """Yield a warning for an `undecided: judge` that sends nothing, and for an untestable provisional judge."""
    for name, criterion in ruleset.criteria.items():
        if criterion.undecided is Undecided.JUDGE and not ruleset.judge:
            message = "has no effect, since the ruleset names no judge. Add `judge` with its name, model and base_url."
            yield read_yaml(path, []).error_at(message, "criteria", name, "undecided")
        elif criterion.undecided is Undecided.JUDGE and not any(
            rubric_covers(criterion, check_name) for rule in criterion.checks for check_name in rule
        ):
            message = "has no effect, since the rubric does not ask what these checks ask. Write a rubric that does."
            yield read_yaml(path, []).error_at(message, "criteria", name, "undecided")
    if not ruleset.judge or not ruleset.judge.provisional:
        return
    if not any(find_yardstick(ruleset.criteria[name]) for name in list_provisional_criteria(ruleset)):
        message = (
            "has no effect, since no major criterion asks the judge to compare answers with a reference or with "
            "sources. Give one `undecided: judge` and `rubric: correct`."
        )
        yield read_yaml(path, []).error_at(message, "judge", "provisional")


def _find_case_with_unchecked_points(ruleset: Ruleset, cases: CaseLines) -> Case | None:
    """Return the first case that lists points for its answer to make, while no check looks for them."""
    if any(check.name == "expect.points" for check in _list_checks(ruleset)):
        return None
    for case in _read_cases_containing(cases, b'"points"'):
        parts: list[Case | Turn] = [case, *case.turns]
        if any(part.expect.points and not any("expect.points" in rule for rule in part.checks) for part in parts):
            return case
    return None


def _find_release_warnings(
    workspace: Workspace, releases: dict[str, Release], suites: list[str]
) -> Iterator[InputProblem]:
    """Yield a warning where the release file names a missing suite or run, or a run of another suite.

    These are not errors, because the file may be written before the run that it names.
    """
    if not releases:
        return
    document = read_yaml(release_file(workspace), [])
    runs = workspace.run_names()
    for suite, release in releases.items():
        if suite not in suites:
            yield document.error_at(
                f"there is no suite `{suite}` in cases/. {suggest_known_word(suite, suites)}", suite
            )
        for key, run in (("candidate", release.candidate), ("baseline", release.baseline)):
            if not run:
                continue
            if run not in runs:
                yield document.error_at(f"there is no run `{run}`. {suggest_known_word(run, runs)}", suite, key)
            elif suite in suites:
                header = read_unverified_header(workspace, run)
                if header and header.suite != suite:
                    message = f"`{run}` is a run of the suite `{header.suite}`. Name one of `{suite}`."
                    yield document.error_at(message, suite, key)


def _list_checks(ruleset: Ruleset) -> Iterator[_ConfiguredCheck]:
    """Yield every check of every criterion of the ruleset."""
    for criterion_name, criterion in ruleset.criteria.items():
        for index, rule in enumerate(criterion.checks):
            for name, options in rule.items():
                yield _ConfiguredCheck(("criteria", criterion_name, "checks", index, name), name, options)


def _list_required_roles(ruleset: Ruleset) -> Iterator[tuple[KeyPath, str]]:
    """Yield each reviewer role that the ruleset relies on, after the keys that lead to it in the file."""
    for name, criterion in ruleset.criteria.items():
        if criterion.owner:
            yield ("criteria", name, "owner"), criterion.owner
    for role in ruleset.review.capacity:
        if role != ANYONE:
            yield ("review", "capacity", role), role
    for name, role in ruleset.approvals.items():
        yield ("approvals", name), role


def _read_cases_containing(cases: CaseLines, *texts: bytes) -> Iterator[Case]:
    """Parse just the cases whose JSON has one of the texts, which is far cheaper than parsing a large suite."""
    return (read_case(line) for line in cases.values() if any(text in line for text in texts))
