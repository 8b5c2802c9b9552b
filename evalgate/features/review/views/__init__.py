"""Defines the views: the results that the review commands return. A view's fields are the keys of `--json`."""
