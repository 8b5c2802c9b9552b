"""Builds GitHub annotations that put each thing which holds a release up on the line of its case or its rule.

`gate --github` uses this. `github_annotations.py` writes the annotations in the form that GitHub reads.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from evalgate.decision.conditions.catalog import find_declaration
from evalgate.decision.conditions.coverage import CoverageReason
from evalgate.decision.conditions.observed import POLICY
from evalgate.features.gate.github_annotations import Annotation, Level
from evalgate.features.gate.views import GateView, ReleasesView
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.verdict import Condition, Verdict
from evalgate.shared import phrases
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.git import Repository
from evalgate.store.places import Place, locate_cases, locate_key
from evalgate.store.releases import release_file
from evalgate.store.workspace import Workspace

_LEVELS: dict[Verdict, Level] = {Verdict.BLOCKED: "error", Verdict.REVIEW_REQUIRED: "warning"}
_MAX_FINDINGS_PER_CASE = 3


def annotate_releases(view: ReleasesView, workspace: Workspace) -> list[Annotation]:
    """Return the annotations for every condition that holds a release up.

    Each condition's first annotation comes before any condition's second, so that GitHub's limit hides no condition.
    """
    repository_root = _find_repository_root(workspace.root)
    numbered: list[tuple[int, Annotation]] = []
    for suite, release in view.worst_first().items():
        annotator = _ReleaseAnnotator(workspace, repository_root, suite, release)
        for condition in release.unmet_conditions():
            numbered += enumerate(annotator.annotate(condition))
    return [annotation for _, annotation in sorted(numbered, key=lambda pair: pair[0])]


def annotate_errors(errors: list[InputProblem]) -> list[Annotation]:
    """Return an annotation for each error that kept the gate from reaching a verdict."""
    repository_root = _find_repository_root(Path.cwd())
    return [
        Annotation("error", "evalgate", str(error), _checkout_path(repository_root, Path(error.file or "")), error.line)
        for error in errors
    ]


class _ReleaseAnnotator:
    """Builds the annotations of one suite's release. It reads the suite's files only when it needs a line number."""

    def __init__(self, workspace: Workspace, repository_root: Path, suite: str, view: GateView) -> None:
        self._workspace = workspace
        self._repository_root = repository_root
        self._suite = suite
        self._view = view
        self._findings_by_case = {case.id: case.findings for case in view.cases}
        self._explained_cases: set[str] = set()

    def annotate(self, condition: Condition) -> Iterator[Annotation]:
        """Yield a condition's annotations: on the rules that changed, on the condition itself, and on its cases."""
        level = _LEVELS[condition.verdict]
        title = f"{self._suite}: {condition.id} ({phrases.format_status(condition.state).lower()})"

        rule_changes = self._describe_rule_changes() if condition.id == POLICY.id else {}
        for place, lines in rule_changes.items():
            yield self._annotation(place, level, title, "\n".join(lines))

        located = [case for case in condition.cases if case in self._case_places]
        unlocated = [case for case in condition.cases if case not in self._case_places]
        if unlocated or not (located or rule_changes):
            message = f"{condition.detail}\n{phrases.list_some(unlocated)}".strip()
            yield self._annotation(self._locate_condition(condition), level, title, message)

        for case, message in self._explain_cases(condition, located):
            yield self._annotation(self._case_places[case], level, f"{title}: {case}", message)

    @cached_property
    def _case_places(self) -> dict[str, Place]:
        return locate_cases(self._workspace, self._suite)

    @cached_property
    def _ruleset_yaml(self) -> Entry:
        return read_yaml(self._workspace.ruleset_file(self._suite), [])

    def _annotation(self, place: Place, level: Level, title: str, message: str) -> Annotation:
        file, line = place
        return Annotation(level, title, message, _checkout_path(self._repository_root, file), line)

    def _explain_cases(self, condition: Condition, cases: list[str]) -> Iterator[tuple[str, str]]:
        """Yield each case with its message. A case's findings are shown once, under the first condition they affect."""
        shows_findings = find_declaration(condition.id).explained_by_findings
        for case in cases:
            findings = self._findings_by_case.get(case)
            if not (shows_findings and findings):
                yield case, condition.detail
            elif case not in self._explained_cases:
                self._explained_cases.add(case)
                rows = phrases.finding_rows(findings)[:_MAX_FINDINGS_PER_CASE]
                yield case, "\n".join(line for _, line, _ in rows)

    def _describe_rule_changes(self) -> dict[Place, list[str]]:
        """Return a line of text for each change to the ruleset, grouped by where the changed key is written."""
        lines_by_place: dict[Place, list[str]] = {}
        if self._view.ruleset_change:
            for change in self._view.ruleset_change.changes:
                place = locate_key(self._ruleset_yaml, change.key)
                lines_by_place.setdefault(place, []).append(f"{change.effect}: {change.key}: {change.text}")
        return lines_by_place

    def _locate_condition(self, condition: Condition) -> Place:
        """Return where the ruleset asks for a condition, or else where `runs/release.yaml` names the release."""
        key = find_declaration(condition.id).ruleset_key
        if key is None:
            return locate_key(read_yaml(release_file(self._workspace), []), self._suite)
        unapplied = condition.find_reason(CoverageReason.UNAPPLIED_CRITERIA)
        if unapplied and self._view.measures:
            for criterion in self._view.measures.criteria:
                if criterion.name in unapplied.names:
                    return locate_key(self._ruleset_yaml, f"{key}.{criterion.name}")
        return locate_key(self._ruleset_yaml, key)


def _find_repository_root(folder: Path) -> Path:
    """Return the top of the git repository around a folder, or the folder itself if there is none."""
    try:
        return Repository.containing(folder).top
    except InputError:
        return folder


def _checkout_path(repository_root: Path, file: Path) -> str | None:
    """Return a file's path from the top of the repository, or None if it is not in the checkout."""
    file = file.resolve()
    if file.is_file() and file.is_relative_to(repository_root):
        return file.relative_to(repository_root).as_posix()
    return None
