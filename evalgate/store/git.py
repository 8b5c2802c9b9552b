"""Runs every git command that evalgate needs. Nothing here writes to a work tree or an index."""

import hashlib
import os
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from evalgate.model.errors import EvalgateError, InputError

SYMLINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
_SHA1_LENGTH = 40
_WATCHED_TAG = "H "
"""How `git ls-files -v` marks a file that has neither the assume-unchanged nor the skip-worktree flag."""

# A hook inherits these, and with them git would take a workspace's folder for the top of the repository.
# GIT_INDEX_FILE stays: during `git commit -a` it names the index that is about to be committed.
_DROPPED_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX", "GIT_COMMON_DIR")
_GIT = ("git", "--no-optional-locks", "--no-replace-objects")
# A line of `git diff-index --check`, such as `cases/faq.yaml:12: leftover conflict marker`.
_CONFLICT_MARKER_REPORT = re.compile(r"^(.+):(\d+): leftover conflict marker$", re.MULTILINE)
_MARKERS_IN_A_CONFLICT = 3
"""Fewer are not a conflict: `=======` alone may be the underline of a heading."""


class Blob(NamedTuple):
    """A file as git stores it: its mode, such as `100644`, and the id of its content."""

    mode: str
    id: str


Tree = dict[str, Blob]
"""Each file by its path from the top of the repository."""


class Addition(NamedTuple):
    """A file that a commit added or changed."""

    commit: str
    path: str
    blob: Blob


@dataclass(frozen=True)
class Repository:
    """One work tree of a git repository."""

    top: Path
    """The work tree's top folder."""

    @classmethod
    def containing(cls, folder: Path) -> Self:
        """Return the repository that contains a folder, or raise InputError."""
        top = _run_git(folder, "rev-parse", "--show-toplevel")
        if top is None:
            raise InputError(f"{folder} is not in a git repository that git can read. Check it with `git status`.")
        return cls(Path(os.fsdecode(top.rstrip(b"\n"))).resolve())

    def run_git(self, *arguments: str) -> str | None:
        """Run git with these arguments, and return what it prints, or None if it fails."""
        output = _run_git(self.top, *arguments)
        return None if output is None else os.fsdecode(output).removesuffix("\n")

    def resolve_commit(self, ref: str) -> str | None:
        """Return the id of the commit that a ref names, or None if it names none."""
        return self.run_git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    @property
    def is_shallow(self) -> bool:
        """Return whether this is a shallow clone, which lacks older history."""
        return self.run_git("rev-parse", "--is-shallow-repository") == "true"

    def descends_from(self, ref: str, ancestor: str) -> bool:
        """Return whether the commit `ref` is `ancestor` or descends from it."""
        if self.run_git("merge-base", "--is-ancestor", ancestor, ref) is not None:
            return True
        # A shallow clone hides a commit's parents from merge-base, but the commit itself still names them.
        headers, _, _message = (self.run_git("cat-file", "commit", ref) or "").partition("\n\n")
        return f"parent {ancestor}" in headers.splitlines()

    def read_tree(self, commit: str) -> Tree:
        """Return the files of a commit, without submodules."""
        rows = self._list_files("ls-tree", "-r", "-z", "--full-tree", commit)
        return {path: Blob(mode, blob_id) for (mode, _, blob_id), path in rows if mode != _SUBMODULE_MODE}

    def read_index(self) -> Tree:
        """Return the staged files, without submodules. Raises InputError if a merge has unresolved conflicts."""
        rows = self._list_files("ls-files", "--stage", "-z")
        unmerged = sorted({path for (_, _, stage), path in rows if stage != "0"})
        if unmerged:
            raise InputError(f"the merge has conflicts in {', '.join(unmerged[:5])}. Resolve them, and `git add` them.")
        return {path: Blob(mode, blob_id) for (mode, blob_id, _), path in rows if mode != _SUBMODULE_MODE}

    def read_untouched_files(self, index: Tree) -> Tree:
        """Return the index's files that nothing has written to on disk since git last read them.

        Git goes by sizes and times, which no commit can set. A file that it was told not to watch is left out.
        """
        strict = ("core.trustctime=true", "core.checkStat=default", "core.fsmonitor=false")
        settings = [word for setting in strict for word in ("-c", setting)]
        touched = self.run_git(*settings, "diff-files", "--name-only", "-z", "--ignore-submodules")
        tagged = self.run_git("ls-files", "-v", "-z")
        if touched is None or tagged is None:
            raise EvalgateError("git cannot compare the work tree with the index. Check it with `git status`.")
        watched = {row.removeprefix(_WATCHED_TAG) for row in tagged.split("\0") if row.startswith(_WATCHED_TAG)}
        return {path: index[path] for path in watched.difference(touched.split("\0")) & index.keys()}

    def list_additions(self, base: str, tips: Iterable[str], *pathspecs: str) -> list[Addition]:
        """Return what each commit of the tips that the base lacks added or changed at these paths, newest first.

        A merge commit is compared with each of its parents. A tip that the repository does not have is skipped.
        """
        selection = ("--full-history", "--ignore-missing", "--diff-filter=AMT")
        form = ("--format=%H", "-z", "--raw", "-m", "--root", "--no-abbrev", "--no-renames", "--no-show-signature")
        log = self.run_git("log", *selection, *form, *tips, f"^{base}", "--", *pathspecs)
        if log is None:
            raise EvalgateError("`git log` failed. Check the repository with `git fsck`.")
        additions = []
        commit = ""
        # A commit's id is followed by two fields for each file: `:OLD_MODE MODE OLD_ID ID STATUS`, and its path.
        fields = (field.lstrip("\n") for field in log.split("\0"))
        for field in fields:
            if field.startswith(":"):
                _, mode, _, blob_id, _ = field.split()
                additions.append(Addition(commit, next(fields), Blob(mode, blob_id)))
            elif field:
                commit = field
        return additions

    def find_last_change(self, tips: Iterable[str], path: str) -> str | None:
        """Return the newest commit in the tips' history that added or changed a file, if there is one."""
        return self.run_git("rev-list", "--max-count=1", "--ignore-missing", *tips, "--", f":(literal){path}") or None

    def list_changed_files(self, commit: str, staged: bool, *pathspecs: str) -> list[str]:
        """Return the tracked files at these paths that differ from a commit, in the index or else in the work tree."""
        options = ["--cached"] if staged else []
        listing = self.run_git("diff", *options, "--name-only", "-z", "--no-renames", commit, "--", *pathspecs)
        if listing is None:
            raise EvalgateError("`git diff` failed. Check the repository with `git fsck`.")
        return [path for path in listing.split("\0") if path]

    def find_links(self, *folders: Path) -> list[Path]:
        """Return the symbolic links and submodules that the index has at or in these folders."""
        rows = self._list_files("ls-files", "--stage", "-z", "--", *(f":(literal){folder}" for folder in folders))
        return [self.top / path for (mode, _, _), path in rows if mode in (SYMLINK_MODE, _SUBMODULE_MODE)]

    def find_conflict_markers(self, commit: str, staged: bool, folder: Path) -> dict[str, int]:
        """Return the first marker's line in each file under `folder` that gained conflict markers since a commit.

        `staged` looks at the index in place of the work tree. Stored runs and reviews are left out. Raises
        EvalgateError if git fails.
        """
        workspace = folder.relative_to(self.top)
        exclusions = [f":(exclude,glob){workspace / name}/*/**" for name in ("runs", "reviews")]
        options = ["--check", "--cached"] if staged else ["--check"]
        arguments = ["diff-index", *options, commit, "--", f":(literal){workspace}", *exclusions]
        report = _run_git(self.top, *arguments, ok_statuses=(0, 2))  # 2 means that it found something.
        if report is None:
            raise EvalgateError("`git diff-index` failed. Check the repository with `git fsck`.")
        marker_lines: dict[str, list[int]] = {}
        for path, line in _CONFLICT_MARKER_REPORT.findall(os.fsdecode(report)):
            marker_lines.setdefault(path, []).append(int(line))
        return {path: lines[0] for path, lines in marker_lines.items() if len(lines) >= _MARKERS_IN_A_CONFLICT}

    @contextmanager
    def open_blob_reader(self) -> Iterator[Callable[[Blob], bytes]]:
        """Yield a function that returns a blob's bytes as they are stored, with no filter or change of line endings.

        One git process serves all its calls. It raises EvalgateError if the blob is missing or damaged.
        """
        command = [*_GIT, "cat-file", "--batch"]
        with subprocess.Popen(
            command, cwd=self.top, env=_git_environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as git:

            def read_blob(blob: Blob) -> bytes:
                assert git.stdin and git.stdout
                with suppress(BrokenPipeError):  # Git has stopped at a damaged object, and so gives no answer.
                    os.write(git.stdin.fileno(), f"{blob.id}\n".encode())
                # git answers with the line `ID TYPE SIZE`, the content and a line feed, or else with `ID missing`.
                header = git.stdout.readline().split()
                if len(header) != 3:
                    raise EvalgateError(f"the repository lacks the object {blob.id}. Run `git fetch --refetch`.")
                content = git.stdout.read(int(header[2]))
                if git.stdout.read(1) != b"\n":
                    raise EvalgateError(f"the object {blob.id} is damaged. Check the repository with `git fsck`.")
                return content

            yield read_blob

    def _list_files(self, *arguments: str) -> list[tuple[list[str], str]]:
        """Run `ls-tree -z` or `ls-files -z`, and return the fields and the path of each row."""
        listing = self.run_git(*arguments)
        if listing is None:
            raise EvalgateError(f"`git {arguments[0]}` failed. Check the repository with `git fsck`.")
        rows = (row.split("\t", 1) for row in listing.split("\0") if row)
        return [(fields.split(), path) for fields, path in rows]


def file_matches_blob(path: Path, blob: Blob) -> bool:
    """Return whether a file holds what git stored. Its bytes are hashed as they are, with no filter."""
    algorithm = "sha1" if len(blob.id) == _SHA1_LENGTH else "sha256"
    digest = hashlib.new(algorithm, b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == blob.id


def read_head_state(folder: Path) -> tuple[str | None, bool | None]:
    """Return HEAD's commit, and whether anything but runs and reviews differs from it. Both are None without one."""
    commit = _run_git(folder, "rev-parse", "--verify", "--quiet", "HEAD")
    if commit is None:
        return None, None
    changes = _run_git(folder, "status", "--porcelain", "-z", "--", ":/", ":(exclude)runs", ":(exclude)reviews")
    return commit.decode().strip(), changes != b""


def find_user(folder: Path) -> str | None:
    """Return the e-mail address, or else the name, under which git would commit here. None if it has neither."""
    for variable, key in (("GIT_AUTHOR_EMAIL", "user.email"), ("GIT_AUTHOR_NAME", "user.name")):
        user = os.environ.get(variable) or os.fsdecode(_run_git(folder, "config", "--get", key) or b"")
        if user.strip():
            return user.strip()
    return None


def list_tracked_files(folder: Path, *subfolders: str) -> set[Path]:
    """Return the files in these subfolders that are staged or in HEAD. Raise if git cannot read the repository."""
    staged = _run_git(folder, "ls-files", "-z", "--", *subfolders)
    if staged is None:
        if any((parent / ".git").exists() for parent in (folder, *folder.parents)):
            raise EvalgateError("git cannot say which files it tracks. Check the repository with `git status`.")
        return set()
    committed = _run_git(folder, "ls-tree", "-r", "-z", "--name-only", "HEAD", "--", *subfolders) or b""
    return {folder / name for name in os.fsdecode(staged + committed).split("\0") if name}


def list_work_tree(folder: Path, untracked: bool) -> set[Path] | None:
    """Return a folder's files that are in the index, or else those neither there nor ignored. None outside git."""
    options = ("--others", "--exclude-standard") if untracked else ("--cached",)
    listing = _run_git(folder, "ls-files", "-z", *options)
    return None if listing is None else {folder / name for name in os.fsdecode(listing).split("\0") if name}


def _run_git(folder: Path, *arguments: str, ok_statuses: tuple[int, ...] = (0,)) -> bytes | None:
    """Return what git prints, or None if it fails or is not installed."""
    try:
        process = subprocess.run(
            [*_GIT, *arguments], cwd=folder, env=_git_environment(), stdin=subprocess.DEVNULL, capture_output=True
        )
    except FileNotFoundError:
        return None
    return process.stdout if process.returncode in ok_statuses else None


def _git_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _DROPPED_VARIABLES}
