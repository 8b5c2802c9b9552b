"""Cuts a report's view down to what one audience may see, for `report --audience`.

An audience is `aggregate` (figures only), a role of reviewers, a tenant (one customer of the system) or a vendor. Every
format is drawn from what is left. First the cases are narrowed to the audience's own. Then `allowed.py` takes out every
field that is not listed, and the names of other tenants are masked. What is confidential is decided from typed values
and from the conditions' declarations, never from the wording of a message. A tenant is one customer of the system, and
a slice is a group of cases with the same label.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import Any, Self

from evalgate.decision.conditions.catalog import find_declaration
from evalgate.decision.conditions.declaration import Visibility
from evalgate.decision.review.applying import AcceptedOverride
from evalgate.decision.slices import slice_key
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.views import DropView
from evalgate.features.queries.views.case import CaseDetail
from evalgate.model.errors import InputError
from evalgate.model.messages import is_message_list
from evalgate.model.result import JUDGE, REVIEW, Finding, Status
from evalgate.model.ruleset import CASE, DISPOSITION
from evalgate.model.verdict import Condition
from evalgate.report import allowed
from evalgate.report.allowed import WITHHELD
from evalgate.report.chats import keep_what_was_said, list_chat_texts
from evalgate.report.masks import NameMatcher, mask_secrets
from evalgate.report.release_note import build_release_note
from evalgate.report.views import CaseRow, ReleaseNote, ReportView
from evalgate.shared.views import Measures, RunInfo


class AudienceKind(StrEnum):
    """The kinds of audience that a report can be filtered for."""

    AGGREGATE = "aggregate"
    ROLE = "role"
    TENANT = "tenant"
    VENDOR = "vendor"


_ALLOWED_FIELDS = {
    AudienceKind.AGGREGATE: (allowed.VERDICT, allowed.FIGURES),
    AudienceKind.ROLE: (
        allowed.VERDICT,
        allowed.FIGURES,
        allowed.ANSWERS,
        allowed.EXPLANATIONS,
        allowed.REVIEW_DETAILS,
    ),
    AudienceKind.TENANT: (allowed.VERDICT, allowed.ANSWERS, allowed.EXPLANATIONS),
    AudienceKind.VENDOR: (allowed.VERDICT, allowed.ANSWERS),
}
_WHAT_IS_SHOWN = {
    AudienceKind.AGGREGATE: "no case",
    AudienceKind.ROLE: "only that role's items",
    AudienceKind.TENANT: "only that tenant's cases",
    AudienceKind.VENDOR: "only the failed cases, redacted",
}
_QUESTION_KEYS = ("input", "tenant", "as_of", "scope", "language", "document")
_ALLOWED_CASE_KEYS = {
    AudienceKind.ROLE: (*_QUESTION_KEYS, "risk", "slices", "expect", "turns"),
    AudienceKind.TENANT: _QUESTION_KEYS,
    AudienceKind.VENDOR: ("input", "language"),
}
_ALLOWED_SCOPE_KEYS = ("suite", "cases", "outputs", "baseline", "ruleset", "evidence")
"""The entries of the release note's scope that any audience may see."""
_CHECKS_THAT_QUOTE_EXPECTATIONS = ("expect.", "citation.expected")
"""How the names begin of the checks whose messages repeat what a case expects."""
_CHECKS_THAT_QUOTE_ACTIONS = ("tool.", "expect.calls", "expect.state")
"""How the names begin of the checks whose findings repeat a call's arguments or the end state."""


@dataclass(frozen=True)
class Audience:
    """Whom a report is for."""

    kind: AudienceKind
    name: str = ""
    """The role or the tenant. The other kinds have no name."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse an audience as the user writes it, such as `vendor` or `tenant:acme`.

        Raises InputError if the text names no audience.
        """
        kind, _, name = (part.strip() for part in text.partition(":"))
        kind = kind.lower()
        needs_name = kind in (AudienceKind.ROLE, AudienceKind.TENANT)
        if kind not in list(AudienceKind) or bool(name) != needs_name:
            raise InputError(f"`{text}` names no audience. Write aggregate, role:NAME, tenant:NAME or vendor.")
        return cls(AudienceKind(kind), name)

    @property
    def is_external(self) -> bool:
        """Return whether the audience is outside the organisation."""
        return self.kind in (AudienceKind.TENANT, AudienceKind.VENDOR)

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}" if self.name else str(self.kind)


@dataclass(frozen=True)
class AudienceShare:
    """The part of one run that an audience may see, and the names that it may not."""

    audience: Audience
    cases: Mapping[str, Collection[str] | None]
    """Each case that it may see, with the criteria that it may see there, or None for all."""
    foreign_names: Collection[str] = ()
    """The names of the tenants that it may not know of, and of their documents."""
    foreign_source_ids: Collection[str] = ()
    """The ids of those tenants' sources."""

    def includes(self, case: str, criterion: str) -> bool:
        """Return whether the audience may see what was found on this case under this criterion."""
        if case not in self.cases:
            return False
        criteria = self.cases[case]
        return criteria is None or criterion in criteria


def filter_for_audience(view: ReportView, share: AudienceShare, result: GateResult | None) -> ReportView:
    """Return the view with only what the share's audience may see. The verdict and all counts stay as they are.

    `result` is the gate's result behind the view, or None if the run is too damaged to have one.
    """
    audience = share.audience
    case_filter = _CaseFilter(view, share, registered_sources=result.inputs.run.registry.versions if result else ())
    conditions = [_filter_condition(condition, audience, case_filter.shown_ids) for condition in view.conditions]
    exceptions = [case_filter.filter_override(override) for override in view.exceptions]
    notice = (
        f"For {audience}, this shows {_WHAT_IS_SHOWN[audience.kind]}. The verdict and all counts are of the whole run."
    )
    narrowed = replace(
        view,
        audience=str(audience),
        run=_filter_run_info(view.run),
        baseline=_filter_run_info(view.baseline) if view.baseline else None,
        conditions=conditions,
        exceptions=exceptions,
        drop=_filter_drop(view, audience, case_filter.shown_ids),
        notices=[notice, *view.notices],
        note=_rebuild_note(replace(view, conditions=conditions, exceptions=exceptions), result) if view.note else None,
        measures=_filter_slices(view.measures, case_filter.foreign_names) if view.measures else None,
        cost=replace(view.cost, run=_filter_run_info(view.run)) if view.cost else None,
        queue=[item for item in view.queue if share.includes(item.case, item.criterion)],
        capacity=[
            load for load in view.capacity if audience.kind is not AudienceKind.ROLE or load.role == audience.name
        ],
        cases=[case_filter.filter_row(row) for row in view.cases if row.id in share.cases],
        details=[case_filter.filter_detail(detail) for detail in view.details if detail.id in share.cases],
    )
    mask = _choose_mask(audience, case_filter.foreign_names)
    return allowed.keep_allowed_fields(narrowed, _ALLOWED_FIELDS[audience.kind], cache(mask))


class _CaseFilter:
    """Filters the parts of a report that are about single cases."""

    def __init__(self, view: ReportView, share: AudienceShare, registered_sources: Collection[str]) -> None:
        """`registered_sources` are the ids in the run's registry of sources, which says whose each one is."""
        self._share = share
        self._audience = share.audience
        self._is_vendor = share.audience.kind is AudienceKind.VENDOR
        self._registered_sources = registered_sources
        own_names = [share.audience.name] if share.audience.kind is AudienceKind.TENANT else []
        self.foreign_names = NameMatcher([*share.foreign_names, *share.foreign_source_ids], own_names)
        """Finds the names of other tenants, of their documents and of their sources."""
        self._private_source_ids = NameMatcher(share.foreign_source_ids, own_names)

        self.shown_ids: dict[str, str] = {}
        """The id under which each of the audience's cases is shown. A vendor's are numbered: an id may say whose."""
        for position, row in enumerate(view.cases, 1):
            if row.id in share.cases:
                self.shown_ids[row.id] = f"case-{position}" if self._is_vendor else row.id

        self._readable_cases = set(self.shown_ids)
        """The cases whose answers the audience may read. An outsider may read only those that were examined."""
        if share.audience.is_external:
            own_details = [detail for detail in view.details if detail.id in share.cases]
            self._readable_cases = {detail.id for detail in own_details if self._is_safe_for_outsider(detail)}

    def filter_override(self, override: AcceptedOverride) -> AcceptedOverride:
        """Withhold who overrode which case and why, unless the audience may see it. Everyone learns that one exists."""
        if self._share.includes(override.case, override.criterion):
            return replace(override, case=self.shown_ids[override.case])
        return replace(override, case=WITHHELD, reviewer=WITHHELD, reason=WITHHELD, scope=None)

    def filter_row(self, row: CaseRow) -> CaseRow:
        """Return a case's row in the list of cases, as the audience may see it."""
        # The question is cut short, and a name that was cut would slip past a vendor's mask.
        question = "" if self._is_vendor else row.question
        findings = self._filter_findings(row.id, row.findings)
        return replace(row, id=self.shown_ids[row.id], question=question, findings=findings)

    def filter_detail(self, detail: CaseDetail) -> CaseDetail:
        """Return a whole case, with its answers, sources and reviews, as the audience may see it."""
        shown_id = self.shown_ids[detail.id]
        case = {"id": shown_id} | _keep_keys(detail.case, _ALLOWED_CASE_KEYS[self._audience.kind])
        if detail.id not in self._readable_cases:
            trials = [
                replace(trial, answer=WITHHELD if trial.answer else trial.answer, claims=[], chat=(), rendered=None)
                for trial in detail.trials
            ]
            detail = replace(detail, trials=trials, sources=[])
            if self._is_vendor:
                case["input"] = WITHHELD
        if self._audience.is_external:
            detail = replace(
                detail, trials=[replace(trial, chat=keep_what_was_said(trial.chat)) for trial in detail.trials]
            )
            if is_message_list(case.get("input")):  # It may hold a system prompt, calls and their results.
                case["input"] = WITHHELD

        def may_see(criterion: str) -> bool:
            return self._share.includes(detail.id, criterion)

        return replace(
            detail,
            id=shown_id,
            case=case,
            findings=self._filter_findings(detail.id, detail.findings),
            applied=tuple(criterion for criterion in detail.applied if may_see(criterion)),
            reviews=[review for review in detail.reviews if may_see(review.criterion)],
            judgements=[judgement for judgement in detail.judgements if may_see(judgement.criterion)],
        )

    def _is_safe_for_outsider(self, detail: CaseDetail) -> bool:
        """Return whether a tenant or a vendor may read a case's answers.

        An answer that was given another tenant's source may repeat it in any words, so masking names is not enough.
        """
        if any(tenant != self._audience.name for source in detail.sources for tenant in source.tenants):
            return False
        answers_and_source_ids = [text or "" for trial in detail.trials for text in (trial.answer, trial.rendered)]
        answers_and_source_ids += [text for trial in detail.trials for text in list_chat_texts(trial.chat)]
        answers_and_source_ids += [source.id for source in detail.sources]
        # Nothing says whose a source is if the registry lacks it.
        unregistered_texts = [source.text for source in detail.sources if source.id not in self._registered_sources]
        if not self._is_vendor:
            return not any(self.foreign_names.is_in(text) for text in answers_and_source_ids + unregistered_texts)
        if unregistered_texts and "tenant" in detail.case:
            return False
        return not any(self._private_source_ids.is_in(text) for text in answers_and_source_ids)

    def _filter_findings(self, case: str, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        visible = [finding for finding in findings if self._share.includes(case, finding.criterion)]
        if self._audience.kind is AudienceKind.ROLE:
            return tuple(visible)
        return tuple(self._redact_finding(case, finding) for finding in visible)

    def _redact_finding(self, case: str, finding: Finding) -> Finding:
        """Withhold what a finding reveals of a hidden answer, of a review, of an error, or of what the case expects."""
        if case not in self._readable_cases or finding.check in (REVIEW, JUDGE) or finding.status is Status.ERROR:
            return replace(finding, message=WITHHELD, evidence={})
        if finding.check.startswith(_CHECKS_THAT_QUOTE_ACTIONS):
            return replace(finding, message=WITHHELD, evidence=_keep_keys(finding.evidence, ("turn",)))
        if finding.check.startswith(_CHECKS_THAT_QUOTE_EXPECTATIONS) or finding.criterion in (DISPOSITION, CASE):
            finding = replace(finding, message=WITHHELD)
        # `found` quotes a piece of the answer, and a piece of an address or a key would slip past a vendor's mask.
        evidence_keys = ("where", "turn") if self._is_vendor else ("where", "turn", "found")
        return replace(finding, evidence=_keep_keys(finding.evidence, evidence_keys))


def _filter_condition(condition: Condition, audience: Audience, shown_ids: Mapping[str, str]) -> Condition:
    """Keep only the audience's own cases, and withhold the detail unless the condition's declaration allows it."""
    visibility = find_declaration(condition.id).visibility_of(condition)
    if condition.signed_off:
        detail = "signed off"  # The whole detail names the reviewer and gives their reason.
    elif visibility is Visibility.EVERYONE or (
        visibility is Visibility.INTERNAL_AUDIENCES and not audience.is_external
    ):
        detail = condition.detail
    else:
        detail = WITHHELD
    return replace(condition, detail=detail, cases=tuple(shown_ids[id_] for id_ in condition.cases if id_ in shown_ids))


def _filter_drop(view: ReportView, audience: Audience, shown_ids: Mapping[str, str]) -> DropView | None:
    """Keep only the audience's own cases. An outsider is told the name of no run but the verdict's own baseline."""
    drop = view.drop
    if not drop:
        return None
    is_own_baseline = view.baseline is not None and drop.baseline == view.baseline.name
    return replace(
        drop,
        baseline=WITHHELD if audience.is_external and not is_own_baseline else drop.baseline,
        broken=[shown_ids[case] for case in drop.broken if case in shown_ids],
        suspects=[shown_ids[case] for case in drop.suspects if case in shown_ids],
        varying=[replace(case, case=shown_ids[case.case]) for case in drop.varying if case.case in shown_ids],
    )


def _rebuild_note(view: ReportView, result: GateResult | None) -> ReleaseNote:
    """Write the release note again, from a view whose conditions and overrides are already filtered."""
    note = build_release_note(view, result)
    return replace(note, scope=_keep_keys(note.scope, _ALLOWED_SCOPE_KEYS))


def _filter_run_info(run: RunInfo) -> RunInfo:
    """Keep only the kind of a run's origin, and of a partial run only the size of its whole suite."""
    origin = {"kind": run.origin["kind"]} if run.origin else run.origin
    partial = {"of": run.partial["of"]} if run.partial else run.partial
    return replace(run, origin=origin, partial=partial)


def _filter_slices(measures: Measures, foreign_names: NameMatcher) -> Measures:
    """Leave out the slices by tenant or by document, and any other whose name gives another tenant away."""
    slices = [
        group
        for group in measures.sliced.slices
        if slice_key(group.name) not in ("tenant", "document") and not foreign_names.is_in(group.name)
    ]
    return replace(measures, sliced=replace(measures.sliced, slices=slices))


def _choose_mask(audience: Audience, foreign_names: NameMatcher) -> Callable[[str], str]:
    """Return the function that masks each text which is left in the audience's report."""
    if audience.kind is AudienceKind.ROLE:
        return lambda text: text
    if audience.kind is AudienceKind.VENDOR:
        # Addresses go first, since one is not recognised as an address once its domain is masked.
        return lambda text: foreign_names.mask(mask_secrets(text))
    return foreign_names.mask


def _keep_keys(mapping: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key in keys}
