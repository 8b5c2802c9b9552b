"""The worked examples in the docstrings of the quantity, phrase and timestamp parsers are true."""

import doctest
import importlib
import pkgutil

import pytest

from evalgate.checks import containing, grounding, phrases, quantities, reference

MODULES = [
    *(module.name for module in pkgutil.iter_modules(quantities.__path__, f"{quantities.__name__}.")),
    *(module.name for module in pkgutil.iter_modules(phrases.__path__, f"{phrases.__name__}.")),
    *(module.name for module in pkgutil.iter_modules(grounding.__path__, f"{grounding.__name__}.")),
    *(module.name for module in pkgutil.iter_modules(reference.__path__, f"{reference.__name__}.")),
    *(module.name for module in pkgutil.iter_modules(containing.__path__, f"{containing.__name__}.")),
    "evalgate.features.outcomes.timestamps",
    "evalgate.model.plain_text",
    "evalgate.model.reasoning",
    "evalgate.store.formats.cell_display",
    "evalgate.store.formats.phrase_cell",
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_give_the_results_shown(name):
    assert doctest.testmod(importlib.import_module(name), verbose=False).failed == 0
