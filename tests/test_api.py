"""The Python API: a name or a parameter that is listed here can never be taken back."""

import inspect

import pytest

import evalgate

PARAMETERS = {
    "check": "run * record=False",
    "compare": "baseline candidate *",
    "gate": "run * baseline=None base=None stage=release at=None record=False",
    "run_captured": "suite * name outputs trials=1 synthetic=False cases=() slices=() cluster=None",
    "test": (
        "suite=None * system=None outputs=None name=None baseline=None envelope=False trials=1 cases=() slices=() "
        "jobs=None rate_limit=None timeout=120 retries=2"
    ),
    "verify": "run=None *",
}


def test_the_promised_names_are_there_and_no_subpackage_hides_one():
    errors, plugins = "EvalgateError EvidenceError InputError", "Answer Check Observation PASSED failed unsure"
    assert set(evalgate.__all__) == {*PARAMETERS, *errors.split(), *plugins.split(), "__version__"}
    assert [name for name in evalgate.__all__ if inspect.ismodule(getattr(evalgate, name))] == []
    assert not hasattr(evalgate, "no_such_name")


@pytest.mark.parametrize("name", PARAMETERS)
def test_the_promised_parameters_are_there(name):
    *own, progress = inspect.signature(getattr(evalgate, name)).parameters.values()
    written = [p.name + f"={p.default}" * (p.default is not p.empty) for p in own]
    written.insert([p.kind for p in own].index(inspect.Parameter.KEYWORD_ONLY), "*")
    assert (" ".join(written), progress.name) == (f"{PARAMETERS[name]} workspace=.", "progress")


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
