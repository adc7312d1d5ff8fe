"""Every explorer as a reader with a kernel meets it. The site's build runs only their frames."""

import os
from pathlib import Path
from runpy import run_path

import pytest
from jupyter_client.manager import start_new_kernel

from sparseroom.course.explorer import STATIC_VARIABLE

BENCHMARK = Path(__file__).parents[2] / "benchmarks/explorers.py"
PATIENCE = 900  # seconds; only there to end a cell that hangs

# Runs in the kernel, straight after an explorer. Each control goes to a stop a little short of
# its middle, for which the site seldom has a frame, and stays there.
MOVE_EACH_CONTROL = f"""
def move_each_control(explorer):
    import sys

    sys.path.append({str(BENCHMARK.parent)!r})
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


@pytest.fixture(scope="module")
def benchmark():
    return run_path(BENCHMARK)


@pytest.fixture(scope="module")
def run():
    """Runs a cell. The notebooks share a kernel, since loading the library takes seconds."""
    live = {name: value for name, value in os.environ.items() if name != STATIC_VARIABLE}
    manager, client = start_new_kernel(env=live)

    def execute(code):
        reply = client.execute_interactive(code, timeout=PATIENCE, output_hook=lambda _: None)
        assert reply["content"]["status"] == "ok", "\n".join(reply["content"]["traceback"])

    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_each_control_of_a_live_explorer_can_be_moved(notebook, for_reader, benchmark, run):
    book = for_reader(notebook)
    cells = benchmark["needed"]([cell.source for cell in book.cells if cell.cell_type == "code"])
    assert cells or notebook.parent.name != "chapters", "every chapter has an explorer"
    run(f"import os; os.chdir({str(notebook.parent)!r})\n%reset -f")
    for cell in cells:
        run(cell)
        if benchmark["opens_explorer"](cell):
            run(MOVE_EACH_CONTROL)
