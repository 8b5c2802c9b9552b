"""Puts each thing that holds a release up on the line of its case or its rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evalgate.features.gate.github_annotations import Annotation, Level
from evalgate.features.gate.views import GateView, ReleasesView
from evalgate.model.errors import Fault, InputError
from evalgate.model.verdict import Condition, Verdict
from evalgate.shared import phrases
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.store.git import Repository
from evalgate.store.places import Place, case_places, key_place
from evalgate.store.releases import release_file
from evalgate.store.workspace import Workspace

_LEVELS: dict[Verdict, Level] = {Verdict.BLOCKED: "error", Verdict.REVIEW_REQUIRED: "warning"}
_KEYS = {
    "automation": "gate.min_automation",
    "approvals": "approvals",
    "coverage": "criteria",
    "documents": "documents",
    "outcomes": "outcomes",
    "policy": "",
    "reruns": "watch",
    "slices": "slices",
}
"""Where the ruleset asks for a condition. The others are about the release itself."""
_OF_FINDINGS = ("evidence", "critical", "major", "flaky", "incomplete", "review", "regression")
_FINDINGS = 3


def of_releases(view: ReleasesView, workspace: Workspace) -> list[Annotation]:
    """The first of each condition comes before the second of any, so that a limit on their number hides no kind."""
    top, ranked = _top(workspace.root), list[tuple[int, Annotation]]()
    for suite, release in view.worst_first().items():
        marker = _Marker(workspace, top, suite, release)
        for verdict in _LEVELS:
            for condition in (condition for condition in release.conditions if condition.verdict is verdict):
                ranked += enumerate(marker.marks(condition))
    return [annotation for _, annotation in sorted(ranked, key=lambda pair: pair[0])]


def of_faults(faults: list[Fault]) -> list[Annotation]:
    top = _top(Path.cwd())
    return [
        Annotation("error", "evalgate", str(fault), _from_top(top, Path(fault.file or "")), fault.line)
        for fault in faults
    ]


@dataclass
class _Marker:
    workspace: Workspace
    top: Path
    suite: str
    view: GateView

    def __post_init__(self) -> None:
        self._findings = {case.id: case.findings for case in self.view.cases}
        self._explained: set[str] = set()

    @cached_property
    def _cases(self) -> dict[str, Place]:
        return case_places(self.workspace, self.suite)

    @cached_property
    def _ruleset(self) -> Entry:
        return read_yaml(self.workspace.ruleset_file(self.suite), [])

    def marks(self, condition: Condition) -> Iterator[Annotation]:
        """A case's findings are told once, under the first condition that they hold up."""
        level, title = _LEVELS[condition.verdict], f"{self.suite}: {condition.id} {condition.state}"

        def mark(place: Place, title: str, message: str) -> Annotation:
            return Annotation(level, title, message, _from_top(self.top, place[0]), place[1])

        edits = self._edits() if condition.id == "policy" else {}
        for place, lines in edits.items():
            yield mark(place, title, "\n".join(lines))
        placed = [case for case in condition.cases if case in self._cases]
        if not (placed or edits) or len(placed) < len(condition.cases):
            unplaced = phrases.some([case for case in condition.cases if case not in self._cases])
            yield mark(self._place(condition), title, f"{condition.detail}\n{unplaced}".strip())
        for case in placed:
            findings = self._findings.get(case, ()) if condition.id in _OF_FINDINGS else ()
            if not findings or case not in self._explained:
                self._explained.update([case] if findings else [])
                lines = [line for _, line, _ in phrases.finding_rows(findings)[:_FINDINGS]]
                yield mark(self._cases[case], f"{title}: {case}", "\n".join(lines) or condition.detail)

    def _edits(self) -> dict[Place, list[str]]:
        edits: dict[Place, list[str]] = {}
        for edit in self.view.ruleset_change.changes if self.view.ruleset_change else ():
            edits.setdefault(key_place(self._ruleset, edit.key), []).append(f"{edit.effect}: {edit.key}: {edit.text}")
        return edits

    def _place(self, condition: Condition) -> Place:
        if condition.id not in _KEYS:
            return key_place(read_yaml(release_file(self.workspace), []), self.suite)
        if condition.id == "coverage" and self.view.measures:
            named = condition.detail.partition(": ")[2].split(", ")
            if idle := [criterion.name for criterion in self.view.measures.criteria if criterion.name in named]:
                return key_place(self._ruleset, f"criteria.{idle[0]}")
        return key_place(self._ruleset, _KEYS[condition.id])


def _top(folder: Path) -> Path:
    try:
        return Repository.around(folder).top
    except InputError:
        return folder


def _from_top(top: Path, file: Path) -> str | None:
    """None for what is no file of the checkout, such as one of the base's."""
    file = file.resolve()
    return file.relative_to(top).as_posix() if file.is_file() and file.is_relative_to(top) else None
