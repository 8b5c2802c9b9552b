"""What every report shows, whatever its format, and one case whole."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from evalgate.decision.figures.trend import Point
from evalgate.decision.reviewing.reviewed import Accepted
from evalgate.model.result import Finding
from evalgate.model.verdict import Condition, Stage, Terminal, Verdict
from evalgate.report.views.calibration import CalibrationView
from evalgate.report.views.figures import CostView
from evalgate.report.views.gate import GateView
from evalgate.report.views.outcomes import OutcomeSummaryView
from evalgate.report.views.runs import CaseView

UNREGISTERED = "in no registry"


@dataclass(frozen=True, slots=True)
class PassageView:
    """The part of a cited source to read beside a claim."""

    ref: str
    """As the answer wrote it."""
    source: str | None
    """Its id, or None where no such source is known."""
    quote: str | None = None
    before: str = ""
    marked: str = ""
    after: str = ""
    """These three are one stretch of the source, of which `marked` is to be highlighted."""
    match: str | None = None
    """`quote` if the answer quotes `marked`, or `closest` if that only shares the most words with the claim."""


@dataclass(frozen=True, slots=True)
class ClaimView:
    where: str
    """A finding about this claim has the same `where` in its evidence."""
    text: str
    cites: list[str]
    type: str | None = None
    passages: list[PassageView] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class TrialView:
    trial: int
    terminal: Terminal
    answer: str | None
    error: str | None
    claims: list[ClaimView]
    attempts: tuple[str, ...] = ()
    tool_calls: list[dict[str, Any]] | None = None
    latency_ms: float | None = None
    cost: float | None = None


@dataclass(frozen=True, slots=True)
class SourceView:
    id: str
    text: str
    cited: bool
    standing: str
    """Its status and limits in the registry, in words."""
    tenants: tuple[str, ...] = ()
    """Whose it is. With none, any tenant may cite it."""


@dataclass(frozen=True, slots=True)
class BaselineView:
    run: str
    terminal: Terminal | None
    """None where the baseline lacks the case."""
    diff: list[str]
    """Each line begins with `-` for the baseline, `+` for this run, a space for both, or `@`."""


@dataclass(frozen=True, slots=True)
class ReviewView:
    criterion: str
    reviewer: str
    verdict: str
    reason: str
    standing: str
    """`label`, `ruling`, `relabel`, `lapsed` or `override`."""


@dataclass(frozen=True, slots=True)
class JudgementView:
    criterion: str
    verdict: str
    reason: str
    passage: str


@dataclass(frozen=True, slots=True)
class EventView:
    action: str
    happened: str
    reviewer: str | None
    reason: str | None


@dataclass(frozen=True)
class CaseDetail:
    """Its four layers are `findings` with `applied`, `judgements`, `reviews` and `events`."""

    run: str
    id: str
    terminal: Terminal
    automatic_terminal: Terminal
    case: dict[str, Any]
    """As it was pinned."""
    findings: tuple[Finding, ...]
    """Of the rules, whatever reviewers said."""
    reviews: list[ReviewView]
    trials: list[TrialView]
    sources: list[SourceView]
    baseline: BaselineView | None
    applied: tuple[str, ...] = ()
    """The criteria that applied to it. One with no finding passed."""
    judgements: list[JudgementView] = field(default_factory=list)
    events: list[EventView] = field(default_factory=list)
    """What happened in real work to the answer of this id."""


@dataclass(frozen=True, slots=True)
class CaseRow(CaseView):
    """Its terminal and findings are those after review."""

    automatic_terminal: Terminal
    baseline_terminal: Terminal | None
    question: str
    """The start of its input."""
    labels: tuple[str, ...]
    """The slices that it is in, each as `key=value`."""
    trials: tuple[Terminal, ...]
    flaky: bool
    pending: bool
    claims: int
    supported: int


@dataclass(frozen=True, slots=True)
class Approval:
    """A named approval, the sign-off of a condition, or the withdrawal of a critical event, that holds today."""

    what: str
    reviewer: str
    reason: str
    scope: str | None
    until: date | None


@dataclass(frozen=True)
class ReleaseNote:
    verdict: Verdict
    stage: Stage
    at: date
    run: str
    scope: dict[str, str]
    """What the verdict is about, such as the suite, its cases and the ruleset."""
    met: list[Condition]
    unmet: list[Condition]
    """Required, and not passed."""
    not_measured: list[str]
    controls: list[str]
    """What people still have to do."""
    exceptions: list[Accepted]
    approvals: list[Approval]
    expires: date | None
    """The last day of whichever approval or exception ends first."""


@dataclass(frozen=True)
class ReportView(GateView):
    """A part is None or empty where the run has none, is damaged, or `audience` may not see it."""

    cases: list[CaseRow] = field(default_factory=list)  # type: ignore[assignment]
    """Every case."""
    details: list[CaseDetail] = field(default_factory=list)
    """As many cases whole as fit, the worst first."""
    note: ReleaseNote | None = None
    calibration: CalibrationView | None = None
    outcomes: OutcomeSummaryView | None = None
    cost: CostView | None = None
    trend: list[Point] = field(default_factory=list)
    """The suite's runs up to this one, each under the ruleset that it pinned."""
    audience: str | None = None
    """Whom it was filtered for. The verdict, conditions and rates are still those of the whole run."""


def cut(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[:size]}… (cut: {len(text) - size} more characters)"
