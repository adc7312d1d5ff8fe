"""An explorer's controls. Each can be a live widget, or an HTML input over a few fixed values."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from html import escape
from numbers import Integral, Real
from typing import Any

import ipywidgets
import numpy as np
import traitlets

from sparseroom.errors import InputError


@dataclass(frozen=True)
class Control:
    """What sliders and choices share."""

    label: str
    values: Sequence[Any]
    _: KW_ONLY
    start: Any = None
    live_only: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", tuple(self.values))
        if len(self.values) < 2:
            raise InputError(f"{self.label!r} leaves nothing to choose; give two values or more")
        if self.start is None:
            object.__setattr__(self, "start", self.values[0])
        if self.start not in self.values:
            raise InputError(f"{self.label!r} starts at {self.start!r}; give one of its values")

    @property
    def captions(self) -> list[str]:
        """Each value as the reader sees it."""
        return [f"{value:g}" if isinstance(value, float) else str(value) for value in self.values]

    def widget(self) -> ipywidgets.ValueWidget:
        """The control in a running notebook."""
        raise NotImplementedError

    def html(self) -> str:
        """The control on the static site. The input's value is an index into ``values``."""
        raise NotImplementedError

    def _appearance(self) -> dict[str, Any]:
        return {
            "value": self.start,
            "description": self.label,
            "style": {"description_width": "11em"},
            "layout": {"width": "34em", "max_width": "95%"},
        }


@dataclass(frozen=True)
class Choice(Control):
    """A menu of named alternatives: ``Choice("Array", ["large", "compact"])``.

    Args:
        label: Names the menu.
        values: The alternatives.
        start: The value shown at first. By default, the first.
        live_only: Leave this control off the static site, where it stays at ``start``.
    """

    def widget(self) -> ipywidgets.ValueWidget:
        options = list(zip(self.captions, self.values, strict=True))
        return ipywidgets.Dropdown(options=options, **self._appearance())

    def html(self) -> str:
        options = "".join(
            f'<option value="{index}"{" selected" * bool(value == self.start)}>'
            f"{escape(caption)}</option>"
            for index, (value, caption) in enumerate(zip(self.values, self.captions, strict=True))
        )
        return f"<label><span>{escape(self.label)}</span><select>{options}</select></label>"


@dataclass(frozen=True, kw_only=True)
class Slider(Control):
    """A number: ``Slider("Block size", [1, 2, 4, 8], start=2)``.

    In a running notebook it takes any value from the least to the greatest of ``values``:
    any whole number if they are all integers. A value may also be typed beside it.

    Args:
        label: Names the quantity, with its unit.
        values: Those for which the static site holds a frame.
        start: The value shown at first. By default, the first.
        live_only: Leave this control off the static site, where it stays at ``start``.
        log: Space the live slider logarithmically.
        between: False keeps the live slider to ``values``, as for a window's size.
    """

    log: bool = False
    between: bool = True

    @property
    def is_numeric(self) -> bool:
        """Whether its values can be placed on an axis."""
        return all(map(_is_finite_number, self.values))

    def widget(self) -> ipywidgets.ValueWidget:
        common = {"continuous_update": False, **self._appearance()}
        if not (self.between and self.is_numeric):
            return StopsSlider(dict(zip(self.captions, self.values, strict=True)), **common)
        low, high = min(self.values), max(self.values)
        whole = all(isinstance(value, Integral) for value in self.values)
        if self.log and whole:
            stops = {*self.values, *map(round, np.geomspace(low, high, 101))}
            return StopsSlider({str(stop): stop for stop in sorted(stops)}, **common)
        if self.log:
            low, high = math.log10(low), math.log10(high)
            return ipywidgets.FloatLogSlider(min=low, max=high, step=(high - low) / 100, **common)
        if whole:
            return ipywidgets.IntSlider(min=low, max=high, **common)
        places = -math.floor(math.log10((high - low) / 20))  # a round step, and 20 to 200 stops
        return ipywidgets.FloatSlider(
            min=low, max=high, step=10.0**-places, readout_format=f".{max(places, 0)}f", **common
        )

    def html(self) -> str:
        index = self.values.index(self.start)
        caption = escape(self.captions[index])
        return (
            f"<label><span>{escape(self.label)}</span>"
            f'<input type="range" min="0" max="{len(self.values) - 1}" value="{index}" '
            f'aria-valuetext="{caption}" data-captions="{escape(json.dumps(self.captions))}">'
            f'<span class="explorer-value" aria-hidden="true">{caption}</span></label>'
        )


class StopsSlider(ipywidgets.HBox, ipywidgets.ValueWidget):
    """A slider over given stops, and a box in which a typed number picks the nearest of them.

    The readout of ipywidgets' own ``SelectionSlider`` can be typed in, but that changes nothing.
    """

    disabled = traitlets.Bool()

    def __init__(self, stops: Mapping[str, Any], layout: dict, **appearance: Any) -> None:
        self.stops = stops
        self.slider = ipywidgets.SelectionSlider(
            options=list(stops.items()), readout=False, layout={"flex": "1"}, **appearance
        )
        self.box = ipywidgets.Text(
            self.slider.label,
            continuous_update=False,
            description=self.slider.description,
            style={"description_width": "0"},  # only a screen reader needs the name again
            layout={"flex": "0 0 80px", "width": "80px"},
        )
        super().__init__([self.slider, self.box], layout=layout)
        self.style = self.slider.style
        traitlets.dlink((self.slider, "label"), (self.box, "value"))
        traitlets.link((self.slider, "value"), (self, "value"))
        for part in self.children:
            traitlets.dlink((self, "disabled"), (part, "disabled"))
        self.box.observe(self._take_typed, "value")

    def _take_typed(self, change: Any) -> None:
        caption = self._nearest(change.new.strip())
        self.box.value = caption  # first, since a new value starts the slow work
        self.slider.label = caption

    def _nearest(self, typed: str) -> str:
        """The caption of the stop that is meant. What is not a number leaves the slider alone."""
        if typed in self.stops:
            return typed
        try:
            number = float(typed)
        except ValueError:
            return self.slider.label
        gaps = {c: abs(v - number) for c, v in self.stops.items() if _is_finite_number(v)}
        return (
            min(gaps, key=gaps.__getitem__) if gaps and math.isfinite(number) else self.slider.label
        )


def _is_finite_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
