"""The floor plan on which the reader drags microphones and talkers."""

from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from sparseroom.display import COLOURS
from sparseroom.display.style import legible_on
from sparseroom.geometry import distances


class FloorPlan(anywidget.AnyWidget):
    """A plan whose ``value`` is ``{"mics": [[x, y, z], ...], "talkers": [...]}``.

    While the kernel is busy, the plan in the browser may be out of date. So the browser never
    sets ``value``. It reports each edit, which is then made to the layout and room of the moment.
    """

    _esm = Path(__file__).with_name("floor_plan.js")
    value = traitlets.Dict().tag(sync=True)
    size: traitlets.List = traitlets.List().tag(sync=True)
    cell = traitlets.Float().tag(sync=True)
    cells: traitlets.List = traitlets.List().tag(sync=True)
    most = traitlets.Dict().tag(sync=True)
    colours = traitlets.List([[colour, legible_on(colour)] for colour in COLOURS]).tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(lambda _plan, message, _buffers: self._receive(**message))

    def _receive(self, edits: list[dict], size: list[float], sender: str) -> None:
        """Make edits that were made in a room of this size, and say when that is done."""
        try:
            layout = dict(self.value)
            for edit in edits:
                layout[edit["kind"]] = self._edited(layout[edit["kind"]], size, **edit)
            self.value = layout
        finally:
            self.send({"done": sender})

    def _edited(
        self, points: list, size: list[float], kind: str, index: int | None, point: list | None
    ) -> list:
        """The markers after a move; an addition has no ``index``, and a removal no ``point``."""
        if index is not None and index >= len(points):
            return points  # that marker has gone
        before, after = (points, []) if index is None else (points[:index], points[index + 1 :])
        others = [*before, *after]
        if point is None:
            return others or points
        if len(others) >= self.most[kind]:
            return points
        x, y = np.multiply(point[:2], self.size[:2]) / size[:2]  # stretched with the walls
        place = [round(float(x), 2), round(float(y), 2), point[2]]
        if kind == "talkers":
            free = np.array(self.cells)
            if others:
                free = free[distances(free[:, :2], np.array(others)[:, :2]).min(1) > self.cell / 2]
            if not len(free):
                return points
            place = free[distances([place], free).argmin()].tolist()
        return [*before, place, *after]
