import doctest
import pkgutil
from importlib import import_module

import pytest

from sparseroom import spatial

MODULES = [module.name for module in pkgutil.iter_modules(spatial.__path__)]


@pytest.mark.parametrize("name", MODULES)
def test_the_docstrings_examples_give_what_they_show(name):
    module = import_module(f"sparseroom.spatial.{name}")  # some attributes are the functions
    failed, attempted = doctest.testmod(module)
    assert not failed
    assert attempted or name == "transforms"
