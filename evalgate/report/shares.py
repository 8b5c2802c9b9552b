"""Works out an audience's share of a run: which cases its report may show, and which names must be hidden from it.

An audience is whom `evalgate report --audience` writes for:

- `aggregate` sees no case;
- `role:NAME` sees the criteria (what answers are graded on) that the reviewer role owns or has yet to review;
- `tenant:NAME`, a customer, sees its own cases;
- `vendor`, who supplies the system, sees the cases with a critical or major failure.

`audiences` then filters the report by this share.
"""

from collections.abc import Mapping

from evalgate.features.gate.evaluation import GateResult
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.roster import ADJUDICATOR
from evalgate.model.verdict import CaseStatus
from evalgate.report.audiences import Audience, AudienceKind, AudienceShare

_FAILED_STATUSES = (CaseStatus.CRITICAL_WRONG, CaseStatus.MAJOR_WRONG)


def find_audience_share(audience: Audience, result: GateResult | None) -> AudienceShare:
    """Return the cases that the audience may see, and the names of other tenants, their documents and their sources.

    If the evidence could not be read, `result` is None and the audience sees no case.
    """
    if not result:
        return AudienceShare(audience, {})
    own_tenant = audience.name if audience.kind is AudienceKind.TENANT else None
    cases = result.candidate.after.cases.values()
    sources = [source for versions in result.inputs.run.registry.versions.values() for source in versions]

    tenants = {case.tenant for case in cases} | {source.tenant for source in sources}
    own_or_shared_documents = {case.document for case in cases if case.tenant in (None, own_tenant)}
    foreign_documents = {case.document for case in cases} - own_or_shared_documents
    foreign_names = {name for name in tenants | foreign_documents if name and name != own_tenant}
    private_source_ids = {source.id for source in sources if source.tenant not in (None, own_tenant)}
    return AudienceShare(audience, _find_visible_cases(audience, result), foreign_names, private_source_ids)


def _find_visible_cases(audience: Audience, result: GateResult) -> Mapping[str, set[str] | None]:
    """Return, by case id, the criteria that the audience may see in each case. None stands for all of them."""
    if audience.kind is AudienceKind.AGGREGATE:
        return {}
    if audience.kind is AudienceKind.ROLE:
        _require_known_role(audience.name, result)
        return find_criteria_for_role(audience.name, result)
    run = result.candidate.after
    if audience.kind is AudienceKind.VENDOR:
        return dict.fromkeys(run.case_ids_where(lambda case: case.status in _FAILED_STATUSES))
    tenant_case_ids = run.case_ids_where(lambda case: case.tenant == audience.name)
    if not tenant_case_ids:
        tenants = sorted({case.tenant for case in run.cases.values() if case.tenant})
        raise InputError(
            f"no case of the run has the tenant `{audience.name}`. {suggest_known_word(audience.name, tenants)}"
        )
    return dict.fromkeys(tenant_case_ids)


def _require_known_role(role: str, result: GateResult) -> None:
    """Raise unless the role owns a criterion, has an item to review, gives an approval or settles disputes."""
    ruleset = result.inputs.ruleset
    roles = {ADJUDICATOR, *ruleset.approvals.values()}
    roles.update(criterion.owner for criterion in ruleset.criteria.values() if criterion.owner)
    roles.update(item.role for item in result.candidate.open_items if item.role)
    if role not in roles:
        raise InputError(
            f"the ruleset gives the role `{role}` nothing to decide. {suggest_known_word(role, sorted(roles))}"
        )


def find_criteria_for_role(role: str, result: GateResult) -> dict[str, set[str]]:
    """Return, by case id, the role's own criteria that have a finding, and the criteria that wait for its review."""
    candidate = result.candidate
    owned_criteria = {name for name, criterion in result.inputs.ruleset.criteria.items() if criterion.owner == role}
    criteria_by_case: dict[str, set[str]] = {}
    for case in (*candidate.before.cases.values(), *candidate.after.cases.values()):  # Before and after review.
        for finding in case.findings:
            if finding.criterion in owned_criteria:
                criteria_by_case.setdefault(case.id, set()).add(finding.criterion)
    for item in candidate.open_items:
        if item.role == role:
            criteria_by_case.setdefault(item.case, set()).add(item.criterion)
    return criteria_by_case
