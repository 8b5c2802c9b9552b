import gc
import shutil
import signal

import pytest
from filelock import FileLock
from hypothesis import settings

from harness import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

_LONG_WALKS = (
    "tests/examples/",
    "browser",
    "test_cluster.py",
    "test_hook.py",
    "test_no_unsigned_pass.py",
    "vendors_own_types",
    "test_install.py",
    "test_month.py",
    "test_faults.py",
    "a_very_long_conversation_adds_little",
    "each_is_json_schema",
)


def pytest_collection_modifyitems(items):
    """Tracing nearly doubles a test's time, so tests that run the same lines many times do not count for coverage."""
    for item in items:
        is_property_test = hasattr(getattr(item, "obj", None), "hypothesis")
        if is_property_test or any(name in item.nodeid for name in _LONG_WALKS):
            item.add_marker(pytest.mark.no_cover)


def pytest_collection_finish():
    """What is imported by now stays to the end, so the garbage collector need not walk it again."""
    gc.freeze()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "workspace")


@pytest.fixture
def rfp(project, rfp_original):
    """This test's own copy of what `init --example rfp` makes."""
    shutil.copytree(rfp_original.root, project.root, dirs_exist_ok=True)
    return project


@pytest.fixture(scope="session")
def rfp_original(request, tmp_path_factory):
    """Built once, by the first xdist worker to ask. No test may change it. What `init` said is in `../said.txt`."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if hasattr(request.config, "workerinput") else base) / "rfp-original"
    with FileLock(shared.with_suffix(".lock")):
        original = Project(shared / "workspace")
        if not (shared / "said.txt").exists():
            process = original.spawn("init", "--example", "rfp")  # Traced in this process, it is far slower.
            said = "".join(process.communicate())
            assert process.returncode == 0, said
            original.write("../said.txt", " ".join(said.split()))
    return original
