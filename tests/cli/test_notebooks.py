"""``sparseroom notebooks``, on a book of one page."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from sparseroom.cli import main
from sparseroom.course.reader.checks import without_checks


def publish(folder, code):
    (folder / "book/chapters").mkdir(parents=True, exist_ok=True)
    (folder / "book/references.bib").touch()
    notebook = new_notebook(cells=[new_markdown_cell("# One"), new_code_cell(code)])
    nbformat.write(notebook, folder / "book/chapters/01_one.ipynb")
    assert main(["notebooks"]) == 0


def change_last_cell(path, **fields):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[-1].update(fields)
    nbformat.write(notebook, path)
    return path.read_bytes()


@pytest.fixture
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    publish(tmp_path, "x = 1")
    return tmp_path / "notebooks/chapters/01_one.ipynb"


def test_an_edit_survives_and_the_reader_hears_of_a_newer_page(copy, tmp_path, capsys):
    edited = change_last_cell(copy, source="x = 'mine'")
    publish(tmp_path, "x = 1")
    assert "Kept" not in capsys.readouterr().out
    publish(tmp_path, "x = 2")
    assert "Kept your notebooks/chapters/01_one.ipynb" in capsys.readouterr().out
    assert copy.read_bytes() == edited


def test_a_notebook_that_was_only_run_keeps_its_outputs_until_the_book_changes(copy, tmp_path):
    run = change_last_cell(copy, outputs=[new_output("stream", text="1")])
    publish(tmp_path, "x = 1")
    assert copy.read_bytes() == run
    publish(tmp_path, "x = 2")
    assert nbformat.read(copy, as_version=4).cells[-1].source == "x = 2"


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"metadata": {}, "cells": []}'])
def test_a_file_of_unknown_origin_is_kept(copy, tmp_path, content):
    copy.write_bytes(content)
    publish(tmp_path, "x = 2")
    assert copy.read_bytes() == content


def test_a_deleted_notebook_comes_back(copy):
    fresh = copy.read_bytes()
    copy.unlink()
    assert main(["notebooks"]) == 0
    assert copy.read_bytes() == fresh


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["book/mine"], "among the book's sources"), (["--book", "x"], "does not hold the book")],
)
def test_a_wrong_folder_gives_one_line(copy, capsys, arguments, cause):
    assert main(["notebooks", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_checks_go_and_the_code_round_them_stays():
    code = """for n in sizes:  # each
    found = solve(n)
    assert all(
        found
    )
for n in sizes:
    if n:
        assert n > 0
print("assert this")"""
    kept = 'for n in sizes:  # each\n    found = solve(n)\nprint("assert this")'
    assert without_checks(code) == kept
