"""Everything that evalgate asks of git."""

import subprocess
from pathlib import Path


def head(folder: Path) -> tuple[str | None, bool | None]:
    """The commit, and whether anything but evidence differs from it. Both are None outside a repository."""
    commit = _git(folder, "rev-parse", "--verify", "--quiet", "HEAD")
    if commit is None:
        return None, None
    changes = _git(folder, "status", "--porcelain", "-z", "--", ":/", ":(exclude)runs", ":(exclude)reviews")
    return commit.decode().strip(), changes != b""


def _git(folder: Path, *arguments: str) -> bytes | None:
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
        )
    except FileNotFoundError:
        return None
    return None if done.returncode else done.stdout
