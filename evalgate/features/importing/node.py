"""Walks the JSON or YAML of another eval tool's file, so that every error can name the file, line and key."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from evalgate.model.errors import InputError
from evalgate.model.record import KeyPath
from evalgate.model.values import to_plain_json
from evalgate.store.formats.entry import Entry

T = TypeVar("T")

_TYPE_NAMES = {dict: "a mapping of keys to values", list: "a list", str: "text", int: "a whole number"}


@dataclass(frozen=True, slots=True)
class Node:
    """A value in a parsed file, with its location.

    A missing key gives a node whose value is None, which reads as empty, so `node["a"]["b"].read(str)` needs no checks
    on the way. A value of the wrong type raises an InputError that says where it is.
    """

    entry: Entry
    """The document, or the line of a file, that the value is part of."""
    value: Any
    path: KeyPath = ()
    """The keys and indexes that lead to the value from the top of the entry."""

    @classmethod
    def from_entry(cls, entry: Entry) -> "Node":
        """Return the node at the top of a document or line."""
        return cls(entry, entry.value)

    def __getitem__(self, key: str) -> "Node":
        """Return the child under `key` of a mapping."""
        return Node(self.entry, self.read(dict).get(key), (*self.path, key))

    def __iter__(self) -> Iterator["Node"]:
        """Iterate over the items of a list."""
        return (Node(self.entry, item, (*self.path, index)) for index, item in enumerate(self.read(list)))

    def read(self, expected_type: type[T]) -> T:
        """Return the value, or an empty one if it is absent. Raise if it has another type."""
        if self.value is None:
            return expected_type()
        if not isinstance(self.value, expected_type):
            raise self.error(f"must be {_TYPE_NAMES[expected_type]}. Correct it, or export the file again.")
        return self.value

    def read_json(self) -> Any:
        """Return the value as plain JSON data. Raise if JSON cannot represent it."""
        try:
            return to_plain_json(self.value)
        except ValueError as error:
            raise self.error(str(error)) from None

    def read_json_object(self) -> dict[str, Any]:
        """Return a mapping as plain JSON data, or an empty one if it is absent."""
        return dict(self.read_json()) if self.read(dict) else {}

    def detach(self, value: Any) -> "Node":
        """Return a node with the same location and another value, which lets the rest of the entry be freed."""
        return Node(replace(self.entry, value=None), value, self.path)

    def error(self, message: str) -> InputError:
        """Return an error about this value, with its location, for the caller to raise."""
        return InputError(self.entry.error_at(message, *self.path))
