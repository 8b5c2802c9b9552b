"""The package works when it is installed outside the checkout. Its dependencies are those of the tests."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from harness import ROOT, Project

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
# pip fetches the build backend only where the tests' environment lacks it.
ALONE = ["--no-deps", *(["--no-index", "--no-build-isolation"] if find_spec("hatchling") else [])]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(*PIP, "wheel", *ALONE, "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the work tree, so that uncommitted changes are tested too."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "tests"))
    Project(folder).commit()
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_copy_runs_its_examples(source, tmp_path):
    site, origin, work = tmp_path / "site", tmp_path / "origin", Project(tmp_path / "work")
    run(*PIP, "install", *ALONE, "--no-compile", "--target", site, source(origin))
    shutil.rmtree(origin)
    there = {"cwd": work.root, "env": os.environ | {"PYTHONPATH": str(site)}}
    found = run(sys.executable, "-c", "from evalgate.store import scaffold; print(scaffold.EXAMPLES_FOLDER)", **there)
    assert found.startswith(str(site.resolve()))

    assert "@pytest.mark.evalgate(" in run(sys.executable, "-m", "pytest", "--markers", **there)

    evalgate = site / "bin/evalgate"
    assert run(evalgate, "demo", tmp_path / "demo", **there).startswith("BLOCKED")
    run(evalgate, "init", "--example", "support", **there)
    assert work.json("verify")["records"] >= 1
    assert (work.root / "runs/.gitattributes").is_file()
    run(evalgate, "-C", "starter", "init", **there)
    Project(work.root / "starter").cli("validate")
