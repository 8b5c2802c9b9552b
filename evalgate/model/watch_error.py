"""Defines the error for a `watch` pattern that matches no file.

A ruleset's `watch` patterns name the files that make up the system under test.
"""

from evalgate.model.errors import InputError, InputProblem


class UnmatchedWatchPatternError(InputError):
    """A `watch` pattern matches no file. The gate reads `pattern` to report that as a change to the system."""

    def __init__(self, *faults: InputProblem | str, pattern: str = "") -> None:
        super().__init__(*faults)
        self.pattern = pattern
