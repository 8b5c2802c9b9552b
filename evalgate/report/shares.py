"""Works out an audience's share of a run: which cases its report may show, and which names must be hidden from it.

An audience is whom `evalgate report --audience` writes for:

- `aggregate` sees no case;
- `role:NAME` sees the criteria (what answers are graded on) that the reviewer role owns or has yet to review;
- `tenant:NAME`, a customer, sees its own cases;
- `vendor`, who supplies the system, sees the cases with a critical or major failure.

`audiences` then filters the report by this share.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from evalgate.features.gate.evaluation import GateResult
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.roster import ADJUDICATOR
from evalgate.model.tenants import split_tenant_names
from evalgate.model.verdict import CaseStatus

_FAILED_STATUSES = (CaseStatus.CRITICAL_WRONG, CaseStatus.MAJOR_WRONG)


class AudienceKind(StrEnum):
    """The kinds of audience that a report can be filtered for."""

    AGGREGATE = "aggregate"
    ROLE = "role"
    TENANT = "tenant"
    VENDOR = "vendor"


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

    def describe_masking(self) -> str:
        """Return the warning for whoever is about to send a report to this audience."""
        if self.kind is AudienceKind.ROLE:
            return "Nothing is masked in a role's cases, which may name any tenant. Read the file before you send it."
        return (
            "Masking goes by patterns, so it can miss a nickname, a person's name or a secret that an answer retells. "
            "Read the file before you send it. List a tenant's other names in the ruleset, as "
            "`tenants: {NAME: {aliases: [...]}}`."
        )

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}" if self.name else str(self.kind)


@dataclass(frozen=True)
class AudienceShare:
    """The part of one run that an audience may see, and the names that it may not."""

    audience: Audience
    cases: Mapping[str, Collection[str] | None]
    """Each case that it may see, with the criteria that it may see there, or None for all."""
    foreign_names: Collection[str] = ()
    """The names of the documents of the tenants that it may not know of."""
    foreign_source_ids: Collection[str] = ()
    """The ids of those tenants' sources."""
    foreign_tenants: Collection[str] = ()
    """Those tenants' names and aliases."""
    own_names: Collection[str] = ()
    """A tenant's own name and aliases."""

    def includes(self, case: str, criterion: str) -> bool:
        """Return whether the audience may see what was found on this case under this criterion."""
        if case not in self.cases:
            return False
        criteria = self.cases[case]
        return criteria is None or criterion in criteria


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
    tenants.update(case.tenant for baseline in result.baselines for case in baseline.after.cases.values())
    own_names, foreign_tenants = split_tenant_names(tenants, result.inputs.ruleset.tenants, own_tenant)
    own_or_shared_documents = {case.document for case in cases if case.tenant in (None, own_tenant)}
    foreign_documents = {case.document for case in cases} - own_or_shared_documents
    private_source_ids = {source.id for source in sources if source.tenant not in (None, own_tenant)}
    return AudienceShare(
        audience,
        _find_visible_cases(audience, result),
        foreign_names={name for name in foreign_documents if name},
        foreign_source_ids=private_source_ids,
        foreign_tenants=foreign_tenants,
        own_names=own_names,
    )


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
