"""Time every live explorer: ``python benchmarks/explorers.py [NOTEBOOK ...]``.

Each notebook runs in a fresh process, as far as its last explorer. Then one control at a time is
moved, first to its ends and then at random. Only settings not seen before are timed, from the move
to the finished HTML with its pictures and sounds, so that no cache can answer for the method.
"""

import logging
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

import ipywidgets
import nbformat
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from timing import seconds

from sparseroom.course.floor_plan import FloorPlan

BOOK = Path(__file__).resolve().parents[1] / "book"
OPENERS = ("explore(", "edit_layout(", "playground(")
RANDOM_MOVES = 10


def descendants(widget) -> Iterator[ipywidgets.Widget]:
    for child in getattr(widget, "children", ()):
        yield child
        yield from descendants(child)


def stops(control) -> list:
    """The values to which a reader can move a control; none if it is not one."""
    match control:
        case ipywidgets.Dropdown() | ipywidgets.SelectionSlider():
            return [o[1] if isinstance(o, tuple) else o for o in control.options]
        case ipywidgets.IntSlider():
            return list(range(control.min, control.max + 1))
        case ipywidgets.FloatLogSlider():
            return np.logspace(control.min, control.max, 101).tolist()
        case ipywidgets.FloatSlider():
            return np.arange(control.min, control.max + control.step / 2, control.step).tolist()
        case FloorPlan():  # the first talker is dragged to a free cell
            others = list(control.value["talkers"][1:])
            free = [cell for cell in control.cells if tuple(cell) not in map(tuple, others)]
            return [control.value | {"talkers": [cell, *others]} for cell in free]
    return []


def moves(controls, rng) -> Iterator[tuple]:
    """Each control to its least and back, all of them to their greatest, and then a random walk."""
    opening = [control.value for control in controls]
    for control, value in zip(controls, opening, strict=True):
        yield from [(control, stops(control)[0]), (control, value)]
    for control in controls:
        yield control, stops(control)[-1]
    for _ in range(RANDOM_MOVES):
        control = controls[rng.integers(len(controls))]
        yield control, stops(control)[rng.integers(len(stops(control)))]


def time_explorer(explorer) -> list[tuple[float, str]]:
    controls = [widget for widget in descendants(explorer) if stops(widget)]

    def setting() -> str:
        named = [c for c in controls if not isinstance(c, FloorPlan)]
        return ", ".join(f"{c.description} {c.value!s:.20}" for c in named)

    seen, times = {repr([control.value for control in controls])}, []
    for control, value in moves(controls, np.random.default_rng(0)):
        time = seconds(partial(setattr, control, "value", value), 1)
        if (state := repr([control.value for control in controls])) not in seen:
            seen.add(state)
            times.append((time, setting()))
    return times


def time_notebook(path: Path) -> None:
    os.chdir(path.parent)
    logging.disable()
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    last = max((n for n, cell in enumerate(cells) if any(o in cell for o in OPENERS)), default=-1)
    shell = InteractiveShell.instance()
    for cell in cells[: last + 1]:
        with redirect_stdout(StringIO()):
            outcome = shell.run_cell(cell)
        outcome.raise_error()
        if isinstance(outcome.result, ipywidgets.Widget) and any(o in cell for o in OPENERS):
            times = time_explorer(outcome.result)
            median, (slowest, setting) = np.median([time for time, _ in times]), max(times)
            print(f"{path.stem}: median {median:.2f} s, slowest {slowest:.2f} s ({setting})")


def main():
    paths = [Path(name).resolve() for name in sys.argv[1:]]
    for path in paths or [*sorted(BOOK.glob("chapters/*.ipynb")), *BOOK.glob("*/playground.ipynb")]:
        with ProcessPoolExecutor(1) as process:
            process.submit(time_notebook, path).result()


if __name__ == "__main__":
    main()
