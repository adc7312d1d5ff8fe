"""A chapter uses only names that the API pages describe, and they describe every parameter."""

import ast
import inspect
import re
from functools import cache
from pkgutil import resolve_name

import nbformat
import pytest
from bs4 import BeautifulSoup

MOST_NAMES, MOST_MODULES = 121, 22  # a ceiling, so that a new import is a decision


def names_used(code):
    """The full names imported from the library, or reached through a module that was."""
    nodes = list(ast.walk(ast.parse(code)))
    bound = {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            bound |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
        elif isinstance(node, ast.Import):
            bound |= {a.asname or a.name: a.name for a in node.names}
    ours = {short: full for short, full in bound.items() if full.startswith("sparseroom")}
    modules = {short for short, full in ours.items() if inspect.ismodule(imported(full))}
    reached = {
        f"{ours[module]}.{node.attr}"
        for node in nodes
        if isinstance(node, ast.Attribute) and (module := ast.unparse(node.value)) in modules
    }
    return {full for short, full in ours.items() if short not in modules} | reached


def imported(name):
    """As ``from`` finds it: a function hides a module of the same name."""
    parent, _, last = name.rpartition(".")
    return (parent and getattr(resolve_name(parent), last, None)) or resolve_name(name)


def names_in(chapter):
    cells = nbformat.read(chapter, as_version=4).cells
    return names_used("\n".join(cell.source for cell in cells if cell.cell_type == "code"))


@cache
def entries(site):
    """The description of each name on the API pages."""
    pages = (site / "book/appendices/api").glob("*.html")
    soups = [BeautifulSoup(page.read_bytes(), "html.parser") for page in pages]
    return {dt["id"]: dt.find_next_sibling("dd") for soup in soups for dt in soup.select("dt[id]")}


def undocumented(names, site):
    """The names with no entry, and the parameters that an entry does not list."""
    missing = sorted(names - entries(site).keys())
    for name in sorted(names - {*missing}):
        thing = imported(name)
        if (inspect.isclass(thing) and issubclass(thing, Exception)) or not callable(thing):
            continue
        fields = entries(site)[name].select(":scope > .field-list strong")
        listed = re.findall(r"\w+", " ".join(field.get_text() for field in fields))
        parameters = inspect.signature(thing).parameters
        missing += [f"{name}({parameter})" for parameter in parameters if parameter not in listed]
    return missing


def test_every_name_is_on_the_api_pages_with_its_parameters(chapter, site):
    assert not undocumented(names_in(chapter), site)


@pytest.mark.parametrize(
    "code",
    [
        "from sparseroom.solvers.batch import Batch",
        "from sparseroom.solvers import batch\nbatch.Batch",
        "import sparseroom.solvers.batch as inner\ninner.Batch",
    ],
)
def test_an_inner_name_is_noticed_however_it_is_reached(code, site):
    assert undocumented(names_used(code), site) == ["sparseroom.solvers.batch.Batch"]


def test_the_names_are_few(chapters):
    names = {name for chapter in chapters for name in names_in(chapter)}
    assert len(names) <= MOST_NAMES
    assert len({name.rpartition(".")[0] for name in names}) <= MOST_MODULES
