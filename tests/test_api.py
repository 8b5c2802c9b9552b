"""The Python API: a name or a parameter that is listed here can never be taken back."""

import inspect

import pytest

import evalgate

PARAMETERS = {
    "check": ["run", "record", "workspace"],
    "compare": ["baseline", "candidate", "workspace"],
    "gate": ["run", "baseline", "stage", "record", "workspace"],
    "run_captured": ["suite", "name", "outputs", "trials", "synthetic", "workspace"],
    "verify": ["run", "workspace"],
}


def test_the_promised_names_are_there_and_no_subpackage_hides_one():
    assert {*PARAMETERS, "EvalgateError", "EvidenceError", "InputError", "__version__"} <= set(evalgate.__all__)
    assert [name for name in evalgate.__all__ if inspect.ismodule(getattr(evalgate, name))] == []
    assert not hasattr(evalgate, "no_such_name")


@pytest.mark.parametrize("name", PARAMETERS)
def test_the_promised_parameters_are_there(name):
    parameters = inspect.signature(getattr(evalgate, name)).parameters
    assert [key for key in parameters if key in PARAMETERS[name]] == PARAMETERS[name]


def test_the_main_job_from_python_prints_nothing(project, capsys):
    project.define("a")
    here = {"workspace": project.root}
    for name, output in (("old", "fine"), ("new", "major")):
        path = project.write(f"{name}.jsonl", [{"case": "a", "output": output}])
        evalgate.run_captured("s", name=name, outputs=path, **here)
    assert evalgate.check("new", **here).cases[0].terminal == "MAJOR_WRONG"
    assert evalgate.compare("old", "new", **here).regressed == ("a",)
    assert evalgate.gate("new", baseline="old", stage="merge", record=True, **here).verdict == "BLOCKED"
    assert evalgate.verify(**here).records == 1
    assert tuple(capsys.readouterr()) == ("", "")


def test_bad_input_and_damage_raise_their_own_errors(project):
    project.define("a")
    project.run("r", {"a": "fine"})
    project.write("runs/r/outputs.jsonl", "")
    with pytest.raises(evalgate.InputError, match="no run"):
        evalgate.check("absent", workspace=project.root)
    with pytest.raises(evalgate.EvidenceError, match="hash"):
        evalgate.check("r", workspace=project.root)
    assert evalgate.gate("r", workspace=project.root).verdict == "BLOCKED"
