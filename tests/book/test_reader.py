"""Every reader's notebook, read without being run. ``test_live.py`` runs them."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from sparseroom.course.reader.invitations import THINGS_TO_TRY

BOOK = Path(__file__).parents[2] / "book"
PAGES = sorted(
    path
    for path in [*BOOK.glob("**/*.ipynb"), *BOOK.glob("**/*.md")]
    if not re.search(r"(^|/)[._]", path.relative_to(BOOK).as_posix())
)
LISTING = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def cells(for_reader):
    return {page.with_suffix(".ipynb"): for_reader(page).cells for page in PAGES}


def sources(cells, kind):
    return [cell.source for cell in cells if cell.cell_type == kind]


def solutions(cells):
    return [text for text in sources(cells, "markdown") if text.startswith("<details>\n<summary>")]


def statements(code):
    return [ast.dump(node) for node in ast.parse(code).body]


def authors_code(chapter):
    """The code cells that the site shows outside the solutions, and those inside them."""
    shown, answers, in_solution = [], [], False
    for cell in nbformat.read(chapter, as_version=4).cells:
        if cell.cell_type == "markdown":
            for gate in re.findall(r"\{solution-(start|end)\}", cell.source):
                in_solution = gate == "start"
        elif "remove-cell" not in cell.metadata.get("tags", []):
            (answers if in_solution else shown).append(cell.source)
    return shown, answers


def test_run_all_runs_no_solution_and_no_check(chapter, cells):
    shown, _ = authors_code(chapter)
    run = sources(cells[chapter], "code")
    for ours, theirs in zip(run, shown, strict=True):
        assert not re.search(r"^ *assert ", ours, re.MULTILINE)
        assert "assert " in theirs or statements(ours) == statements(theirs)


def test_each_solution_is_closed_and_holds_its_code(chapter, cells):
    _, answers = authors_code(chapter)
    closed = solutions(cells[chapter])
    assert len(closed) == chapter.read_text("utf-8").count("{exercise}")
    assert all(text.endswith("</details>") for text in closed)
    listed = {line for code in LISTING.findall("\n".join(closed)) for line in statements(code)}
    for node in (node for answer in answers for node in ast.parse(answer).body):
        assert "Assert(" in ast.dump(node) or ast.dump(node) in listed


def test_no_code_needs_a_name_that_only_a_check_or_a_solution_defines(cells, tmp_path):
    for path, page in cells.items():
        code, pasted = sources(page, "code"), LISTING.findall("\n".join(solutions(page)))
        (tmp_path / f"{path.stem}.py").write_text("\n".join(code), "utf-8")
        (tmp_path / f"{path.stem}_solved.py").write_text("\n".join(code + pasted), "utf-8")
    options = ["--isolated", "--select=F821", "--output-format=concise"]
    command = [sys.executable, "-m", "ruff", "check", *options, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_no_myst_is_left(cells):
    myst = r"^[> ]*[`:]{3,}\{.*|\{[\w:]+\}`.*|^[> ]*:\w+:.*|\$\$ *\(eq-.*|\[\]\(.*"
    for path, page in cells.items():
        assert not re.findall(myst, "\n".join(sources(page, "markdown")), re.MULTILINE), path


def test_every_link_leads_to_a_notebook_and_a_cell(cells):
    for path, page in cells.items():
        text = "\n".join(sources(page, "markdown"))
        prose = re.sub(r"```.*?```|\$\$.*?\$\$|\$[^$]*\$", "", text, flags=re.DOTALL)
        for file, fragment in re.findall(r"\]\((?!https?:)([^#) ]*)(#[^) ]*)?", prose):
            target = cells[(path.parent / file).resolve() if file else path]
            assert fragment in {"", *(f"#cell-id={cell.id}" for cell in target)}, (path, fragment)


def test_no_link_is_lost(notebook, cells):
    written = " ".join(sources(nbformat.read(notebook, as_version=4).cells, "markdown"))
    _, *texts = sources(cells[notebook], "markdown")  # the first is the row of signposts
    assert " ".join(texts).count("](") >= written.count("](") + written.count("{prf:ref}")


def test_the_numbers_are_those_of_the_site(notebook, cells, built):
    site = BeautifulSoup(built(notebook).read_bytes(), "html.parser").select_one("article")
    text = "\n".join(sources(cells[notebook], "markdown"))
    boxes = site.select(".proof > .admonition-title, .exercise > .admonition-title")
    titles = [number for box in boxes for number in box.select(".caption-number")]
    assert re.findall(r"^> \*\*(\w+ [\d.]+)[:*]", text, re.MULTILINE) == [
        title.get_text().strip() for title in titles
    ]
    assert re.findall(r"\\tag\{(.*?)\}", text) == [
        number.get_text().strip("()#") for number in site.select(".eqno")
    ]


@pytest.mark.parametrize("name", THINGS_TO_TRY)
def test_a_chapter_invites_to_the_playground_in_both_forms(name, cells, built):
    chapter, words = BOOK / f"{name}.ipynb", "In a running notebook, the "
    assert f"{words}[playground]" in " ".join(sources(cells[chapter], "markdown"))
    site = BeautifulSoup(built(chapter).read_bytes(), "html.parser")
    assert f"{words}playground" in site.select_one("#summary").get_text()
