"""Defines the header of a run, which is stored as its `run.json`.

A *run* is one stored evaluation of a suite of cases: the system's outputs, and the results of checking them. It *pins*
its inputs, that is, it stores copies of the cases, sources and ruleset that it used and names them by their hashes.
"""

from collections.abc import Container
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field

from evalgate.model.record import Record

Digest = Annotated[str, Field(pattern=r"^sha256:[0-9a-f]{64}$")]
OriginKind = Literal["live", "captured", "synthetic"]
"""Whether evalgate called the system, read its outputs from a file, or read outputs that were made up."""
RESOLVED_HOST_SEPARATOR = " at "
"""Separates a URL with variables from its actual host in `Origin.command`: `${BOT_URL}/ask at https://example.com`."""


class Origin(Record):
    """Where a run's outputs came from."""

    kind: OriginKind
    adapter: str
    """The way in which the system was called, or the outputs were read."""
    command: str
    """The command, function, endpoint or file, with secrets removed."""
    model: str | None = None
    definition: Digest | None = None
    """A digest of the settings that shape the system's answers."""
    kept_from: str | None = None
    """The earlier run whose outputs were reused, with `--from`."""
    kept_system: str | None = None
    """The system that gave the reused outputs, if it differs from the one that this run called."""
    first_trials: int | None = None
    """With `--from`: the trials of each case in the first of the runs whose outputs were kept."""
    simulated_user: Digest | None = None
    """A digest of the settings of the model that played the simulated users, if the run has any."""
    file: str | None = None
    """The system file that says how the system is called, by its path in the workspace."""
    commit: str | None = None
    """The git commit that was checked out."""
    dirty: bool | None = None
    """Whether the work tree differed from the commit, not counting evalgate's own stored files. None outside git."""
    versions: dict[str, str] = Field(default_factory=dict)
    """The versions of evalgate and Python."""

    @property
    def written_address(self) -> str:
        """Return the URL as the system file has it, without the host that its variables led to."""
        return self.command.partition(RESOLVED_HOST_SEPARATOR)[0]


class Inputs(Record):
    """The digests of the run's pinned input files, which are stored under `runs/_inputs/`."""

    cases: Digest
    sources: Digest
    ruleset: Digest


class Selection(Record):
    """The part of a suite that a partial run holds."""

    ids: tuple[str, ...] = ()
    """The cases that were asked for by id."""
    slices: tuple[str, ...] = ()
    """The groups of cases that were asked for by label, such as `topic=sla`."""
    of: int
    """The number of cases in the whole suite."""


class Run(Record):
    """What a run says about itself: its name, its inputs, and how it was made."""

    format: int
    """The version of the file format."""
    name: str
    suite: str
    created: datetime
    origin: Origin
    inputs: Inputs
    cases: int
    """The number of cases in the run."""
    trials: int = 1
    """How many times each case was to be answered, at least. Each attempt is a *trial*."""
    partial: Selection | None = None
    """Which cases were selected. None means that the run holds the whole suite."""
    watched: dict[str, Digest] = Field(default_factory=dict)
    """The digest of each file that the ruleset's `watch` patterns matched."""
    untracked: dict[str, Digest] | None = None
    """The digest of each hidden file that the patterns would have matched if git had tracked it.

    None means that the run does not know its hidden files: it was made outside git, or before they were watched.
    """
    revisions: dict[str, str] = Field(default_factory=dict)
    """The revisions of the code behind `results.jsonl`: of each check, and of the code that parses answers."""

    def watched_with(self, names: Container[str]) -> dict[str, str]:
        """Return the digests of the watched files, and of those untracked ones that are among these names."""
        return self.watched | {name: digest for name, digest in (self.untracked or {}).items() if name in names}

    def has_same_watched_files(self, other: Self) -> bool:
        """Return whether two runs watched the same content, leaving out hidden files that one of them does not know."""
        ours = self.watched_with(other.watched)
        theirs = other.watched_with(self.watched)
        differing = {name for name, _ in ours.items() ^ theirs.items()}
        if self.untracked is None:
            differing = {name for name in differing if name in ours or not is_hidden(name)}
        if other.untracked is None:
            differing = {name for name in differing if name in theirs or not is_hidden(name)}
        return not differing


def is_hidden(path: str) -> bool:
    """Return whether the name of a watched file, or of one of its folders, starts with a dot."""
    return any(part.startswith(".") and part != ".." for part in path.split("/"))


class RunRef(Record):
    """Identifies a run by its name and by its content."""

    name: str
    digest: Digest
    """The digest of the run's SHA256SUMS file."""
