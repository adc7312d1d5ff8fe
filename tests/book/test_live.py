"""Every explorer as a reader with a kernel meets it. The site's build runs only their frames."""

from pathlib import Path

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from sparseroom.course.explorer import STATIC_VARIABLE

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
OPENERS = ("explore(", "edit_layout(", "playground(")

# Runs in the kernel, straight after an explorer. Each control goes to a stop a little short of
# its middle, for which the site seldom has a frame, and stays there.
MOVE_EACH_CONTROL = f"""
def move_each_control(explorer):
    import sys

    sys.path.append({str(BENCHMARKS)!r})
    from explorers import descendants, stops

    widgets = list(descendants(explorer))
    (view,) = [widget for widget in widgets if "explorer-view" in widget._dom_classes]
    controls, frames = [widget for widget in widgets if stops(widget)], [view.value]
    for control in controls:
        others = [stop for stop in stops(control) if stop != control.value]
        control.value = others[len(others) * 2 // 5]
        frames.append(view.value)
    refusals = [frame for frame in frames if "explorer-message" in frame]
    assert not refusals, refusals
    assert len(set(frames)) > 1, "no control changes the frame"

move_each_control(Out[max(Out)])
"""


def test_each_control_of_a_live_explorer_can_be_moved(notebook, for_reader, monkeypatch):
    monkeypatch.delenv(STATIC_VARIABLE, raising=False)
    book, cells, waiting = for_reader(notebook), [], []
    for cell in book.cells:
        waiting.append(cell)
        if cell.cell_type == "code" and any(opener in cell.source for opener in OPENERS):
            cells += [*waiting, new_code_cell(MOVE_EACH_CONTROL)]
            waiting = []
    assert cells or notebook.parent.name != "chapters", "every chapter has an explorer"
    if cells:
        book.cells = cells
        NotebookClient(book, resources={"metadata": {"path": notebook.parent}}).execute()
