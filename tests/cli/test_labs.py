import ast
import json

import nbformat
import pytest

from sparseroom.cli import main
from sparseroom.course.labs.catalogue import LABS
from sparseroom.course.labs.copies import SOLUTION, master, student_copy


def solution_lines(lab):
    """The longer lines that stand only between the master's markers."""
    text = "\n".join(cell.source for cell in master(lab).cells)
    inside = {line.strip() for match in SOLUTION.finditer(text) for line in match[0].splitlines()}
    return {line for line in inside if len(line) > 45}


@pytest.mark.parametrize("lab", LABS)
def test_a_copy_has_a_blank_for_every_task_and_no_solution(lab):
    copy = student_copy(lab)
    nbformat.validate(copy)
    assert copy.metadata.sparseroom == {"format": 1, "lab": lab}
    text = "\n".join(cell.source for cell in copy.cells)
    assert "SOLUTION" not in text
    assert len(solution_lines(lab)) > 10
    assert not [line for line in solution_lines(lab) if line in text]
    code = ast.parse("\n".join(cell.source for cell in copy.cells if cell.cell_type == "code"))
    bodies = {n.name: n.body[1:] for n in code.body if isinstance(n, ast.FunctionDef)}
    for task in LABS[lab]:
        assert list(map(ast.unparse, bodies[task.name])) == ["raise NotImplementedError"]
        assert f"check({task.name})" in text


@pytest.mark.parametrize("lab", LABS)
def test_a_master_has_no_outputs_and_states_the_marks_that_are_given(lab):
    cells = master(lab).cells
    assert not any(cell.get("outputs") for cell in cells)
    headings = [cell.source.splitlines()[0] for cell in cells if cell.source.startswith("## Task")]
    assert [int(h.rpartition("(")[2][0]) for h in headings] == [task.marks for task in LABS[lab]]


def test_the_site_shows_no_solution(site):
    assert (site / "book/labs/index.html").is_file()
    for path in site.rglob("*"):
        if path.suffix in (".html", ".ipynb", ".md", ".txt"):
            text = path.read_text("utf-8", errors="replace")
            assert "### END SOLUTION" not in text, path
            assert "def grow_cholesky" not in text, path


def test_copies_are_written_and_work_is_never_replaced(tmp_path, capsys):
    folder = tmp_path / "my labs"
    assert main(["labs", str(folder), "--lab", "2"]) == 0
    (work,) = folder.iterdir()
    assert json.loads(work.read_bytes())["metadata"]["sparseroom"]["lab"] == "2_greedy"
    work.write_text("two hours of work")
    assert main(["labs", str(folder)]) == 0
    assert len(list(folder.iterdir())) == 7
    assert work.read_text() == "two hours of work"
    assert f"Kept {work}" in capsys.readouterr().out


def test_an_unknown_lab_is_refused_before_anything_is_written(tmp_path, capsys):
    assert main(["labs", str(tmp_path / "labs"), "--lab", "1", "--lab", "8"]) == 2
    assert "choose from 1_images" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
