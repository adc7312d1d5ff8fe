"""A menu of presets that keeps telling the truth while the reader edits what it has set."""

from collections.abc import Mapping
from typing import Any

import ipywidgets

from sparseroom.course.controls import Choice

OWN = "your own"


def preset_menu(
    label: str, presets: Mapping[str, Any], target: ipywidgets.ValueWidget
) -> ipywidgets.ValueWidget:
    """A menu that sets ``target.value``, and names it: a preset, or the reader's latest edit."""
    menu = Choice(label, [*presets, OWN]).widget()
    known = dict(presets)

    def name_the_value(_change: object = None) -> None:
        names = [name for name, value in presets.items() if value == target.value]
        if not names:
            known[OWN] = target.value
        if menu.value not in names:
            menu.value = [*names, OWN][0]

    def choose(change: Any) -> None:
        target.value = known.get(change.new, target.value)
        name_the_value()  # there may have been no edit to go back to

    target.observe(name_the_value, "value")
    menu.observe(choose, "value")
    name_the_value()
    return menu
