"""A wrong argument of any public function is an InputError, and every result is brief."""

import inspect
import pickle
from contextlib import chdir
from xml.etree import ElementTree

import pytest

import evalgate
from harness import criterion, forbid

ANSWERS = {"a": "fine"}
VALID = {
    "check": {"run": "r"},
    "compare": {"baseline": "r", "candidate": "r"},
    "failed": {"message": "No."},
    "gate": {"run": "r"},
    "run_captured": {"suite": "s", "name": "new", "outputs": ANSWERS},
    "test": {"suite": "s", "system": lambda case: "fine"},
    "unsure": {"message": "Perhaps."},
    "verify": {},
}


@pytest.fixture
def workspace(project):
    project.define("a")
    project.run("r", ANSWERS)
    with chdir(project.root):
        yield project


def test_every_parameter_of_every_function_refuses_a_wrong_value(workspace):
    assert set(evalgate.__all__) <= set(dir(evalgate))
    assert set(VALID) == {name for name in evalgate.__all__ if inspect.isfunction(getattr(evalgate, name))}
    before = workspace.files()
    for name, valid in VALID.items():
        function = getattr(evalgate, name)
        assert pickle.loads(pickle.dumps(function)) is function
        for parameter in inspect.signature(function).parameters.keys() - {"evidence"}:
            for wrong in (object(), b"bytes", float("nan"), -1, [5], lambda: None):
                with pytest.raises(evalgate.InputError):
                    function(**valid | {parameter: wrong})
    assert workspace.files() == before


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: evalgate.test("s", sytem=len), "no argument `sytem`. Did you mean `system`"),
        (lambda: evalgate.test("s", len), r"Call it as evalgate.test\(suite, KEYWORD=…\)"),
        (lambda: evalgate.run_captured("s"), r"Call it as evalgate.run_captured\(suite, name=…, outputs=…"),
        (lambda: evalgate.test("s", system=ANSWERS), "answers go in `outputs`"),
        (lambda: evalgate.test("s", system=len, outputs=ANSWERS), "not both"),
        (lambda: evalgate.test("s", outputs=ANSWERS, envelope=True), "is for a `system` that is a function"),
        (lambda: evalgate.test("s", system=len, trials=0), "from 1 to 1000, and is 0"),
        (lambda: evalgate.test("t", system=len), "no suite `t`"),
        (lambda: evalgate.test("s", system="absent.yaml"), "absent.yaml"),
        (lambda: evalgate.test("s", system=len, cases="ab"), "no case `ab`"),
        (lambda: evalgate.test("s", outputs="absent.jsonl"), "absent.jsonl"),
        (lambda: evalgate.test("s", outputs="."), "cannot be read"),
        (lambda: evalgate.test("s", outputs=ANSWERS, progress=lambda *_: None), "what it returned is None"),
        (lambda: evalgate.gate(evalgate.check("r")), "`result.run.name`, and is of the type CheckView"),
        (lambda: evalgate.gate("r", record="no"), "True or False"),
        (lambda: evalgate.check(None), "and is None"),
        (lambda: evalgate.verify(workspace="a\0"), "a folder's path"),
    ],
)
def test_the_error_says_what_to_give(workspace, call, said):
    with pytest.raises(evalgate.InputError, match=said):
        call()


def test_what_the_last_release_took_is_still_taken(workspace):
    view = evalgate.run_captured("s", name="n", outputs=ANSWERS, cases={"a"}, slices=None, synthetic=0, progress=None)
    assert evalgate.gate(view.run.name, baseline="", at="2030-01-01").verdict == "PASS"


def test_progress_may_leave_out_is_error_or_need_it(workspace):
    for progress in (lambda items, label, total: items, lambda items, label, total, is_error: items):
        assert evalgate.test(system=lambda case: "fine", progress=progress).verdict == "PASS"


def test_every_result_is_one_line_and_a_table_in_which_text_stays_text(project):
    markup = "<img src=x onerror=alert(1)>\x1b[2J"
    ids = [f"<b>{number}" for number in range(60)]
    project.define(ids, {"criteria": {"plain": criterion("major", forbid("<img.*"))}})
    here = {"workspace": project.root}
    evalgate.test(outputs=dict.fromkeys(ids, "fine"), name="old", **here)
    results = [
        evalgate.run_captured("s", name="new", outputs=dict.fromkeys(ids[1:], markup), **here),
        evalgate.check("new", **here),
        evalgate.compare("old", "new", **here),
        evalgate.gate("new", baseline="old", **here),
        evalgate.verify(**here),
    ]
    project.write("runs/new/outputs.jsonl", "")
    results += [evalgate.verify(**here), evalgate.gate("new", **here)]
    assert [repr(result).partition("; unmet")[0] for result in results] == [
        "<Run new: 59 Wrong (major), 1 Not graded>",
        "<Checked new: 59 Wrong (major), 1 Not graded>",
        "<new against old: 59 regressed, 0 fixed, 1 excluded>",
        "<BLOCKED new against old: 59 Wrong (major), 1 Not graded",
        "<Verified: 2 runs and 0 recorded results>",
        "<Not verified: 1 problem in 2 runs>",
        "<BLOCKED new: no case could be read",
    ]
    pages = [ElementTree.fromstring(result._repr_html_()) for result in results]
    assert [len(page.findall(".//tbody/tr")) for page in pages] == [2, 50, 50, 50, 2, 1, 0]
    assert {element.tag for page in pages for element in page.iter()}.isdisjoint({"img", "b"})
    assert "<img src=x onerror=alert(1)>\\x1b[2J" in "".join(pages[3].itertext())
