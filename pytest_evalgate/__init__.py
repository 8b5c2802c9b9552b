"""evalgate's pytest plugin: a test that uses the fixture `evalgate_test` becomes one item for each case of a suite.

pytest loads this package in every run, so it stands outside `evalgate`, and imports that only once a test uses the
fixture. The work is in `items.py`.
"""

from __future__ import annotations

from collections.abc import Callable

import pytest

_FIXTURE = "evalgate_test"


def pytest_configure(config: pytest.Config) -> None:
    """Declare the marker."""
    description = "evalgate(suite=None, *, workspace='.'): the suite that the fixture `evalgate_test` tests."
    config.addinivalue_line("markers", description)


@pytest.hookimpl(trylast=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Make an item for each case and one for the verdict. The system is not called yet."""
    if _FIXTURE in metafunc.fixturenames:
        from pytest_evalgate.items import get_runner

        get_runner(metafunc.config).parametrize(metafunc, _FIXTURE)


@pytest.fixture
def evalgate_test(request: pytest.FixtureRequest) -> Callable[..., None]:
    """A function that takes the keywords of `evalgate.test`. It tests the suite once, for all the items of a test."""
    from pytest_evalgate.items import get_runner

    return get_runner(request.config).build_fixture(request)
