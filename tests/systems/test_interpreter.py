"""A function can run under the application's own Python, in which evalgate is not installed."""

import ast
import json
import subprocess
import sys
import venv

import pytest

from harness import ROOT

BOT = """
import importlib.util, os
import only_in_the_app

async def answer(case):
    return [only_in_the_app.WORD, importlib.util.find_spec("pydantic") is None, os.getpid()]
"""


@pytest.fixture
def app(project):
    """A workspace whose bot imports a module that only its own virtual environment has."""
    venv.create(project.root / ".venv", symlinks=True)
    packages = next((project.root / ".venv").glob("lib/*/site-packages"))
    (packages / "only_in_the_app.py").write_text("WORD = 'found'\n")
    project.define("abc")
    project.write("bot.py", BOT)
    return project


def answers(project, run):
    return [json.loads(line)["output"] for line in project.files()[f"runs/{run}/outputs.jsonl"].splitlines()]


@pytest.mark.parametrize("interpreter", [".venv", ".venv/bin/python"])
def test_one_worker_of_the_applications_python_answers_every_case(app, interpreter):
    app.cli("run", "s", "--name", "r", "--python", "bot.py:answer", "--interpreter", interpreter)
    first, *others = answers(app, "r")
    assert first[:2] == ["found", True]
    assert others == [first, first]


def test_a_system_file_names_it_from_its_own_folder(app):
    app.write("systems/bot.yaml", "python: bot:answer\ninterpreter: ../.venv\n")
    assert app.json("doctor")["ok"]
    assert app.json("test")["verdict"] == "PASS"


def test_doctor_takes_it_and_suggests_it(app):
    view = app.json("doctor", "--python", "bot.py:answer", "--interpreter", ".venv")
    assert view["ok"]
    assert "--interpreter .venv" in view["next"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--python", "bot.py:answer"], "name its Python with --interpreter"),
        (["--python", "bot.py:answer", "--interpreter", "env"], "there is no Python at `env`"),
        (["--python", "bot.py:answer", "--interpreter", "/bin/false"], "Python 3.8 or later"),
        (["--command", "true", "--interpreter", ".venv"], "--interpreter is for --python"),
    ],
)
def test_a_wrong_interpreter_is_refused_with_a_remedy(app, options, message):
    assert message in app.refused("run", "s", "--name", "r", *options)


def test_the_worker_needs_only_the_standard_library_of_an_old_python():
    worker = ROOT / "evalgate/systems/function_worker.py"
    ast.parse(worker.read_text(encoding="utf-8"), feature_version=(3, 8))
    subprocess.run([sys.executable, "-I", "-S", "-c", f"import runpy; runpy.run_path({str(worker)!r})"], check=True)
