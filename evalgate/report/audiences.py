"""Cuts a report's view down to what one audience may see, for `report --audience`.

An audience is `aggregate` (figures only), a role of reviewers, a tenant (one customer of the system) or a vendor. Every
format is drawn from what is left. First the cases are narrowed to the audience's own. Then `allowed.py` takes out every
field that is not listed, and the names of other tenants are masked. What is confidential is decided from typed values
and from the conditions' declarations, never from the wording of a message. A tenant is one customer of the system, and
a slice is a group of cases with the same label.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from evalgate.decision.conditions.catalog import find_declaration
from evalgate.decision.conditions.declaration import Visibility
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.uncertainty import estimate_case_rates
from evalgate.decision.slices import slice_key
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.views import DropView
from evalgate.model.verdict import Condition, format_count
from evalgate.report import allowed
from evalgate.report.allowed import WITHHELD
from evalgate.report.case_filter import CaseFilter, keep_keys
from evalgate.report.caveats import list_caveats
from evalgate.report.masks import NameMatcher, mask_secrets
from evalgate.report.release_note import build_release_note
from evalgate.report.shares import Audience, AudienceKind, AudienceShare
from evalgate.report.views import ReleaseNote, ReportView
from evalgate.shared.interval_phrases import format_interval_suffix
from evalgate.shared.measures import Measures
from evalgate.shared.views import RunInfo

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
_ALLOWED_SCOPE_KEYS = ("suite", "cases", "outputs", "baseline", "ruleset", "evidence")
"""The entries of the release note's scope that any audience may see."""


def filter_for_audience(view: ReportView, share: AudienceShare, result: GateResult | None) -> ReportView:
    """Return the view with only what the share's audience may see. The verdict and all counts stay as they are.

    `result` is the gate's result behind the view, or None if the run is too damaged to have one.
    """
    audience = share.audience
    case_filter = CaseFilter(view, share, registered_sources=result.inputs.run.registry.versions if result else ())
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
    filtered = allowed.keep_allowed_fields(narrowed, _ALLOWED_FIELDS[audience.kind], cache(mask))

    # What is added from here on names no other tenant, and no mask may garble it.
    notices = [notice]
    if result and audience.kind is AudienceKind.TENANT:
        own_cases = [result.candidate.after.cases[case_id] for case_id in share.cases]
        correct = estimate_case_rates(own_cases, result.inputs.ruleset).get("correct")
        filtered = replace(filtered, tenant_correct=correct)
        notices.append(_describe_own_rate(audience.name, correct, len(own_cases)))
    notices += [*list_caveats(view, conditions, result), *filtered.notices, *case_filter.describe_withheld_answers()]
    return replace(filtered, notices=notices)


def _describe_own_rate(tenant: str, correct: Estimate | None, case_count: int) -> str:
    if not correct:
        return f"None of the cases of {tenant} could be graded."
    text = f"Correct among the cases of {tenant} alone: {correct.rate}{format_interval_suffix(correct)}."
    excluded = case_count - correct.rate.of
    return f"{text} That leaves out {format_count(excluded, 'case')} that could not be graded." if excluded else text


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
    return replace(note, scope=keep_keys(note.scope, _ALLOWED_SCOPE_KEYS))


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
