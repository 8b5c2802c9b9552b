"""The pytest plugin: an item for each case, and one for the verdict."""

import os
import re
import subprocess
import sys
from contextlib import chdir
from unittest import mock

import pytest

import noisy
from harness import GRADED, ROOT

ALONE = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT)}
OPTIONS = ["-p", "pytest_evalgate", "-p", "no:cacheprovider", "--import-mode=importlib", "--strict-markers"]
ADD_A_CASE = """import pathlib; pathlib.Path("cases/s.yaml").write_text("cases: [{id: b, input: Why}]")"""
COUNTING = """
import pathlib, pytest

@pytest.fixture
def bot():
    def answer(case):
        with open(pathlib.Path(__file__).parent / "calls.txt", "a") as calls:
            calls.write(case["id"])
        return "fine"
    return answer

@pytest.mark.parametrize("word", ["", "major"])
@pytest.mark.evalgate("s")
def test_it(evalgate_test, bot, word):
    evalgate_test(system=lambda case: bot(case) + word)
"""


class Results:
    """The outcome and the text of each item, by the id in its brackets."""

    def __init__(self):
        self.outcomes = {}
        self.texts = {}

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            name = report.nodeid.partition("[")[2].removesuffix("]").replace("case:", "")
            self.outcomes[name] = "xfailed" if hasattr(report, "wasxfail") else report.outcome
            self.texts[name] = f"{report.longreprtext} {report.sections}"


def run_pytest(project, source, *options):
    """Run a test module in this process."""
    project.write("test_inner.py", source)
    results = Results()
    # That plugin of pytest's would collect the garbage of this whole process, twice.
    options = ("-p", "no:unraisableexception", *options)
    with chdir(project.root), mock.patch.dict(os.environ, ALONE), mock.patch.object(sys, "dont_write_bytecode", True):
        results.status = pytest.main([*OPTIONS, "test_inner.py", *options], plugins=[results])
        sys.modules.pop("test_inner", None)
    return results


def run_on(project, outputs, *options):
    return run_pytest(project, f"def test_it(evalgate_test):\n    evalgate_test(outputs={outputs!r})\n", *options)


def test_each_case_is_an_item_with_its_findings(project):
    project.define(["right", "warned", "wrong", "open", "lost", "verdict"], noisy.RULES | {"gate": {}, "watch": []})
    answers = {"right": "fine", "warned": "warning", "wrong": "major", "open": "I cannot help."}
    results = run_on(project, answers | {"verdict": "fine"}, "-k", "case:")
    expected = {"right": "passed", "warned": "skipped", "wrong": "failed", "open": "skipped", "lost": "failed"}
    assert results.outcomes == expected | {"verdict": "passed"}
    assert "so the gate's condition `review` is not met: tidy/text.regex" in results.texts["warned"]
    assert all(text in results.texts["wrong"] for text in ("Wrong (major)", "right/text.regex", "evalgate show test-"))


def test_an_undecided_case_fails_the_verdict(project):
    project.define("ab", noisy.RULES | {"gate": {}, "watch": []})
    results = run_on(project, {"a": "fine", "b": "I cannot help."})
    assert results.outcomes == {"a": "passed", "b": "skipped", "verdict": "failed"}
    assert results.texts["verdict"].startswith("REVIEW_REQUIRED")


def test_a_known_failure_neither_passes_nor_fails_the_run(project):
    project.define("ab")
    project.run("v1", {"a": "fine once", "b": "major once"})
    noisy.accept(project, "v1", "It can wait.")
    results = run_on(project, {"a": "fine", "b": "major"})
    assert (results.status, results.outcomes) == (0, {"a": "passed", "b": "xfailed", "verdict": "passed"})
    results = run_on(project, {"a": "major", "b": "major"}, "--runxfail")
    assert results.outcomes == {"a": "failed", "b": "failed", "verdict": "failed"}
    assert "a known failure (It can wait.)" in results.texts["b"]


def test_a_failure_within_the_limits_is_expected(project):
    project.define("ab", GRADED | {"gate": {"max_major_wrong": 1}})
    results = run_on(project, {"a": "fine", "b": "major"})
    assert results.outcomes == {"a": "passed", "b": "xfailed", "verdict": "passed"}


def test_noise_is_expected_and_a_case_that_is_called_again_and_stays_broken_fails(project):
    project.define(noisy.CASES, noisy.RULES | {"trials": {"all": 3, "follow_up": "50%"}, "watch": []})
    source = """
import itertools
def test_it(evalgate_test):
    wobble = itertools.cycle(["fine", "major"])
    evalgate_test(system=lambda case: next(wobble) if case["id"] == "c39" else "major" * (case["id"] == BROKEN) + "ok")
"""
    run_pytest(project, source.replace("BROKEN", "None"), "-k", "verdict")
    project.cli("accept", "--reviewer", "owner", "--reason", "The first baseline.")
    results = run_pytest(project, source.replace("BROKEN", "None"), "-k", "c00 or c39 or verdict")
    assert results.outcomes == {"c00": "passed", "c39": "xfailed", "verdict": "passed"}
    results = run_pytest(project, source.replace("BROKEN", "'c00'"), "-k", "c00 or c39 or verdict")
    assert results.outcomes == {"c00": "failed", "c39": "xfailed", "verdict": "failed"}


@pytest.mark.parametrize(
    ("marker", "body", "said"),
    [
        ("", "pass", "never called its fixture"),
        ("", "evalgate_test(len)", "only keywords"),
        ("", "evalgate_test(system=repr); evalgate_test(system=repr)", "called twice"),
        ("", "evalgate_test(system=repr, cases=['a'])", "takes no `cases`"),
        ("", "evalgate_test(sytem=repr)", "Did you mean `system`"),
        ("", f"{ADD_A_CASE}; evalgate_test(system=repr)", "after pytest collected them"),
        ("", "evalgate_test(system=repr, progress=lambda *_: 1 / 0)", "ZeroDivisionError|stopped before its verdict"),
        ("'t'", "evalgate_test(system=repr)", "no suite `t`"),
        ("workspace='..'", "evalgate_test(system=repr)", "is not in a workspace"),
        ("trials=2", "evalgate_test(system=repr)", "pytest.mark.evalgate has no argument `trials`"),
    ],
)
def test_a_mistake_fails_every_item(project, marker, body, said):
    project.define("a")
    source = f"import pytest\n@pytest.mark.evalgate({marker})\ndef test_it(evalgate_test):\n    {body}\n"
    results = run_pytest(project, source, "--tb=line")
    assert set(results.outcomes.values()) == {"failed"}
    assert all(re.search(said, text) for text in results.texts.values()), results.texts


def test_the_system_is_called_once_for_each_parameter_and_never_to_collect(project):
    project.define("ab")
    assert run_pytest(project, COUNTING, "--collect-only").status == 0
    assert not (project.root / "calls.txt").exists()
    assert list(run_pytest(project, COUNTING).outcomes.values()) == ["passed"] * 3 + ["failed"] * 3
    assert (project.root / "calls.txt").read_text() == "abab"


def spawn_pytest(project, *options):
    command = [sys.executable, "-m", "pytest", "-q", *OPTIONS, *options]
    return subprocess.run(command, cwd=project.root, env=os.environ | ALONE, capture_output=True, text=True).stdout


def test_xdist_workers_share_one_test_of_the_suite(project):
    project.define("abcdef")
    project.write("test_inner.py", COUNTING)
    assert "7 failed, 7 passed" in spawn_pytest(project, "-p", "xdist.plugin", "-n2", "--maxschedchunk=1")
    assert sorted((project.root / "calls.txt").read_text()) == sorted("abcdef" * 2)


def test_a_run_that_does_not_use_the_plugin_imports_nothing_of_evalgate(project):
    source = "import sys\ndef test_it():\n    assert [m for m in sys.modules if 'evalgate' in m] == ['pytest_evalgate']"
    project.write("test_inner.py", source)
    assert "1 passed" in spawn_pytest(project)
