"""The checks that ship with evalgate, one family to a module. The catalog finds each by its `name`."""
