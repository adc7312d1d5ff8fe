"""Fixtures for the tests that look at the book's sources or at the built site."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BOOK = ROOT / "book"


def pytest_addoption(parser):
    parser.addoption("--site", type=Path, default=ROOT / "_build/html", help="the built site")


def pytest_generate_tests(metafunc):
    """A test that takes ``chapter``, or ``notebook``, runs once for each that the book has."""
    for name, pattern in {"chapter": "chapters/*.ipynb", "notebook": "**/*.ipynb"}.items():
        if name in metafunc.fixturenames:
            paths = sorted(p for p in BOOK.glob(pattern) if ".ipynb_checkpoints" not in p.parts)
            metafunc.parametrize(name, paths, ids=[path.stem for path in paths])


@pytest.fixture(scope="session")
def chapters():
    return sorted(BOOK.glob("chapters/*.ipynb"))


@pytest.fixture(scope="session")
def for_reader():
    """Gives the reader's notebook of a source file."""
    from sparseroom.course.reader import Book

    book = Book(BOOK)
    return lambda source: book.notebook(source.relative_to(BOOK).with_suffix("").as_posix())


@pytest.fixture(scope="session")
def require():
    """Skip a test for want of something, except in CI, where nothing may be missing."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def site(request, require):
    folder = request.config.getoption("--site").resolve()
    require(folder.is_dir(), "the site is not built; run make book")
    return folder


@pytest.fixture
def built(site):
    """Gives the built page of a source file."""
    return lambda source: site / source.relative_to(ROOT).with_suffix(".html")
