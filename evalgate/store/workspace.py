"""Where things are in a workspace."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from evalgate.model.errors import InputError, suggest

YAML_SUFFIXES = (".yaml", ".yml")
RECORD_SUFFIXES = (*YAML_SUFFIXES, ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xls", ".xlsm", ".ods", ".numbers")
"""Files that may hold records. One that evalgate cannot read is refused, because skipping it would drop cases."""
_CASES_IN_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[|\{\s*"(cases|defaults|input)")')
_RUN_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,127}")


@dataclass(frozen=True)
class Workspace:
    root: Path
    fetch: Callable[..., None] = lambda *paths: None
    """Call it with files or folders before reading them. A snapshot of git copies them out only then."""

    @classmethod
    def find(cls, start: Path | str) -> Self:
        """The nearest folder upward that holds `cases/` and `rulesets/`."""
        start = Path(start).resolve()
        for folder in (start, *start.parents):
            if (folder / "cases").is_dir() and (folder / "rulesets").is_dir():
                return cls(folder)
        raise InputError(
            f"{start} is not in a workspace, which holds cases/ and rulesets/. "
            "Make one with `evalgate init`, or name one with `evalgate -C DIR`."
        )

    @property
    def runs(self) -> Path:
        return self.root / "runs"

    @property
    def reviews(self) -> Path:
        return self.root / "reviews"

    @property
    def inputs(self) -> Path:
        return self.runs / "_inputs"

    @property
    def drafts(self) -> Path:
        return self.runs / "_unfinished"

    @property
    def cache(self) -> Path:
        return self.root / ".evalgate_cache"

    def suites(self) -> dict[str, list[Path]]:
        """The files of each suite's cases."""
        suites: dict[str, list[Path]] = {}
        for path in filter(_may_hold_cases, _files(self.root / "cases")):
            first, *below = path.relative_to(self.root / "cases").parts
            suites.setdefault(first if below else path.stem, []).append(path)
        return suites

    def case_files(self, suite: str) -> list[Path]:
        if suite not in (suites := self.suites()):
            raise InputError(f"there is no suite `{suite}` in cases/. {suggest(suite, suites)}")
        return suites[suite]

    def source_files(self) -> list[Path]:
        return [path for path in _files(self.root / "sources") if _may_hold_records(path)]

    def ruleset_files(self) -> list[Path]:
        return [path for path in visible(self.root / "rulesets") if path.suffix.lower() in YAML_SUFFIXES]

    def ruleset_file(self, suite: str) -> Path:
        files = [path for path in self.ruleset_files() if path.stem == suite]
        if len(files) > 1:
            raise InputError(f"the suite `{suite}` has two rulesets: {' and '.join(f.name for f in files)}. Keep one.")
        if not files:
            raise InputError(f"the suite `{suite}` has no ruleset. Write rulesets/{suite}.yaml.")
        return files[0]

    def run_names(self) -> list[str]:
        """Finished or not."""
        folders = [*visible(self.runs), *visible(self.drafts)]
        return sorted({path.name for path in folders if path.is_dir() and _RUN_NAME.fullmatch(path.name)})

    def run_folder(self, name: str) -> Path:
        if not _RUN_NAME.fullmatch(name) or name == "release.yaml":
            raise InputError(
                f"`{name}` cannot name a run. Use up to 128 of a-z, 0-9, `.`, `_` and `-`, "
                "beginning with a letter or a digit."
            )
        return self.runs / name

    def refuse_as_output(self, path: Path) -> None:
        """A report or a sheet must not land among the inputs or the evidence."""
        folders = (self.root / name for name in ("cases", "rulesets", "sources", "runs", "reviews"))
        if taken := next((folder for folder in folders if path.resolve().is_relative_to(folder)), None):
            raise InputError(f"{path} is inside {taken.name}/, which evalgate reads. Write it elsewhere.")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file.")


def visible(folder: Path) -> list[Path]:
    """What a folder holds, less hidden files and the lock files of editors."""
    return sorted(p for p in folder.iterdir() if not p.name.startswith((".", "~$"))) if folder.is_dir() else []


def _files(folder: Path) -> list[Path]:
    return [file for path in visible(folder) for file in (_files(path) if path.is_dir() else [path])]


def _may_hold_records(path: Path) -> bool:
    """Notepad saves `a.yaml` as `a.yaml.txt`."""
    return path.name.lower().removesuffix(".txt").endswith(RECORD_SUFFIXES)


def _may_hold_cases(path: Path) -> bool:
    """A JSON file among cases is a schema, unless it begins as cases do."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return _may_hold_records(path)
    with path.open("rb") as file:
        return bool(_CASES_IN_JSON.match(file.read(1024)))
