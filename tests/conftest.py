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
            original.write("../said.txt", original.cli("init", "--example", "rfp").text)
    return original
