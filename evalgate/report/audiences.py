"""Cuts a report's view down to what one audience may see. Every format is drawn from what is left.

First the cases are narrowed to the audience's own, and then `allowed` takes out every field that is not listed.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import Any, Self

from evalgate.decision.review.reviewed import Accepted
from evalgate.decision.slices import key_of
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.queries.views.case import CaseDetail
from evalgate.model.errors import InputError
from evalgate.model.result import JUDGE, REVIEW, Finding, Status
from evalgate.model.ruleset import CASE, DISPOSITION
from evalgate.model.verdict import Condition, State
from evalgate.report import allowed
from evalgate.report.allowed import WITHHELD
from evalgate.report.masks import Names, without_secrets
from evalgate.report.views import CaseRow, ReleaseNote, ReportView
from evalgate.shared.sources import UNREGISTERED
from evalgate.shared.views import Measures, RunInfo


class Kind(StrEnum):
    AGGREGATE = "aggregate"
    ROLE = "role"
    TENANT = "tenant"
    VENDOR = "vendor"


_LISTS = {
    Kind.AGGREGATE: (allowed.VERDICT, allowed.FIGURES),
    Kind.ROLE: (allowed.VERDICT, allowed.FIGURES, allowed.ANSWERS, allowed.GROUNDS, allowed.DELIBERATION),
    Kind.TENANT: (allowed.VERDICT, allowed.ANSWERS, allowed.GROUNDS),
    Kind.VENDOR: (allowed.VERDICT, allowed.ANSWERS),
}
_SHOWS = {
    Kind.AGGREGATE: "no case",
    Kind.ROLE: "only that role's items",
    Kind.TENANT: "only that tenant's cases",
    Kind.VENDOR: "only the failed cases, redacted",
}
_GIVEN = ("input", "tenant", "as_of", "scope", "language", "document")
_CASE_KEYS = {Kind.ROLE: (*_GIVEN, "risk", "slices", "expect"), Kind.TENANT: _GIVEN, Kind.VENDOR: ("input", "language")}
_IN_COUNTS = ("critical", "major", "flaky", "automation", "incomplete", "review", "regression")
"""Conditions whose detail names no case, document, source or person."""
_SCOPE = ("suite", "cases", "outputs", "baseline", "ruleset", "evidence")
_OF_EXPECT = ("expect.", "citation.expected")
"""Checks whose messages retell what a case expects."""


@dataclass(frozen=True)
class Audience:
    kind: Kind
    name: str = ""

    @classmethod
    def named(cls, typed: str) -> Self:
        kind, _, name = (part.strip() for part in typed.partition(":"))
        if kind.lower() not in list(Kind) or bool(name) != (kind.lower() in (Kind.ROLE, Kind.TENANT)):
            raise InputError(f"`{typed}` names no audience. Write aggregate, role:NAME, tenant:NAME or vendor.")
        return cls(Kind(kind.lower()), name)

    @property
    def outside(self) -> bool:
        return self.kind in (Kind.TENANT, Kind.VENDOR)

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}" if self.name else str(self.kind)


@dataclass(frozen=True)
class Share:
    """What of one run is an audience's."""

    audience: Audience
    cases: Mapping[str, Collection[str] | None]
    """Each with the criteria that it may see there, or None for all."""
    foreign: Collection[str] = ()
    """The names of tenants that it may not know of, and of their documents."""
    private: Collection[str] = ()
    """The ids of those tenants' sources."""


def filtered(view: ReportView, share: Share, result: GateResult | None) -> ReportView:
    audience = share.audience
    own = [audience.name] if audience.kind is Kind.TENANT else []
    foreign, private = Names([*share.foreign, *share.private], own), Names(share.private, own)
    # A vendor knows a case by its place in the run, since an id may say whose it is.
    numbered = audience.kind is Kind.VENDOR
    ids = {c.id: f"case-{n}" if numbered else c.id for n, c in enumerate(view.cases, 1) if c.id in share.cases}
    whole = [detail for detail in view.details if detail.id in ids]
    readable = {d.id for d in whole if _is_readable(d, audience, foreign, private)} if audience.outside else {*ids}
    damaged = not view.metrics or bool(view.baseline and not view.comparison)
    plain = {*_IN_COUNTS, *["evidence"] * (not damaged), *["outcomes"] * (not audience.outside)}
    conditions = [_condition(condition, ids, plain) for condition in view.conditions]
    exceptions = [_exception(accepted, share, ids) for accepted in view.exceptions]
    notice = f"For {audience}, this shows {_SHOWS[audience.kind]}. The verdict and all counts are of the whole run."
    narrowed = replace(
        view,
        audience=str(audience),
        run=_run(view.run),
        baseline=view.baseline and _run(view.baseline),
        conditions=conditions,
        exceptions=exceptions,
        notices=[notice, *view.notices],
        note=view.note and _note(view.note, view.conditions, conditions, exceptions),
        measures=view.measures and _measures(view.measures, foreign),
        cost=view.cost and replace(view.cost, run=_run(view.run)),
        queue=[item for item in view.queue if item.case in ids and _sees(share, item.case, item.criterion)],
        cases=[_row(case, share, ids[case.id], case.id in readable) for case in view.cases if case.id in ids],
        details=[_detail(detail, share, ids[detail.id], detail.id in readable) for detail in whole],
    )

    @cache
    def mask(text: str) -> str:
        """Addresses go first, since one is no longer known for an address once its domain is masked."""
        return text if audience.kind is Kind.ROLE else foreign.masked(without_secrets(text) if numbered else text)

    return allowed.sifted(narrowed, _LISTS[audience.kind], mask)


def _is_readable(detail: CaseDetail, audience: Audience, foreign: Names, private: Names) -> bool:
    """An answer that was given another tenant's source may repeat it in any words."""
    if any(tenant != audience.name for source in detail.sources for tenant in source.tenants):
        return False
    said = [*(trial.answer or "" for trial in detail.trials), *(source.id for source in detail.sources)]
    loose = [source.text for source in detail.sources if source.standing == UNREGISTERED]
    if audience.kind is Kind.TENANT:
        return not any(map(foreign.found_in, said + loose))
    return not (loose and "tenant" in detail.case) and not any(map(private.found_in, said))


def _sees(share: Share, case: str, criterion: str) -> bool:
    return case in share.cases and ((criteria := share.cases[case]) is None or criterion in criteria)


def _run(run: RunInfo) -> RunInfo:
    origin, partial = run.origin and {"kind": run.origin["kind"]}, run.partial and {"of": run.partial["of"]}
    return replace(run, origin=origin, partial=partial)


def _condition(condition: Condition, ids: Mapping[str, str], plain: Collection[str]) -> Condition:
    told = condition.id in plain or (condition.id, condition.state) == ("coverage", State.PASS)
    detail = "signed off" if condition.signed_off else condition.detail if told else WITHHELD
    return replace(condition, detail=detail, cases=tuple(ids[case] for case in condition.cases if case in ids))


def _exception(accepted: Accepted, share: Share, ids: Mapping[str, str]) -> Accepted:
    """Every audience is told that there is one."""
    if _sees(share, accepted.case, accepted.criterion):
        return replace(accepted, case=ids[accepted.case])
    return replace(accepted, case=WITHHELD, reviewer=WITHHELD, reason=WITHHELD, scope=None)


def _note(note: ReleaseNote, old: list[Condition], new: list[Condition], exceptions: list[Accepted]) -> ReleaseNote:
    now = dict(zip(old, new, strict=True))

    def retold(line: str) -> str:
        for before, after in sorted(now.items(), key=lambda pair: -len(pair[0].detail)):
            line = line.replace(before.detail, after.detail)
        return line

    return replace(
        note,
        scope={key: value for key, value in note.scope.items() if key in _SCOPE},
        met=[now[condition] for condition in note.met],
        unmet=[now[condition] for condition in note.unmet],
        not_measured=list(map(retold, note.not_measured)),
        controls=list(map(retold, note.controls)),
        exceptions=exceptions,
    )


def _measures(measures: Measures, foreign: Names) -> Measures:
    slices = [part for part in measures.sliced.slices if key_of(part.name) not in ("tenant", "document")]
    slices = [part for part in slices if not foreign.found_in(part.name)]
    return replace(measures, sliced=replace(measures.sliced, slices=slices))


def _findings(findings: Iterable[Finding], case: str, share: Share, readable: bool) -> tuple[Finding, ...]:
    def told(finding: Finding) -> Finding:
        if share.audience.kind is Kind.ROLE:
            return finding
        if not readable or finding.check in (REVIEW, JUDGE) or finding.status is Status.ERROR:
            return replace(finding, message=WITHHELD, evidence={})
        if finding.check.startswith(_OF_EXPECT) or finding.criterion in (DISPOSITION, CASE):
            finding = replace(finding, message=WITHHELD)
        # A piece of an address or a key would slip past the mask.
        kept = ("where",) if share.audience.kind is Kind.VENDOR else ("where", "found")
        return replace(finding, evidence=_only(finding.evidence, kept))

    return tuple(told(finding) for finding in findings if _sees(share, case, finding.criterion))


def _row(case: CaseRow, share: Share, name: str, readable: bool) -> CaseRow:
    # A vendor's is left out, since a name that was cut short would slip past the mask.
    question = "" if share.audience.kind is Kind.VENDOR else case.question
    return replace(case, id=name, question=question, findings=_findings(case.findings, case.id, share, readable))


def _detail(detail: CaseDetail, share: Share, name: str, readable: bool) -> CaseDetail:
    case = {"id": name} | _only(detail.case, _CASE_KEYS[share.audience.kind])
    if not readable:
        trials = [replace(trial, answer=trial.answer and WITHHELD, claims=[]) for trial in detail.trials]
        detail = replace(detail, trials=trials, sources=[])
        case |= {"input": WITHHELD} if share.audience.kind is Kind.VENDOR else {}
    return replace(
        detail,
        id=name,
        case=case,
        findings=_findings(detail.findings, detail.id, share, readable),
        applied=tuple(criterion for criterion in detail.applied if _sees(share, detail.id, criterion)),
        reviews=[review for review in detail.reviews if _sees(share, detail.id, review.criterion)],
        judgements=[said for said in detail.judgements if _sees(share, detail.id, said.criterion)],
    )


def _only(written: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in written.items() if key in keys}
