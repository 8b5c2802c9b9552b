"""What `doctor` has to say. The fields are the keys of `--json`."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Examination:
    subject: str
    """The workspace, or one system."""
    ok: bool
    details: list[str]
    """What was seen, or else what to mend."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class DoctorView:
    ok: bool
    examined: list[Examination]
    notices: list[str]
    next: list[str]
    """Commands to run now."""
