"""Time every live explorer: ``python benchmarks/explorers.py [NOTEBOOK ...]``.

Each notebook runs in a fresh process, but only the cells that its explorers need. Then one control
at a time is moved, first to its ends and then at random. Only settings not seen before are timed,
from the move to the finished HTML with its pictures and sounds. The output is the table of
``book/appendices/benchmarks.md``.
"""

import ast
import logging
import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from symtable import SymbolTable, symtable

import ipywidgets
import nbformat
import numpy as np
from IPython.core.interactiveshell import InteractiveShell

from sparseroom.course.floor_plan import FloorPlan

BOOK = Path(__file__).resolve().parents[1] / "book"
OPENERS = ("explore(", "edit_layout(", "playground(")
RANDOM_MOVES = 10


def opens_explorer(cell: str) -> bool:
    return any(opener in cell for opener in OPENERS)


def globals_read(scope: SymbolTable) -> set[str]:
    own = {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return own.union(*map(globals_read, scope.get_children()))


def names_set(cell: str) -> set[str]:
    """The global names that a cell binds."""
    symbols = symtable(cell, "cell", "exec").get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def names_changed(cell: str) -> set[str]:
    """The names whose objects a cell may alter, as in ``a[0] = 1`` and ``a.append(1)``."""
    names = set()
    for node in ast.walk(ast.parse(cell)):
        match node:
            case ast.Subscript(ast.Name(name), ctx=ast.Store()):
                names.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                names.add(name)
    return names


def needed(cells: list[str]) -> list[str]:
    """The cells that open explorers, and those on which they depend."""
    kept, wanted = [], set()
    for cell in reversed(cells):
        if opens_explorer(cell) or wanted & (names_set(cell) | names_changed(cell)):
            wanted |= globals_read(symtable(cell, "cell", "exec")) - names_set(cell)
            kept.insert(0, cell)
    return kept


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


def time_explorer(explorer) -> np.ndarray:
    """The seconds that each new setting takes, by the clock and of CPU time: ``(settings, 2)``."""
    controls = [widget for widget in descendants(explorer) if stops(widget)]
    seen, times = {repr([control.value for control in controls])}, []
    for control, value in moves(controls, np.random.default_rng(0)):
        start = np.array([time.perf_counter(), time.process_time()])
        control.value = value
        spent = [time.perf_counter(), time.process_time()] - start
        if (state := repr([control.value for control in controls])) not in seen:
            seen.add(state)
            times.append(spent)
    return np.array(times)


def time_notebook(path: Path) -> list[tuple[float, np.ndarray]]:
    """For each explorer, the seconds that its cell takes, and those of its settings."""
    os.chdir(path.parent)
    logging.disable()
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    shell, timed = InteractiveShell.instance(), []
    for cell in needed(cells):
        start = time.perf_counter()
        with redirect_stdout(StringIO()):
            outcome = shell.run_cell(cell)
        outcome.raise_error()
        if isinstance(outcome.result, ipywidgets.Widget) and opens_explorer(cell):
            timed.append((time.perf_counter() - start, time_explorer(outcome.result)))
    return timed


def main():
    paths = [Path(name).resolve() for name in sys.argv[1:]]
    print("| Explorer | Opening (s) | Median (s) | Slowest (s) | Median CPU (s) |")
    print("|---|---|---|---|---|")
    for path in paths or [*sorted(BOOK.glob("chapters/*.ipynb")), *BOOK.glob("*/playground.ipynb")]:
        with ProcessPoolExecutor(1) as process:
            timed = process.submit(time_notebook, path).result()
        chapter = path.stem.partition("_")[0].lstrip("0").capitalize()
        for number, (opening, times) in enumerate(timed, 1):
            name = f"{chapter} ({number})" if len(timed) > 1 else chapter
            (median, cpu), slowest = np.median(times, axis=0), times[:, 0].max()
            row = f"| {name} | {opening:.1f} | {median:.2f} | {slowest:.2f} | {cpu:.2f} |"
            print(row, flush=True)


if __name__ == "__main__":
    main()
