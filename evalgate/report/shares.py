"""Which of a run's cases belong to an audience, and whose names it may not learn."""

from collections.abc import Mapping

from evalgate.features.gate.evaluation import GateResult
from evalgate.model.errors import InputError, suggest
from evalgate.model.roster import ADJUDICATOR
from evalgate.model.verdict import CaseStatus
from evalgate.report.audiences import Audience, Kind, Share


def share_of(audience: Audience, weighed: GateResult | None) -> Share:
    if not weighed:
        return Share(audience, {})
    cases, own = weighed.candidate.after.cases.values(), audience.name if audience.kind is Kind.TENANT else None
    sources = [entry for entries in weighed.grounds.run.registry.versions.values() for entry in entries]
    foreign = {case.document for case in cases} - {case.document for case in cases if case.tenant in (None, own)}
    foreign |= {case.tenant for case in cases} | {source.tenant for source in sources}
    private = {source.id for source in sources if source.tenant not in (None, own)}
    return Share(audience, _cases(audience, weighed), {name for name in foreign if name and name != own}, private)


def _cases(audience: Audience, weighed: GateResult) -> Mapping[str, set[str] | None]:
    if audience.kind is Kind.AGGREGATE:
        return {}
    if audience.kind is Kind.ROLE:
        return _items(audience.name, weighed)
    run = weighed.candidate.after
    if audience.kind is Kind.VENDOR:
        own = run.where(lambda case: case.terminal in (CaseStatus.CRITICAL_WRONG, CaseStatus.MAJOR_WRONG))
    elif not (own := run.where(lambda case: case.tenant == audience.name)):
        tenants = sorted({case.tenant for case in run.cases.values() if case.tenant})
        raise InputError(f"no case of the run has the tenant `{audience.name}`. {suggest(audience.name, tenants)}")
    return dict.fromkeys(own)


def _items(role: str, weighed: GateResult) -> dict[str, set[str]]:
    """What waits for the role, and what was found under the criteria that it owns."""
    state, ruleset = weighed.candidate, weighed.grounds.ruleset
    roles = {criterion.owner for criterion in ruleset.criteria.values()} | {item.role for item in state.items}
    if role not in (known := sorted(filter(None, roles | {*ruleset.approvals.values(), ADJUDICATOR}))):
        raise InputError(f"the ruleset gives the role `{role}` nothing to decide. {suggest(role, known)}")
    owned = {name for name, criterion in ruleset.criteria.items() if criterion.owner == role}
    cases = (*state.before.cases.values(), *state.after.cases.values())
    items = [(case.id, f.criterion) for case in cases for f in case.findings if f.criterion in owned]
    found: dict[str, set[str]] = {}
    for case, criterion in items + [(item.case, item.criterion) for item in state.items if item.role == role]:
        found.setdefault(case, set()).add(criterion)
    return found
