"""Defines an entry of a ruleset's `tenants`. Its docstrings are published in the ruleset's JSON Schema."""

from evalgate.model.record import Record
from evalgate.model.values import Name, OneOrMany


class Tenant(Record):
    """What reports need to know about one customer. No verdict depends on it."""

    aliases: OneOrMany[Name] = ()
    """Its other names, such as brands. `report --audience` hides them wherever it hides the tenant's name."""
