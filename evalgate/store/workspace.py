"""Finds a workspace, and the files in it.

A workspace is a folder with `cases/` and `rulesets/`, and perhaps `sources/`, which people write. evalgate adds `runs/`
and `reviews/`. A suite is a named set of cases, which is graded by the ruleset of the same name. A ruleset is a YAML
file of checks and release limits.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from evalgate.model.errors import InputError, suggest_known_word
from evalgate.store.files import DISK, DiskFiles, list_visible

YAML_SUFFIXES = (".yaml", ".yml")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
DOCUMENT_SUFFIXES = (*MARKDOWN_SUFFIXES, *HTML_SUFFIXES, ".txt", ".text", ".rst", ".pdf", ".docx")
"""Files that a source's `files` can register."""
_RECORD_SUFFIXES = (*YAML_SUFFIXES, ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xls", ".xlsm", ".ods", ".numbers")
"""Files that may hold cases or sources. One that evalgate cannot read is refused, as skipping it would drop cases."""
# The start of a JSON file of cases, such as `[` or `{"cases"`, after any byte order mark.
_START_OF_JSON_CASES = re.compile(rb'(\xef\xbb\xbf)?\s*(\[|\{\s*"(cases|defaults|input)")')
_RUN_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,127}")


@dataclass(frozen=True)
class Workspace:
    """The paths of one workspace."""

    root: Path
    files: DiskFiles = DISK
    """Lists and reads runs and reviews. In a snapshot of a git commit, they are not on disk until they are fetched."""
    is_snapshot: bool = False
    """Whether it is a copy of a git commit or of the index, so that git tracks every file in it."""
    snapshot_top: Path | None = None
    """In such a copy, the folder that stands for the top of the repository."""

    @classmethod
    def find(cls, start: Path | str) -> Self:
        """Return the nearest folder, from `start` upward, that holds `cases/` and `rulesets/`, or raise InputError."""
        start = Path(start).resolve()
        for folder in (start, *start.parents):
            if (folder / "cases").is_dir() and (folder / "rulesets").is_dir():
                return cls(folder)
        raise InputError(
            f"{start} is not in a workspace, which holds cases/ and rulesets/. "
            "Make one with `evalgate init`, or name one with `evalgate -C DIR`."
        )

    def fetch(self, *paths: Path) -> None:
        """Make sure that files or folders are on disk. Call this before opening them other than through `files`."""
        self.files.fetch(*paths)

    @cached_property
    def runs(self) -> Path:
        """Return the folder of finished runs."""
        return self.root / "runs"

    @cached_property
    def reviews(self) -> Path:
        """Return the folder of what is recorded about runs afterwards, such as reviews and judgements."""
        return self.root / "reviews"

    @property
    def inputs(self) -> Path:
        """Return the folder of the stored copies of the cases, sources and rulesets that runs were made with."""
        return self.runs / "_inputs"

    @property
    def drafts(self) -> Path:
        """Return the folder of unfinished runs."""
        return self.runs / "_unfinished"

    @property
    def cache(self) -> Path:
        """Return the folder of cached data, which may be deleted at any time."""
        return self.root / ".evalgate_cache"

    def suites(self) -> dict[str, list[Path]]:
        """Return the case files of each suite, by name. A suite is one file directly in `cases/`, or a folder there."""
        cases_folder = self.root / "cases"
        suites: dict[str, list[Path]] = {}
        for path in filter(_may_hold_cases, _walk_files(cases_folder)):
            name = path.stem if path.parent == cases_folder else path.relative_to(cases_folder).parts[0]
            suites.setdefault(name, []).append(path)
        return suites

    def case_files(self, suite: str) -> list[Path]:
        """Return the case files of one suite, or raise InputError if there is no such suite."""
        suites = self.suites()
        if suite not in suites:
            raise InputError(f"there is no suite `{suite}` in cases/. {suggest_known_word(suite, suites)}")
        return suites[suite]

    def source_files(self) -> list[Path]:
        """Return the files under `sources/` that may hold a list of sources."""
        return [path for path in _walk_files(self.root / "sources") if _may_hold_records(path)]

    def document_files(self) -> list[Path]:
        """Return the files under `sources/` that a source's `files` could register."""
        return [path for path in _walk_files(self.root / "sources") if path.suffix.lower() in DOCUMENT_SUFFIXES]

    def ruleset_files(self) -> list[Path]:
        """Return the YAML files in `rulesets/`."""
        return [path for path in list_visible(self.root / "rulesets") if path.suffix.lower() in YAML_SUFFIXES]

    def ruleset_file(self, suite: str) -> Path:
        """Return a suite's ruleset file, or raise InputError unless there is exactly one."""
        files = [path for path in self.ruleset_files() if path.stem == suite]
        if len(files) > 1:
            names = " and ".join(file.name for file in files)
            raise InputError(f"the suite `{suite}` has two rulesets: {names}. Keep one.")
        if not files:
            raise InputError(f"the suite `{suite}` has no ruleset. Write rulesets/{suite}.yaml.")
        return files[0]

    def run_names(self) -> list[str]:
        """Return the sorted names of all runs, finished or not."""
        names = {*self.files.list_folder_names(self.runs), *self.files.list_folder_names(self.drafts)}
        return sorted(filter(_RUN_NAME.fullmatch, names))

    def has_finished_run(self, name: str) -> bool:
        """Return whether a finished run has this name. Raises InputError for a bad name."""
        return self.files.is_dir(self.run_folder(name))

    def run_folder(self, name: str) -> Path:
        """Return the folder that a finished run of this name has or would have. Raises InputError for a bad name."""
        if not _RUN_NAME.fullmatch(name) or name == "release.yaml":
            raise InputError(
                f"`{name}` is not a valid name for a run. Use up to 128 of a-z, 0-9, `.`, `_` and `-`, "
                "beginning with a letter or a digit."
            )
        return self.runs / name

    def require_safe_output_path(self, path: Path) -> None:
        """Raise InputError if a report or sheet must not go to this path: it is a folder, or in one that is read."""
        for name in ("cases", "rulesets", "sources", "runs", "reviews"):
            if path.resolve().is_relative_to(self.root / name):
                raise InputError(f"{path} is inside {name}/, which evalgate reads. Write it elsewhere.")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file.")


def _walk_files(folder: Path, ancestors: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the visible files under a folder. `ancestors` keeps symbolic links from looping."""
    ancestors = (*ancestors, folder.resolve())
    for path in list_visible(folder):
        if not path.is_dir():
            yield path
        elif path.resolve() not in ancestors:
            yield from _walk_files(path, ancestors)


def _may_hold_records(path: Path) -> bool:
    """Return whether a file is named like one of cases or sources. Notepad saves `a.yaml` as `a.yaml.txt`."""
    return path.name.lower().removesuffix(".txt").endswith(_RECORD_SUFFIXES)


def _may_hold_cases(path: Path) -> bool:
    """Return whether a file under `cases/` is meant as cases. A JSON file is a schema, unless it begins as cases do."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return _may_hold_records(path)
    with path.open("rb") as file:
        return bool(_START_OF_JSON_CASES.match(file.read(1024)))
