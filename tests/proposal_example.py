"""The proposal example takes a while to make, so a test session makes it once."""

from functools import cache

from harness import Project


def built(tmp_path_factory):
    """The workspace, which no test may change, and what `init` said."""
    return _built(tmp_path_factory.getbasetemp() / "proposal-example")


@cache
def _built(folder):
    project = Project(folder)
    return project, project.cli("init", "--example", "rfp")
