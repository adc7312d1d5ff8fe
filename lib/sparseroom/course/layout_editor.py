"""The layout editor: drag microphones and talkers round a room, and see the result follow."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets
import numpy as np

from sparseroom.acoustics.room import Room
from sparseroom.course.controls import Choice, Control
from sparseroom.course.explorer import is_static, live_view, static_explorer
from sparseroom.course.floor_plan import FloorPlan
from sparseroom.course.presets import OWN, preset_menu
from sparseroom.display import Html
from sparseroom.display.markup import captioned


def edit_layout(
    function: Callable,
    room: Room,
    presets: Mapping[str, tuple[np.ndarray, np.ndarray]],
    *,
    cell: float,
    alt: str = "",
    caption: str = "",
    label: str = "",
    most_mics: int = 8,
    most_talkers: int = 8,
    **controls: Control,
) -> Html | ipywidgets.Widget:
    """An explorer whose main control is the floor plan. The static site offers the presets.

    Args:
        function: Takes ``mics`` and ``talkers``, each ``(n, 3)``, then a keyword for each further
            control. It returns what an explorer's function does.
        room: The walls.
        presets: Two or more named ``(mics, talkers)``. The first is shown at the start, and its
            first talker gives the height of the cells.
        cell: The side of the cells to whose centres talkers snap.
        alt: The alt text of the figures; ``{preset}`` stands for the layout's name.
        caption: Plain text to stand under the explorer.
        label: The name by which the book's prose links to it.
        most_mics: How many microphones the reader may have.
        most_talkers: How many talkers the reader may have.
        **controls: Further sliders and choices.
    """
    layouts = {
        name: {"mics": np.asarray(mics).tolist(), "talkers": np.asarray(talkers).tolist()}
        for name, (mics, talkers) in presets.items()
    }
    choice = Choice("Layout", list(layouts))

    def of_layout(layout: Mapping[str, list], **settings: Any) -> object:
        mics, talkers = (np.array(layout[kind], dtype=float) for kind in ("mics", "talkers"))
        return function(mics, talkers, **settings)

    def of_preset(preset: str, **settings: Any) -> object:
        return of_layout(layouts[preset], **settings)

    if is_static():
        frames = static_explorer(of_preset, {"preset": choice, **controls}, alt)
        return captioned(frames.text, caption, label)

    first = layouts[choice.start]
    plan = FloorPlan(
        value=first,
        size=list(room.size),
        cell=cell,
        cells=room.cells(cell, height=first["talkers"][0][2]).tolist(),
        most={"mics": most_mics, "talkers": most_talkers},
    )
    menu = preset_menu(choice.label, layouts, plan)
    widgets = {name: control.widget() for name, control in controls.items()}
    own_alt = alt.replace("{preset}", OWN)
    view = live_view(of_layout, {"layout": plan, **widgets}, own_alt, caption, controls)
    view.layout.flex = "1 1 420px"
    inputs = ipywidgets.VBox([menu, plan, *widgets.values()], layout={"flex": "0 1 360px"})
    return ipywidgets.Box([inputs, view], layout={"flex_flow": "row wrap"})
