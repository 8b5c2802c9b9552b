"""Repositories in which something is about to be merged."""

import os
import subprocess

from harness import ENVIRONMENT


def released(project, run, answer):
    """Commits a run in which the case `b` got this answer, as the suite's candidate."""
    project.run(run, {"a": "fine", "b": answer})
    project.write("runs/release.yaml", {"s": {"candidate": run}})
    project.git("add", "--all")
    project.git("commit", "--quiet", "--message=Release")


def started(repository, *workspaces):
    """A passing release of each workspace on main. By default the repository is the only one."""
    repository.commit()
    for project in workspaces or [repository]:
        project.define("ab")
        released(project, "v1", "fine")
    return repository


def branched(project, branch, answer):
    project.git("switch", "--quiet", "--create", branch, "main")
    released(project, branch, answer)
    project.git("switch", "--quiet", "main")


def tried(project, *arguments, env=None):
    """Whether a git command moved HEAD, and all that it said."""
    before = project.git("rev-parse", "HEAD")
    environment = os.environ | ENVIRONMENT | {"GIT_EDITOR": "true"} | (env or {})
    done = subprocess.run(["git", *arguments], cwd=project.root, env=environment, capture_output=True, text=True)
    moved = project.git("rev-parse", "HEAD") != before
    assert not (moved and done.returncode), done
    return moved, done.stdout + done.stderr
