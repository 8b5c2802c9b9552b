"""Runs a test once for each named row."""

import pytest


def table(columns, rows):
    return pytest.mark.parametrize(columns, rows.values(), ids=rows)
