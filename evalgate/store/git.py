"""Everything that evalgate asks of git. Nothing here writes to a work tree or an index."""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from evalgate.model.errors import EvalgateError, InputError

# A hook inherits these, and with them git would take a workspace's folder for the top of the repository.
# GIT_INDEX_FILE stays: during `git commit -a` it names the index that is about to be committed.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX", "GIT_COMMON_DIR")
_GIT = ("git", "--no-optional-locks", "--no-replace-objects")
_MARKER = re.compile(r"^(.+):(\d+): leftover conflict marker$", re.MULTILINE)
_SUBMODULE, LINK = "160000", "120000"


class Blob(NamedTuple):
    mode: str
    id: str


Tree = dict[str, Blob]
"""Each file by its path from the top of the repository."""


@dataclass(frozen=True)
class Repository:
    top: Path

    @classmethod
    def around(cls, folder: Path) -> Self:
        if (top := _git(folder, "rev-parse", "--show-toplevel")) is None:
            raise InputError(f"{folder} is not in a git repository that git can read. Check it with `git status`.")
        return cls(Path(os.fsdecode(top.rstrip(b"\n"))).resolve())

    def ask(self, *arguments: str) -> str | None:
        """What git prints, or None if it fails."""
        found = _git(self.top, *arguments)
        return None if found is None else os.fsdecode(found).removesuffix("\n")

    def commit(self, ref: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    @property
    def shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def descends(self, ref: str, ancestor: str) -> bool:
        """A shallow clone hides a commit's parents from merge-base, but the commit itself still names them."""
        if self.ask("merge-base", "--is-ancestor", ancestor, ref) is not None:
            return True
        return f"parent {ancestor}" in (self.ask("cat-file", "commit", ref) or "").partition("\n\n")[0].splitlines()

    def tree(self, commit: str) -> Tree:
        rows = self._listing("ls-tree", "-r", "-z", "--full-tree", commit)
        return {path: Blob(mode, name) for (mode, _, name), path in rows if mode != _SUBMODULE}

    def index(self) -> Tree:
        rows = list(self._listing("ls-files", "--stage", "-z"))
        if unmerged := sorted({path for (_, _, stage), path in rows if stage != "0"}):
            raise InputError(f"the merge has conflicts in {', '.join(unmerged[:5])}. Resolve them, and `git add` them.")
        return {path: Blob(mode, name) for (mode, name, _), path in rows if mode != _SUBMODULE}

    def links(self, *folders: Path) -> list[Path]:
        """The symbolic links and submodules that the index has at or in these folders."""
        rows = self._listing("ls-files", "--stage", "-z", "--", *(f":(literal){folder}" for folder in folders))
        return [self.top / path for (mode, _, _), path in rows if mode in (LINK, _SUBMODULE)]

    def conflicted(self, commit: str, staged: bool, folder: Path) -> dict[str, int]:
        """Files that gained conflict markers since a commit, with the first line of each. Evidence is left out."""
        here = folder.relative_to(self.top)
        paths = [f":(literal){here}", *(f":(exclude,glob){here / name}/*/**" for name in ("runs", "reviews"))]
        options = ("--check", *(["--cached"] if staged else []))
        if (printed := _git(self.top, "diff-index", *options, commit, "--", *paths, fine=(0, 2))) is None:
            raise EvalgateError("`git diff-index` failed. Check the repository with `git fsck`.")
        lines: dict[str, list[int]] = {}
        for name, line in _MARKER.findall(os.fsdecode(printed)):
            lines.setdefault(name, []).append(int(line))
        # A conflict has three markers. One alone may be the underline of a heading.
        return {name: found[0] for name, found in lines.items() if len(found) > 2}

    def contents(self, ids: Iterable[str]) -> Iterator[bytes]:
        """Each blob as it is stored, with no filter and no change of line endings."""
        command = [*_GIT, "cat-file", "--batch"]
        with subprocess.Popen(
            command, cwd=self.top, env=_environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as git:
            assert git.stdin and git.stdout
            for name in ids:
                git.stdin.write(f"{name}\n".encode())
                git.stdin.flush()
                if len(header := git.stdout.readline().split()) != 3:
                    raise EvalgateError(f"the repository lacks the object {name}. Run `git fetch --refetch`.")
                yield git.stdout.read(int(header[2]) + 1)[:-1]

    def _listing(self, *arguments: str) -> Iterator[tuple[list[str], str]]:
        if (listing := self.ask(*arguments)) is None:
            raise EvalgateError(f"`git {arguments[0]}` failed. Check the repository with `git fsck`.")
        rows = (row.split("\t", 1) for row in listing.split("\0") if row)
        return ((facts.split(), path) for facts, path in rows)


def is_blob(path: Path, blob: Blob) -> bool:
    """Whether a file holds what git stored. It is hashed anew, since the index's own record of that can be forged."""
    digest = hashlib.new("sha1" if len(blob.id) == 40 else "sha256", b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == blob.id


def head(folder: Path) -> tuple[str | None, bool | None]:
    """The commit, and whether anything but evidence differs from it. Both are None outside a repository."""
    commit = _git(folder, "rev-parse", "--verify", "--quiet", "HEAD")
    if commit is None:
        return None, None
    changes = _git(folder, "status", "--porcelain", "-z", "--", ":/", ":(exclude)runs", ":(exclude)reviews")
    return commit.decode().strip(), changes != b""


def _git(folder: Path, *arguments: str, fine: tuple[int, ...] = (0,)) -> bytes | None:
    try:
        done = subprocess.run(
            [*_GIT, *arguments], cwd=folder, env=_environment(), stdin=subprocess.DEVNULL, capture_output=True
        )
    except FileNotFoundError:
        return None
    return done.stdout if done.returncode in fine else None


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}
