"""Defines an entry of a ruleset's `tenants`. The record's docstrings are published in the ruleset's JSON Schema."""

from collections.abc import Iterable, Mapping

from evalgate.model.record import Record
from evalgate.model.values import Name, OneOrMany


class Tenant(Record):
    """What reports need to know about one customer. No verdict depends on it."""

    aliases: OneOrMany[Name] = ()
    """Its other names, such as brands. `report --audience` hides them wherever it hides the tenant's name."""


def split_tenant_names(
    tenants: Iterable[str | None], entries: Mapping[str, Tenant], reader: str | None
) -> tuple[set[str], set[str]]:
    """Return the name and aliases of the tenant who reads a report, and then those of all the other tenants."""
    own_names = {reader} if reader else set()
    foreign_names = {name for name in tenants if name and name != reader}
    for name, entry in entries.items():
        (own_names if name == reader else foreign_names).update([name, *entry.aliases])
    return own_names, foreign_names
