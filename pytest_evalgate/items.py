"""Makes the pytest items of a suite, has the suite tested once for all of them, and ends each with its outcome.

Under pytest-xdist the items are spread over several processes. The first to need the outcomes tests the suite under a
file lock, and leaves them in a file for the others.
"""

import hashlib
import json
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from filelock import FileLock

from evalgate.api.item_outcomes import VERDICT, Outcome, Outcomes, Suite, fail_all, find_suite, run_suite
from evalgate.model.errors import EvalgateError, InputError

_RUNNER = pytest.StashKey["Runner"]()
_OUTCOME = pytest.StashKey[Outcome]()
_NOT_CALLED = Outcome("failed", "The test never called its fixture. Add `evalgate_test(system=FUNCTION)`.")
_STOPPED = "the test of the suite stopped before its verdict. The item that began it says why."


@dataclass(frozen=True)
class _Subject:
    """What one item is about. It is the fixture's parameter."""

    suite: Suite | EvalgateError
    """The suite, or why it cannot be read."""
    item_id: str


def get_runner(config: pytest.Config) -> "Runner":
    """Return this pytest run's runner. It is registered on first use, so that its hook slows no other run."""
    if _RUNNER not in config.stash:
        config.stash[_RUNNER] = Runner()
        config.pluginmanager.register(config.stash[_RUNNER])
    return config.stash[_RUNNER]


class Runner:
    """Holds the outcomes of each test that uses the fixture."""

    def __init__(self) -> None:
        self._outcomes: dict[object, Outcomes] = {}

    def parametrize(self, metafunc: pytest.Metafunc, fixture: str) -> None:
        """Make a test's items. A suite that cannot be read has only its verdict, which fails, so other tests go on."""
        marker = metafunc.definition.get_closest_marker("evalgate")
        arguments = marker.args if marker else ()
        keywords = marker.kwargs if marker else {}
        try:
            suite = find_suite(metafunc.definition.path.parent, arguments, keywords)
            subjects = [_Subject(suite, item_id) for item_id in suite.item_ids]
        except EvalgateError as error:
            subjects = [_Subject(error, VERDICT)]
        metafunc.parametrize(fixture, subjects, indirect=True, ids=[subject.item_id for subject in subjects])

    def build_fixture(self, request: pytest.FixtureRequest) -> Callable[..., None]:
        """Return the function that a test calls. It notes the item's outcome, which is given when the test ends."""
        subject = getattr(request, "param", None)
        if not isinstance(subject, _Subject):
            pytest.fail("Name `evalgate_test` as a parameter of the test function.", pytrace=False)
        item = request.node
        item.stash[_OUTCOME] = _NOT_CALLED

        def evalgate_test(*arguments: Any, **keywords: Any) -> None:
            if arguments:
                raise InputError("evalgate_test takes only keywords, as in `evalgate_test(system=FUNCTION)`.")
            if item.stash[_OUTCOME] is not _NOT_CALLED:
                raise InputError("evalgate_test was called twice. Give each system a test, or parametrize this one.")
            if isinstance(subject.suite, EvalgateError):
                outcomes = fail_all([VERDICT], str(subject.suite))
            else:
                outcomes = self._get_outcomes(request, subject.suite, keywords)
            item.stash[_OUTCOME] = outcomes[subject.item_id]

        return evalgate_test

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        """End an item with the outcome of its case or verdict, unless the test's own code raised."""
        yield
        outcome = item.stash.get(_OUTCOME, None)
        if outcome is None:
            return
        if outcome.kind == "failed":
            pytest.fail(outcome.text, pytrace=False)
        item.add_report_section("call", "evalgate", outcome.text)
        reason = outcome.text.partition("\n")[0]
        if outcome.kind == "skipped":
            raise pytest.skip.Exception(reason, _use_item_location=True)
        if outcome.kind == "xfailed":
            raise pytest.xfail.Exception(reason)  # Under --runxfail, `pytest.xfail` would let the item pass.

    def _get_outcomes(self, request: pytest.FixtureRequest, suite: Suite, keywords: dict[str, Any]) -> Outcomes:
        """Return the outcomes of all items of the requesting test, and test the suite if no item has yet."""
        key = _identify_test(request.node)
        if key not in self._outcomes:
            self._outcomes[key] = fail_all(suite.item_ids, _STOPPED)
            run = partial(run_suite, suite, keywords)
            if hasattr(request.config, "workerinput"):
                self._outcomes[key] = _run_in_one_worker(_name_shared_file(request), run, self._outcomes[key])
            else:
                self._outcomes[key] = run()
        return self._outcomes[key]


def _identify_test(item: pytest.Item) -> object:
    """Return a value that the items of one test share. Each value of the test's other parameters makes another test."""
    if not isinstance(item, pytest.Function) or not hasattr(item, "callspec"):
        return None
    others = [id(value) for value in item.callspec.params.values() if not isinstance(value, _Subject)]
    return (item.parent, item.originalname, *others)


def _name_shared_file(request: pytest.FixtureRequest) -> Path:
    """Return the file for a test's outcomes. All workers have collected the same items, and so choose the same."""
    key = _identify_test(request.node)
    first_item = next(item for item in request.session.items if _identify_test(item) == key)
    session_id = request.config.workerinput["testrunuid"]  # type: ignore[attr-defined]
    digest = hashlib.sha256(f"{session_id} {first_item.nodeid!a}".encode()).hexdigest()
    factory: pytest.TempPathFactory = request.getfixturevalue("tmp_path_factory")
    return factory.getbasetemp().parent / f"evalgate-{digest}.json"


def _run_in_one_worker(file: Path, run: Callable[[], Outcomes], if_stopped: Outcomes) -> Outcomes:
    """Return the outcomes in the file, and first make them if no other worker has begun to."""
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            file.write_text(json.dumps(if_stopped))  # If this worker dies, the others do not call the system again.
            file.write_text(json.dumps(run()))
        return {item_id: Outcome(*outcome) for item_id, outcome in json.loads(file.read_text()).items()}
